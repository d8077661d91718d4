"""Workspaces, backend settings from the command line, and backends that change."""

import json
import shlex
import shutil

import pytest

from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.project_fixtures import backends
from synth_tests.support.projects import deployed, read_from, shared
from synth_tests.support.terraform import Terraform

DEPLOY = ("deploy", "*", "--auto-approve")
UNCHANGED = ("diff", "*", "--detailed-exitcode")


@pytest.fixture(autouse=True)
def chosen_binary(binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)


@pytest.fixture
def pg(request, tmp_path):
    return backends(request, "pg", tmp_path)


def linked(project, backend=lambda name: None, value="${terraform.workspace}", **sections):
    output = shared("v", "terraform_data.x.output")
    project.stack("a", {"x": {"input": value}}, backend=backend("a"), output=output, **sections)
    seen = {"seen": {"value": read_from("a", "v")}}
    return project.stack("b", {"y": {}}, backend=backend("b"), reads="a", output=seen)


def workspaces(project):
    return project.run("terraform", "a", "--", "workspace", "list").stdout.replace("*", "").split()


@pytest.mark.parametrize("kind", ["local", "pg"])
def test_each_workspace_has_its_own_states_and_values_and_outlives_the_output_folder(project, pg, kind):
    linked(project, pg if kind == "pg" else lambda name: None)
    assert 'b/seen = "default"' in project.run(*DEPLOY).stdout
    assert "a in workspace stage: 1 to create" in project.run("diff", "*", "--workspace", "stage").stdout
    assert "There is no workspace typo" in project.run("output", "a", "--workspace", "typo").stderr
    assert workspaces(project) == ["default"]

    result = project.run(*DEPLOY, env={"TF_WORKSPACE": "stage"})
    assert "[b] Creating the workspace stage" in result.stderr and 'b/seen = "stage"' in result.stdout
    assert "Plan in workspace stage: 1 to create" in result.stdout
    assert 'b/seen = "default"' in project.run("output", "b").stdout
    if kind == "local":
        state = project.folder / "terraform.a.tfstate.d/stage/terraform.tfstate"
        assert state.stat().st_mode & 0o777 == 0o600
    shutil.rmtree(project.folder / "cdktf.out")
    report = json.loads(project.run(*UNCHANGED, "--workspace", "stage", "--json").stdout)
    assert report["stacks"]["b"]["workspace"] == "stage"


@pytest.mark.parametrize("migrating", [False, True])
def test_a_workspace_that_terraform_put_in_the_output_folder_is_brought_out(project, binary, pg, migrating):
    project.stack("a", {"x": {}}).run("synth")
    Terraform(stack_folder(project.folder, "a"), binary=binary).init().run("workspace", "new", "stage")
    Terraform(stack_folder(project.folder, "a"), binary=binary).apply()
    project.stack("a", {"x": {}}, backend=pg("a") if migrating else None)
    result = project.run(*UNCHANGED, *["--migrate-state"] * migrating)
    assert "a in workspace stage: no changes" in result.stdout and "Moved the workspace" in result.stderr
    shutil.rmtree(project.folder / "cdktf.out")
    project.run(*UNCHANGED, "--workspace", "stage")


@pytest.mark.parametrize("kind", ["local", "pg"])
def test_a_migration_takes_every_workspace_and_overwrites_none(project, pg, kind):
    def backend(name):
        return pg(name) if kind == "pg" else {"local": {"path": str(project.state_file(name))}}

    prod = ("--workspace", "prod")
    project.stack("a", {"theirs": {}}, backend=backend("taken")).run(*DEPLOY, *prod, "-o", "other")
    project.stack("a", {"ours": {}}, backend=backend("old")).run(*DEPLOY, *prod)
    project.stack("a", {"ours": {}}, backend=backend("taken"))
    assert "It is in the workspace prod" in project.fail("diff", "--migrate-state")
    assert "terraform_data.theirs" in project.run("state", "list", *prod, "-o", "other").stdout

    shutil.rmtree(project.folder / "cdktf.out")
    project.stack("a", {"ours": {}}, backend=backend("new"))
    assert "Backend configuration changed" in project.fail(*DEPLOY, *prod)
    project.run("diff", "--migrate-state")
    project.run(*UNCHANGED, *prod)


