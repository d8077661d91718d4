"""Replacing a cluster destroys its keys, so no default and no import may lead to that."""

import pytest

from cloudres_cdktf import (
    Construct,
    InputError,
    TerraformIterator,
    TerraformLocal,
    TerraformResource,
    TerraformVariable,
    moved_from,
)
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.importing.azure import construct_call
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from cloudres_cdktf.providers.azapi.resource import Resource
from cloudres_cdktf.terraform.plans import ShownPlan
from cloudres_cdktf.workflow.model.stacks import read_stacks
from cloudres_cdktf.workflow.plans.renames import find_renames
from synth_tests.azure.arm import CLUSTER_ID, CLUSTER_TYPE, GROUP_ID, GROUP_TYPE, IDENTITY_ID, actions

EXISTING = {
    "id": CLUSTER_ID,
    "type": f"{CLUSTER_TYPE}@2025-03-31",
    "name": "signing",
    "parent_id": GROUP_ID,
    "location": "eastus2",
}
NAMED = {"resource_group_name": "keys", "cloud_hsm_cluster_name": "signing", "location": "eastus2"}


@pytest.fixture
def new_stack(site, arm):
    def build():
        stack = site.stack()
        AzapiProvider(stack, "azapi")
        return stack

    return build


def test_defaults_survive_changes_to_the_group_and_to_dependencies(site, new_stack, arm, binary):
    def build(revision):
        stack = new_stack()
        group = Resource(
            stack, "group", type=GROUP_TYPE, name="new", location="japaneast", tags={"r": revision}
        )
        scope = Construct(stack, "vault")
        scope.node.add_dependency(group)
        CloudHsmCluster(scope, "literal", resource_group_name="keys", depends_on=[group])
        CloudHsmCluster(scope, "literal_id", resource_group_id=GROUP_ID)
        CloudHsmCluster(stack, "by_name", resource_group_name=group.name)
        CloudHsmCluster(stack, "by_id", resource_group_id=group.id)
        CloudHsmCluster(stack, "computed", resource_group_id=group.id.strip())
        return site.terraform(binary)

    build("1").apply()
    assert {name.rpartition("-")[0]: sent["location"] for name, sent in arm.clusters().items()} == {
        **dict.fromkeys(["literal", "literal-id"], "westeurope"),
        **dict.fromkeys(["by-name", "by-id", "computed"], "japaneast"),
    }
    assert actions(build("2").plan()) == {"azapi_resource.group": ["update"]}


@pytest.mark.parametrize("count", [None, 2])
def test_the_default_name_follows_the_oldest_path(site, new_stack, count):
    CloudHsmCluster(Construct(new_stack(), "a"), "x", resource_group_name="keys", count=count)
    site.terraform().apply()
    scope = Construct(new_stack(), "c")
    moved_from(scope, "a")
    moved_from(CloudHsmCluster(scope, "y", resource_group_name="keys", count=count), "b/x")
    moved_from(scope, "b")
    assert actions(site.terraform().plan()) == {}


def test_a_diff_spots_the_rename_although_the_default_name_differs(site, new_stack):
    CloudHsmCluster(new_stack(), "old", resource_group_name="keys", count=2)
    site.terraform().apply()
    CloudHsmCluster(new_stack(), "new", resource_group_name="keys", count=2)
    shown = ShownPlan.from_json(site.terraform().plan())
    [rename] = find_renames(shown, *read_stacks(site.folder / "cdktf.out"), deployed={})
    assert (rename.path, rename.old_path) == ("main/new", "old")


def test_a_default_name_that_was_read_cannot_change(new_stack):
    cluster = CloudHsmCluster(new_stack(), "new", resource_group_name="keys")
    assert cluster.name_input.startswith("new-")
    with pytest.raises(InputError, match="main/new: moved_from changes the default name"):
        moved_from(cluster, "old")


def test_the_stand_in_does_replace_a_cluster_that_moves(site, new_stack):
    CloudHsmCluster(new_stack(), "hsm", resource_group_name="keys")
    site.terraform().apply()
    CloudHsmCluster(new_stack(), "hsm", resource_group_name="keys", location="eastus2")
    assert actions(site.terraform().plan()) == {"azapi_resource.hsm": ["delete", "create"]}


@pytest.mark.parametrize(
    "kind",
    [TerraformResource, pytest.param(core.TerraformResource, marks=pytest.mark.jsii)],
    ids=["untyped", "prebuilt"],
)
def test_a_group_of_another_provider_gives_its_location(site, new_stack, kind):
    stack = new_stack()
    group = kind(stack, "group", terraform_resource_type="azurerm_resource_group")
    CloudHsmCluster(stack, "hsm", resource_group_name=group.get_string_attribute("name"))
    config = site.config()
    assert (
        config["resource"]["azapi_resource"]["hsm"]["location"] == "${azurerm_resource_group.group.location}"
    )
    assert list(config["data"]) == ["azapi_client_config"]


def test_only_a_resource_group_lends_its_location(site, new_stack):
    stack = new_stack()
    other = Resource(stack, "other", type="Microsoft.Web/sites@2024-04-01", name="keys", location="eastus2")
    CloudHsmCluster(stack, "hsm", resource_group_name=other.name)
    assert site.config()["resource"]["azapi_resource"]["hsm"]["location"].startswith("${data.azapi_resource.")


