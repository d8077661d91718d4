"""render.py COUNT: the HCL renderer alone, on a chain of Cloud Deploy targets."""

import sys
from pathlib import Path

from cloudres_cdktf.hcl import render
from scripts.facts import read_facts

count = int(sys.argv[1])
targets = {
    f"target{index}": {
        "name": f"target-{index}",
        "description": f"after ${{upper(google_clouddeploy_target.target{index - 1}.name)}}",
        "labels": {"team": "platform", "index": str(index)},
        "gke": {"cluster": f"clusters/c{index}", "internal_ip": True},
        "execution_configs": [{"usages": ["RENDER", "DEPLOY"]}],
    }
    for index in range(count)
}
google = read_facts(Path(__file__).parents[2] / "providers" / "google")
text = render(
    {"resource": {"google_clouddeploy_target": targets}}, {"provider_schemas": {google.source: google.schema}}
)
assert text.count("  gke {\n") == count
