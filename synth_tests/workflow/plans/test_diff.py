import json

import pytest

from cloudres_cdktf.workflow import Hidden, Options, ValueChange, Workspace
from cloudres_cdktf.workflow.secrets.masking import Secrets
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import read_from, shared
from synth_tests.support.terraform import Terraform


def deploy(project, **options):
    report = Workspace.open(project.folder).deploy("*", approve=lambda plan: True, options=Options(**options))
    assert report.ok, report
    return report


def test_the_summary_ends_with_what_loses_data(project):
    deploy(
        project.stack("a", {"gone": {}, "db/main": {"triggers_replace": 1}, "edit": {"input": 1}, "old": {}})
    )
    moved = [{"from": "terraform_data.old", "to": "terraform_data.renamed"}]
    things = {"db/main": {"triggers_replace": 2}, "edit": {"input": 2}, "new": {}, "renamed": {}}
    result = project.stack("a", things, moved=moved).stack("b").run("diff", "*")
    assert result.stdout.partition("Summary\n")[2].splitlines() == [
        "a: 1 to move, 1 to create, 1 to update, 1 to REPLACE, 1 to DELETE",
        "   -> move    a/renamed (was terraform_data.old)",
        "    + create  a/new",
        "    ~ update  a/edit",
        "  -/+ REPLACE a/db/main (because of triggers_replace)",
        "    - DELETE  terraform_data.gone (a/gone is no longer in the app)",
        "b: no changes",
    ]
    assert "\x1b" not in result.stdout + result.stderr


def test_detailed_exitcode_tells_changes_from_none_and_from_failure(project):
    def status():
        return project.run("diff", "--detailed-exitcode", check=False).returncode

    project.stack("a", output={"only": {"value": 1}})
    assert status() == 2
    deploy(project)
    assert status() == 0
    project.stack("a", {"x": {"bogus": 1}})
    assert status() == 1


def test_changed_values_are_named_down_to_the_leaf(project):
    deploy(
        project.stack("a", {"x": {"input": {"same": 1, "a b": [1, 2], "flag": 1, "nulls": [1], "gone": "x"}}})
    )
    project.stack("a", {"x": {"input": {"same": 1, "a b": [1, 3], "flag": True, "nulls": [1, None]}}})
    (change,) = Workspace.open(project.folder).plan().stacks["a"].plan.changes
    assert change.values[:-1] == (
        ValueChange('input["a b"][1]', 2, 3),
        ValueChange("input.flag", 1, True),
        ValueChange("input.gone", "x", None),
        ValueChange("input.nulls", [1], [1, None]),
    )
    assert (change.values[-1].name, change.values[-1].after) == ("output", Hidden.UNKNOWN)


def test_a_value_cannot_write_on_the_terminal(project):
    deploy(project.stack("a", {"x": {"input": "one\ntwo\n"}}))
    printed = (
        project.stack("a", {"x": {"input": "one\r\n\x1b[2Ktwo\n"}})
        .run("diff", env={"FORCE_COLOR": "1"})
        .stdout
    )
    assert r"+one\r" in printed and r"+\u001b[2Ktwo" in printed and "\x1b[2K" not in printed


def test_the_plan_is_kept_for_scripts_and_for_its_owner_alone(project):
    project.stack("a", {"x": {}}).run("diff")
    folder = stack_folder(project.folder, "a")
    assert (folder / "plan").stat().st_mode & 0o777 == 0o600
    assert json.loads(Terraform(folder).run("show", "-json", "plan").stdout)["resource_changes"]


def test_a_consumer_is_previewed_with_what_it_waits_for_unknown(project, binary, monkeypatch):
    def define(version):
        outputs = shared("id", "terraform_data.x.id") | shared("zone", '"west"')
        project.stack("net", {"x": {"triggers_replace": version}}, output=outputs)
        things = {name: {"input": read_from("net", name)} for name in ("id", "zone")}
        return project.stack("web", things, reads=["net"])

    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    assert (
        "web: waits for net to be deployed; then probably 2 to create" in define(1).run("diff", "web").stdout
    )
    deploy(project)
    web = json.loads(define(2).run("diff", "*", "--json").stdout)["stacks"]["web"]
    assert (web["status"], web["plan"]["waits_for"]) == ("waiting", ["net"])
    assert [(change["action"], change["path"]) for change in web["plan"]["changes"]] == [("update", "web/id")]
    assert sorted(folder.name for folder in (project.folder / "cdktf.out/stacks").iterdir()) == ["net", "web"]
    assert not (stack_folder(project.folder, "web") / "plan").exists()


