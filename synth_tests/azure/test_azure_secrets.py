"""Secrets that only Terraform can recognise stay out of `body`, and other values plan as they are."""

import json

import pytest

from cloudres_cdktf import (
    App,
    DataTerraformRemoteStateLocal,
    Fn,
    Policies,
    SynthError,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformStack,
    TerraformVariable,
)
from cloudres_cdktf.config.links import plain_references
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from synth_tests.azure.arm import GROUP_ID, actions
from synth_tests.azure.every_azure_type import merged
from synth_tests.support.terraform import Terraform

MODULE = """
resource "terraform_data" "later" {}
variable "passing" {
  default   = "hush"
  ephemeral = true
}
output "open" { value = "open" }
output "nothing" { value = null }
output "later" { value = terraform_data.later.id }
output "inside" { value = { key = sensitive("hush"), url = "u" } }
output "secret" {
  value     = "hush"
  sensitive = true
}
output "later_secret" {
  value     = substr("hush${terraform_data.later.id}", 0, 4)
  sensitive = true
}
output "passing" {
  value     = var.passing
  ephemeral = true
}
"""


@pytest.fixture
def stack(site, request):
    AzapiProvider(stack := site.stack(hcl_output=getattr(request, "param", False)), "azapi")
    return stack


@pytest.fixture
def widget(azure, stack):
    def declare(id="it", scope=stack, **inputs):
        kind = azure("acme_shapes.widget")
        return kind(scope, id, name=id, resource_group_id=GROUP_ID, location="eastus2", **inputs)

    return declare


@pytest.fixture
def module(stack, tmp_path):
    (tmp_path / "module").mkdir()
    (tmp_path / "module/main.tf").write_text(MODULE)
    return TerraformHclModule(stack, "m", source=str(tmp_path / "module"))


@pytest.mark.parametrize("stack", [False, True], ids=["json", "hcl"], indirect=True)
def test_a_secret_is_sent_and_not_kept_wherever_it_comes_from(site, arm, stack, widget, module, binary):
    TerraformVariable(stack, "secret", default="hush", sensitive=True)
    local = TerraformLocal(stack, "assigned_later", "open")
    made = widget(
        properties_name=module.get_string("secret"),
        properties_type=module.get_string("passing"),
        properties_kind=module.get_string("open"),
        properties_body="a-${var.secret}",
        from_=local.as_string,
        admin_password="literal",
        allowed_ips=["::1", module.get_string("later_secret")],
        anything={"a": {"b": module.get("inside"), "c": "$${text}"}, "d": {"e": module.get("open")}},
        logins=[{"name": module.get_string("secret"), "password": "literal"}],
        enabled=True,
    )
    local.expression = Fn.lower(module.get_string("secret"))
    made.add_override("body.properties.bootstrap", "${module.m.secret}")
    each = TerraformIterator.from_map({"one": module.get_string("secret")})
    widget("each", for_each=each, from_=each.value)
    terraform = site.terraform(binary)
    assert "hush" not in json.dumps(terraform.plan()["resource_changes"])
    terraform.apply()
    assert "hush" not in (site.folder / "main.tfstate").read_text()

    requests = {
        each["name"]: merged(each["body"], each["sensitive_body"])["properties"]
        for _, each in arm.provider.requested
    }
    assert requests["each"] == {"from": "hush"}
    assert requests["it"] == {
        **dict.fromkeys(("name", "type", "from", "bootstrap"), "hush"),
        "kind": "open",
        "body": "a-hush",
        "adminPassword": "literal",
        "allowedIPs": ["::1", "hush"],
        "anything": {"a": {"b": {"key": "hush", "url": "u"}, "c": "${text}"}, "d": {"e": "open"}},
        "logins": [{"name": "hush", "password": "literal"}],
        "enabled": True,
    }
    (kept,) = (each["body"] for _, each in arm.provider.applied if each["name"] == "it")
    assert kept["properties"] == {
        "kind": "open",
        "anything": {"a": {"c": "${text}"}, "d": {"e": "open"}},
        "enabled": True,
    }


