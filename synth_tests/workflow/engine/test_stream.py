"""What Terraform streams and plans, and what it takes from the environment."""

import json
import re
import shlex
import zipfile
from pathlib import Path

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import cli_config
from cloudres_cdktf.terraform.cli_arguments import fitted_to, refuse_other_plans
from cloudres_cdktf.terraform.messages import Remark, StateDump, news, parse_message
from cloudres_cdktf.terraform.plans import ShownPlan
from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import read_from, running, shared, start, until_exists, wait_for
from synth_tests.support.tools import MIRROR, program

DEPLOY = ("deploy", "*", "--auto-approve")

# Real Terraform, but for what a later release might add.
NEWER_TERRAFORM = """\
#!/usr/bin/env python
import json, subprocess, sys
if sys.argv[1] in ("init", "plan", "apply"):
    print(json.dumps({{"type": "weather", "@message": f"Sunny {{sys.argv[1]}}"}}), flush=True)
if sys.argv[1] != "show":
    sys.exit(subprocess.call([{real!r}, *sys.argv[1:]]))
shown = json.loads(subprocess.check_output([{real!r}, *sys.argv[1:]]))
for change in shown.get("resource_changes", ()):
    change["change"]["actions"] = change["name"].split("_")
print(json.dumps(shown))
"""


def test_messages_and_actions_of_a_newer_terraform_are_shown(project):
    project.stack("a", {"create_forget": {}, "forget_create": {}, "teleport": {}, "delete_teleport": {}})
    newer = project.folder / "newer"
    newer.write_text(NEWER_TERRAFORM.format(real=program("terraform")))
    newer.chmod(0o755)
    env = {"TERRAFORM_BINARY_NAME": str(newer)}
    diff = project.run("diff", env=env)
    assert "[a] Sunny init" in diff.stderr
    assert diff.stdout.partition("Summary\n")[2].splitlines() == [
        "a: 2 to create, 2 to forget, 1 to REPLACE, 1 to TELEPORT",
        "    + create  a/create_forget",
        "    + create  a/forget_create",
        "    . forget  a/create_forget (the old object is not destroyed)",
        "    . forget  a/forget_create (the old object is not destroyed)",
        "  -/+ REPLACE a/delete_teleport (planned as delete+teleport)",
        "    ? TELEPORT a/teleport",
    ]
    printed = project.run(*DEPLOY, env=env).stderr
    assert "[a] Sunny plan" in printed and "[a] Sunny apply" in printed


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ('{"type": "apply_start", "@message": "new shape", "hook": {"object": 1}}', "new shape"),
        ('{"type": "action_progress", "@message": "new shape", "hook": null}', "new shape"),
        ('{"type": "log", "@message": "Stopping operation..."}', "Stopping operation..."),
        ('{"@message": "no type"}', "no type"),
        ('{"type": ["odd"]}', "A message of the type ['odd']"),
        ("[1]\r\n", "[1]"),
    ],
)
def test_a_message_in_a_shape_that_we_do_not_know_is_passed_on(line, text):
    assert news(parse_message(line)) == Remark(text)


def test_a_plan_of_a_later_major_format_is_refused():
    with pytest.raises(CloudresError, match=r"format 2\.0"):
        ShownPlan.from_json({"format_version": "2.0"})


def test_a_dumped_state_keeps_every_digit():
    state = '{"n":0.1234567890123456789012345,"state":"é"}'
    assert news(parse_message(f'{{"@message":"x","state":{state},"type":"log"}}')) == StateDump(state)


def make_state_unwritable(project):
    """Terraform then fails as on a full disk: at the state, and again at `errored.tfstate`."""
    project.stack("a", {"first": {}}).run(*DEPLOY)
    backup = Path(f"{project.state_file('a')}.backup")
    backup.unlink(missing_ok=True)
    backup.mkdir()
    (stack_folder(project.folder, "a") / "errored.tfstate").mkdir()
    project.stack("a", {"first": {}, "second": {"input": "hush"}})
    return backup


