"""Outputs and actions of generated Azure classes, evaluated by Terraform through the stand-in."""

import json

import pytest

from cloudres_cdktf import InputError, Lazy, SynthError, TerraformLocal, TerraformOutput, collect, dynamic
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from synth_tests.azure.arm import GROUP_ID, actions
from synth_tests.azure.test_azure_inputs import ACCOUNT, PLACED, WIDGET_ID
from synth_tests.support.apps import read_stacks

FULL = {
    "properties": {
        "size": 3,
        "enabled": False,
        "name": "inner",
        "zones": ["1"],
        "adminPassword": "hush",
        "settings": {"@odata.type": "t", "max-clients": "5"},
        "tree": {"label": "top", "children": [{"children": [{"label": "leaf"}]}]},
        "sources": {"Main": {"kind": "git", "repoUrl": "u"}},
        "score": 7,
    }
}


@pytest.fixture
def stack(site, arm):
    stack = site.stack()
    AzapiProvider(stack, "azapi")
    return stack


def exports(site, name="it"):
    return site.config()["resource"]["azapi_resource"][name]["response_export_values"]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (FULL, [3, False, "inner", ["1"], "t", "leaf", "u", [None], 7, [3, 3]]),
        ({}, [None, None, None, [], None, None, None, [], None, [None, None]]),
    ],
    ids=["full", "empty"],
)
def test_outputs_are_read_where_azure_puts_them(site, stack, arm, azure, response, expected):
    arm.response = response
    widgets = azure("acme_shapes.widget")(stack, "it", **PLACED, count=2)
    one = widgets[0]
    values = [one.size, one.enabled, one.properties_name, one.zones, one.settings.odata_type]
    values += [one.tree.children[0].children[0].label, one.sources["Main"].repo_url]
    values += [dynamic(one.tree.children, lambda node: node.label)]
    values += [azure("acme_shapes.widget_report")(stack, "report", parent=WIDGET_ID, name="r").score]
    TerraformOutput(stack, "all", value=[*values, collect(widgets, lambda each: each.size)], sensitive=True)
    assert site.terraform().apply()["all"] == expected
    state = (site.folder / "main.tfstate").read_text()
    assert "hush" not in state and "max-clients" not in state


def test_only_what_is_written_somewhere_is_exported(site, stack, azure):
    widget = azure("acme_shapes.widget")(stack, "it", **PLACED)
    assert all(hasattr(widget, name) for name in ("size", "admin_password", "tree"))
    assert exports(site) == {}
    TerraformLocal(stack, "late", Lazy.any_value(Later(lambda: widget.tree.label)))
    TerraformOutput(site.add_stack("other"), "secret", value=widget.admin_password, sensitive=True)
    widget.response_export_values = {"mine": "id"}
    assert exports(site) == {
        "mine": "id",
        "tree.label": "properties.tree.label",
        "admin_password": "properties.adminPassword",
    }
    other = read_stacks(site.folder)["other"]
    assert other["output"]["secret"]["value"].startswith("${sensitive(")


class Later:
    def __init__(self, produce):
        self.produce = lambda *_: produce()


def test_exports_that_would_hide_an_output_are_refused(site, stack, azure):
    widget = azure("acme_shapes.widget")(stack, "it", **PLACED)
    widget.response_export_values = ["*"]
    assert exports(site) == ["*"]
    TerraformOutput(stack, "size", value=widget.size)
    with pytest.raises(SynthError, match="main/it: response_export_values: the app reads `size`"):
        site.config()


@pytest.mark.jsii
def test_a_stock_app_exports_what_a_later_stack_reads(tmp_path, azure):
    app = core.App(outdir=str(tmp_path))
    first, second = core.TerraformStack(app, "first"), core.TerraformStack(app, "second")
    AzapiProvider(first, "azapi")
    widget = azure("acme_shapes.widget")(first, "it", **PLACED)
    core.TerraformOutput(second, "name", value=widget.properties_name)
    app.synth()
    written = json.loads((tmp_path / "stacks/first/cdk.tf.json").read_text())["resource"]["azapi_resource"]
    assert written["it"]["response_export_values"] == {"properties_name": "properties.name"}


def test_actions_run_once_and_their_secrets_are_marked(site, arm, azure):
    arm.response = {"keys": [{"keyName": "key1", "value": "hush"}]}

    def build(*, reads_result):
        stack = site.stack()
        AzapiProvider(stack, "azapi")
        account = azure("storage.storage_account")(stack, "account", **PLACED | ACCOUNT)
        assert account.list_keys() is account.list_keys()
        TerraformOutput(stack, "key", value=account.list_keys().keys[0].value, sensitive=True)
        renewal = account.regenerate_key("renewal", key_name="key1")
        account.failover(depends_on=[renewal])
        if reads_result:
            TerraformOutput(stack, "new", value=renewal.keys[0].value, sensitive=True)
        return stack, account

    build(reads_result=False)
    assert site.terraform().apply() == {"key": "hush"}
    done = [state for type_, state in arm.provider.applied if type_ == "azapi_resource_action"]
    assert [(each["action"], each["body"]) for each in done] == [
        ("regenerateKey", {"keyName": "key1"}),
        ("failover", None),
    ]
    assert done[0]["resource_id"].startswith(
        f"{GROUP_ID}/providers/Microsoft.Storage/storageAccounts/account"
    )
    assert "hush" not in json.dumps(done[0]["output"])

    stack, account = build(reads_result=True)
    assert actions(site.terraform().plan()) == {}
    TerraformOutput(stack, "bare", value=account.list_keys().keys[0].value)
    with pytest.raises(AssertionError, match="Output refers to sensitive values"):
        site.terraform().plan()
    with pytest.raises(InputError, match="main/account: failover: give this call an id"):
        account.failover()


def test_an_actions_request_and_result_may_be_no_objects(site, stack, azure):
    widget = azure("acme_shapes.widget").get(stack, "it", WIDGET_ID)
    TerraformOutput(
        stack, "all", value=[widget.get_usage().value, widget.size_action(body=["a"]).id_attribute]
    )
    config = site.config()
    usage = config["data"]["azapi_resource_action"]["it_get_usage"]
    assert usage["sensitive_response_export_values"] == {"value": "@ || `[]`"}
    resizing = config["resource"]["azapi_resource_action"]["it_size_action"]
    assert (resizing["body"], resizing["response_export_values"]) == (["a"], {"id_attribute": "id"})