@pytest.mark.parametrize(("key", "status"), [("count", "waiting"), ("bogus", "failed")])
def test_a_preview_excuses_unknown_values_but_not_mistakes(project, key, status):
    project.stack("net", {"x": {}}, output=shared("n", "length(terraform_data.x.id)")).stack(
        "web", {"x": {key: read_from("net", "n")}}, reads=["net"]
    )
    web = Workspace.open(project.folder).plan("*").stacks["web"]
    assert (web.status, web.problems[0].path) == (status, "web/x")


@pytest.mark.parametrize("target", ["random_integer.it", "time_rotating.it"])
def test_an_import_without_a_resource_is_planned_and_points_to_the_import_command(project, binary, target):
    # What Terraform generates for the second has arguments that conflict.
    ids = {"random_integer.it": "5,1,9", "time_rotating.it": "2030-01-01T00:00:00Z,0,0,1,0,0"}
    provider = target.partition("_")[0]
    project.stack(
        "a",
        {"x": {}},
        terraform={"required_providers": {provider: {"source": f"hashicorp/{provider}"}}},
        provider={provider: [{}]},
        **{"import": [{"to": target, "id": ids[target]}]},
    )
    env = {"TERRAFORM_BINARY_NAME": binary}
    printed = project.run("diff", env=env).stdout
    assert "a: 1 to import, 1 to create" in printed and "`cloudres import a --out FILE`" in printed
    assert [file.name for file in stack_folder(project.folder, "a").glob("*.tf*")] == ["cdk.tf.json"]
    project.run("validate", env=env)
    assert "cloudres import a" in project.fail("deploy", "--auto-approve", env=env)


def test_secrets_stay_masked_across_stacks_in_text_and_json(project, binary):
    variable = {"token": {"sensitive": True}}
    outputs = shared("password", "random_password.p.result") | shared("token", "var.token")
    outputs["secret"] = {"value": "${random_password.p.result}", "sensitive": True}
    password = {"random_password": {"p": {"length": 20, "special": False}}}
    project.stack(
        "db", {"x": {"input": "${var.token}"}}, resource=password, variable=variable, output=outputs
    )
    uses = {"url": f"pw={read_from('db', 'password')};", "token": read_from("db", "token")}
    echo = [
        {"local-exec": {"command": f"echo {read_from('db', 'password')}; exit 1", "on_failure": "continue"}}
    ]
    project.stack("web", {"x": {"input": uses, "provisioner": echo}}, reads=["db"])
    env = {"TERRAFORM_BINARY_NAME": binary}
    results = [project.run("deploy", "*", "--auto-approve", "--json", "--var", "token=first-token", env=env)]
    assert '"url": "(sensitive)"' in results[0].stdout
    project.stack("web", {"y": {"input": uses}}, reads=["db"])
    results += [project.run("diff", "web", "--json", env=env), project.run("output", "db", "--json", env=env)]
    results.append(project.run("diff", "db", "--var", "token=other-token", env=env))
    printed = "".join(result.stdout + result.stderr for result in results)
    for secret in (project.deployed("db")["p"]["result"], "first-token", "other-token"):
        assert secret not in printed
    assert project.state_file("db").stat().st_mode & 0o777 == 0o600


def test_a_secret_that_a_provider_quotes_in_an_error_is_masked(project):
    resource = {"time_static": {"t": {"rfc3339": "${var.token}"}}}
    (project.folder / "secret.tfvars").write_text('token = "from-the-file"')
    printed = project.stack("a", resource=resource, variable={"token": {"sensitive": True}}).fail(
        "diff", "--var-file", "secret.tfvars", "--json"
    )
    assert "(sensitive)" in printed and "from-the-file" not in printed


def test_the_api_gives_a_secret_output_only_when_asked_for_its_value(project):
    report = deploy(project.stack("a", output={"key": {"value": "hunter22", "sensitive": True}}))
    assert report.stacks["a"].outputs["key"].value == "hunter22"
    assert "hunter22" not in repr(report) + report.to_json()


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("a hunter22 b hunter22", "a (sensitive) b (sensitive)"),
        ("hunter22-and-more.", "(sensitive)."),
        ("hunter22ndpart", "(sensitive)"),
        (r'got "two\nlines"', 'got "(sensitive)"'),
        ("postgres://me:pw@db/x", "postgres://me:(sensitive)@db/x"),
        ("hunter2 abc", "hunter2 abc"),
    ],
)
def test_a_secret_is_masked_whole_where_it_overlaps_another_or_is_escaped(text, masked):
    secrets = Secrets()
    secrets.add({"a": ["hunter22", "hunter22-and-more", "22ndpart"], "b": "two\nlines", "short": "abc"})
    assert secrets.mask(text) == masked
