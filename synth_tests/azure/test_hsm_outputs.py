"""Export queries run through JMESPath, and references through Terraform, on full and sparse responses."""

import pytest
from azure.mgmt.hardwaresecuritymodules import models

from cloudres_cdktf import (
    Fn,
    InputError,
    TerraformIterator,
    TerraformOutput,
    collect,
    dynamic,
    dynamic_items,
)
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster
from cloudres_cdktf.providers.azapi.provider import AzapiProvider
from synth_tests.azure.arm import CLUSTER_ID, CLUSTER_TYPE, GROUP_ID, IDENTITY_ID

PLACED = {"resource_group_id": GROUP_ID, "location": "eastus2", "cloud_hsm_cluster_name": "signing"}
SYSTEM_DATA = ["created_at", "created_by", "created_by_type"]
SYSTEM_DATA += [name.replace("created", "last_modified") for name in SYSTEM_DATA]


def filled(model, *strings, **others):
    """An SDK model whose string fields hold their own Python names. The SDK supplies the wire names."""
    result = model({})
    wire_names = {name: field._rest_name for name, field in model._attr_to_rest_field.items()}
    values = {name: f"{model.__name__}.{name}" for name in strings} | others
    return dict(result) | {wire_names[name]: value for name, value in values.items()}


FULL = filled(
    models.CloudHsmCluster,
    sku=filled(models.CloudHsmClusterSku, "family", "name", capacity=3),
    system_data=filled(models.SystemData, *SYSTEM_DATA),
    identity=filled(
        models.ManagedServiceIdentity,
        *("type", "principal_id", "tenant_id"),
        user_assigned_identities={
            IDENTITY_ID.lower(): filled(models.UserAssignedIdentity, "client_id", "principal_id")
        },
    ),
    properties=filled(
        models.CloudHsmClusterProperties,
        *("activation_state", "auto_generated_domain_name_label_scope", "provisioning_state"),
        *("public_network_access", "status_message"),
        hsms=[filled(models.CloudHsmProperties, "fqdn", "state", "state_message"), {"fqdn": "last"}],
        private_endpoint_connections=[
            filled(
                models.PrivateEndpointConnection,
                *("etag", "id", "name", "type"),
                system_data=filled(models.SystemData, "created_by"),
                properties=filled(
                    models.PrivateEndpointConnectionProperties,
                    "provisioning_state",
                    group_ids=["cloudHsm"],
                    private_endpoint=filled(models.PrivateEndpoint, "id"),
                    private_link_service_connection_state=filled(
                        models.PrivateLinkServiceConnectionState, "status", "description", "actions_required"
                    ),
                ),
            )
        ],
    ),
)


def nulled(value, depth):
    """The response with null for everything at the given depth."""
    if depth == 0:
        return None
    if isinstance(value, dict):
        return {key: nulled(item, depth - 1) for key, item in value.items()}
    return [nulled(item, depth - 1) for item in value] if isinstance(value, list) else None


def strings(cluster):
    """Every string output, under the value that FULL gives it."""
    connection = cluster.private_endpoint_connections.get(0)
    holders = [
        (
            "CloudHsmClusterProperties",
            cluster,
            "activation_state auto_generated_domain_name_label_scope provisioning_state "
            "public_network_access status_message",
        ),
        ("CloudHsmClusterSku", cluster.sku, "family name"),
        ("SystemData", cluster.system_data, " ".join(SYSTEM_DATA)),
        ("ManagedServiceIdentity", cluster.identity, "type principal_id tenant_id"),
        (
            "UserAssignedIdentity",
            cluster.identity.user_assigned_identities[IDENTITY_ID],
            "client_id principal_id",
        ),
        ("CloudHsmProperties", cluster.hsms.get(0), "fqdn state state_message"),
        ("PrivateEndpointConnection", connection, "etag id name type"),
        ("PrivateEndpointConnectionProperties", connection, "provisioning_state"),
        ("PrivateEndpoint", connection.private_endpoint, "id"),
        (
            "PrivateLinkServiceConnectionState",
            connection.private_link_service_connection_state,
            "status description actions_required",
        ),
    ]
    return {
        f"{model}.{name}": getattr(holder, name) for model, holder, names in holders for name in names.split()
    }


