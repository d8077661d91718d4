"""HCP Terraform, as a mock on loopback."""

import json
import os
import shutil

import pytest

from synth_tests.support.hcp import HOST, ORGANIZATION, Hcp, HcpApi
from synth_tests.support.projects import read_from, running, shared, start
from synth_tests.support.services import serving

DEPLOY = ("deploy", "*", "--auto-approve")


@pytest.fixture
def hcp(tmp_path, monkeypatch):
    with serving(HcpApi) as server:
        mock = Hcp(server, tmp_path / "hcp")
        monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(mock.config))
        yield mock


def in_cloud(settings):
    return {"backend": {"cloud": settings}}


def objects(hcp, workspace):
    resources = json.loads(hcp.workspaces[workspace].state)["resources"]
    return {
        each["name"]: each["instances"][0]["attributes"] for each in resources if each["mode"] == "managed"
    }


def as_a_fresh_clone(project):
    for name in ("cdktf.out", ".cloudres"):
        shutil.rmtree(project.folder / name)


def test_local_execution_with_the_host_from_the_environment(project, hcp, binary):
    env = {"TF_CLOUD_HOSTNAME": HOST, "TF_CLOUD_ORGANIZATION": ORGANIZATION, "TERRAFORM_BINARY_NAME": binary}
    named = {"workspaces": hcp.settings("a")["workspaces"]}
    project.stack("a", {"x": {}}, output=shared("id", "terraform_data.x.id"), **in_cloud(named))
    remote = {"remote": hcp.settings("b")}
    project.stack("b", {"y": {"input": read_from("a", "id")}}, reads=["a"], backend=remote)
    assert "There are no outputs" in project.run("output", "a", env=env).stderr
    project.run(*DEPLOY, env=env)
    assert objects(hcp, "b")["y"]["input"]["value"] == objects(hcp, "a")["x"]["id"]
    project.run("validate", "a", env=env)
    project.run("diff", "*", "--detailed-exitcode", env=env)
    project.run("destroy", "*", "--auto-approve", env=env)
    assert objects(hcp, "a") == objects(hcp, "b") == {} and not hcp.runs


def test_tags_need_a_workspace(project, hcp):
    tagged = hcp.settings("prod", tags=["shop"]) | {"workspaces": {"tags": ["shop"]}}
    project.stack("a", {"x": {}}, **in_cloud(tagged))
    assert "Choose one with --workspace" in project.fail("diff")
    project.run(*DEPLOY, "--workspace", "prod")
    assert list(objects(hcp, "prod")) == ["x"]


def test_a_prefix_gives_each_workspace_its_own_state_and_links(project, hcp):
    for stack in "ab":
        for workspace in ("dev", "prod"):
            settings = hcp.settings(f"{stack}-{workspace}")
    a, b = ({"remote": settings | {"workspaces": {"prefix": f"{name}-"}}} for name in "ab")
    project.stack("a", {"x": {}}, output=shared("id", "terraform_data.x.id"), backend=a)
    project.stack("b", {"y": {"input": read_from("a", "id")}}, reads=["a"], backend=b)
    assert "Choose one with --workspace" in project.fail("diff", "a")
    for workspace in ("dev", "prod"):
        project.run(*DEPLOY, "--workspace", workspace)
        given = objects(hcp, f"b-{workspace}")["y"]["input"]["value"]
        assert given == objects(hcp, f"a-{workspace}")["x"]["id"]
    assert objects(hcp, "a-dev") != objects(hcp, "a-prod")
    as_a_fresh_clone(project)
    project.run("diff", "*", "--detailed-exitcode", "--workspace", "dev")


def test_a_remote_run_is_not_applied_by_one_who_cannot_read_its_plan(project, hcp):
    project.stack("a", {"x": {}}, **in_cloud(hcp.settings("a", remote=True)))
    hcp.is_admin = False
    assert "admin" in project.fail(*DEPLOY)
    assert not hcp.workspaces["a"].state