def test_what_is_no_secret_plans_as_it_does_in_a_plain_body(site, arm, stack, widget, module, binary):
    names = ("open", "nothing", "later")
    widget(anything={name: module.get(name) for name in names}, allowed_ips=[module.get_string("later")])
    Policies.of(stack).add(lambda it: bodies.append(it.values.get("body")), name="reads")
    bodies = []
    plain = site.config()
    assert {"anything", "allowedIPs"} in [set(body["properties"]) for body in bodies if body]
    assert plain["terraform"]["required_version"] == ">= 1.11"
    block = plain["resource"]["azapi_resource"]["it"]
    del block["sensitive_body"]
    anything = {name: f"${{module.m.{name}}}" for name in names}
    block["body"] = {"properties": {"anything": anything, "allowedIPs": ["${module.m.later}"]}}

    ours = site.terraform(binary)
    theirs = Terraform(site.folder / "plain", plain, binary=binary, env=ours.env)
    assert ours.plan()["resource_changes"] == theirs.plan()["resource_changes"]
    theirs.apply()
    assert actions(ours.plan()) == {}
    assert arm.provider.planned[-1][1]["sensitive_body"] is None


def test_a_value_that_is_plainly_no_secret_stays_plain_json(site, stack, widget):
    other = widget("other", site.add_stack("second"))
    AzapiProvider(TerraformStack.of(other), "azapi")
    names = TerraformVariable(stack, "names").list_value
    local = TerraformLocal(stack, "local", "${[for it in var.names : it.first]}")
    near = widget("near")
    widget(anything=[other.id, near.name, near.size, local.expression, names, "${path.module}"])
    config = site.config()
    assert len(config["resource"]["azapi_resource"]["it"]["body"]["properties"]["anything"]) == 6
    assert "required_version" not in config["terraform"]


def test_a_modules_secret_from_another_stack_is_not_kept(site, arm, widget, module):
    AzapiProvider(reader := site.add_stack("reader"), "azapi")
    widget(scope=reader, from_=module.get_string("secret"), properties_name=module.get_string("open"))
    site.terraform().apply()
    (terraform := site.terraform(name="reader")).apply()
    # The commands find a link by its text, as when they preview a stack whose producer is not deployed.
    block = json.loads((terraform.folder / "main.tf.json").read_text())["resource"]["azapi_resource"]["it"]
    assert "--is-" not in plain_references(block["body"] + block["sensitive_body"])
    ((_, sent),) = arm.provider.requested
    assert sent["body"] == {"properties": {"name": "open"}}
    assert sent["sensitive_body"] == {"properties": {"from": "hush"}}


def test_a_remote_states_output_must_be_declared_secret_or_not(site, stack, widget):
    output = DataTerraformRemoteStateLocal(stack, "state", path="other.tfstate").get_string("value")
    widget("told", from_=Fn.sensitive(output), properties_name=Fn.nonsensitive(output))
    told = site.config()["resource"]["azapi_resource"]["told"]
    assert ([*told["body"]["properties"]], [*told["sensitive_body"]["properties"]]) == (["name"], ["from"])
    widget(from_=TerraformLocal(stack, "local", f"a-{output}").as_string)
    with pytest.raises(SynthError, match=r"main/it: body.properties.from: .*remote state.*Fn.sensitive"):
        site.config()


@pytest.mark.parametrize("own", [{"sensitive_body": "${var.a}"}, {"sensitive_body_version": {"a": "1"}}])
def test_a_possible_secret_is_refused_where_it_might_not_be_sent(site, widget, module, own):
    setattr(widget(from_=module.get_string("open")), *own.popitem())
    with pytest.raises(SynthError, match=r"main/it: body.properties.from: this may be a secret"):
        site.config()


@pytest.mark.jsii
@pytest.mark.parametrize("app", [App, core.App], ids=["our app", "stock app"])
def test_a_stock_constructs_secret_is_not_kept(site, arm, azure, app):
    site.app = app(outdir=str(site.folder / "cdktf.out"))
    stack = core.TerraformStack(site.app, "main")
    core.LocalBackend(stack, path=str(site.folder / "main.tfstate"))
    AzapiProvider(stack, "azapi")
    core.TerraformVariable(stack, "secret", default="hush", sensitive=True)
    copy = core.TerraformResource(stack, "copy", terraform_resource_type="terraform_data")
    copy.add_override("input", "${var.secret}")
    secret = copy.get_string_attribute("input")
    plain = core.TerraformVariable(stack, "plain", default="open").string_value
    azure("acme_shapes.widget")(
        stack, "it", resource_group_id=GROUP_ID, location="eastus2", from_=secret, properties_name=plain
    )
    site.terraform().apply()
    ((_, sent),) = arm.provider.requested
    assert sent["body"] == {"properties": {"name": "open"}}
    assert sent["sensitive_body"] == {"properties": {"from": "hush"}}
