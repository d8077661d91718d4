"""`diff --save` in one checkout, and `deploy --plan` in another that has no app."""

import json
import shutil
import tarfile
import zipfile

import pytest

from cloudres_cdktf.workflow import Options, WorkflowError, Workspace
from synth_tests.support.apps import read_tree, stack_folder
from synth_tests.support.projects import PlainProject, deployed, read_from, running, shared
from synth_tests.support.tools import provider_versions

DEPLOY = ("deploy", "*", "--auto-approve")


@pytest.fixture
def plans(tmp_path):
    return tmp_path / "saved plans"


@pytest.fixture
def other(tmp_path):
    checkout = PlainProject(tmp_path / "another checkout")
    (checkout.folder / "main.py").unlink()
    return checkout


def save(project, plans, *stacks, **options):
    report = Workspace.open(project.folder).plan(*stacks or "*", save=plans, options=Options(**options))
    assert report.ok, report
    return report


def apply(checkout, plans, *stacks, **options):
    workspace = Workspace.open(checkout.folder)
    return workspace.deploy(*stacks, approve=lambda plan: True, plans=plans, options=Options(**options))


def value(state_server, stack):
    (resource,) = (r for r in json.loads(state_server.states[stack])["resources"] if r["mode"] == "managed")
    return resource["instances"][0]["attributes"]["input"]["value"]


def linked(project, state_server, *, sent="one", own="first"):
    output = shared("v", "terraform_data.x.output")
    project.stack("a", {"x": {"input": sent}}, backend=state_server.backend("a"), output=output)
    things = {"y": {"input": [own, read_from("a", "v")]}}
    return project.stack("b", things, backend=state_server.backend("b"), reads="a")


