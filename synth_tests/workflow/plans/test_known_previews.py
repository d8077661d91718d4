"""A preview takes the values that the plan of the stack before it already knows."""

import json

from cloudres_cdktf.workflow import Hidden, Workspace
from synth_tests.support.projects import read_from, shared


def deploy(project):
    assert Workspace.open(project.folder).deploy("*", approve=lambda _: True).ok


def test_a_rename_previews_as_no_change_with_exact_types_and_masked_secrets(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    values = {
        "set": 'toset(["b", "$${a}"])',
        "third": "1 / 3",
        "map": "tomap({ a = tolist([1]), b = null })",
        "secret": "random_password.NAME.result",
    }

    def define(name, more=None, **sections):
        outputs = {}
        for key, code in values.items():
            outputs |= shared(f"{name}{key}", code.replace("NAME", name))
        project.stack("db", resource={"random_password": {name: {"length": 4}}}, output=outputs, **sections)
        things = {key: {"triggers_replace": read_from("db", f"{name}{key}")} for key in values}
        things["each"] = {"for_each": read_from("db", f"{name}set")}
        project.stack("web", things | (more or {}), reads=["db"])

    define("old")
    deploy(project)
    moved = [{"from": "random_password.old", "to": "random_password.new"}]
    define("new", moved=moved)
    assert project.run("diff", "*").stdout.endswith("web: no changes\n")

    encoded = f"${{base64encode({read_from('db', 'newsecret')[2:-1]})}}"
    define("new", {"more": {"input": {"secret": encoded, "open": read_from("db", "newmap")}}}, moved=moved)
    web = Workspace.open(project.folder).plan("*").stacks["web"]
    shown = {value.name: value.after for value in web.plan.changes[0].values}
    assert (web.status, shown["input"]) == (
        "waiting",
        {"secret": Hidden.SENSITIVE, "open": {"a": [1], "b": None}},
    )


def test_only_what_is_unknown_stays_so(project):
    outputs = shared("id", "terraform_data.x.id") | shared("zone", '"west"')
    reads = {name: read_from("net", name) for name in ("id", "zone")}
    project.stack("net", {"x": {}}, output=outputs).stack("web", {"x": {"input": reads}}, reads=["net"])
    plan = json.loads(project.run("diff", "*", "--json").stdout)["stacks"]["web"]["plan"]
    shown = {value["name"]: value["after"] for value in plan["changes"][0]["values"]}
    assert (shown["input"], plan["inputs_known"]) == ({"id": "(known after apply)", "zone": "west"}, False)


def test_a_lookup_of_what_does_not_exist_yet_is_put_off(project):
    project.stack("net", output=shared("file", '"not-yet.txt"'))
    project.stack("web", {"x": {"input": f"${{file({read_from('net', 'file')[2:-1]})}}"}}, reads=["net"])
    web = Workspace.open(project.folder).plan("*").stacks["web"]
    assert (web.status, [change.action for change in web.plan.changes]) == ("waiting", ["create"])
    assert not [problem for problem in web.problems if problem.address]
