"""`cloudres state move`."""

import json
import shutil
import signal

import pytest

from cloudres_cdktf.config.naming import logical_id
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Options, Workspace
from cloudres_cdktf.workflow.engine.runner import StackRunner
from synth_tests.support.apps import stack_folder
from synth_tests.support.processes import run
from synth_tests.support.projects import PlainProject, read_from, shared
from synth_tests.support.tools import program

MOVE = ("state", "move", "a/db", "b/data/store", "--auto-approve")
compat = pytest.mark.compat

# It kills the command that runs it, before or after the call that the file `fuse` names.
FUSED = """\
#!/bin/sh
step() {{
  echo "$1" >> '{folder}/steps'
  test "$(wc -l < '{folder}/steps')" -ne "$(cat '{folder}/fuse')" || {{ kill -KILL $PPID; exit 1; }}
}}
step "before $1 $2"
'{binary}' "$@"
status=$?
step "after $1 $2"
exit $status
"""


def define(project, name, things=(), backend=None, **sections):
    """With the addresses that an app gives. A body with a `source` is a module's."""
    resources, modules = {}, {}
    for path, body in dict(things).items():
        marked = {"//": {"metadata": {"path": f"{name}/{path}"}}, **body}
        (modules if "source" in body else resources)[logical_id(path.split("/"))] = marked
    sections |= {"resource": {"terraform_data": resources}} if resources else {}
    return project.stack(name, backend=backend, **sections, **({"module": modules} if modules else {}))


def deploy(project, *stacks, **options):
    workspace = Workspace.open(project.folder)
    report = workspace.deploy(*stacks or "*", approve=lambda _: True, options=Options(**options))
    assert report.ok, report


def move(project, source="a/db", destination="b/data/store", approve=lambda _: True, **options):
    workspace = Workspace.open(project.folder)
    return workspace.move_state(source, destination, approve=approve, options=Options(**options))


def changes(project, **options):
    report = Workspace.open(project.folder).plan("*", options=Options(**options))
    assert report.ok, report
    return [(each.action, each.address) for stack in report.stacks.values() for each in stack.plan.changes]


def ids_in(state):
    resources = json.loads(state or "{}").get("resources", ())
    found = (each["attributes"].get("id") for resource in resources for each in resource["instances"])
    return {id for id in found if id}


def ids(project, stack):
    file = project.state_file(stack)
    return ids_in(file.exists() and file.read_bytes())


def pg(postgres, request, name):
    return {"pg": {"conn_str": postgres, "schema_name": f"{name}_{abs(hash(request.node.nodeid))}"}}


def pulled(project, stack, binary, workspace="default"):
    folder = stack_folder(project.folder, stack)
    return run([program(binary), "state", "pull"], cwd=folder, env={"TF_WORKSPACE": workspace}).stdout


def split(project, a=None, b=None):
    """`a/db` is deployed, and its code has moved to `b/data/store`."""
    define(define(project, "a", {"db/main": {}, "stays": {}}, a), "b", {"own": {}}, b)
    deploy(project)
    return define(define(project, "a", {"stays": {}}, a), "b", {"own": {}, "data/store/main": {}}, b)


@pytest.fixture(scope="module")
def _split_once(tmp_path_factory):
    project = split(PlainProject(tmp_path_factory.mktemp("split")))
    return (
        project.folder,
        json.dumps(project.stacks),
        {name: project.state_file(name).read_bytes() for name in "ab"},
    )


@pytest.fixture
def ready(_split_once):
    folder, stacks, states = _split_once
    project = PlainProject(folder)
    project.stacks = json.loads(stacks)
    (folder / "stacks.json").write_text(stacks)
    shutil.rmtree(folder / ".cloudres/moves", ignore_errors=True)
    for name, state in states.items():
        project.state_file(name).write_bytes(state)
    return project


