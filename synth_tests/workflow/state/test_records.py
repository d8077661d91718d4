"""The record in each state, and the states and records of release 0.1.0."""

import json
import shutil
from pathlib import Path

import pytest

from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import read_from, shared
from synth_tests.support.terraform import Terraform

DEPLOY = ("deploy", "*", "--auto-approve")
KEPT = {"lifecycle": {"prevent_destroy": True}}


def test_the_record_is_never_shown_and_plain_terraform_keeps_it(project):
    printed = project.stack("a", {"x": {}}).run(*DEPLOY, "--json").stdout
    printed += project.run("output", "--json").stdout
    assert "no changes" in project.stack("a", {"x": KEPT}).run("diff", "--detailed-exitcode").stdout
    assert "cloudres-record" not in printed and "cloudres-record" in project.state_file("a").read_text()
    Terraform(stack_folder(project.folder, "a")).run("plan", "-detailed-exitcode")
    shutil.rmtree(project.folder / "cdktf.out")
    project.run("terraform", "--", "plan", "-detailed-exitcode")


def test_a_record_holds_no_credential(project, postgres, state_server):
    secret = postgres.replace("test@", "test:hunter2@")
    project.stack("a", backend={"pg": {"conn_str": secret, "schema_name": "no_credential"}})
    http = {"address": f"{state_server.url}/b?token=hunter2", "username": "u", "password": "hunter2"}
    project.stack("b", backend={"http": http}).stack(
        "c", provider={"tls": {"proxy": {"url": "http://localhost", "username": "u", "password": "hunter2"}}}
    )
    project.run(*DEPLOY, "-c", "key=hunter2")
    state = project.state_file("c").read_text()
    assert "no_credential" in state and "hunter2" not in state


@pytest.mark.parametrize(
    ("text", "words"), [('{"format": 1, "stack"', "is damaged"), ('{"format": 2}', "A newer cloudres")]
)
def test_a_record_that_cannot_be_read_is_one_error_and_changes_nothing(project, text, words):
    project.stack("a", {"x": {}}).run(*DEPLOY)
    state = json.loads(project.state_file("a").read_text())
    state["outputs"]["cloudres-record"]["value"] = text
    project.state_file("a").write_text(json.dumps(state))
    printed = project.stack("a").fail(*DEPLOY)
    assert words in printed and printed.count("Error") == 1
    assert json.loads(project.state_file("a").read_text()) == state
    if words == "is damaged":
        assert "`cloudres terraform a -- apply`" in printed
        project.stack("a", {"x": {}}).run("terraform", "a", "--", "apply", "-auto-approve")
        assert "a: no changes" in project.run(*DEPLOY).stdout


def test_a_project_that_the_first_release_deployed_goes_on(project):
    """The fixture is what that release left of these stacks, and of `old`."""
    fixture = json.loads((Path(__file__).parents[2] / "fixtures" / "deployed_by_0.1.0.json").read_bytes())
    for name, text in fixture.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(text.replace("/PROJECT", json.dumps(str(project.folder))[1:-1]))
    token = {"token": {"sensitive": True, "default": "hunter2-hunter2"}}
    value = read_from("a", "token")

    def write(things, given):
        project.stack("a", things, variable=token, output=shared("token", "var.token"))
        project.stack(
            "b",
            {"x": {"triggers_replace": given}},
            reads="a",
            output={"o": {"value": value, "sensitive": True}},
        )

    write({}, "plain")
    printed = project.fail(*DEPLOY) + project.run("output", "b").stdout + project.run("diff", "b").stdout
    assert "a/db, which is protected" in printed and "hunter2" not in printed
    assert "`cloudres destroy old`" in printed
    write({"db": KEPT}, value)
    before = {name: [each["id"] for each in project.deployed(name).values()] for name in "ab"}
    printed = project.run(*DEPLOY).stdout + project.run("destroy", "old", "--auto-approve").stdout
    assert "a: no changes" in printed and "old: destroyed (1 deleted)" in printed and "hunter2" not in printed
    assert before == {name: [each["id"] for each in project.deployed(name).values()] for name in "ab"}
