"""Stacks that have left the app."""

import json
import shutil

from cloudres_cdktf.workflow import Options, Workspace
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
    assert "base is needed by old" in project.fail("destroy", "*", "--auto-approve")
    project.run("destroy", "*", "--auto-approve", "--ignore-missing-stack-dependencies")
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
    prod = ("--workspace", "prod")
    project.stack("old", {"x": {}}).run(*DEPLOY, *prod)
    project.remove("old").stack("new")
    assert json.loads(project.run("list", "--json", *prod).stdout)[1]["workspaces"] == ["prod"]
    assert [diff_status(project), diff_status(project, *prod)] == [0, 2]
    assert "`cloudres state move old NEW --workspace prod`" in project.run("list", *prod).stderr
    assert "old" not in project.run("list").stderr
    assert "--workspace prod" in project.fail("destroy", "old", "--auto-approve")
    [left] = Workspace.open(project.folder).departed(options=Options(workspace="prod"))
    assert left.state in project.run("state", "forget", "old", *prod).stdout
    assert diff_status(project, *prod) == 0


def test_a_fresh_clone_knows_a_stack_that_came_later_and_left(project, shared_backend):
    def pets(name, prefix):
        resource = {"random_pet": {"p": {"prefix": prefix}}}
        project.stack(name, resource=resource, provider={"random": {}}, backend=shared_backend(name))

    pets("base", "a")
    project.run(*DEPLOY)
    pets("late", "b")
    project.run("deploy", "late", "--auto-approve")
    clone = project.remove("late").clone()
    result = clone.run("diff", "*", "--detailed-exitcode", check=False)
    assert result.returncode == 2 and "late: left the app" in result.stdout
    assert "`cloudres destroy late`" in result.stderr
    assert clone.run("list").stdout == "base\nlate  left the app, and is still deployed\n"
    assert "late: destroyed (1 deleted)" in clone.run("destroy", "late", "--auto-approve").stdout
    assert diff_status(project.clone()) == diff_status(project) == 0


def test_a_stack_that_one_checkout_forgets_is_forgotten_in_all(project, state_server):
    for name in ("base", "old"):
        project.stack(name, {"x": {"input": name}}, backend=state_server.backend(name))
    project.run(*DEPLOY)
    before = state_server.states["old"]
    assert "Forgot old" in project.remove("old").clone().run("state", "forget", "old").stdout
    project.clone().run(*DEPLOY)
    assert diff_status(project.clone()) == diff_status(project) == 0
    assert project.run("list").stdout == "base\n" and state_server.states["old"] == before


def test_a_stack_is_not_destroyed_with_other_provider_settings_than_it_had(project, state_server):
    project.stack("base", backend=state_server.backend("base"))
    proxied = {"tls": {"proxy": {"from_env": True}}}
    project.stack("old", {"x": {}}, provider=proxied, backend=state_server.backend("old")).run(*DEPLOY)
    project.remove("old")
    assert "with settings of provider.tls" in project.clone().fail("destroy", "old", "--auto-approve")
    project.stack("base", provider=proxied, backend=state_server.backend("base"))
    assert "1 deleted" in project.clone().run("destroy", "old", "--auto-approve").stdout


def test_a_stack_that_was_only_diffed_has_not_left(project, state_server):
    project.stack("old", {"x": {}}, backend=state_server.backend("old")).run("diff")
    assert "old" not in project.remove("old").stack("new").run("list").stderr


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
