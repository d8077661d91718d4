"""plain_dicts.py COUNT: the resources of chain.py, built as dicts and dumped, with no library."""

import json
import os
import sys

targets = {}
for index in range(int(sys.argv[1])):
    cluster = f"projects/benchmark/locations/us-central1/clusters/c{index}"
    targets[f"target{index}"] = {
        "//": {"metadata": {"path": f"chain/target{index}", "uniqueId": f"target{index}"}},
        "name": f"target-{index}",
        "location": "us-central1",
        "description": f"after ${{google_clouddeploy_target.target{index - 1}.name}}" if index else "first",
        "labels": {"team": "platform", "index": str(index)},
        "gke": {"cluster": cluster, "internal_ip": True},
        "execution_configs": [{"usages": ["RENDER", "DEPLOY"], "execution_timeout": "3600s"}],
        "associated_entities": [{"entity_id": "mirror", "gke_clusters": [{"cluster": cluster}]}],
        "timeouts": {"create": "30m"},
    }
os.makedirs("cdktf.out", exist_ok=True)
for name, content in {
    "main.tf.json": {"resource": {"google_clouddeploy_target": targets}},
    "manifest.json": {"stacks": {"chain": {"synthesizedStackPath": "main.tf.json"}}},
}.items():
    with open(f"cdktf.out/{name}", "w") as file:
        file.write(json.dumps(content, indent=2, sort_keys=True))
