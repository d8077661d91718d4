"""Approval, failure, interruption, locking and the state."""

import json
import os
import shlex
import shutil
import signal

import pytest

from cloudres_cdktf.workflow import Progress, Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import (
    deployed,
    read_from,
    read_until,
    running,
    shared,
    start,
    until_exists,
    wait_for,
)
from synth_tests.support.tools import program

DEPLOY = ("deploy", "*", "--auto-approve")


def touch(file):
    return f"touch {shlex.quote(str(file))}"


def test_independent_stacks_run_side_by_side(project):
    # Each waits for the other to have begun, so one after the other they would fail.
    for name, other in ("ab", "ba"):
        project.stack(
            name, {"x": running(f"{touch(project.folder / name)}; {until_exists(project.folder / other)}")}
        )
    printed = project.run(*DEPLOY).stderr
    assert "[a] Created a/x" in printed and "[b] Created b/x" in printed


def test_order_holds_through_a_stack_that_is_left_out_and_reverses_to_destroy(project):
    project.stack("c", {"x": {}}, after="b").stack("b", after="a").stack("a", {"x": {}})
    flags = ("a", "c", "--auto-approve", "--ignore-missing-stack-dependencies")
    printed = project.run("deploy", *flags).stderr
    assert printed.index("Created a/x") < printed.index("[c] Planning")
    printed = project.run("destroy", *flags).stderr
    assert printed.index("Deleted c/x") < printed.index("[a] Planning")


def test_a_failed_stack_stops_its_dependants_and_the_summary_says_what_was_applied(project):
    project.stack("db", {"good": {}, "bad": {"depends_on": ["terraform_data.good"], **running("exit 3")}})
    project.stack("web", {"x": {}}, after=["db"]).stack("cdn", {"x": {}}, after=["web"]).stack(
        "dns", {"x": {}}
    )
    result = project.run(*DEPLOY, "--outputs-file", "outputs.json", check=False)
    assert result.returncode == 1
    assert result.stdout.partition("Summary\n")[2].splitlines() == [
        "db: failed (1 created)",
        "  created    db/good",
        "  unfinished db/bad",
        "  error      db/bad: local-exec provisioner error",
        "dns: applied (1 created)",
        "web: skipped because of db",
        "cdn: skipped because of db",
    ]
    assert not project.deployed("web") and not (project.folder / "outputs.json").exists()


def test_what_is_applied_is_the_approved_plan_though_the_app_and_files_change(project):
    def approve(plan):
        project.stack("a", {"x": {"input": "later"}, "more": {}}).run("diff")
        return True

    Workspace.open(project.stack("a", {"x": {"input": "shown"}}).folder).deploy(approve=approve)
    assert {name: each["input"]["value"] for name, each in project.deployed("a").items()} == {"x": "shown"}


def test_a_plan_that_went_stale_while_it_was_being_approved_is_not_applied(project):
    def approve(plan):
        project.stack("a", {"theirs": {"input": 1}}).run(*DEPLOY)
        return True

    project.stack("a", {"first": {}}).run(*DEPLOY)
    result = (
        Workspace.open(project.stack("a", {"ours": {"input": 2}}).folder).deploy(approve=approve).stacks["a"]
    )
    assert result.status == "failed" and "Deploy again" in result.problems[0].hint
    assert list(project.deployed("a")) == ["theirs"]


@pytest.mark.parametrize(
    ("answer", "status", "outcome"),
    [
        (b"yes\n", 0, "a: applied"),
        (b"y\n", 1, "a: not approved"),
        (b"\x04", 1, "b: skipped"),
        (None, 130, "a: interrupted"),
    ],
)
def test_on_a_terminal_only_yes_approves(project, answer, status, outcome):
    keyboard, terminal = os.openpty()
    with start(
        project.stack("a", {"x": {}}).stack("b", after="a").folder, "deploy", "*", stdin=terminal
    ) as process:
        assert "+ create  a/x" in read_until(process, "Apply this plan (1 to create)?")
        os.write(keyboard, answer) if answer else process.send_signal(signal.SIGINT)
        assert outcome in process.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    assert (process.returncode, bool(project.deployed("a"))) == (status, status == 0)