def others(cluster):
    identities = cluster.identity.user_assigned_identities
    return {
        "capacity": cluster.sku.capacity,
        "group_ids": cluster.private_endpoint_connections[0].group_ids,
        "connected_by": cluster.private_endpoint_connections[0].system_data.created_by,
        "last": cluster.hsms[-1].fqdn,
        "count": Fn.length_of(cluster.hsms),
        "messages": dynamic(cluster.hsms, lambda hsm: hsm.state_message),
        "clients": dynamic_items(identities, lambda _, identity: identity.client_id),
        "sku": cluster.sku,
        "about": [cluster.id, cluster.name, cluster.type, cluster.azure_api_version],
    }


@pytest.fixture
def stack(site, arm):
    stack = site.stack()
    AzapiProvider(stack, "azapi")
    return stack


def evaluate(site, stack, binary="terraform"):
    clusters = [CloudHsmCluster(stack, "hsm", **PLACED), CloudHsmCluster.get(stack, "found", CLUSTER_ID)]
    TerraformOutput(stack, "all", value=[[strings(cluster), others(cluster)] for cluster in clusters])
    managed, found = site.terraform(binary).apply()["all"]
    assert managed == found
    return managed


def test_each_output_reads_the_property_that_microsofts_sdk_names(site, stack, arm, binary):
    arm.response = FULL
    texts, rest = evaluate(site, stack, binary)
    assert texts == {name: name for name in texts}
    assert rest == {
        "capacity": 3,
        "group_ids": ["cloudHsm"],
        "connected_by": "SystemData.created_by",
        "last": "last",
        "count": 2,
        "messages": ["CloudHsmProperties.state_message", None],
        "clients": ["UserAssignedIdentity.client_id"],
        "sku": FULL["sku"],
        "about": [CLUSTER_ID, "signing", CLUSTER_TYPE, "2025-03-31"],
    }


@pytest.mark.parametrize("depth", range(6))
def test_outputs_stay_valid_when_azure_omits_a_property_or_sends_null(site, stack, arm, depth):
    arm.response = nulled(FULL, depth) or {}
    texts, rest = evaluate(site, stack, "tofu" if depth % 2 else "terraform")
    assert set(texts.values()) == {None}
    assert (rest["capacity"], rest["last"], rest["group_ids"]) == (None, None, [])
    assert rest["count"] == (2 if depth > 2 else 0)


def test_outputs_keep_their_fallback_in_another_stack(site, stack):
    cluster = CloudHsmCluster(stack, "hsm", **PLACED)
    TerraformOutput(site.add_stack("consumer"), "seen", value=[cluster.hsms.get(0).fqdn, cluster.type])
    site.terraform().apply()
    assert site.terraform(name="consumer").apply() == {"seen": [None, CLUSTER_TYPE]}


def test_instances_and_iterators_have_the_same_outputs(site, stack, arm):
    arm.response = FULL
    clusters = CloudHsmCluster(stack, "hsm", resource_group_name="keys", count=2)
    names = TerraformIterator.from_complex_list(clusters[1].hsms, "fqdn").pluck_property("fqdn")
    TerraformOutput(stack, "all", value=[collect(clusters, lambda one: one.hsms[1].fqdn), names])
    with pytest.raises(InputError, match=r"construct\[0\]\.hsms"):
        TerraformOutput(stack, "unindexed", value=clusters.hsms)
    assert site.terraform().apply()["all"] == [["last", "last"], ["CloudHsmProperties.fqdn", "last"]]


@pytest.mark.parametrize(
    ("version", "lacks"),
    [
        ("2022-08-31-preview", {"identity", "activation_state", "status_message"}),
        ("2023-12-10-preview", {"activation_state"}),
        ("2024-06-30-preview", set()),
    ],
)
def test_an_output_that_the_version_lacks_is_an_error(site, stack, version, lacks):
    CloudHsmCluster(stack, "newest", **PLACED)
    cluster = CloudHsmCluster(stack, "hsm", **PLACED, api_version=version)
    for holder in (cluster, CloudHsmCluster.get(stack, "found", CLUSTER_ID, api_version=version)):
        for name in lacks:
            with pytest.raises(InputError, match=f"{name}: API version {version} .* 2025-03-31"):
                getattr(holder, name)
    exports = {
        name: resource["response_export_values"].keys()
        for name, resource in site.config()["resource"]["azapi_resource"].items()
    }
    assert exports["newest"] - exports["hsm"] == lacks


def test_an_output_cannot_be_set(stack):
    with pytest.raises(InputError, match="Give inputs to the constructor"):
        CloudHsmCluster(stack, "hsm", **PLACED).sku = {"family": "B", "name": "Standard_B1"}
