"""What generated Azure classes send, on small definitions of each shape."""

import hashlib
import json
import re
import uuid

import pytest
from azure.mgmt.hardwaresecuritymodules import models as hsm_models
from azure.mgmt.storage import models

from cloudres_cdktf import (
    Fn,
    InputError,
    Policies,
    Tags,
    TerraformLocal,
    TerraformStack,
    TerraformVariable,
    Testing,
    Token,
    dynamic,
    moved_from,
)
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.importing.azure import construct_call
from cloudres_cdktf.azure.arm.actions import ArmRead, ArmRun
from cloudres_cdktf.azure.arm.lookup import ArmLookup
from cloudres_cdktf.azure.arm.outputs import ArmObject
from cloudres_cdktf.azure.arm.resource import ArmResource
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster
from cloudres_cdktf.codegen.azure import names
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from cloudres_cdktf.providers.azapi.resource_action import ResourceAction
from cloudres_cdktf.testing import violations
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.azure.arm import CLUSTER_ID, GROUP_ID, SUBSCRIPTION
from synth_tests.azure.arm_checker import Checker
from synth_tests.azure.every_azure_type import try_all
from synth_tests.support import arm_definitions
from synth_tests.support.apps import cloudres

PLACED = {"resource_group_id": GROUP_ID, "location": "eastus2"}
WIDGET_ID = f"{GROUP_ID}/providers/Acme.Shapes/widgets/one"
ACCOUNT = {"kind": "StorageV2", "sku": {"name": "Standard_LRS"}}


@pytest.fixture
def stack():
    stack = TerraformStack(Testing.app(), "main")
    AzapiProvider(stack, "azapi")
    return stack


@pytest.fixture
def widget(azure, stack):
    return lambda **inputs: azure("acme_shapes.widget")(stack, "it", **PLACED | inputs)


def written(construct):
    section = "data" if isinstance(construct, ArmLookup | ArmRead) else "resource"
    blocks = synthesize_stack(TerraformStack.of(construct))[section][construct.terraform_resource_type]
    return blocks[construct.friendly_unique_id]


def test_every_type_with_every_property_set_passes_the_checker(azure):
    env = {"CLOUDRES_AZURE_TYPES": str(arm_definitions.definitions())}
    listed = cloudres("azure", "list", "--json", cwd=arm_definitions.azure_project(), env=env)
    counts, problems = try_all(arm_definitions.definitions(), json.loads(listed.stdout))
    assert problems == {}
    assert (counts["resources"], counts["read-only types"], counts["actions"]) == (16, 1, 6)


def test_the_checker_refuses_what_azapi_refuses():
    file = arm_definitions.storage()
    (account, *_) = (item["body"] for item in file.items if item["$type"] == "ResourceType")
    properties = {
        "allowBlobPublicAcess": False,
        "primaryEndpoints": {},
        "networkAcls": {"defaultAction": "x"},
    }
    problems = Checker(file.items).problems(account, {"name": "A", "kind": 1, "properties": properties})
    assert len(list(problems)) == 7


def test_wire_names_are_those_of_microsofts_sdk(azure, stack):
    rule = azure("storage.storage_account", "VirtualNetworkRule")(id="subnet", action="Allow")
    account = azure("storage.storage_account")(
        stack,
        "account",
        **PLACED | ACCOUNT,
        allow_blob_public_access=False,
        is_hns_enabled=True,
        minimum_tls_version="TLS1_2",
        network_acls={"default_action": "Deny", "virtual_network_rules": [rule]},
    )
    rules = [models.VirtualNetworkRule(virtual_network_resource_id="subnet", action="Allow")]
    properties = models.StorageAccountPropertiesCreateParameters(
        allow_blob_public_access=False,
        is_hns_enabled=True,
        minimum_tls_version="TLS1_2",
        network_rule_set=models.NetworkRuleSet(default_action="Deny", virtual_network_rules=rules),
    )
    request = models.StorageAccountCreateParameters(
        kind="StorageV2", sku=models.Sku(name="Standard_LRS"), properties=properties
    )
    assert written(account)["body"] == request.as_dict()
    key = models.StorageAccountRegenerateKeyParameters(key_name="key1")
    assert written(account.regenerate_key(key_name="key1"))["body"] == key.as_dict()
    restoring = {"backup_id": "b", "azure_storage_blob_container_uri": "u"}
    restore = CloudHsmCluster.get(stack, "hsm", CLUSTER_ID).restore(**restoring)
    assert written(restore)["body"] == hsm_models.RestoreRequestProperties(**restoring).as_dict()