COUNTING_TERRAFORM = """\
#!/usr/bin/env python
import os, pathlib, signal, sys, time
if sys.argv[1] != "apply":
    os.execv({real!r}, [{real!r}, *sys.argv[1:]])
folder, received = pathlib.Path({folder!r}), []
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, lambda number, _: received.append(signal.Signals(number).name))
print("applying", flush=True)
while not (folder / "saved").exists():
    time.sleep(0.02)
(folder / "received").write_text(" ".join(received))
sys.exit(1)
"""


def test_terraform_gets_one_interrupt_however_many_we_get_and_is_waited_for(project):
    fake = project.stack("a", {"x": {}}).folder / "counting"
    fake.write_text(COUNTING_TERRAFORM.format(real=program("terraform"), folder=str(project.folder)))
    fake.chmod(0o755)
    with start(project.folder, *DEPLOY, env={"TERRAFORM_BINARY_NAME": str(fake)}) as process:
        try:
            read_until(process, "applying")
            for number in (signal.SIGINT, signal.SIGINT, signal.SIGTERM):
                os.killpg(process.pid, number)  # As a terminal or a CI runner does.
                read_until(process, "Waiting for Terraform")
            assert process.poll() is None
        finally:
            (project.folder / "saved").touch()
        assert "a: interrupted" in process.stdout.read()
    assert (project.folder / "received").read_text() == "SIGINT"


def test_a_callback_that_fails_still_lets_terraform_save_its_state(project):
    def on_event(event):
        if isinstance(event, Progress) and event.text == "a/slow: begun":
            raise BrokenPipeError

    project.stack(
        "a",
        {
            "first": {},
            "slow": {"depends_on": ["terraform_data.first"], **running("echo begun; exec sleep 100")},
        },
    )
    with pytest.raises(BrokenPipeError):
        Workspace.open(project.folder, on_event=on_event).deploy(approve=lambda plan: True)
    assert "first" in project.deployed("a")
    assert not list(project.folder.glob("*.lock.info"))


def test_init_runs_only_when_something_that_it_reads_has_changed(project):
    def initializes(command="diff"):
        return "init" in project.run(command).stderr

    module = project.folder / "module"
    (module / "inner").mkdir(parents=True)
    (module / "main.tf").write_text("")
    (module / "inner" / "main.tf").write_text("")
    project.stack("a", {"x": {}})
    assert [initializes("validate"), initializes("validate"), initializes()] == [True, False, True]
    project.stack("a", {"y": {"input": 1}})
    assert [initializes(), initializes("validate")] == [False, False]
    project.stack("a", module={"m": {"source": "../../../module"}})
    assert initializes()
    (module / "main.tf").write_text('module "inner" { source = "./inner" }')
    assert [initializes(), initializes()] == [True, False]


def test_a_changed_provider_constraint_moves_the_lock_file(project):
    def require(version):
        providers = {"required_providers": {"random": {"source": "hashicorp/random", "version": version}}}
        return project.stack("a", terraform=providers).run("validate").stderr

    require(">= 3")
    lock = stack_folder(project.folder, "a") / ".terraform.lock.hcl"
    lock.write_text('provider "registry.terraform.io/hashicorp/random" {\n  version = "2.0.0"\n}\n')
    (project.folder / "cloudres.lock").unlink()
    assert "Moved hashicorp/random from 2.0.0" in require(">= 3.1")
    assert "2.0.0" not in lock.read_text()