def test_remote_execution(project, hcp, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    hcp.binary = binary
    cloud = in_cloud(hcp.settings("a", remote=True))
    project.stack("a", {"x": {"input": 1}}, **cloud)
    result = project.run("diff")
    assert "+ create  a/x" in result.stdout and "/runs/run-0" in result.stderr and not hcp.confirmable
    assert "will be created" not in result.stderr
    assert "a: applied (1 created)" in project.run(*DEPLOY).stdout
    assert "a: no changes" in project.run(*DEPLOY).stdout

    project.stack("a", {"x": {"inpt": 1}}, **cloud)
    (problem,) = json.loads(project.run("diff", "--json", check=False).stdout)["stacks"]["a"]["problems"]
    assert (problem["path"], problem["attribute"]) == ("a/x", "inpt") and 'named "inpt"' in problem["detail"]

    project.stack(
        "a", {"x": {"input": 2}, "y": {"input": "${terraform_data.x.output}", **running("exit 3")}}, **cloud
    )
    printed = project.fail(*DEPLOY)
    assert all(text in printed for text in ("failed (1 updated)", "unfinished a/y", "exit status 3"))


@pytest.mark.compat
def test_remote_stacks_that_read_each_other_with_saved_plans(project, hcp):
    a, b = (in_cloud(hcp.settings(name, remote=True)) for name in "ab")
    project.stack("a", {"x": {}}, output=shared("id", "terraform_data.x.id"), **a)
    project.stack("b", {"y": {"input": read_from("a", "id")}}, reads=["a"], **b)
    assert "then probably 1 to create" in project.run("diff", "*", "--save", "plans").stdout
    assert [each.workspace for each in hcp.confirmable] == ["a"]
    assert "a: applied (1 created)" in project.fail("deploy", "--plan", "plans", "--auto-approve")
    project.run(*DEPLOY)
    assert objects(hcp, "b")["y"]["input"]["value"] == objects(hcp, "a")["x"]["id"]
    assert "b: no drift" in project.run("drift").stdout
    assert "a: destroyed (1 deleted)" in project.run("destroy", "*", "--auto-approve").stdout
    assert objects(hcp, "a") == objects(hcp, "b") == {} and not hcp.confirmable


def test_the_remote_backend_shows_text_and_gives_way_to_the_cloud_block(project, hcp):
    settings = hcp.settings("a", remote=True)
    project.stack("a", backend={"remote": settings})
    assert "a: no changes" in project.run("diff").stdout
    project.stack("a", {"x": {}}, backend={"remote": settings})
    result = project.run("diff", "--markdown", "--detailed-exitcode", check=False)
    assert result.returncode == 2 and result.stdout.startswith("### Plan: 1 stack with changes")
    assert "# terraform_data.x will be created" in result.stdout and "cloudres-record" not in result.stdout
    assert "Use CloudBackend" in project.fail(*DEPLOY)
    project.stack("a", {"x": {}}, **in_cloud(settings)).run(*DEPLOY)
    assert list(objects(hcp, "a")) == ["x"]


def test_a_workspace_that_is_tied_to_version_control_is_only_planned(project, hcp):
    project.stack("a", {"x": {}}, **in_cloud(hcp.settings("a", remote=True, vcs=True)))
    assert "+ create  a/x" in project.run("diff").stdout
    assert "from its repository" in project.fail(*DEPLOY)
    hcp.is_admin = False
    assert "# terraform_data.x will be created" in project.run("diff").stdout and not hcp.confirmable


def answering_yes(project, *arguments):
    ours, theirs = os.openpty()
    os.write(ours, b"yes\n")
    with start(project.folder, *arguments, stdin=theirs) as process:
        printed = process.communicate(timeout=120)[0]
    for end in (ours, theirs):
        os.close(end)
    assert process.returncode == 0, printed


@pytest.mark.parametrize("fresh", [False, True])
def test_a_state_moves_in_and_out_by_the_commands_that_are_named(project, hcp, tmp_path, fresh):
    project.stack("a", {"x": {}}).run(*DEPLOY)
    deployed = project.deployed("a")
    project.stack("a", {"x": {}}, **in_cloud(hcp.settings("a")))
    if fresh:
        as_a_fresh_clone(project)
    for flags in ([], ["--migrate-state"]):
        assert "`cloudres terraform a -- init`" in project.fail(*DEPLOY, *flags)
    answering_yes(project, "terraform", "a", "--", "init")
    assert "a: no changes" in project.run(*DEPLOY).stdout and objects(hcp, "a") == deployed

    (saved := tmp_path / "saved").write_text(project.run("terraform", "a", "--", "state", "pull").stdout)
    elsewhere = {"backend": {"local": {"path": str(tmp_path / "out.tfstate")}}}
    project.stack("a", {"x": {}}, **(elsewhere if fresh else in_cloud(hcp.settings("other"))))
    assert "--reconfigure -- state push" in project.fail(*DEPLOY)
    project.run("terraform", "a", "--reconfigure", "--", "state", "push", saved)
    assert "a: no changes" in project.run(*DEPLOY).stdout
    assert (tmp_path / "out.tfstate").exists() if fresh else objects(hcp, "other") == deployed