def test_instances_get_names_of_their_own_and_the_first_keeps_its_name(site, new_stack, arm):
    CloudHsmCluster(new_stack(), "hsm", resource_group_name="keys")
    site.terraform().apply()
    stack = new_stack()
    CloudHsmCluster(stack, "hsm", resource_group_name="keys", count=3)
    keys = TerraformIterator.from_list(["a/b", "a long key, with more than a name can hold"])
    CloudHsmCluster(stack, "a_very_long_construct_id", resource_group_name="keys", for_each=keys)
    site.terraform().apply()
    assert len(arm.provider.applied) == 5
    assert sorted(map(len, arm.clusters())) == [12, 12, 12, 23, 23]


def test_a_group_for_each_instance_needs_a_location(new_stack):
    stack = new_stack()
    groups = TerraformIterator.from_list(TerraformLocal(stack, "groups", ["a", "b"]).as_list)
    with pytest.raises(InputError, match="main/hsm: location: a value is required"):
        CloudHsmCluster(stack, "hsm", resource_group_name=f"rg-{groups.key}", for_each=groups)


@pytest.mark.parametrize(
    ("suffix", "as_reference"), [("", False), ("?api-version=1", False), ("?api-version=1", True)]
)
def test_an_import_names_the_api_version_and_updates_in_place(site, new_stack, arm, suffix, as_reference):
    arm.provider.objects["azapi_resource", f"{CLUSTER_ID}?api-version=2025-03-31"] = EXISTING
    stack = new_stack()
    variable = TerraformVariable(stack, "id", default=CLUSTER_ID + suffix)
    CloudHsmCluster(stack, "hsm", **NAMED).import_from(
        variable.string_value if as_reference else variable.default
    )
    assert actions(site.terraform().plan()) == {"azapi_resource.hsm": ["update"]}


@pytest.mark.parametrize(
    ("inputs", "import_id", "message"),
    [
        ({"cloud_hsm_cluster_name": None}, CLUSTER_ID, "Set cloud_hsm_cluster_name='signing'"),
        ({"cloud_hsm_cluster_name": "other"}, CLUSTER_ID, "the name differs"),
        ({"cloud_hsm_cluster_name": None}, "${var.id}", "with the default name"),
        ({"resource_group_name": "other"}, CLUSTER_ID, "the group differs"),
        (
            {"resource_group_name": None, "resource_group_id": "/subscriptions/2/resourceGroups/keys"},
            CLUSTER_ID,
            "the group differs",
        ),
        ({}, IDENTITY_ID, "expected an ID of the form"),
        ({}, None, "expected an ID of the form"),
    ],
)
def test_an_import_that_would_be_replaced_is_refused(new_stack, inputs, import_id, message):
    with pytest.raises(InputError, match=f"main/hsm: import_from: .*{message}"):
        CloudHsmCluster(new_stack(), "hsm", **NAMED | inputs).import_from(import_id)


def test_an_import_with_the_default_location_warns(new_stack):
    with pytest.warns(UserWarning, match="main/hsm: set `location`"):
        CloudHsmCluster(new_stack(), "hsm", **NAMED | {"location": None}).import_from(CLUSTER_ID)


@pytest.mark.parametrize("method", ["move_from_id", "add_move_target"])
def test_a_move_with_the_default_name_warns(new_stack, method):
    cluster = CloudHsmCluster(new_stack(), "hsm", resource_group_name="keys")
    with pytest.warns(UserWarning, match="main/hsm: the default name follows the construct path"):
        getattr(cluster, method)("azapi_resource.old")


def test_terraform_generates_the_configuration_of_a_marked_cluster(site, new_stack, arm):
    arm.provider.objects["azapi_resource", f"{CLUSTER_ID}?api-version=2025-03-31"] = EXISTING
    CloudHsmCluster.generate_config_for_import(new_stack(), "hsm", CLUSTER_ID)
    terraform = site.terraform()
    terraform.plan("-generate-config-out=generated.tf")
    assert f'"{CLUSTER_TYPE}@2025-03-31"' in (terraform.folder / "generated.tf").read_text()


def test_imported_values_become_a_call_that_writes_them_again(site, new_stack):
    sku = {"family": "B", "name": "Standard_B1"}
    properties = {"publicNetworkAccess": "Disabled", "securityDomain": {"fipsState": 2}}
    status = {"provisioningState": "Succeeded", "hsms": [{"fqdn": "a"}], "restoreProperties": None}
    imported = EXISTING | {
        "type": f"{CLUSTER_TYPE}@2023-12-10-preview",
        "tags": {"a.b": "c"},
        "identity": [{"type": "SystemAssigned, UserAssigned", "identity_ids": [IDENTITY_ID]}],
        "body": {"sku": sku | {"capacity": None}, "properties": properties | status},
    }
    call = construct_call(imported, Bindings(None))
    assert (call.module, call.class_name) == (CloudHsmCluster.__module__, "CloudHsmCluster")
    cluster = CloudHsmCluster(new_stack(), "hsm", **call.arguments)
    for path, value in call.overrides.items():
        cluster.add_override(path, value)
    written = site.config()["resource"]["azapi_resource"]["hsm"] | {"id": CLUSTER_ID}
    assert {key: written[key] for key in imported} == imported | {
        "body": {"sku": sku, "properties": properties}
    }


@pytest.mark.parametrize("type_", [GROUP_TYPE, f"{CLUSTER_TYPE}@2025-12-01-preview"])
def test_other_types_and_versions_have_no_construct(type_):
    assert construct_call(EXISTING | {"type": type_}, Bindings(None)) is None
