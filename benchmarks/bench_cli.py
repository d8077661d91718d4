"""What `cloudres synth` adds to the bare app, on the smallest app, where it weighs the most."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness

APP = """\
from cloudres_cdktf import App, TerraformStack
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
from cloudres_cdktf.providers.google.provider import GoogleProvider

app = App()
stack = TerraformStack(app, "bench")
GoogleProvider(stack, "google", project="bench")
ClouddeployTarget(stack, "target", name="target", location="us-central1")
app.synth()
"""


def comparisons(scratch: Path) -> Iterator[harness.Comparison]:
    (scratch / "main.py").write_text(APP)
    (scratch / "cdktf.json").write_text(json.dumps({"app": f"{shlex.quote(str(harness.PYTHON))} main.py"}))
    configuration = scratch / "cdktf.out" / "stacks" / "bench" / "main.tf.json"

    def contender(name: str, core: str, repeats: int, *command: str | Path) -> harness.Contender:
        return harness.Contender(
            name,
            command,
            scratch,
            env={"CLOUDRES_CORE": core},
            before=lambda: configuration.exists() and configuration.write_text("{}"),
            check=lambda: json.loads(configuration.read_bytes())["resource"],
            repeats=repeats,
        )

    for core, repeats, target in (("cdktf", 2, 1.3), ("python", 5, 2.3)):
        plain = contender("cloudres synth", core, repeats, harness.CLOUDRES, "synth")
        bare = contender("python main.py", core, repeats, harness.PYTHON, "main.py")
        yield harness.Comparison(
            f"`cloudres synth` beside the bare app, 1 resource on the {core} core",
            [plain, bare],
            runs=7,
            time_target=target,
        )