def test_a_backend_without_workspaces_refuses_them(project, state_server):
    project.stack("a", {"x": {}}).run(*DEPLOY, "--workspace", "prod")
    project.stack("a", {"x": {}}, backend=state_server.backend("a"))
    assert "has no workspaces" in project.fail(*DEPLOY, "--workspace", "prod")
    assert "prod would be left behind" in project.fail("diff", "--migrate-state")
    assert "cannot name a workspace" in project.fail("diff", "--workspace", "../x")
    assert not state_server.states


def test_each_backend_file_is_an_environment_also_across_stacks(project, postgres, binary):
    psql = ["psql", postgres, "-qc", f"create database dev_{binary}", "-c", f"create database prod_{binary}"]
    run(psql)
    for name in ("dev", "prod"):
        address = postgres.replace("/postgres?", f"/{name}_{binary}?")
        (project.folder / f"{name} é.hcl").write_bytes(f'# {name}\r\nconn_str = "{address}"\r\n'.encode())
    linked(project, lambda name: {"pg": {"schema_name": name}}, "${var.env}", variable={"env": {}})

    def flags(name):
        return "--backend-config", f"{name} é.hcl", "--var", f"env={name}"

    for name in ("dev", "prod"):
        printed = project.run(*DEPLOY, *flags(name)).stdout
        assert "a: applied (1 created)" in printed and f'b/seen = "{name}"' in printed
    assert "Switching to the state in" in project.run(*UNCHANGED, *flags("dev")).stderr
    assert "There is no backend file" in project.fail("diff", "a", *flags("absent"))
    assert not list(project.folder.rglob("*override*"))


def test_a_backend_file_whose_content_changes_is_never_taken_for_the_old_state(project, state_server):
    def write(name):
        file.write_text(f'address = "{state_server.url}/{name}"')

    file = project.stack("a", {"x": {}}, backend={"http": {}}).folder / "backend.hcl"
    env = {"TF_CLI_ARGS_init": f"-reconfigure -backend-config={shlex.quote(str(file))}"}
    for name in ("dev", "prod"):
        write(name)
        assert "1 created" in project.run(*DEPLOY, env=env).stdout
    write("stage")
    assert "--reconfigure" in project.fail(*DEPLOY, "--backend-config", file)
    assert "address" in project.fail(*DEPLOY)
    assert set(state_server.states) == {"dev", "prod"}


def test_settings_given_to_an_init_by_hand_are_kept(project, state_server, binary):
    project.stack("a", {"x": {}}, backend={"http": {}}).run("synth")
    by_hand = Terraform(stack_folder(project.folder, "a"), binary=binary)
    by_hand.init(f"-backend-config=address={state_server.url}/a").apply()
    project.run(*UNCHANGED)
    project.run(*UNCHANGED)


def test_partial_backends_are_judged_once_complete(project, state_server):
    project.stack("a", {"x": {}}, backend={"http": {}}).stack("b", {"y": {}}, backend={"http": {}})
    one, two = (("--auto-approve", "--backend-config", f"address={state_server.url}/{n}") for n in "12")
    assert "The stacks a and b both keep their state" in project.fail("deploy", "*", *one)
    project.run("deploy", "a", *one)
    assert "would delete its resources" in project.fail("deploy", "b", *one)
    shutil.rmtree(project.folder / ".cloudres")
    assert "both keep their state" in project.fail("deploy", "b", *one)
    project.run("deploy", "b", *two)
    (project.folder / "cdktf.json").write_text(
        '{"app": "python main.py", "context": {"allowSharedState": true}}'
    )
    assert "DELETE" in project.run("diff", "b", *one[1:], "--reconfigure").stdout