def test_keys_are_renamed_only_where_the_type_declares_them(azure, widget):
    git = azure("acme_shapes.widget", "GitSource")(kind="git", repo_url="u", depth=1.5)
    made = widget(
        name="outer",
        kind="outer",
        **{f"properties_{name}": name for name in ("name", "type", "kind", "count", "body")},
        from_="from",
        allowed_ips=["::1"],
        sources={"Some_Key": git, "other-key": {"kind": "blob", "depth": "deep"}},
        settings={"max_clients": "5", "odata_type": "t", "additional_properties": {"my_Key": {"a_b": 1}}},
        anything={"snake_case": git},
        job={},
        enabled=Token.null_value(),
        size=None,
    )
    sent_git = {"kind": "git", "repoUrl": "u", "depth": 1.5}
    assert git.to_terraform() == sent_git
    assert written(made)["name"] == "outer"
    assert written(made)["body"] == {
        "kind": "outer",
        "properties": {
            **{name: name for name in ("name", "type", "kind", "count", "body", "from")},
            "allowedIPs": ["::1"],
            "sources": {"Some_Key": sent_git, "other-key": {"kind": "blob", "depth": "deep"}},
            "settings": {"max-clients": "5", "@odata.type": "t", "my_Key": {"a_b": 1}},
            "anything": {"snake_case": sent_git},
            "job": {},
            "enabled": None,
        },
    }


def test_required_properties_are_sent_even_when_empty(widget):
    assert written(widget())["body"] == {"properties": {}}


def cycle():
    node = {"label": "a"}
    node["children"] = [node]
    return node


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"enabeld": True}, "enabeld: unknown keyword. Did you mean `enabled`?"),
        ({"code": ""}, "code: expected 2 to 4"),
        ({"size": "1"}, "size: expected a number, got str"),
        ({"code": "abc"}, "code: expected 2 to 4 characters that match [0-9]"),
        ({"code": "1\u00e9\u00e9"}, "code: expected 2 to 4"),
        ({"letters": "a" * 5000 + "!"}, "letters: expected characters that match"),
        ({"zones": ["1", "3"]}, "zones[1]: expected '1' or '2', got '3'"),
        ({"zones": ["1"] * 3}, "zones: expected at most 2 item(s)"),
        ({"tree": {"label": "a", "children": [{}]}}, "tree.children[0].label: a value is required"),
        ({"tree": cycle()}, "the value contains itself"),
        ({"source": {"repo_url": "u"}}, "source.kind: a value is required. Expected one of git, blob"),
        ({"source": {"kind": "Git"}}, "source.kind: there is no kind 'Git'. Did you mean `git`?"),
        (
            {"source": {"kind": "${var.kind}", "depth": 1}},
            "source.kind: this decides which other keys there are",
        ),
        ({"source": {"kind": "git", "repo_url": "u", "sas_token": "t"}}, "source.sas_token: unknown key"),
        ({"source": "git"}, "source: expected a struct or a dict"),
        ({"job": {"retries": 1}}, "job.cron: a value is required, since `retries` is set"),
        ({"settings": {"additional_properties": {"max-clients": "1"}}}, "Give it as `max_clients`"),
        ({"settings": {"additional_properties": "${var.more}"}}, "write this as a dict with plain keys"),
        (
            {"identity": {"type": "UserAssigned", "user_assigned_identities": ["a"]}},
            "or 'SystemAssigned', got",
        ),
        ({"parent": GROUP_ID}, "parent: give either this or resource_group_id"),
        ({"resource_group_id": None, "parent": SUBSCRIPTION}, "parent: expected a construct, or an ID"),
        ({"api_version": "2020-01-01"}, "`cloudres azure add Acme.Shapes/widgets@VERSION`"),
    ],
)
def test_bad_input_is_refused_with_its_path(stack, widget, inputs, message):
    with pytest.raises(InputError, match=f"^main/it: .*{re.escape(message)}"):
        widget(**inputs)
    assert len(stack.node.children) == 1


