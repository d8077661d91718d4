"""Programs written for CDKTF's own google 6.13.0 bindings give the same JSON on ours."""

import json
import re
from pathlib import Path

import pytest

from synth_tests.peers.comparisons import without_null_checks
from synth_tests.peers.run_scenarios import with_imports_from
from synth_tests.support.apps import read_stacks, run_app, stack_folder
from synth_tests.support.bindings import once
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import TOOLS, program

pytestmark = pytest.mark.compat

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))

# The oracle takes a quarter of a minute to import, so one process runs every program.
RUN_ALL = f"""
    import os, runpy
    for name, path in {[(path.stem, str(path)) for path in PROGRAMS]!r}:
        runpy.run_path(path)
        os.renames("cdktf.out", os.path.join(name, "cdktf.out"))
"""


@pytest.fixture(scope="module")
def oracle():
    return once(
        "oracle", lambda folder: run_app(folder, RUN_ALL, python=program(TOOLS / "oracle/bin/python"))
    )


def comparable(stacks, project):
    """Without what differs by design: the project's folder, and the versions of the core and the provider."""
    stacks = json.loads(json.dumps(stacks).replace(str(project.resolve()), "PROJECT"))
    for stack in stacks.values():
        del stack["//"]["metadata"]["version"]
        del stack["terraform"]["required_providers"]["google"]["version"]
        source = stack["terraform"]["required_providers"]["google"]["source"]
        stack["terraform"]["required_providers"]["google"]["source"] = source.removeprefix("hashicorp/")
    return json.dumps(without_null_checks(stacks), indent=1, sort_keys=True)


def mended(text):
    """CDKTF writes a path below an item of a set as one key, which no object has."""
    return re.sub(r'\.0\[\\"(\w+\[\d\][\w.]*)\\"\]', r".0.\1", text)


@pytest.mark.parametrize("core", ["cloudres_cdktf", "cdktf"])
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_changing_only_the_imports_keeps_the_json(oracle, tmp_path, path, core):
    run_app(
        tmp_path, with_imports_from(core, path.read_text(encoding="utf-8")), env={"CLOUDRES_CORE": "cdktf"}
    )
    ours = read_stacks(tmp_path)
    assert comparable(ours, tmp_path) == mended(comparable(read_stacks(oracle / path.stem), oracle))
    if core == "cloudres_cdktf":
        for name in ours:
            Terraform(stack_folder(tmp_path, name)).validate()