def test_the_reviewed_plans_are_applied_up_to_the_stack_that_waits(
    project, other, plans, state_server, binary, monkeypatch
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    linked(project, state_server).stack("c", {"z": {}}, backend=state_server.backend("c"), after="b")
    project.run("diff", "*", "--save", plans)
    assert {path.stat().st_mode & 0o777 for path in plans.iterdir()} == {0o600}
    assert plans.stat().st_mode & 0o777 == 0o700

    printed = other.fail("deploy", "--plan", plans, "--auto-approve")
    assert printed.partition("Summary\n")[2].splitlines()[:4] == [
        "a: applied (1 created)",
        "b: has no saved plan, since it waited for a",
        "  Run `cloudres diff --save` again, review the new plans, and deploy those.",
        "c: skipped because of b",
    ]
    assert list(state_server.states) == ["a"]

    save(project, plans)
    linked(project, state_server, own="not reviewed").run("synth")
    other.run("deploy", "--plan", plans, "--auto-approve")
    assert value(state_server, "b") == ["first", "one"]
    assert [each.name for each in Workspace.open(other.folder).forget("c")] == ["c"]


def test_one_stale_plan_stops_all_and_so_does_a_changed_value_from_another_stack(
    project, other, plans, state_server, tmp_path
):
    linked(project, state_server).run(*DEPLOY)
    linked(project, state_server, own="reviewed")
    save(project, tmp_path / "only b", "b", ignore_missing_dependencies=True)
    project.stack("early", {"x": {}}, backend=state_server.backend("early"))
    save(project, plans)
    linked(project, state_server, sent="two").run("deploy", "a", "--auto-approve")
    before = dict(state_server.states)

    with pytest.raises(WorkflowError, match=r"a is stale: its state has changed.\n.*b is stale"):
        apply(other, plans)
    with pytest.raises(WorkflowError, match="b is stale: the values that it takes from a have changed"):
        apply(other, tmp_path / "only b")
    with pytest.raises(WorkflowError, match="b depends on a"):
        apply(other, plans, "b")
    assert state_server.states == before

    assert apply(other, plans, "early").stacks["early"].status == "applied"
    with pytest.raises(WorkflowError, match="early is stale"):
        apply(other, plans, "early")
    del state_server.states["a"]
    with pytest.raises(WorkflowError, match="the state that it was planned from is gone"):
        apply(other, plans, "a")


@pytest.mark.parametrize("path", [None, "kept.json"], ids=["default", "relative"])
def test_a_state_in_the_project_is_reached_from_no_other_checkout(project, other, plans, path):
    state = stack_folder(project.folder, "a") / path if path else project.state_file("a")
    backend = {"local": {"path": path}} if path else None
    project.stack("a", {"x": {"input": 1}}, backend=backend).run(*DEPLOY)
    project.stack("a", {"x": {"input": 2}}, backend=backend)
    (warning,) = save(project, plans).stacks["a"].problems
    assert warning.summary == "The plans can be applied only in this folder"
    with tarfile.open(plans / "cloudres-plans.tar.gz") as archive:
        assert not [name for name in archive.getnames() if state.name in name]

    before = read_tree(project.folder), read_tree(other.folder)
    with pytest.raises(WorkflowError, match="a file of the checkout that made the plans"):
        apply(other, plans)
    assert (read_tree(project.folder), read_tree(other.folder)) == before
    [state] = project.folder.rglob(state.name)
    assert apply(project, plans).ok and deployed(state)["x"]["input"]["value"] == 2


def test_a_stack_without_a_plan_is_not_left_pointing_at_the_other_checkout(project, other, plans, tmp_path):
    project.stack("here", {"x": {}}).stack("a", {"x": {}}, backend={"local": {"path": f"{tmp_path}/nfs/a"}})
    save(project, plans, "a")
    shutil.rmtree(tmp_path / "nfs", ignore_errors=True)
    with pytest.raises(WorkflowError, match="there is no folder"):
        apply(other, plans)
    (tmp_path / "nfs").mkdir()
    assert apply(other, plans).ok and list(deployed(tmp_path / "nfs" / "a")) == ["x"]
    assert "Nothing has been synthesized" in other.fail("deploy", "here", "--skip-synth", "--auto-approve")


def test_the_workspace_and_the_backend_settings_come_along_and_no_others_are_taken(
    project, other, plans, postgres, binary, monkeypatch
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    settings = project.folder / "stage.tfbackend"
    settings.write_text(f'conn_str = "{postgres}"\n')
    project.stack("a", {"x": {}}, backend={"pg": {}}, output={"at": {"value": "${terraform.workspace}"}})
    save(project, plans, workspace="stage", backend_config=[settings, f"schema_name=saved_{binary}"])
    shutil.rmtree(project.folder)

    with pytest.raises(WorkflowError, match=r"planned with the state in .* stage, and here it has .* prod"):
        apply(other, plans, workspace="prod")
    with pytest.raises(WorkflowError, match=r"here it has .*elsewhere\.states"):
        apply(other, plans, backend_config=[f"conn_str={postgres}", "schema_name=elsewhere"])
    assert not (stack_folder(other.folder, "a") / ".terraform").exists()
    result = apply(other, plans).stacks["a"]
    assert (result.status, result.workspace, result.outputs["at"].value) == ("applied", "stage", "stage")


def test_a_backend_that_the_environment_moves_is_refused(project, other, plans, state_server, monkeypatch):
    monkeypatch.setenv("TF_HTTP_ADDRESS", f"{state_server.url}/stage")
    save(project.stack("a", {"x": {}}, backend={"http": {}}), plans)
    monkeypatch.setenv("TF_HTTP_ADDRESS", f"{state_server.url}/prod")
    with pytest.raises(WorkflowError, match=r"here it has .*/prod"):
        apply(other, plans)
    assert not state_server.states


def test_a_preview_that_is_known_to_change_nothing_does_not_stop_the_deploy(project, plans):
    def define(name):
        project.stack("a", output=shared(name, '"same"'))
        return project.stack("b", {"y": {"input": read_from("a", name)}}, reads="a")

    define("old").run(*DEPLOY)
    assert save(define("new"), plans).stacks["b"].plan.waits_for == ("a",)
    assert [result.status for result in apply(project, plans).stacks.values()] == ["applied", "unchanged"]


def test_a_stack_that_waits_is_not_initialised_on_another_state_either(project, other, plans, state_server):
    linked(project, state_server).stack("b", {"y": {"input": read_from("a", "v")}}, reads="a")
    assert save(project, plans).stacks["b"].status == "waiting"
    with pytest.raises(WorkflowError, match="b keeps its state in"):
        apply(other, plans)
    assert not state_server.states


def test_assets_and_what_the_plan_wrote_come_along_and_secrets_stay_masked(
    project, other, plans, state_server
):
    folder = stack_folder(project.folder, "a")
    (folder / "assets").mkdir(parents=True)
    (folder / "assets" / "run.sh").write_text('#!/bin/sh\necho "$1" > ran\n')
    (folder / "assets" / "run.sh").chmod(0o755)
    (folder / "once.auto.tfvars").write_text('once = "never-stored"')
    archive = {"type": "zip", "source_dir": "assets", "output_path": "build/code.zip"}
    project.stack(
        "a",
        {"x": {"input": "${var.key}", **running("assets/run.sh ${var.once}")}},
        backend=state_server.backend("a"),
        data={"archive_file": {"code": archive}},
        variable={"key": {"sensitive": True}, "once": {"ephemeral": True}},
    )
    save(project, plans, variables={"key": "hunter2-hunter2"})
    with tarfile.open(plans / "cloudres-plans.tar.gz") as saved:
        assert not [name for name in saved.getnames() if "tfvars" in name or "/providers/" in name]

    # The other checkout has moved on to a release that the mirror does not even have.
    pins = (project.folder / "cloudres.lock").read_text().replace(provider_versions("archive")[0], "99.0.0")
    (other.folder / "cloudres.lock").write_text(pins)
    there = stack_folder(other.folder, "a")
    (there / "build").mkdir(parents=True)
    (there / "build" / "code.zip").write_text("mine")
    command = ("deploy", "--plan", plans, "--auto-approve", "--var", "once=given-again")
    result = other.run(*command)
    assert [file.read_text() for file in other.folder.glob(".cloudres/replaced/**/code.zip")] == ["mine"]
    assert "input = (sensitive)" in result.stdout and "hunter2" not in result.stdout + result.stderr
    assert value(state_server, "a") == "hunter2-hunter2" and (there / "ran").read_text() == "given-again\n"
    assert zipfile.ZipFile(there / "build" / "code.zip").namelist() == ["run.sh"]
    assert "99.0.0" in pins and (other.folder / "cloudres.lock").read_text() == pins


def test_what_cannot_be_applied_as_asked_is_refused_before_anything_runs(
    project, other, plans, state_server, monkeypatch
):
    project.stack("a", {"x": {}}, backend=state_server.backend("a"), variable={"size": {"default": 1}})
    save(project, plans)
    for options, message in [
        ({"targets": ["a/x"]}, "--target cannot change a saved plan"),
        ({"terraform_arguments": ["-refresh=false"]}, "-refresh cannot change a saved plan"),
        ({"terraform_arguments": ["-state=other"]}, "leave out -state"),
        ({"variables": {"size": "2"}}, "leave out --var size"),
    ]:
        with pytest.raises(WorkflowError, match=message):
            apply(other, plans, **options)
    with pytest.raises(WorkflowError, match="The saved ones are: a"):
        apply(other, plans, "b")
    with pytest.raises(WorkflowError, match=r"Add --output cdktf\.out"):
        Workspace.open(other.folder, output="out").deploy(approve=bool, plans=plans)
    assert (
        Workspace.open(other.folder).deploy(approve=lambda plan: False, plans=plans).stacks["a"].status
        == "declined"
    )
    with monkeypatch.context() as patched, pytest.raises(WorkflowError, match="only that can apply them"):
        patched.setenv("TERRAFORM_BINARY_NAME", "tofu")
        apply(other, plans)
    for name, message in [
        ("cloudres-plans.tar.gz", "not the file that was saved"),
        ("plans.json", "is damaged"),
    ]:
        (plans / name).write_bytes((plans / name).read_bytes()[:-9])
        with pytest.raises(WorkflowError, match=message):
            apply(other, plans)
    assert not state_server.states


def test_a_diff_that_fails_leaves_no_plans_and_other_files_are_never_replaced(project, plans):
    save(project.stack("a", {"x": {}}), plans)
    assert "No plan was saved" in project.stack("a", {"x": {"bogus": 1}}).fail("diff", "--save", plans)
    with pytest.raises(WorkflowError, match="There are no saved plans"):
        apply(project, plans)
    with pytest.raises(WorkflowError, match="keeps the right order"):
        save(project, plans, terraform_arguments=["-destroy"])
    (plans / "plans.json").write_text("{}")
    with pytest.raises(WorkflowError, match="holds other files"):
        save(project, plans)
    assert read_tree(plans) == {"plans.json": b"{}"}


def test_a_stack_that_has_left_the_app_is_reported_and_no_saved_plan_touches_it(project, plans):
    project.stack("old", {"x": {}}).run(*DEPLOY)
    project.remove("old").stack("a", {"y": {}})
    assert save(project, plans).stacks["old"].status == "departed"
    assert list(apply(project, plans).stacks) == ["a"]
    assert [*project.deployed("old"), *project.deployed("a")] == ["x", "y"]
    assert [each.name for each in Workspace.open(project.folder).departed()] == ["old"]


def test_the_plans_of_two_environments_are_applied_in_one_folder(project, other, tmp_path, state_server):
    project.stack("a", {"x": {"input": "${var.env}"}}, backend={"http": {}}, variable={"env": {}})
    for name in ("dev", "prod"):
        (project.folder / f"{name}.hcl").write_text(f'address = "{state_server.url}/{name}"')
        save(project, tmp_path / name, backend_config=project.folder / f"{name}.hcl", variables={"env": name})
    for name in ("dev", "prod"):
        other.run("deploy", "--plan", tmp_path / name, "--auto-approve")
    assert [value(state_server, name) for name in ("dev", "prod")] == ["dev", "prod"]