def test_a_struct_is_checked_at_its_own_line(azure):
    with pytest.raises(InputError, match=r"^NetworkRuleSet: default_action: expected 'Allow' or 'Deny'"):
        azure("storage.storage_account", "NetworkRuleSet")(default_action="deny")


@pytest.mark.parametrize(
    "inputs",
    [
        {"size": 2.5},
        {"code": "a1"},
        {"size": 0},
        {"stamp": "s"},
        {"lookahead": "x"},
        {"letters": "\u00e9-\u00df"},
    ],
    ids=str,
)
def test_what_azapi_accepts_is_sent(widget, inputs):
    assert written(widget(**inputs))["body"] == {"properties": inputs}


def test_references_are_converted_and_structs_work_in_expressions(site, arm, azure):
    stack = site.stack()
    AzapiProvider(stack, "azapi")
    node = azure("acme_shapes.widget", "Node")
    number, text = TerraformVariable(stack, "n", default=12), TerraformVariable(stack, "t", default="3")
    labels = TerraformVariable(stack, "labels", default=["a", "b"]).list_value
    job = azure("acme_shapes.widget", "Job")
    azure("acme_shapes.widget")(
        stack,
        "it",
        **PLACED,
        code=number.number_value,
        properties_name=f"{number.number_value}",
        size=text.string_value,
        allowed_ips=[number.number_value],
        tree={
            "label": "top",
            "children": [node(label="first"), dynamic(labels, lambda each: {"label": each})],
        },
        job=Fn.conditional(True, job(cron="yes"), job(cron="no")),
        logins=dynamic(labels, lambda each: {"name": each}),
    )
    site.terraform().apply()
    assert arm.provider.applied[0][1]["body"]["properties"] == {
        "code": "12",
        "name": "12",
        "size": 3,
        "allowedIPs": ["12"],
        "tree": {"label": "top", "children": [{"label": label} for label in ("first", "a", "b")]},
        "job": {"properties": {"cron": "yes"}},
        "logins": [{"name": "a"}, {"name": "b"}],
    }


def test_secrets_go_into_sensitive_body(stack, widget):
    logins = [{"name": "a"}, {"name": "b", "password": "hush"}]
    made = widget(
        admin_password="hush",
        logins=logins,
        sources={"a": {"kind": "blob", "sas_token": "hush"}, "b": {"kind": "blob"}},
        source="${var.source}",
    )
    assert "hush" not in json.dumps(written(made)["body"])
    assert written(made)["body"]["properties"] == {
        "logins": [{"name": "a"}, {"name": "b"}],
        "sources": {"a": {"kind": "blob"}, "b": {"kind": "blob"}},
    }
    assert written(made)["sensitive_body"]["properties"] == {
        "adminPassword": "hush",
        "logins": logins,
        "sources": {"a": {"sasToken": "hush"}},
        "source": "${var.source}",
    }
    assert synthesize_stack(stack)["terraform"]["required_version"] == ">= 1.11"
    assert written(made.sign_in(password="hush"))["body"].startswith("${sensitive(")


def test_what_terraform_marks_as_secret_stays_out_of_the_state(site, arm, azure):
    stack = site.stack()
    AzapiProvider(stack, "azapi")
    secret = TerraformVariable(stack, "secret", default="hush", sensitive=True).string_value
    passing = TerraformVariable(stack, "passing", default="hush", ephemeral=True).string_value
    plain = TerraformVariable(stack, "plain", default="open").string_value
    azure("acme_shapes.widget")(
        stack,
        "it",
        **PLACED,
        from_=f"a-{TerraformLocal(stack, 'local', Fn.upper(secret)).as_string}",
        properties_name=passing,
        properties_type=Fn.nonsensitive(Fn.sha1(secret)),
        allowed_ips=[plain, secret],
        anything={"deep": {"key": Fn.sensitive("hush"), "url": plain}},
        tree={"label": plain, "children": dynamic([passing], lambda each: {"label": each})},
    )
    vault = f"{GROUP_ID}/providers/Microsoft.KeyVault/vaults/v"
    azure("keyvault.vault_secret")(stack, "kept", parent=vault, value="hush", content_type="text")
    site.terraform().apply()
    assert "hush" not in (site.folder / "main.tfstate").read_text().lower()
    sent = {values["type"]: values for _, values in arm.provider.applied}
    assert sent["Microsoft.KeyVault/vaults/secrets@2025-05-01"]["body"] == {
        "properties": {"contentType": "text"}
    }
    assert sent["Acme.Shapes/widgets@2025-01-01"]["body"]["properties"] == {
        "type": hashlib.sha1(b"hush").hexdigest(),
        "anything": {"deep": {"url": "open"}},
        "tree": {"label": "open"},
    }
    hidden = site.config()["resource"]["azapi_resource"]
    assert hidden["kept"]["sensitive_body"] == {"properties": {"value": "hush"}}
    assert set(hidden["it"]["sensitive_body"]["properties"]) == {
        "from",
        "name",
        "allowedIPs",
        "anything",
        "tree",
    }


