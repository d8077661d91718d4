"""Stacks that have left the app."""

import json
import shutil

from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import read_from, shared
from synth_tests.support.terraform import Terraform

DEPLOY = ("deploy", "*", "--auto-approve")


def diff_status(project, *flags):
    return project.run("diff", "*", "--detailed-exitcode", *flags, check=False).returncode


def test_a_removed_stack_is_reported_until_it_is_destroyed_by_name(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    farewell = {"local-exec": {"when": "destroy", "command": f"touch '{project.folder}/farewell'"}}
    project.stack("base", {"x": {}}, output=shared("v", "terraform_data.x.id"))
    project.stack("old", {"y": {"input": read_from("base", "v"), "provisioner": [farewell]}}, reads=["base"])
    project.run(*DEPLOY)
    shutil.rmtree(project.folder / "cdktf.out")
    project.remove("old").stack("base", {"x": {}})

    assert "`cloudres destroy old`" in project.run(*DEPLOY).stderr
    assert project.run("list").stdout == "base\nold   left the app, and is still deployed\n"
    result = project.run("diff", "*", "--detailed-exitcode", check=False)
    assert result.returncode == 2 and "remains    old/y" in result.stdout
    project.run("destroy", "*", "--auto-approve")
    assert "No stack matches" in project.fail("deploy", "old", "--auto-approve")
    assert list(project.deployed("old")) == ["y"]

    assert "old: destroyed (1 deleted)" in project.run("destroy", "old", "--auto-approve").stdout
    assert (project.folder / "farewell").exists()
    assert project.run("list").stdout == "base\n"


def test_a_renamed_stack_that_keeps_its_state_has_not_left(project, state_server):
    backend = state_server.backend("kept")
    project.stack("old", {"x": {}}, backend=backend).run(*DEPLOY)
    project.remove("old").stack("new", {"x": {}}, backend=backend)
    assert diff_status(project) == 0
    assert "No stack matches" in project.fail("destroy", "old", "--auto-approve")
    project.run(*DEPLOY)
    project.stack("new", {"x": {}}, backend=state_server.backend("moved")).run("diff", "--migrate-state")
    assert project.run("list").stdout == "new\n"


def test_each_workspace_of_a_stack_is_dealt_with_by_itself(project):
    project.stack("old", {"x": {}}).run(*DEPLOY, "--workspace", "prod")
    project.remove("old").stack("new")
    assert json.loads(project.run("list", "--json").stdout)[1]["workspaces"] == ["prod"]
    assert [diff_status(project), diff_status(project, "--workspace", "prod")] == [0, 2]
    assert "`cloudres state move old NEW --workspace prod`" in project.run("list").stderr
    assert "--workspace prod" in project.fail("destroy", "old", "--auto-approve")
    [left] = Workspace.open(project.folder).departed()
    assert left.state in project.run("state", "forget", "old").stdout
    assert diff_status(project, "--workspace", "prod") == 0


def test_a_stack_that_terraform_alone_deployed_is_noticed_as_it_leaves(project, state_server):
    project.stack("used", {"x": {}}, backend=state_server.backend("used")).stack("local", {"x": {}})
    project.stack("unused", {"x": {}}, backend=state_server.backend("unused")).run("synth")
    for name in ("used", "local"):
        Terraform(stack_folder(project.folder, name)).apply()
    Terraform(stack_folder(project.folder, "unused")).init()
    project.remove("used").remove("unused").remove("local")
    assert diff_status(project) == 2
    assert [each.name for each in Workspace.open(project.folder).departed()] == ["local", "used"]
    project.run("destroy", "used", "local", "--auto-approve")
    assert not json.loads(state_server.states["used"])["resources"] and not project.deployed("local")