def test_state_moves_only_when_asked_and_never_onto_another(project, binary):
    def move_to(name):
        return project.stack("a", {"x": {}}, backend={"local": {"path": str(project.state_file(name))}})

    env = {"TERRAFORM_BINARY_NAME": binary}
    project.stack("a", {"x": {}}).stack("taken", {"theirs": {"input": 1}}).run(*DEPLOY, env=env)
    theirs, ours = project.state_file("taken").read_bytes(), project.deployed("a")
    del project.stacks["taken"]
    assert "--migrate-state" in move_to("taken").fail("diff", "a", env=env)
    assert "already holds a state" in project.fail("diff", "a", "--migrate-state", env=env)
    assert project.state_file("taken").read_bytes() == theirs
    move_to("free").run("diff", "a", "--migrate-state", "--detailed-exitcode", env=env)
    assert deployed(project.state_file("free")) == ours


ENCRYPTION = {
    "key_provider": {"pbkdf2": {"k": {"passphrase": "${var.passphrase}", "iterations": 200000}}},
    "method": {"aes_gcm": {"m": {"keys": "${key_provider.pbkdf2.k}"}}},
    "state": {"method": "method.aes_gcm.m"},
    "plan": {"method": "method.aes_gcm.m"},
}
ENCRYPTION_AS_HCL = """
key_provider "pbkdf2" "k" {
  passphrase = "sixteen-characters"
  iterations = 200000
}
method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
state { method = method.aes_gcm.m }
"""


@pytest.mark.parametrize("env", [{}, {"TF_ENCRYPTION": ENCRYPTION_AS_HCL}], ids=["block", "variable"])
def test_values_and_protection_hold_under_opentofus_encryption(project, env):
    sections = {"variable": {"passphrase": {"sensitive": True}}, "output": shared("v", "terraform_data.x.id")}
    sections |= {} if env else {"terraform": {"encryption": ENCRYPTION}}
    project.stack("a", {"x": {}, "db": {"lifecycle": {"prevent_destroy": True}}}, **sections)
    project.stack("b", reads="a", output={"o": {"value": f"${{length({read_from('a', 'v')[2:-1]})}}"}})
    command, env = (
        (*DEPLOY, "*", "--var", "passphrase=sixteen-characters"),
        {"TERRAFORM_BINARY_NAME": "tofu", **env},
    )
    assert "b/o = 36" in project.run(*command, env=env).stdout
    assert "encrypted_data" in json.loads(project.state_file("a").read_text())
    shutil.rmtree(project.folder / ".cloudres")
    assert "a/db, which is protected" in project.stack("a", {"x": {}}, **sections).fail(*command, env=env)


def test_terraform_saves_its_state_when_we_alone_are_killed(project, state_server):
    begun, finish = project.folder / "begun", project.folder / "finish"
    chatty = running(f"{touch(begun)}; {until_exists(finish)}; seq 30000")
    project.stack(
        "a", {"x": chatty, "y": {"input": "${terraform_data.x.id}"}}, backend=state_server.backend("a")
    )
    with start(project.folder, *DEPLOY) as process:
        wait_for(begun)
        process.kill()
    finish.touch()
    state_server.wait_until_unlocked()
    resources = json.loads(state_server.states["a"])["resources"]
    assert [(each["name"], each["instances"][0].get("status")) for each in resources] == [
        ("x", None),
        ("y", None),
    ]


def test_a_second_deploy_is_refused_while_the_first_holds_the_lock(project, postgres, binary):
    begun, finish = project.folder / "begun", project.folder / "finish"
    backend = {"pg": {"conn_str": postgres, "schema_name": binary}}
    project.stack("a", {"x": running(f"{touch(begun)}; {until_exists(finish)}")}, backend=backend)
    env = {"TERRAFORM_BINARY_NAME": binary}
    with start(project.folder, *DEPLOY, env=env) as first:
        try:
            wait_for(begun)
            refusal = project.fail(*DEPLOY, "-o", "elsewhere", env=env)
        finally:
            finish.touch()
        assert "a: applied (1 created)" in first.stdout.read()
    assert "Another run is using this stack's state" in refusal
    project.run("diff", "-o", "elsewhere", "--detailed-exitcode", env=env)
    assert not project.state_file("a").exists()