def test_an_attribute_that_its_schema_marks_is_a_secret(azure, stack, widget):
    action = ResourceAction(stack, "action", type="a/b@1", resource_id="id")
    account = azure("storage.storage_account")(stack, "account", **PLACED | ACCOUNT)
    key = account.list_keys().keys[0].value
    made = written(widget(anything={"a": action.sensitive_output, "b": action.output}, from_=key))
    assert made["body"] == {"properties": {"anything": {"b": "${azapi_resource_action.action.output}"}}}
    assert set(made["sensitive_body"]["properties"]) == {"anything", "from"}


def test_nulls_and_empty_properties_are_sent_as_given(azure, stack, widget):
    made = written(widget(enabled=Token.null_value(), from_=TerraformVariable(stack, "x").string_value))
    assert ("enabled" in made["body"]["properties"], made.get("ignore_null_property")) == (True, None)
    network = azure("network.virtual_network")
    assert written(network(stack, "a", **PLACED, properties={}))["body"] == {"properties": {}}
    assert written(network(stack, "b", **PLACED))["body"] == {}
    with pytest.raises(InputError, match="properties: give its entries as keys beside it"):
        network(stack, "c", **PLACED, properties={"a": 1})
    assert written(azure("resources.resource_group")(stack, "d", location=""))["location"] == ""


def test_a_nested_object_takes_empty_or_null_properties(azure, stack):
    network, subnet = (azure("network.virtual_network", name) for name in ("VirtualNetwork", "Subnet"))
    null, full = Token.null_value(), {"properties": {}, "address_prefix": "a"}
    made = network(stack, "a", **PLACED, subnets=[{}, subnet(properties={}), {"properties": null}, full])
    assert written(made)["body"]["properties"]["subnets"] == [
        {},
        *({"properties": each} for each in ({}, None, {"addressPrefix": "a"})),
    ]
    with pytest.raises(InputError, match=r"subnets\[0\].properties: give its entries as keys beside it"):
        network(stack, "b", **PLACED, subnets=[full | {"properties": null}])


@pytest.mark.parametrize(
    ("tree", "is_sent"),
    [
        (lambda names: {"label": Token.null_value()}, True),
        (
            lambda names: {"label": "", "children": dynamic(names, lambda _: {"label": Token.null_value()})},
            True,
        ),
        (
            lambda names: Fn.conditional(
                Fn.length_of(names) > 1, {"label": "a"}, {"label": Token.null_value()}
            ),
            True,
        ),
        (lambda names: Fn.conditional(Fn.length_of(names) > 1, {"label": "a"}, Token.null_value()), False),
        (lambda names: {"label": Fn.jsonencode({"a": None})}, False),
    ],
)
def test_azapi_is_not_told_to_drop_a_null_that_the_program_wrote(stack, widget, tree, is_sent):
    names = TerraformVariable(stack, "names").list_value
    made = widget(tree=tree(names), allowed_ips=names)
    assert ("ignore_null_property" not in written(made)) == is_sent
    made.add_override("body.properties.code", Token.null_value())
    assert "ignore_null_property" not in written(made)


def test_a_null_location_sends_none_and_replaces_nothing(site, arm, azure):
    def declare(id, **inputs):
        azure("acme_shapes.widget")(stack, id, resource_group_id=GROUP_ID, **inputs)

    AzapiProvider(stack := site.stack(), "azapi")
    declare("old", location="eastus2")
    site.terraform().apply()
    AzapiProvider(stack := site.stack(), "azapi")
    declare("old", location=Token.null_value(), lifecycle={"ignore_changes": ["tags"]})
    assert [each["change"]["actions"] for each in site.terraform().plan()["resource_changes"]] == [["no-op"]]
    old = site.config()["resource"]["azapi_resource"]["old"]
    assert (old.get("location"), old["lifecycle"]) == (None, {"ignore_changes": ["tags", "location"]})