def test_instances_modules_and_exact_values_reach_another_backend(
    project, binary, postgres, request, monkeypatch
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    (project.folder / "part").mkdir()
    (project.folder / "part/main.tf").write_text('resource "terraform_data" "inner" {}')
    things = {
        "main": {"input": {"serial": 7, "lineage": "é", "third": "${1 / 3}"}},
        "copies": {"count": 2},
        "part": {"source": "../../../part", "for_each": {'x".y': 1, "z": 2}},
    }
    remote = pg(postgres, request, "b")
    define(project, "a", {f"My db/{path}": body for path, body in things.items()} | {"stays": {}})
    deploy(project, workspace="prod")
    local = project.folder / "terraform.a.tfstate.d/prod/terraform.tfstate"
    before = ids_in(local.read_bytes())
    define(project, "a", {"stays": {}})
    define(project, "b", {f"store/{path}": body for path, body in things.items()}, remote)

    printed = project.run(
        "state", "move", "a/My db", "b/store", "--workspace", "prod", "--auto-approve"
    ).stdout
    assert "Move a/My db to b/store in workspace prod" in printed and "b/store/copies" in printed
    left, arrived = ids_in(local.read_bytes()), ids_in(pulled(project, "b", binary, "prod"))
    assert (len(left), len(arrived), left | arrived) == (1, 5, before)
    assert changes(project, workspace="prod") == []

    [backup] = project.folder.glob(".cloudres/moves/*/*.tfstate")
    assert ids_in(backup.read_bytes()) == before
    assert {file.stat().st_mode & 0o077 for file in (backup, backup.parent, *local.parent.iterdir())} == {0}


@pytest.mark.parametrize("backend", ["local", pytest.param("pg", marks=compat)])
def test_a_stack_is_renamed_with_its_outputs(project, binary, backend, request, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)

    def app(name):
        remote = pg(request.getfixturevalue("postgres"), request, name) if backend == "pg" else None
        define(project, name, {"db/main": {}}, remote, output=shared("v", f"terraform_data.{address}.id"))
        project.stack("web", {"x": {"triggers_replace": read_from(name, "v")}}, reads=[name])

    address = logical_id(["db", "main"])
    app("old")
    deploy(project)
    before = ids_in(pulled(project, "old", binary))
    project.remove("old")
    app("new")
    assert "`cloudres state move old NEW`" in project.run("list").stderr
    assert move(project, "old", "new").status == "moved"
    assert ids_in(pulled(project, "new", binary)) == before
    assert not Workspace.open(project.folder).plan("*").has_changes
    assert move(project, "old", "new").status == "unchanged"
    with pytest.raises(CloudresError, match="No stack matches 'old'"):
        move(project, "old", "new", workspace="prod")


@pytest.mark.parametrize(
    ("tool", "backend", "moments"),
    [("terraform", "local", "after state push"), pytest.param("tofu", "pg", "after", marks=compat)],
)
def test_a_kill_at_any_step_loses_nothing_and_the_next_run_finishes(
    project, tool, backend, moments, request, monkeypatch
):
    folder = project.folder.parent
    wrapper, steps, fuse = folder / f"fused-{tool}", folder / "steps", folder / "fuse"
    wrapper.write_text(FUSED.format(folder=folder, binary=program(tool)))
    wrapper.chmod(0o755)
    fuse.write_text("0")
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", str(wrapper))
    remotes = [pg(request.getfixturevalue("postgres"), request, name) for name in "ab" if backend == "pg"]
    split(project, *remotes)

    def state(name):
        return pulled(project, name, tool) if remotes else project.state_file(name).read_text()

    def reset():
        shutil.rmtree(project.folder / ".cloudres/moves", ignore_errors=True)
        for name, text in start.items():
            if remotes:
                run(
                    [program(tool), "state", "push", "-force", "-"],
                    cwd=stack_folder(project.folder, name),
                    input=text,
                )
            else:
                project.state_file(name).write_text(text)
        steps.unlink()

    start = {name: state(name) for name in "ab"}
    steps.unlink()
    move(project)
    calls, end = steps.read_text().splitlines(), [ids_in(state(name)) for name in "ab"]
    assert [len(each) for each in end] == [1, 2]
    # Between two calls we write nothing, except the journal: before the first change, and after the last.
    first, last = calls.index("before state push"), len(calls) - calls[::-1].index("after state push")
    kills = [first, *(at for at in range(first + 1, last) if calls[at].startswith(moments))]
    for at in kills:
        reset()
        fuse.write_text(str(at + 1))
        assert project.run(*MOVE, check=False).returncode == -signal.SIGKILL
        fuse.write_text("0")
        assert ids_in(state("a")) | ids_in(state("b")) >= end[0] | end[1], calls[at]
        for name in "ab":
            with pytest.raises(CloudresError, match="Finish it with `cloudres state move a/db b/data/store`"):
                deploy(project, name)
        assert move(project).resumed
        assert [ids_in(state(name)) for name in "ab"] == end, calls[at]
    assert changes(project) == []


def cut_short(project, monkeypatch, pushes):
    """Interrupt a move after this many of its pushes."""
    real, done = StackRunner.push, []

    def push(*arguments):
        done.append(real(*arguments))
        if len(done) == pushes:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StackRunner, "push", push)
        move(project)


