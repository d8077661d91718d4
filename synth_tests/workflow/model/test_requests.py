"""Stack globs, flags and targets: what goes where, and what is refused before anything changes."""

import json

import pytest

from cloudres_cdktf.terraform import Terraform, TerraformNotFoundError
from cloudres_cdktf.workflow import Options, WorkflowError, Workspace
from synth_tests.support.projects import read_from, shared
from synth_tests.support.tools import program

DEPLOY = ("deploy", "--auto-approve")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (DEPLOY, "several stacks"),
        ((*DEPLOY, "wbe"), "Did you mean 'web'?"),
        ((*DEPLOY, "web"), "web depends on net"),
        ((*DEPLOY, "*", "--env", "prod"), 'has no environment "prod"'),
        (("deploy", "*"), "no terminal"),
        (("destroy", "*"), "--auto-approve"),
        (("diff", "*", "--detailed-exitcode", "--traget=x"), "No such option"),
        (("dif",), "No such command"),
        ((*DEPLOY, "*", "--var", "sise=1"), "Did you mean 'size'?"),
        ((*DEPLOY, "*", "--var", "size"), "NAME=VALUE"),
        ((*DEPLOY, "*", "--var-file", "absent.tfvars"), "absent.tfvars"),
        ((*DEPLOY, "*", "--target", "net/vcp"), "Did you mean 'net/vpc'?"),
        ((*DEPLOY, "*", "--target", "terraform_data.vcp"), "matches no resource"),
        ((*DEPLOY, "*", "--", "-destroy"), "cloudres destroy"),
        ((*DEPLOY, "*", "--", "-out=other"), "-out cannot be passed"),
    ],
    ids=lambda value: "" if isinstance(value, str) else " ".join(value),
)
def test_a_bad_request_is_one_message_and_changes_nothing(project, arguments, message):
    project.stack("net", {"vpc": {}}).stack(
        "web", {"x": {}}, after=["net"], variable={"size": {"default": 1}}
    )
    assert message in project.fail(*arguments, input="yes\n")
    assert not project.deployed("net") and not project.deployed("web")


def test_terraform_is_the_named_program_else_terraform_else_tofu(tmp_path, monkeypatch):
    real = {name: program(name) for name in ("terraform", "tofu")}
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TerraformNotFoundError, match="Install Terraform or OpenTofu"):
        Terraform.find()
    for name in ("tofu", "terraform"):
        (tmp_path / name).symlink_to(real[name])
        assert Terraform.find().name == name
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", "tofu")
    assert Terraform.find().name == "tofu"
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", "absent")
    with pytest.raises(TerraformNotFoundError, match="'absent'"):
        Terraform.find()


def test_globs_choose_stacks(project):
    project.stack("dev-web").stack("dev-db").stack("prod-web")
    workspace = Workspace.open(project.folder)
    assert list(workspace.validate("*-web", "dev-w?b").stacks) == ["dev-web", "prod-web"]
    assert list(workspace.validate("dev-{db,web}").stacks) == ["dev-web", "dev-db"]


def test_a_variable_goes_to_the_stacks_that_declare_it_and_beats_a_file(project):
    inputs = {"x": {"input": "${var.x}"}, "y": {"input": "${var.y}"}}
    project.stack("with", inputs, variable={"x": {}, "y": {}}).stack("without", {"z": {}})
    (project.folder / "my.tfvars").write_text('x = "file"\ny = "file"\n')
    value = "a=b $(echo) 'é'"
    project.run(*DEPLOY, "*", "--var", f"x={value}", "--var-file", "my.tfvars", "--skip-provider-lock")
    assert {name: each["input"]["value"] for name, each in project.deployed("with").items()} == {
        "x": value,
        "y": "file",
    }
    assert list(project.deployed("without")) == ["z"]


