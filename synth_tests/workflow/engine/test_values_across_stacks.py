"""Nulls and secrets behave across stacks as they do within one."""

import base64
import copy
import json

import pytest

from cloudres_cdktf.config.links import complete_links
from cloudres_cdktf.workflow import Hidden, Options, Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.projects import read_from, running, shared
from synth_tests.support.terraform import Terraform

DEPLOY = ("deploy", "*", "--auto-approve")


def code(stack, name):
    return read_from(stack, name)[2:-1]


def linked(project):
    complete_links({name: stack["configuration"] for name, stack in project.stacks.items()})
    (project.folder / "stacks.json").write_text(json.dumps(project.stacks))
    return project


def with_prefix(project):
    variable = {"prefix": {"type": "string", "default": None}}
    outputs = shared("prefix", "random_pet.p.prefix")
    project.stack(
        "a", resource={"random_pet": {"p": {"prefix": "${var.prefix}"}}}, variable=variable, output=outputs
    )
    uses = {"name": f'${{coalesce({code("a", "prefix")}, "none")}}', "plain": read_from("a", "prefix")}
    return project.stack("b", {"x": {"input": uses}}, reads=["a"])


def test_a_null_arrives_and_gives_way_to_a_value(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    assert "b: waits for a" in linked(with_prefix(project)).run("diff", "*").stdout
    assert "is-null" not in project.run(*DEPLOY, "--json").stdout
    assert project.deployed("b")["x"]["input"]["value"] == {"name": "none", "plain": None}
    project.run("diff", "*", "--detailed-exitcode")
    project.run(*DEPLOY, "--var", "prefix=my")
    assert project.deployed("b")["x"]["input"]["value"] == {"name": "my", "plain": "my"}
    assert "b: waits for a" in project.run("diff", "*").stdout


def test_a_missing_output_is_never_null(project):
    with_prefix(project).run(*DEPLOY, "--var", "prefix=my")
    project.run("destroy", "a", "--auto-approve", "--ignore-missing-stack-dependencies")
    assert "Deploy a first" in project.fail(
        "deploy", "b", "--auto-approve", "--ignore-missing-stack-dependencies"
    )
    alone = Terraform(stack_folder(project.folder, "b")).run("plan", "-no-color", check=False)
    assert "Unsupported attribute" in alone.stderr
    assert "b: destroyed" in project.run("destroy", "*", "--auto-approve").stdout


@pytest.mark.parametrize(
    ("value", "body"),
    [
        ("${a_b.c.id}", {"input": read_from("a", "v")}),
        ("${var.a}", {"depends_on": [read_from("a", "v")], "//": read_from("a", "v")}),
        ("${var.a}", {"input": f"${read_from('a', 'v')} {code('a', 'v')}"}),
    ],
    ids=["id", "dependency", "escaped"],
)
def test_a_reference_that_needs_no_flag_stays_as_it_is(project, value, body):
    project.stack("a", output={"cross-stack-output-v": {"value": value}}).stack("b", {"x": body}, reads=["a"])
    before = copy.deepcopy(project.stacks["b"])
    assert linked(project).stacks["b"] == before


def test_links_are_completed_once(project):
    once = copy.deepcopy(linked(with_prefix(project)).stacks)
    assert linked(project).stacks == once


APP = """\
from cloudres_cdktf import App, Fn, TerraformOutput, TerraformStack
from imports.random.password import Password
from imports.random.pet import Pet
from imports.random.provider import RandomProvider

app = App()
a, b = TerraformStack(app, "a"), TerraformStack(app, "b")
RandomProvider(a, "random")
TerraformOutput(b, "prefix", value=Fn.coalesce([Pet(a, "pet").prefix, "none"]))
password = Password(a, "password", length=12)
TerraformOutput(b, "encoded", value=Fn.base64encode(password.result), sensitive=True)
app.synth()
"""


def test_an_app_carries_a_null_and_a_secret_also_as_hcl(project, small_bindings):
    (project.folder / "main.py").write_text(APP)
    printed = project.run(*DEPLOY, env={"PYTHONPATH": small_bindings}).stdout
    assert printed.endswith('b/encoded = (sensitive)\nb/prefix = "none"\n')
    project.run("synth", "--hcl", env={"PYTHONPATH": small_bindings})
    project.run("diff", "*", "--skip-synth", "--detailed-exitcode")


def secret_producer(project):
    outputs = {
        **shared("password", "random_password.p.result"),
        **shared("whole", "random_password.p"),
        **shared("pin", "local.pins[0]"),
        **shared("zone", '"west"'),
    }
    return project.stack(
        "a",
        resource={"random_password": {"p": {"length": 20, "special": False}}},
        variable={"pin": {"sensitive": True, "default": 4711}},
        locals={"pins": ["${var.pin}"]},
        output=outputs,
    )


def test_a_secret_stays_secret_after_functions_and_over_three_stacks(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    encoded = f"base64encode({code('a', 'password')})"
    things = {
        "x": {
            "input": {
                "encoded": "${local.encoded}",
                "pin": f"${{{code('a', 'pin')} + 70000}}",
                "zone": read_from("a", "zone"),
            }
        },
        "echo": running("echo ${upper(local.encoded)}"),
    }
    outputs = (
        shared("on", "terraform_data.x.output.encoded")
        | shared("zone", "terraform_data.x.output.zone")
        | {
            "declared": {"value": "${local.encoded}", "sensitive": True},
            "meant": {"value": f"${{nonsensitive(length({code('a', 'password')}))}}"},
        }
    )
    secret_producer(project).stack(
        "b", things, locals={"encoded": f"${{{encoded}}}"}, output=outputs, reads=["a"]
    )
    uses = {"short": f"${{substr({code('b', 'on')}, 0, 5)}}", "zone": read_from("b", "zone")}
    results = [linked(project.stack("c", {"x": {"input": uses}}, reads=["b"])).run(*DEPLOY, "--json")]
    linked(project.stack("c", {"y": {"input": uses}}, reads=["b"]))
    results += [project.run("diff", "c", "--json"), project.run("output", "b")]

    secret = base64.b64encode(project.deployed("a")["p"]["result"].encode()).decode()
    assert project.deployed("b")["x"]["input"]["value"] == {"encoded": secret, "pin": 74711, "zone": "west"}
    printed = "".join(result.stdout + result.stderr for result in results)
    assert not [text for text in (secret[:5], secret.upper(), "74711") if text in printed]
    changes = {
        change["action"]: change for change in json.loads(results[1].stdout)["stacks"]["c"]["plan"]["changes"]
    }
    assert {value["name"]: value["after"] for value in changes["create"]["values"]}["input"] == {
        "short": "(sensitive)",
        "zone": "west",
    }
    assert results[2].stdout.splitlines() == ["b/declared = (sensitive)", "b/meant = 20"]


def test_a_secret_is_followed_into_blocks_and_stays_masked_once_it_is_no_longer_read(project):
    digest = f"md5({code('a', 'password')})"
    content = {"common_name": "${subject.value.name}", "country": "FR"}
    bodies = {
        "plain": {"subject": {**content, "common_name": f"${{{digest}}}"}},
        "dynamic": {
            "dynamic": {"subject": {"for_each": f"${{[{{ name = {digest} }}]}}", "content": content}}
        },
    }
    key = {"private_key_pem": "${tls_private_key.k.private_key_pem}"}
    resource = {
        "tls_private_key": {"k": {"algorithm": "ED25519"}},
        "tls_cert_request": {name: body | key for name, body in bodies.items()},
    }
    secret_producer(project).stack("b", {"x": {"input": f"${{{digest}}}"}}, resource=resource, reads=["a"])
    created = linked(project).run(*DEPLOY).stdout
    assert created.count('"common_name": (sensitive)') == created.count('"country": "FR"') == 2
    changed = project.stack("b", {"x": {"input": "plain"}}).run("diff", "b", "--json")
    assert "input = (sensitive) -> (sensitive)" in changed.stderr
    assert project.deployed("b")["x"]["input"]["value"] not in created + changed.stdout + changed.stderr


MODULE = """\
variable "given" {}
variable "name" {}
locals {
  text = <<-EOT
    ${sha1(var.given.pin)}
  EOT
}
resource "terraform_data" "inner" {
  input = { text = local.text, name = var.name, zone = var.given.zone }
}
output "text" { value = local.text }
output "name" { value = var.name }
"""

EXPRESSIONS = [
    "PIN * 2",
    'PIN > 1 ? "a" : "b"',
    '"%{ if PIN > 1 }a%{ endif }"',
    "nonsensitive(WHOLE.length)",
    "upper(WHOLE.result)",
    'lookup({ a = PIN, b = ZONE }, "b")',
    "merge({ a = PIN }, { b = ZONE })",
    "[for item in [{ a = PIN, b = ZONE }] : item.b]",
    "{ for key, item in { a = PIN } : key => item + 1 }",
    "[{ a = PIN, b = ZONE }][*].a",
    "[{ a = PIN, b = ZONE }][*].b",
    "keys({ a = PIN })",
    "jsonencode({ a = PIN })",
    '["literal", PIN]',
    "nonsensitive(PIN)",
    'module.m["k"].text',
    'module.m["k"].name',
    'terraform_data.many["a"].input',
]


def test_what_is_masked_across_stacks_is_what_terraform_masks_within_one(project):
    def define(name, pin, whole, zone, **more):
        def filled(text):
            return "${" + text.replace("PIN", pin).replace("WHOLE", whole).replace("ZONE", zone) + "}"

        things = {f"e{number}": {"input": filled(text)} for number, text in enumerate(EXPRESSIONS)}
        things["many"] = {
            "for_each": filled("{ a = { pin = PIN, zone = ZONE } }"),
            "input": "${each.value.pin}",
        }
        given = {"pin": filled("PIN"), "zone": filled("ZONE")}
        module = {
            "m": {"source": "../../../module", "for_each": {"k": 1}, "given": given, "name": "${each.key}"}
        }
        project.stack(name, things, module=module, **more)

    def inputs(name):
        changes = report.stacks[name].plan.changes
        return {c.address: v.after for c in changes for v in c.values if v.name == "input"}

    (project.folder / "module").mkdir()
    (project.folder / "module/main.tf").write_text(MODULE)
    linked(secret_producer(project)).run(*DEPLOY)
    define("across", code("a", "pin"), code("a", "whole"), code("a", "zone"), reads=["a"])
    define("within", "sensitive(4711)", 'sensitive({ length = 20, result = "x" })', '"west"')
    report = Workspace.open(linked(project).folder).plan("across", "within")
    assert report.ok and inputs("across") == inputs("within")
    assert (inputs("across")["terraform_data.e0"], inputs("across")["terraform_data.e3"]) == (
        Hidden.SENSITIVE,
        20,
    )


def test_a_secret_that_a_module_hands_out_and_that_an_error_would_quote_stays_masked(project):
    (project.folder / "module").mkdir()
    (project.folder / "module/main.tf").write_text('output "key" {\n  value = "abc"\n  sensitive = true\n}\n')
    linked(
        project.stack("a", module={"m": {"source": "../../../module"}}, output=shared("key", "module.m.key"))
    ).run(*DEPLOY)
    check = {"condition": '${local.upper == ""}', "error_message": "Got ${local.upper}."}
    things = {"x": {"input": "${tonumber(local.upper)}"}, "y": {"lifecycle": {"precondition": [check]}}}
    project.stack("b", things, locals={"upper": f"${{upper({code('a', 'key')})}}"}, reads=["a"])
    printed = project.fail("diff", "b")
    assert "b/x" in printed and "b/y" in printed and "ABC" not in printed


@pytest.mark.parametrize("way", ["file", "auto", "arguments", "variable"])
def test_a_secret_variable_is_masked_however_it_is_given(project, way):
    variable = {"token": {"sensitive": True, "type": "map(string)"}, "ratio": {"default": 1}}
    project.stack("a", resource={"time_static": {"t": {"rfc3339": "${var.token.a}"}}}, variable=variable).run(
        "synth"
    )
    file = stack_folder(project.folder, "a") / ("my.auto.tfvars" if way == "auto" else "my.tfvars")
    file.write_bytes(b'ratio = 1 / 2\r\ntoken = { a = "from-the-user", b = 1 / 3 }\r\n')
    options = {
        "file": Options(var_files=file),
        "auto": Options(),
        "arguments": Options(terraform_arguments=["-var-file", "my.tfvars"]),
        "variable": Options(variables={"token": '{ a = "from-the-user" }'}),
    }
    printed = Workspace.open(project.folder).plan(options=options[way]).to_json()
    assert "(sensitive)" in printed and "from-the-user" not in printed


def test_terraform_itself_holds_the_mark(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    password = read_from("a", "password")

    def reader(things=None, **sections):
        linked(secret_producer(project).stack("b", things, reads=["a"], **sections)).run("synth")
        return Terraform(stack_folder(project.folder, "b"), binary=binary).init()

    linked(secret_producer(project)).run(*DEPLOY)
    secret = project.deployed("a")["p"]["result"]
    plain = reader({"x": {"triggers_replace": [password, read_from("a", "zone")]}}).run(
        "apply", "-auto-approve"
    )
    assert "west" in plain.stdout and secret not in plain.stdout
    assert "sensitive" in reader(output={"o": {"value": password}}).run("plan", check=False).stderr
    reader({"x": {"for_each": f"${{toset([{password[2:-1]}])}}"}})
    assert "Invalid for_each" in (printed := project.fail("diff", "b")) and secret not in printed

    reader({"x": {"triggers_replace": password}}, output={"o": {"value": password, "sensitive": True}})
    project.run(*DEPLOY)
    reader({"x": {"triggers_replace": "plain"}}, output={"renamed": {"value": 1}})
    file = project.folder / "outputs.json"
    results = [
        project.run("output", "b", "--json", "--outputs-file", file),
        project.run("diff", "b", "--markdown"),
    ]
    assert "(sensitive) -> (sensitive)" in results[1].stdout
    assert secret not in "".join(each.stdout + each.stderr for each in results) + file.read_text()
