"""What an unchanged `PythonAsset` adds to a synthesis, and how that compares with bundling by hand."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import PYTHON, Comparison, Contender, Target

APP = """
from cloudres_cdktf import App, PythonAsset, TerraformStack

app = App()
stack = TerraformStack(app, "api")
PythonAsset(stack, "code", path="function", requirements="requirements.txt", python="3.13")
app.synth()
"""
BY_HAND = """
import shutil, subprocess, tempfile, uv

with tempfile.TemporaryDirectory() as folder:
    target = ["--python-version=3.13", "--python-platform=x86_64-manylinux_2_28", f"--target={folder}"]
    subprocess.run([uv.find_uv_bin(), "pip", "install", "-qr", "requirements.txt", *target], check=True)
    shutil.make_archive("by-hand", "zip", shutil.copytree("function", folder, dirs_exist_ok=True))
"""


def comparisons(scratch: Path) -> Iterator[Comparison]:
    (scratch / "function").mkdir()
    (scratch / "function" / "handler.py").write_text("import numpy\n")
    (scratch / "requirements.txt").write_text("numpy==2.2.6\n")

    def shipped_numpy() -> None:
        [archive] = scratch.glob("cdktf.out/stacks/api/assets/code/*/archive.zip")
        assert "numpy/__init__.py" in zipfile.ZipFile(archive).namelist()

    core = {"CLOUDRES_CORE": "python"}
    skipped = {**core, "CDKTF_CONTEXT_JSON": '{"skipBundling": true}', "CDKTF_OUTDIR": "skipped.out"}
    ours = Contender("unchanged", [PYTHON, "-c", APP], scratch, env=core, check=shipped_numpy)
    without = Contender("bundling skipped", [PYTHON, "-c", APP], scratch, env=skipped)
    by_hand = Contender("uv and zipfile", [PYTHON, "-c", BY_HAND], scratch)
    yield Comparison(
        "Synthesize a function with numpy",
        [ours, without, by_hand],
        time_target=1.5,
        targets=[Target(ours, by_hand, time=0.2)],
    )