def test_a_state_that_terraform_cannot_save_is_rescued_into_a_private_file(
    project, binary, monkeypatch, tmp_path
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    obstacle = make_state_unwritable(project)
    printed = project.fail(*DEPLOY, env={"HOME": str(tmp_path)})
    (file,) = tmp_path.glob("*.tfstate")
    assert f"state push -force {file}`" in printed and '"lineage"' not in printed
    assert file.stat().st_mode & 0o777 == 0o600
    obstacle.rmdir()
    project.run(*shlex.split(re.search(r"`cloudres (terraform .*)`", printed)[1]))
    project.run("diff", "--detailed-exitcode")


def test_a_state_that_no_disk_takes_is_printed(project, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    make_state_unwritable(project)
    monkeypatch.setattr("cloudres_cdktf.workflow.engine.applying.replace_text", full)
    problems = Workspace.open(project.folder).deploy(approve=lambda plan: True).stacks["a"].problems
    (detail,) = (problem.detail for problem in problems if "only copy" in problem.detail)
    assert [each["name"] for each in json.loads(detail.splitlines()[-1])["resources"]] == ["first", "second"]


def test_an_ephemeral_resource_on_opentofu_is_no_change(project):
    project.stack("a", {"x": {}}, ephemeral={"random_password": {"p": {"length": 8}}})
    env = {"TERRAFORM_BINARY_NAME": "tofu"}
    assert "a: applied (1 created)" in project.run(*DEPLOY, env=env).stdout
    project.run("diff", "--detailed-exitcode", env=env)


def test_an_actions_output_is_shown_and_it_is_counted(project):
    action = {"local_command": {"greet": {"config": {"command": "echo", "arguments": ["hello there"]}}}}
    trigger = {"action_trigger": [{"events": ["after_create"], "actions": ["action.local_command.greet"]}]}
    result = project.stack("a", {"x": {"lifecycle": trigger}}, action=action).run(*DEPLOY)
    assert re.search(r"\[a\] \S*greet: hello there\n", result.stderr)
    assert "a: applied (1 created, 1 invoked)" in result.stdout


def test_a_deploy_that_only_imports_moves_and_forgets_is_counted(project, binary):
    env = {"TERRAFORM_BINARY_NAME": binary}
    project.stack("a", {"old": {}, "left": {}}).run(*DEPLOY, env=env)
    project.stack(
        "a",
        {"new": {}, "found": {}},
        moved=[{"from": "terraform_data.old", "to": "terraform_data.new"}],
        removed=[{"from": "terraform_data.left", "lifecycle": {"destroy": False}}],
        **{"import": [{"to": "terraform_data.found", "id": "x"}]},
    )
    assert "a: applied (1 imported, 1 moved, 1 forgotten)" in project.run(*DEPLOY, env=env).stdout


def test_the_environment_cannot_turn_a_deploy_into_a_destroy(project, binary):
    def env(**variables):
        return {"TERRAFORM_BINARY_NAME": binary, **variables}

    project.stack("a", {"x": {"input": "${var.v}"}}, variable={"v": {}}, output={"o": {"value": "${var.v}"}})
    harmless = env(
        TF_CLI_ARGS="-input=false -parallelism 2 -var 'v=a b'",
        TF_CLI_ARGS_plan="-detailed-exitcode -out=mine",
        TF_CLI_ARGS_apply="-auto-approve",
    )
    assert 'a/o = "a b"' in project.run(*DEPLOY, env=harmless).stdout
    assert "Take -destroy out of TF_CLI_ARGS_plan" in project.fail(
        *DEPLOY, env=env(TF_CLI_ARGS_plan="-destroy")
    )
    assert list(project.deployed("a")) == ["x"]


@pytest.mark.parametrize(
    ("env", "applying", "refused"),
    [
        ({"TF_CLI_ARGS": "--destroy"}, "apply", "-destroy out of TF_CLI_ARGS:"),
        ({"TF_CLI_ARGS_apply": "'-destroy=true'"}, "apply", "-destroy out of TF_CLI_ARGS_apply"),
        ({"TF_CLI_ARGS_plan": "-refresh-only"}, None, "use --refresh-only"),
        ({"TF_CLI_ARGS_apply": "-target a.b"}, "apply", "-target in TF_CLI_ARGS_apply would have no effect"),
        ({"TF_CLI_ARGS_apply": "-var-file=prod"}, "apply", "Put it in TF_CLI_ARGS_plan"),
        ({"TF_CLI_ARGS_destroy": "-target=a.b"}, "destroy", "-target in TF_CLI_ARGS_destroy"),
        ({"TF_CLI_ARGS_plan": "-var 'x"}, None, "Cannot split TF_CLI_ARGS_plan"),
        ({"TF_CLI_ARGS_plan": "-destroy=false -var -destroy"}, "apply", None),
        ({"TF_CLI_ARGS_plan": "-destroy"}, "destroy", None),
        ({"TF_CLI_ARGS_plan": "-target=a.b", "TF_CLI_ARGS_apply": "-target a.b"}, "apply", None),
    ],
)
def test_arguments_from_the_environment_that_change_the_plan_are_refused(env, applying, refused):
    try:
        refuse_other_plans(env, applying=applying, may_destroy=applying != "apply")
    except CloudresError as error:
        assert refused and refused in str(error)
    else:
        assert not refused


def test_a_flag_that_stays_keeps_its_value():
    fitted = fitted_to(
        "plan", {"TF_CLI_ARGS_plan": """-out x -var="a=it's" -detailed-exitcode"""}, opentofu=False
    )
    assert shlex.split(fitted["TF_CLI_ARGS_plan"]) == ["-var=a=it's"]


def test_one_project_starts_while_another_runs_a_provider_from_the_shared_cache(project, tmp_path):
    # Only a packed provider is copied into the cache. An unpacked one is linked.
    platform = next(MIRROR.glob("registry.terraform.io/hashicorp/null/*/*"))
    packed = tmp_path / "mirror/registry.terraform.io/hashicorp/null"
    packed.mkdir(parents=True)
    with zipfile.ZipFile(
        packed / f"terraform-provider-null_{platform.parent.name}_{platform.name}.zip", "w"
    ) as archive:
        for file in platform.iterdir():
            archive.write(file, file.name)
    (tmp_path / "cache").mkdir()
    (tmp_path / "rc").write_text(
        f'plugin_cache_dir = "{tmp_path}/cache"\n'
        f'provider_installation {{\n  filesystem_mirror {{ path = "{tmp_path}/mirror" }}\n}}\n'
    )
    env = {"TF_CLI_CONFIG_FILE": str(tmp_path / "rc")}
    begun, finish = tmp_path / "begun", tmp_path / "finish"
    project.stack("a", resource={"null_resource": {"x": running(f"touch {begun}; {until_exists(finish)}")}})
    other = type(project)(tmp_path / "other").stack("b", resource={"null_resource": {"x": {}}})
    with start(project.folder, *DEPLOY, env=env) as first:
        try:
            wait_for(begun)
            assert "b: applied (1 created)" in other.run(*DEPLOY, env=env).stdout
        finally:
            finish.touch()
        assert "a: applied (1 created)" in first.stdout.read()
    assert not list(tmp_path.glob("cache/.cloudres/*.run"))


@pytest.mark.parametrize(
    ("platform", "file"), [("win32", "terraform.rc"), ("win32", "tofu.rc"), ("linux", "opentofu/tofurc")]
)
def test_the_users_own_settings_are_found_on_each_platform(tmp_path, monkeypatch, platform, file):
    env = {"APPDATA": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(cli_config.sys, "platform", platform)
    assert cli_config.default_cache(env) == tmp_path / ".terraform.d/plugin-cache"
    (tmp_path / "opentofu").mkdir()
    (tmp_path / file).write_bytes(b'\xef\xbb\xbfplugin_cache_dir = "$HOME/caf\xc3\xa9"\r\n')
    assert (cli_config.default_cache(env), cli_config.configured_cache(env)) == (None, tmp_path / "café")


def test_a_preview_needs_no_privilege_to_link(project, monkeypatch):
    def refuse(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    pet = {"random_pet": {"x": {"prefix": read_from("net", "n")}}}
    project.stack("net", output=shared("n", '"a"')).stack("web", resource=pet, reads=["net"])
    web = Workspace.open(project.folder).plan("*").stacks["web"]
    assert (web.status, [change.action for change in web.plan.changes]) == ("waiting", ["create"])
