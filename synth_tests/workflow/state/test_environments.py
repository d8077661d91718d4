"""Environments, named or made by flags, and that nothing crosses from one to another."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from cloudres_cdktf import CloudresError
from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.processes import run
from synth_tests.support.projects import deployed
from synth_tests.support.terraform import Terraform

DEPLOY = ("deploy", "*", "--auto-approve")
UNCHANGED = ("diff", "*", "--detailed-exitcode")
ENV = 'env = app.node.try_get_context("env")'


def test_named_environments_run_at_once_with_their_own_settings(team):
    team.write(
        ENV,
        """
        from cloudres_cdktf import TerraformVariable
        web = stack("web")
        size = TerraformVariable(web, "size", default="small")
        TerraformOutput(web, "seen", value=f"{env} {size.string_value}")
        """,
    )
    (team.project.folder / "prod.tfvars").write_bytes(b'size = "large"\r\n')
    prod = {"context": {"env": "p"}, "workspace": "prod", "varFiles": ["prod.tfvars"]}
    project = team.project.configure(
        context={"env": "none"}, environments={"dev": {"context": {"env": "d"}}, "prod": prod}
    )

    def deploy(name):
        report = Workspace.open(project.folder, environment=name).deploy(approve=lambda _: True)
        return report.stacks["web"].outputs["seen"].value

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(deploy, ["dev", "prod"])) == ["d small", "p large"]
    assert project.run("output", env={"CLOUDRES_ENV": "prod"}).stdout == 'web/seen = "p large"\n'
    run(["git", "init", "-q"], cwd=project.folder)
    assert "cdktf.out" not in run(["git", "status", "--short"], cwd=project.folder).stdout
    assert 'Did you mean "prod"?' in project.fail("list", "--env", "prd")
    assert "leave out --workspace" in project.fail("diff", "--env", "prod", "--workspace", "dev")
    assert "Add --env dev" in project.clone().fail(*DEPLOY)
    project.configure(environments={"dev": {}, "stage": {}})
    assert "belongs to the environment dev" in project.fail(*DEPLOY, "--env", "stage")


@pytest.mark.parametrize(
    ("environments", "words"),
    [
        ({"a/b": {}}, "cannot name an environment"),
        ({"Prod": {}, "prod": {}}, "differ only in letter case"),
        ({"prod": {"varfiles": []}}, "is not a setting"),
        ({"prod": {"backendConfig": "password=hunter2"}}, "must be a list.$"),
    ],
)
def test_a_wrong_environment_is_named(project, environments, words):
    with pytest.raises(CloudresError, match=words):
        Workspace.open(project.configure(environments=environments).folder)


def test_another_environments_stacks_are_not_mentioned(team):
    project = team.write(ENV, "stack('shared'); DataResource(stack(f'{env}-web'), 'x')").project
    project.run(*DEPLOY, "-c", "env=prod")
    for checkout in (project, project.clone()):
        results = [checkout.run(*command, "-c", "env=dev") for command in (DEPLOY, UNCHANGED)]
        assert "prod" not in "".join(each.stdout + each.stderr for each in results).replace(
            str(team.states), ""
        )
        checkout.fail("destroy", "prod-web", "--auto-approve", "-c", "env=dev")
    assert team.ids("prod-web")


def test_a_backend_that_follows_the_context_is_switched_and_any_other_change_stops(team):
    code = "web = TerraformStack(app, 'web'); DataResource(web, 'x'); LocalBackend(web, path=f'{}')"
    project = team.write(ENV, code.format(team.states / "{env}.tfstate")).project
    for name in ("blue", "green"):
        assert "1 created" in project.run(*DEPLOY, "-c", f"env={name}", "-c", "release=r1").stdout
    team.write(ENV, code.format(team.states / "moved-{env}.tfstate"))
    later = ("-c", "env=blue", "-c", "release=r2")
    assert "Backend configuration changed" in project.fail(*DEPLOY, *later)
    assert "not clear which state" in project.fail(*DEPLOY, *later, "--migrate-state")
    project.run(*UNCHANGED, "-c", "env=blue", "-c", "release=r1", "--migrate-state")
    assert team.ids("moved-blue") == team.ids("blue")


def test_a_stage_names_its_stacks(team):
    team.write(
        """
        nets = {}
        for name in ("dev", "prod"):
            stage = Stage(app, name)
            nets[name] = DataResource(TerraformStack(stage, "net"), "vpc", input=name)
        watch = TerraformStack(stage, "watch")
        TerraformOutput(watch, "seen", value=[each.output for each in nets.values()])
        """
    )
    printed = team.project.run(*DEPLOY, "--workspace", "blue").stdout
    assert 'prod/watch/seen = ["dev", "prod"]' in printed and "prod-net in workspace blue: applied" in printed
    assert team.project.run("list").stdout.endswith("prod-watch  depends on dev-net, prod-net\n")


def test_a_migration_takes_this_environments_state_and_no_other(project, state_server):
    def write(name, address):
        (project.folder / f"{name}.hcl").write_text(f'address = "{state_server.url}/{address}"')
        return "--backend-config", f"{name}.hcl"

    project.stack("a", {"x": {}}, backend={"http": {}})
    for name in ("prod", "dev"):
        project.run(*DEPLOY, *write(name, name))
    assert "Backend configuration changed" in project.fail(*DEPLOY, *write("prod", "moved"))
    project.run(*UNCHANGED, *write("prod", "moved"), "--migrate-state")
    moved, prod = (json.loads(state_server.states[name])["resources"] for name in ("moved", "prod"))
    assert moved == prod
    assert "There is no state to migrate" in project.fail(
        *DEPLOY, *write("stage", "stage"), "--migrate-state"
    )


def test_a_default_state_without_any_record_is_migrated(project, state_server):
    project.stack("a", {"x": {}}).run("synth")
    Terraform(stack_folder(project.folder, "a")).apply()
    project.stack("a", {"x": {}}, backend=state_server.backend("a"))
    assert "Backend configuration changed" in project.fail(*DEPLOY, "-o", "other")
    project.run(*UNCHANGED, "-o", "other", "--migrate-state")
    project.run(*UNCHANGED, "-o", "third", "--migrate-state")


def test_a_fresh_clone_learns_of_a_changed_backend_from_another_stack(project, shared_backend):
    project.stack("base", backend=shared_backend("base")).stack(
        "a", {"x": {}}, backend=shared_backend("old")
    ).run(*DEPLOY)
    clone = project.stack("a", {"x": {}}, backend=shared_backend("new")).clone()
    assert "Backend configuration changed" in clone.fail(*DEPLOY)
    clone.run(*UNCHANGED, "--migrate-state")
    project.clone().run(*UNCHANGED)


@pytest.mark.compat
def test_a_migration_that_met_a_lock_goes_on(project, moto, binary, monkeypatch):
    def write(bucket):
        s3.create_bucket(Bucket=bucket)
        backend = {"s3": {"bucket": bucket, "key": "a", "use_path_style": True, "use_lockfile": True}}
        return project.stack("a", {"x": {}}, backend=backend)

    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    s3, names = moto.client("s3"), ("one", "three", "two")
    for name in names:
        write("old").run(*DEPLOY, "--workspace", name)
    lock = {"Bucket": "old", "Key": "env:/three/a.tflock"}
    s3.put_object(**lock, Body=json.dumps({"ID": "held"}))
    assert "lock" in write("new").fail("diff", "--workspace", "one", "--migrate-state")
    s3.delete_object(**lock)
    project.run(*UNCHANGED, "--workspace", "one", "--migrate-state")
    for name in names[1:]:
        project.run(*UNCHANGED, "--workspace", name)


@pytest.mark.parametrize("given", [False, True], ids=["block", "file"])
def test_state_never_lies_in_the_output_folder(project, given):
    names, flags = ("a", ["--backend-config", "path=states/prod.tfstate"]) if given else ("ab", [])
    for name in names:
        project.stack(
            name, {"x": {"input": name}}, backend={"local": {} if given else {"path": "terraform.tfstate"}}
        )
    project.run("synth")
    Terraform(stack_folder(project.folder, "a")).init(
        *(f"-backend-config={each}" for each in flags[1:])
    ).apply()
    result = project.run(*DEPLOY, *flags)
    assert "a: no changes" in result.stdout and result.stderr.count("Moved the state out") == 1
    shutil.rmtree(project.folder / "cdktf.out")
    project.run(*UNCHANGED, *flags)
    assert bool(deployed(project.folder / "states/prod.tfstate")) == given
    assert "1 deleted" in project.remove("a").run("destroy", "a", "--auto-approve", *flags).stdout