@pytest.mark.filterwarnings("error")
def test_an_open_set_ignores_letter_case(azure, stack):
    account = azure("storage.storage_account")(stack, "a", **PLACED | ACCOUNT, minimum_tls_version="tls1_2")
    assert written(account)["body"]["properties"] == {"minimumTlsVersion": "tls1_2"}


def test_subnets_lock_their_network(azure, stack, widget):
    network = azure("network.virtual_network")(stack, "network", **PLACED)
    subnet = azure("network.virtual_network_subnet")
    assert written(subnet(stack, "a", parent=network))["locks"] == ["${azapi_resource.network.id}"]
    assert written(subnet(stack, "b", parent=network, locks=[]))["locks"] == []
    assert "locks" not in written(network) | written(
        azure("acme_shapes.widgets_parts")(stack, "p", parent=widget())
    )

    Policies.of(network).add(lambda it: [each.path for each in it.referenced_by(subnet)], name="p")
    Policies.of(network).add(lambda it: [each.path for each in it.referenced_by(type(network))], name="q")
    assert [found.message for found in violations(stack)] == ["main/a", "main/b"]


def test_a_reference_can_pick_the_kind(stack, widget):
    kind = TerraformVariable(stack, "kind").string_value
    made = widget(source={"kind": kind, "repo_url": "u"}, sources={"a": {"kind": kind, "note": "n"}})
    assert written(made)["body"]["properties"] == {
        "source": {"kind": "${var.kind}", "repoUrl": "u"},
        "sources": {"a": {"kind": "${var.kind}", "note": "n"}},
    }


def test_a_loop_that_sets_a_secret_is_secret(widget):
    made = widget(logins=[{"name": "a"}, dynamic(["b"], lambda each: {"password": each})])
    assert (written(made)["body"], [*written(made)["sensitive_body"]["properties"]]) == (
        {"properties": {}},
        ["logins"],
    )


def test_default_names_follow_each_types_rules(azure, stack):
    def name(module, id, **inputs):
        return written(azure(module)(stack, id, **inputs))["name"]

    # Changing one of these would replace the resources of everyone who relies on it.
    assert name("storage.storage_account", "My_Backups", **PLACED | ACCOUNT) == "mybackups64513a17"
    assert name("acme_shapes.widgets_parts", "spare", parent=WIDGET_ID) == "spa-25acaa8a"
    role = name("authorization.role_assignment", "role", parent="/", principal_id="p", role_definition_id="r")
    assert role == str(uuid.UUID(role)) == "5cf88619-6acb-4b79-8af0-b81cdeeb776c"
    account = f"{GROUP_ID}/providers/Microsoft.Storage/storageAccounts/a"
    assert name("storage.storage_account_blob_service", "blobs", parent=account) == "default"
    with pytest.raises(InputError, match="main/part: name: a value is required"):
        azure("acme_shapes.widget_part")(stack, "part", parent=GROUP_ID)


def test_a_default_name_follows_the_oldest_path(azure, stack):
    account = azure("storage.storage_account")(stack, "renamed", **PLACED | ACCOUNT)
    moved_from(account, "My_Backups")
    assert written(account)["name"] == "mybackups64513a17"


def test_each_scope_has_its_parent(azure, stack, widget):
    group = azure("resources.resource_group")(stack, "group", location="japaneast")
    assert written(group)["parent_id"].endswith("azapi_subscription.subscription_resource_id}")
    assert written(azure("acme_shapes.policy")(stack, "policy"))["parent_id"] == "/"
    top = "/providers/Microsoft.Management/managementGroups/top"
    assert written(azure("acme_shapes.budget")(stack, "budget", parent=top))["parent_id"] == top
    parent = widget(resource_group_id=None, location=None, parent=group)
    assert written(parent)["location"] == "${azapi_resource.group.location}"
    part = written(azure("acme_shapes.widgets_parts")(stack, "part", parent=parent))
    assert (part["parent_id"], part["location"]) == (
        "${azapi_resource.it.id}",
        "${azapi_resource.it.location}",
    )
    page = written(
        azure("acme_shapes.widget_config")(stack, "page", parent=parent, name="env", properties={"a_B": ""})
    )
    assert (page["name"], page["body"], "location" in page) == ("env", {"properties": {"a_B": ""}}, False)
    role = azure("authorization.role_assignment")
    assert "location" not in written(
        role(stack, "role", resource_group_name="g", principal_id="p", role_definition_id="r")
    )
    assert list(synthesize_stack(stack)["data"]) == ["azapi_client_config"]