def test_a_stock_apps_reader_follows_the_producers_real_state(project):
    linked(project, lambda name: {"local": {"path": f"state/{name}"}})
    read = project.stacks["b"]["configuration"]["data"]["terraform_remote_state"]
    read["cross-stack-reference-input-a"]["config"]["path"] = "state/a"
    result = project.stack("c").run(*DEPLOY)
    assert 'b/seen = "default"' in result.stdout


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_that_was_moved_or_copied_uses_its_own_state(project, tmp_path, carry):
    project.stack("a", {"x": {}}).stack("old", {"x": {}}).run(*DEPLOY)
    original, project.folder = project.folder, tmp_path / "elsewhere"
    carry(original, project.folder)
    project.remove("old").stack("a", {"x": {}}).run("diff", "a", "--detailed-exitcode")
    project.run("destroy", "old", "--auto-approve")
    assert not project.deployed("old")
    assert bool(deployed(original / "terraform.old.tfstate")) == (carry is shutil.copytree)


@pytest.mark.parametrize("absolute", [True, False])
def test_stacks_never_share_a_data_folder(project, tmp_path, absolute):
    env = {"TF_DATA_DIR": str(tmp_path / "data") if absolute else "x/y"}
    linked(project).run(*DEPLOY, env=env)
    assert "init" not in project.run(*UNCHANGED, env=env).stderr


def test_validate_never_contacts_the_backend(project, state_server):
    (project.folder / "module").mkdir()
    (project.folder / "module" / "main.tf").write_text("")
    project.stack("a", backend=state_server.backend("a")).run("diff")
    state_server.refusing, state_server.requests = True, 0
    project.stack("a", backend=state_server.backend("a"), module={"m": {"source": "../../../module"}})
    assert "a: valid" in project.run("validate").stdout
    assert state_server.requests == 0
    state_server.refusing = False
    assert "Backend configuration changed" in project.stack("a", backend=state_server.backend("b")).fail(
        "diff"
    )


def test_a_lock_error_gives_the_command_that_clears_it(project, state_server):
    state_server.locks["a"] = json.dumps({"ID": "4f2c-11", "Who": "a crashed run"}).encode()
    printed = project.stack("a", {"x": {}}, backend=state_server.backend("a")).fail(*DEPLOY)
    advised = shlex.split(printed.partition("clear the lock with `")[2].partition("`")[0])
    assert advised == ["cloudres", "terraform", "a", "--", "force-unlock", "4f2c-11"]
    cloudres(*advised[1:-1], "-force", advised[-1], cwd=project.folder)
    project.run(*DEPLOY)


def test_terraform_runs_in_the_stack_with_its_workspace_and_variables(project):
    project.stack("a", {"group/x": {"count": 1}}, variable={"n": {}})
    flags = ("--workspace", "stage", "--var", "n=7")
    assert "has no workspace stage" in project.fail("terraform", *flags, "--", "state", "list")
    project.run("terraform", *flags, "--", "apply", "-auto-approve")
    asked = project.run("terraform", "a", *flags, "--", "console", input='"${terraform.workspace}${var.n}"')
    assert asked.stdout.strip() == '"stage7"'
    destroying = ("plan", "-destroy", "-detailed-exitcode")
    assert project.run("terraform", *flags, "--", *destroying, check=False).returncode == 2
    assert project.run("state", "list", "--workspace", "stage").stdout.splitlines() == [
        "a in workspace stage: 1 in the state",
        "  terraform_data.group_x[0]  a/group/x[0]",
    ]
    assert project.run("state", "list").stdout == "a: nothing in the state\n"


def test_damaged_files_are_redone_or_named(project):
    project.stack("a", {"x": {}}).run(*DEPLOY)
    folder = stack_folder(project.folder, "a")
    (folder / ".terraform" / "cloudres-init").write_bytes(b"\xff\x00")
    assert "init" in project.run(*UNCHANGED).stderr
    (folder / "cdk.tf.json").write_text("[]")
    assert "does not hold a JSON object" in project.fail("diff", "--skip-synth")
