"""Converts as a user does, and compares what Terraform makes of the two forms."""

import json
import shutil
import sys
import textwrap
from pathlib import Path

from click.testing import CliRunner

from cloudres_cdktf.cli import main
from cloudres_cdktf.config.manifest import read_manifest
from synth_tests.support.apps import read_stacks
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform

CONFIGURATIONS = Path(__file__).with_name("configurations")


def copy_configuration(name, project):
    return Path(shutil.copytree(CONFIGURATIONS / name, project / "infra"))


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    return folder


def invoke(*arguments, input=None):
    return CliRunner().invoke(main, ["convert", *map(str, arguments)], input=input, catch_exceptions=False)


def convert(project, source):
    """Writes PROJECT/main.py and returns its text."""
    result = invoke(source, "--out", project / "main.py", "--force")
    assert result.exit_code == 0, result.stderr
    return (project / "main.py").read_text(encoding="utf-8")


def synthesize(project):
    run([sys.executable, "main.py"], cwd=project)
    return read_stacks(project)["main"]


def converted(project, source, **options):
    """Terraform in the folder of the converted and synthesized stack."""
    convert(project, source)
    synthesize(project)
    return Terraform(
        project / "cdktf.out" / read_manifest(project / "cdktf.out")["main"].directory, **options
    )


def outcome(plan):
    """All that a plan would do, and what it found out on the way."""
    state = plan.get("prior_state", {}).get("values", {}).get("root_module", {})
    return {
        "resources": {change["address"]: change for change in plan.get("resource_changes", ())},
        "data": {found["address"]: found["values"] for found in state.get("resources", ())},
        "actions": sorted(map(json.dumps, plan.get("action_invocations", ()))),
        "outputs": plan.get("output_changes"),
        "output types": plan["planned_values"].get("outputs"),
        "variables": plan.get("variables"),
        "checks": sorted(
            (check["address"]["to_display"], check["status"]) for check in plan.get("checks", ())
        ),
    }


def assert_same_plan(project, source, **options):
    """Returns the outcome that the HCL and its conversion share."""
    stack = converted(project, source, **options)
    expected = outcome(Terraform(source, **options).plan())
    assert expected["resources"] or expected["outputs"]
    assert outcome(stack.plan()) == expected
    return expected