def test_another_checkout_cannot_deploy_the_source_of_an_unfinished_move_and_can_finish_it(
    ready, monkeypatch
):
    before = ids(ready, "a") | ids(ready, "b")
    cut_short(ready, monkeypatch, pushes=2)
    assert "has not finished" in ready.fail("terraform", "b", "--", "apply")
    shutil.rmtree(ready.folder / ".cloudres/moves")
    assert "Finish it with" in ready.fail("deploy", "a", "--auto-approve", "--target", "stays")
    with pytest.raises(CloudresError, match="has not finished"):
        move(ready, "a/stays", "b/own")
    assert "Finish moving a/db" in ready.run(*MOVE).stdout
    assert (len(ids(ready, "a")), ids(ready, "a") | ids(ready, "b")) == (1, before)


def test_a_copy_that_was_deployed_meanwhile_is_not_taken_for_the_object(ready, monkeypatch):
    cut_short(ready, monkeypatch, pushes=1)
    shutil.rmtree(ready.folder / ".cloudres/moves")
    deploy(ready, "b", allow_recreate=True)
    before = ids(ready, "a")
    with pytest.raises(CloudresError, match="different objects"):
        move(ready)
    assert ids(ready, "a") == before


def test_a_state_that_was_emptied_meanwhile_is_not_written_over(ready, monkeypatch):
    cut_short(ready, monkeypatch, pushes=1)
    ready.state_file("b").write_text("")
    with pytest.raises(CloudresError, match="restore it from the backups"):
        move(ready)


@pytest.mark.parametrize("stack", ["a", "b"])
def test_what_someone_writes_while_it_asks_is_not_overwritten(ready, stack):
    def taint(_):
        name = {"a": "stays", "b": "own"}[stack]
        run([program("terraform"), "taint", f"terraform_data.{name}"], cwd=stack_folder(ready.folder, stack))
        return True

    with pytest.raises(
        CloudresError, match=f"(?s)serial.*{'Nothing was moved' if stack == 'a' else 'Finish it'}"
    ):
        move(ready, approve=taint)
    assert move(ready).resumed == (stack == "b")
    assert "tainted" in ready.state_file(stack).read_text()


@pytest.mark.parametrize(
    ("source", "destination", "message"),
    [
        ("a/bd", "b/data/store", "holds nothing at a/bd.*Did you mean 'a/db'"),
        ("a/db", "b/data/stor", "Did you mean 'b/data/store'.*Move the code first"),
        ("a/stays", "b/data/store/main", "The app still has a/stays"),
        ("a", "b", "The app still has a/stays"),
        ("a/db/main", "b/own", "already holds terraform_data.own"),
        ("a/db", "a/store", "moved_from"),
        ("c/db", "b/data/store", "No stack matches 'c'"),
        ("*", "b", "no globs"),
        ("a//db", "b", "is not a stack's name"),
    ],
)
def test_a_wrong_move_changes_nothing(ready, source, destination, message):
    before = [ready.state_file(name).read_bytes() for name in "ab"]
    with pytest.raises(CloudresError, match=message):
        move(ready, source, destination)
    assert [ready.state_file(name).read_bytes() for name in "ab"] == before
    assert not (ready.folder / ".cloudres/moves").exists()


def test_it_asks_first_and_warns_of_what_a_deploy_would_delete(ready):
    state = json.loads(ready.state_file("a").read_bytes())
    state["resources"][0]["instances"][0]["attributes"] |= {"name": "old", "input": "assets/db_code/F0/x.zip"}
    ready.state_file("a").write_text(json.dumps(state))
    define(ready, "a")
    define(ready, "b", {"data/store/main": {"name": "new", "input": "assets/store_code/F0/x.zip"}})
    assert "--auto-approve" in ready.fail(*MOVE[:-1])
    declined = move(ready, approve=lambda _: False)
    assert (declined.status, [each.path for each in declined.elements]) == ("declined", ["b/data/store/main"])
    left, name, asset = declined.warnings
    assert "terraform_data.stays. Its next deploy deletes them" in left
    assert "b/data/store/main has another name" in name and "an asset at another path" in asset
    assert len(ids(ready, "a")) == 2 and not (ready.folder / ".cloudres/moves").exists()


def test_a_move_stays_in_one_workspace(ready):
    ready.run("terraform", "a", "--", "workspace", "new", "prod")
    with pytest.raises(CloudresError, match="a has the workspace prod selected, and b has default"):
        move(ready)


def test_many_resources_move_in_a_few_runs_and_keep_their_fractions(project):
    fraction = "0.12345678901234567890123456789"
    things = {f"db/r{number}": {"input": f"${{{fraction} + {number}}}"} for number in range(30)}
    define(project, "a", things)
    deploy(project)
    define(project, "a", {})
    define(project, "b", {f"data/store/{path[3:]}": body for path, body in things.items()})
    log = project.run(*MOVE, "--verbose").stderr
    assert log.count(" s, status 0)") < 15 and fraction in project.state_file("b").read_text()
    project.run("diff", "*", "--detailed-exitcode")