@pytest.mark.parametrize(
    ("module", "parent", "message"),
    [
        ("acme_shapes.budget", None, "a value is required: a construct, or an ID of the form /providers/"),
        ("acme_shapes.budget", GROUP_ID, "expected a construct, or an ID"),
        ("network.virtual_network_subnet", None, "a value is required: a Microsoft.Network/virtualNetworks"),
        ("network.virtual_network_subnet", WIDGET_ID, "ends in /Microsoft.Network/virtualNetworks/NAME"),
        ("network.virtual_network_subnet", "a widget", "got a Acme.Shapes/widgets"),
        ("network.virtual_network", "a widget", "got a Acme.Shapes/widgets"),
    ],
)
def test_a_wrong_parent_is_refused(azure, stack, widget, module, parent, message):
    with pytest.raises(InputError, match=f"^main/child: parent: .*{re.escape(message)}"):
        azure(module)(stack, "child", parent=widget() if parent == "a widget" else parent)


def test_tags_reach_only_the_types_that_have_them(azure, stack):
    Tags.of(stack).add("team", "pki")
    network = azure("network.virtual_network")(stack, "network", **PLACED, tags={"own": "1"})
    subnet = azure("network.virtual_network_subnet")(stack, "subnet", parent=network)
    assert (written(network)["tags"], written(subnet).get("tags")) == ({"team": "pki", "own": "1"}, None)


def test_an_import_under_another_parent_is_refused(azure, stack):
    part = azure("acme_shapes.widgets_parts")(stack, "part", parent=WIDGET_ID, name="p", location="eastus2")
    with pytest.raises(InputError, match="the parent differs"):
        part.import_from(f"{WIDGET_ID}2/parts/p")
    part.import_from(f"{WIDGET_ID}/parts/p")
    assert synthesize_stack(stack)["import"][0]["id"] == f"{WIDGET_ID}/parts/p?api-version=2025-01-01"


def test_an_import_keeps_secrets_out_of_the_code_and_falls_back_where_the_class_would_refuse():
    def call(**properties):
        values = {"type": "Acme.Shapes/widgets@2025-01-01", "name": "one", "parent_id": GROUP_ID}
        values |= {"location": "eastus2", "body": {"properties": properties}}
        return construct_call(values, Bindings(Project.read(arm_definitions.azure_project())))

    assert call(logins=[{"password": "hush"}]).arguments["logins"][0]["password"].sensitive
    bare = {"type": "Microsoft.Network/virtualNetworks@2025-05-01", "name": "n", "parent_id": GROUP_ID}
    bare |= {"location": "eastus2", "body": {"properties": {}}}
    bindings = Bindings(Project.read(arm_definitions.azure_project()))
    assert construct_call(bare, bindings).arguments["properties"] == {}
    assert call(code="") is call(size="1") is call(source={"kind": "newer"}) is None


def test_no_generated_member_can_hide_one_of_a_base_class():
    def public(*classes):
        return {name for each in classes for name in dir(each) if name[0].islower()}

    assert public(ArmResource, ArmLookup) - names.IN_RESOURCE == set()
    assert public(ArmRead, ArmRun) - names.IN_ACTION == set()
    assert public(ArmObject) - names.IN_STRUCT == set()


def test_module_names_are_singular_and_distinct():
    expected = {
        "publicIPAddresses": "public_ip_address",
        "redis/accessPolicies": "redis_access_policy",
        "caches/storageClasses": "cache_storage_class",
        "managedHSMs/skus": "managed_hsm_sku",
        "dnsZones/NS": "dns_zone_ns",
        "ipPrefixes/statuses": "ip_prefix_status",
        "imports": "import_",
        "ioTHubs/radioTowers": "iot_hub_radio_tower",
        "siteSlots": "site_slot",
        "sites/slots": "sites_slots",
    }
    found = names.module_names(f"Acme.Any/{path}" for path in expected)
    assert {type_.partition("/")[2]: module for type_, module in found.items()} == expected