def test_an_ephemeral_variable_reaches_the_apply(project, binary):
    provisioner = {"local-exec": {"command": 'printf "$T" > token', "environment": {"T": "${var.token}"}}}
    project.stack("a", {"x": {"provisioner": [provisioner]}}, variable={"token": {"ephemeral": True}})
    project.run(*DEPLOY, "--var", "token=abc", env={"TERRAFORM_BINARY_NAME": binary})
    assert (project.folder / "cdktf.out/stacks/a/token").read_text() == "abc"


def test_targets_and_replacements_are_construct_paths_or_addresses(project):
    things = {"db/main": {}, "db/copy": {"count": 2}, "dbx": {}}
    workspace = Workspace.open(project.stack("a", things).stack("b", {"other": {}}).folder)

    def planned(**options):
        results = workspace.plan("*", options=Options(**options)).stacks.values()
        return {
            change.path or change.address: change.action
            for r in results
            if r.plan
            for change in r.plan.changes
        }

    assert set(planned(targets="a/db")) == {"a/db/main", "a/db/copy[0]", "a/db/copy[1]"}
    assert set(planned(targets=["db/copy[1]", "terraform_data.other"])) == {"a/db/copy[1]", "b/other"}
    workspace.deploy("*", approve=lambda plan: True)
    assert planned(replace=["a/dbx", "terraform_data.db_copy[0]"]) == {
        "a/dbx": "replace",
        "a/db/copy[0]": "replace",
    }
    project.stack("a", {"new": {}})
    assert planned(targets="terraform_data.dbx") == {"terraform_data.dbx": "delete"}
    with pytest.raises(WorkflowError, match="--replace nothing matches no resource"):
        planned(replace="nothing")


def test_arguments_after_two_dashes_go_to_terraform(project):
    project.stack("a", {"x": {}, "y": {}})
    project.run(
        *DEPLOY, "--terraform-parallelism", "1", "--", "-target", "terraform_data.y", "-lock-timeout", "5s"
    )
    assert list(project.deployed("a")) == ["y"]
    assert "flag provided but not defined: -bogus" in project.fail("diff", "--", "-bogus")


def test_leaving_out_a_dependency_on_purpose_says_what_is_missing(project):
    project.stack("net", {"x": {}}, output=shared("id", "terraform_data.x.id"))
    project.stack("web", {"x": {"input": read_from("net", "id")}}, reads=["net"])
    assert "Deploy net first" in project.fail(*DEPLOY, "web", "--ignore-missing-stack-dependencies")
    project.run("destroy", "*", "--auto-approve")
    project.run("apply", "net", "--auto-approve")
    project.run(*DEPLOY, "web", "--ignore-missing-stack-dependencies")
    assert project.deployed("web")["x"]["input"]["value"] == project.deployed("net")["x"]["id"]


def test_refresh_only_records_drift_and_touches_nothing(project):
    file = project.folder / "made.txt"
    project.stack("a", resource={"local_file": {"f": {"filename": str(file), "content": "x"}}}).run(*DEPLOY)
    file.unlink()
    assert "changed outside Terraform" in project.run("plan").stdout
    assert "nothing is touched" in project.run(*DEPLOY, "--refresh-only").stdout
    assert not file.exists() and not project.deployed("a")


def test_outputs_files_have_the_shapes_of_the_cdktf_cli(project):
    outputs = {"db_url_1A": {"value": 9007199254740993}, "key": {"value": "hunter22", "sensitive": True}}
    project.stack(
        "a", output=outputs, **{"//": {"outputs": {"a": {"db": {"url": "db_url_1A"}, "key": "key"}}}}
    )
    file = project.folder / "new" / "outputs.json"
    project.run(*DEPLOY, "--outputs-file", file)
    assert json.loads(file.read_text()) == {"a": {"db": {"url": 9007199254740993}}}
    printed = project.run(
        "outputs", "--outputs-file", file, "--outputs-file-include-sensitive-outputs"
    ).stdout
    assert json.loads(file.read_text()) == {"a": {"db_url_1A": 9007199254740993, "key": "hunter22"}}
    assert file.stat().st_mode & 0o777 == 0o600
    assert printed == "a/db/url = 9007199254740993\na/key = (sensitive)\n"
