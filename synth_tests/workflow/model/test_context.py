"""What a command is given: its process variables, and its log."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import APP


def planned_input(report):
    return next(value.after for value in report.stacks["a"].plan.changes[0].values if value.name == "input")


def test_one_program_uses_two_accounts_at_once(project, state_server, monkeypatch):
    monkeypatch.setenv("UNWANTED", "1")
    project.stack("a", {"x": {"input": "${var.who}"}}, variable={"who": {}}, backend={"http": {}})
    seen = 'Path(os.environ["WHO"]).write_text(os.environ.get("UNWANTED", "absent"))'
    (project.folder / "main.py").write_text(APP + seen)

    def deploy(who):
        env = {
            "WHO": who,
            "TF_VAR_who": who,
            "TF_HTTP_ADDRESS": f"{state_server.url}/{who}",
            "UNWANTED": None,
        }
        return Workspace.open(project.folder, output=f"{who}.out", env=env).deploy(approve=lambda _: True)

    with ThreadPoolExecutor() as pool:
        assert list(map(planned_input, pool.map(deploy, ["ann", "bob"]))) == ["ann", "bob"]
    assert set(state_server.states) == {"ann", "bob"}
    assert (project.folder / "bob").read_text() == "absent" and "WHO" not in os.environ


def test_terraform_gets_the_names_that_windows_gives_python_in_capitals(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "nt", SimpleNamespace(environ={"TF_VAR_region": "west"}))
    monkeypatch.setenv("TF_VAR_REGION", "west")
    project.stack("a", {"x": {"input": "${var.region}"}}, variable={"region": {"default": "east"}})
    assert planned_input(Workspace.open(project.folder).plan()) == "west"


def test_verbose_logs_each_command_with_its_time_and_no_value(project):
    project.stack("a", {"x": {}}, variable={"pin": {}})
    log = project.run(
        "deploy", "--auto-approve", "--verbose", "--var", "pin=4711x", "--", "-var", "pin=4711y"
    )
    commands = re.findall(r"\[a\] terraform (\w+) .*\(\d+\.\d\d s, status [02]\)", log.stderr)
    assert commands[:4] == ["init", "plan", "show", "apply"] and "4711" not in log.stderr
    importing = ("terraform", "-v", "--var", "pin=1", "--", "import", "terraform_data.y", "4711z")
    assert "terraform import -var=... ... ... (" in project.fail(*importing)


@pytest.mark.parametrize(
    ("name", "text", "declared"),
    [
        ("more.tf", "variable u {}", True),
        ("more.tf.json", '{"variable": {"u": {}}}', True),
        ("more.tf", '# variable "u" {}', False),
    ],
)
def test_a_variable_beside_the_stack_is_found_as_terraform_finds_it(project, name, text, declared):
    project.stack("a").run("synth")
    (stack_folder(project.folder, "a") / name).write_text(text)
    result = project.run("diff", "--var", "u=1", check=False)
    assert (result.returncode == 0) == declared == ("No stack declares" not in result.stderr)
