"""examples/team_platform, as its teams would use it. The tests of every example plan it as well."""

import shutil
import sys

import pytest

from synth_tests.codegen import checkers
from synth_tests.support.apps import cloudres, read_stacks, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import ROOT

ROGUE = """
    from cloudres_cdktf import TerraformStack
    from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
    from cloudres_cdktf.providers.google.provider import GoogleProvider
    rogue = TerraformStack(app, "rogue")
    GoogleProvider(rogue, "google")
    ClouddeployTarget(rogue, "t", name=NAME, location="l")
    app.synth()
"""


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ROOT / "examples" / "team_platform", tmp_path / "team platform")


@pytest.mark.parametrize("core", ["python", "cdktf", "cdktn"])
def test_its_own_tests_pass_with_one_snapshot_for_every_core(project, core):
    env = {"CLOUDRES_CORE": core, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "5 passed" in run([sys.executable, "-m", "pytest", "-q"], cwd=project, env=env).stdout


def test_the_real_provider_accepts_it_with_its_labels(project):
    assert "Warning" not in cloudres("synth", cwd=project).stderr
    targets = read_stacks(project)["web"]["resource"]["google_clouddeploy_target"].values()
    assert {body["name"]: body["labels"] for body in targets}["status-prod"] == {
        "managed-by": "cloudres",
        "team": "web",
        "cost-center": "9000",
        "service": "status",
        "environment": "prod",
    }
    Terraform(stack_folder(project, "web")).validate()


def test_the_command_prints_warnings_and_stops_at_errors(project):
    main = project / "main.py"
    start = main.read_text().removesuffix("\n    app.synth()\n")
    line = start.count("\n") + 7
    main.write_text(start + ROGUE.replace("NAME", '"t-dev"'))
    warning = f"rogue/t: It has no team label. Put it in a TeamStack. [has_an_owner, main.py:{line}]"
    assert f"Warning: {warning}" in cloudres("synth", cwd=project).stderr

    main.write_text(start + ROGUE.replace("NAME", '"t-prod"'))
    refused = cloudres("synth", cwd=project, check=False)
    assert refused.returncode == 1
    assert f"needs require_approval=True. [prod_needs_approval, main.py:{line}]" in refused.stderr
    assert f"warning: {warning}" in refused.stderr


@pytest.mark.compat
def test_it_type_checks_and_a_wrong_tag_or_level_does_not(project):
    program = (
        "from cloudres_cdktf import App, Policies, Tags\n"
        "Tags.of(App()).add('size', 3)  # error\n"
        "Policies.of(App()).add(lambda element: element.path, level='warn')  # error\n"
    )
    (project / "program.py").write_text(program)
    found = checkers.mypy(project, ["main.py", "program.py"])
    assert {(file.rpartition("/")[2], line) for file, line, _ in found} == {
        ("program.py", 2),
        ("program.py", 3),
    }
