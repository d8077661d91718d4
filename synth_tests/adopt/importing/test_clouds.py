"""Imports through the real google provider at a mock, and through the stand-in for hcloud and azapi."""

import pytest

from synth_tests.adopt.importing.sites import Site, ids_of, imports, other_changes
from synth_tests.azure.arm import (
    CLUSTER_ID,
    CLUSTER_TYPE,
    GROUP_ID,
    GROUP_TYPE,
    IDENTITY_ID,
    SUBSCRIPTION,
    Arm,
)
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.clouddeploy_mock import PARENT, CloudDeployMock, provider_code, target
from synth_tests.support.standin import StandIn
from synth_tests.support.tools import provider_versions

CLUSTER = f"{PARENT}/clusters/web"
TARGETS = [
    target("everywhere", multiTarget={"targetIds": ["prod", "unlisted"]}),
    target(
        "prod",
        description='Costs ${price} at 100%{ or "less"\n',
        requireApproval=True,
        labels={"team": "web"},
        deployParameters={"replicaCount": "3"},
        gke={"cluster": CLUSTER},
        executionConfigs=[
            {"usages": ["RENDER"], "executionTimeout": "600s", "verbose": True},
            {"usages": ["DEPLOY", "VERIFY"], "serviceAccount": "deploy@acme.example"},
        ],
        associatedEntities={
            "gateway": {"gkeClusters": [{"cluster": CLUSTER, "internalIp": True}]},
            "fleet": {"anthosClusters": [{"membership": "projects/acme/locations/global/memberships/a"}]},
        },
    ),
]


@pytest.mark.parametrize("newest", [False, pytest.param(True, marks=pytest.mark.compat)])
def test_cloud_deploy_targets_through_the_real_provider(tmp_path, newest):
    rows = [
        ("google_clouddeploy_target", name, f"{PARENT}/targets/{name}")
        for name in ("everywhere", "prod", "gone")
    ]
    with CloudDeployMock(TARGETS) as mock:
        version = provider_versions("google")[-1 if newest else 0]
        site = Site(tmp_path, provider_code(mock, version), env=mock.env)
        result = site.import_rows(rows, check=False)
        plan = site.adopt().plan()

    assert "Not imported: google_clouddeploy_target.gone (objects.csv:4)" in result.stderr
    assert imports(plan) == ids_of(rows[:2])
    assert other_changes(plan) == {}
    assert mock.refused == {"openidconnect.googleapis.com:443"}
    assert "from cloudres_cdktf.providers.google.clouddeploy_target import" in site.code
    assert f'gke=ClouddeployTargetGke(cluster="{CLUSTER}"' in site.code
    assert 'ClouddeployTargetAssociatedEntities(entity_id="gateway"' in site.code
    assert (
        'ClouddeployTargetExecutionConfigs(usages=["RENDER"], execution_timeout="600s", verbose=True'
        in site.code
    )
    assert 'target_ids=[prod.target_id, "unlisted"]' in site.code
    assert not [word for word in ("None,", "False", "{}", "etag", " id=") if word in site.code]
    site.assert_lints_and_types()


def test_a_load_balancer_and_its_parts_refer_to_each_other(tmp_path, binary):
    objects = {
        ("hcloud_load_balancer_service", "web", "42__443"): {
            "id": "42__443",
            "load_balancer_id": "42",
            "protocol": "https",
            "listen_port": 443,
            "destination_port": 42,
            "proxyprotocol": False,
            "http": [{"certificates": [7, 8], "cookie_name": "", "redirect_http": True}],
        },
        ("hcloud_load_balancer", "web", "42"): {
            "id": "42",
            "name": "web",
            "load_balancer_type": "lb11",
            "location": "fsn1",
            "network_zone": "eu-central",
            "ipv4": "192.0.2.1",
            "delete_protection": False,
            "labels": {"tier": "7"},
            "algorithm": [{"type": "least_connections"}],
        },
        ("hcloud_load_balancer_network", "private", "42-7"): {
            "id": "42-7",
            "load_balancer_id": 42,
            "network_id": 7,
            "ip": "10.0.0.5",
        },
        ("hcloud_network", "private", "7"): {"id": "7", "name": "private", "ip_range": "10.0.0.0/16"},
        ("hcloud_managed_certificate", "site", "7"): {
            "id": "7",
            "name": "site",
            "domain_names": ["example.com"],
        },
    }
    providers = (
        'from cloudres_cdktf.providers.hcloud.provider import HcloudProvider\nHcloudProvider(stack, "h")\n'
    )
    with StandIn() as standin:
        hcloud = standin.serve_shipped("hcloud")
        hcloud.objects = {(type_, id_): values for (type_, _, id_), values in objects.items()}
        site = Site(tmp_path, providers, binary=binary, env=standin.env())
        site.import_rows(objects)
        plan = site.adopt().plan()

    assert imports(plan) == ids_of(objects)
    assert other_changes(plan) == {}
    assert hcloud.applied == []
    assert site.code.count("load_balancer_id=web_load_balancer.id") == 2
    assert "network_id=private_network.id" in site.code
    assert "certificates=[site.id, 8]" in site.code
    assert "destination_port=42" in site.code, "equal to an id by chance"
    assert 'labels={"tier": "7"}' in site.code
    assert 'location="fsn1"' in site.code
    assert "network_zone" not in site.code
    site.assert_lints_and_types()


def test_azure_resources_become_their_typed_constructs(tmp_path):
    rows = [
        ("azapi_resource", "signing", f"{CLUSTER_ID}?api-version=2025-03-31"),
        ("azapi_resource", "keys", f"{GROUP_ID}?api-version=2021-04-01"),
    ]
    cluster = {
        "id": CLUSTER_ID,
        "type": f"{CLUSTER_TYPE}@2025-03-31",
        "name": "signing",
        "parent_id": GROUP_ID,
        "location": "westeurope",
        "tags": {"cost": "${center}"},
        "identity": [{"type": "UserAssigned", "identity_ids": [IDENTITY_ID]}],
        "body": {
            "sku": {"family": "B", "name": "Standard_B1"},
            "properties": {"publicNetworkAccess": "Disabled", "fipsState": "Approved"},
        },
    }
    widget = {
        "id": f"{GROUP_ID}/providers/Acme.Shapes/widgets/one",
        "type": "acme.shapes/Widgets@2025-01-01",
        "name": "one",
        "parent_id": GROUP_ID,
        "location": "westeurope",
        "body": {
            "properties": {
                "name": "${inner}",
                "tree": {"label": "a", "children": [{"label": "b", "newer": 1}]},
                "sources": {"Main_Repo": {"kind": "git", "repoUrl": "u", "depth": 1}},
                "settings": {"max-clients": "5", "Other.Key": [1]},
            }
        },
    }
    rows.append(("azapi_resource", "one", f"{widget['id']}?api-version=2025-01-01"))
    group = {
        "id": GROUP_ID,
        "type": GROUP_TYPE,
        "name": "keys",
        "parent_id": SUBSCRIPTION,
        "location": "westeurope",
    }
    providers = (
        'from cloudres_cdktf.providers.azapi.provider import AzapiProvider\nAzapiProvider(stack, "a")\n'
    )
    with StandIn() as standin:
        azapi = Arm(standin.serve_shipped("azapi")).provider
        azapi.objects = {
            (row[0], row[2]): values for row, values in zip(rows, (cluster, group, widget), strict=True)
        }
        site = Site(tmp_path, providers, bindings=azure_project(), env=standin.env())
        result = site.import_rows(rows)
        plan = site.adopt().plan()

    assert imports(plan) == ids_of(rows)
    assert other_changes(plan) == {
        "azapi_resource.signing": (["update"], ["response_export_values"]),
        # The class spells the type as the definitions do, and expects a null where it sees a template.
        "azapi_resource.one": (["update"], ["ignore_null_property", "response_export_values", "type"]),
    }
    assert 'Widget(stack, "one", name="one", resource_group_id=keys.id' in site.code
    assert 'sources={"Main_Repo": {"depth": 1, "kind": "git", "repo_url": "u"}}' in site.code
    assert "updates in place: response_export_values" in result.stderr
    assert (
        'CloudHsmCluster(stack, "signing", cloud_hsm_cluster_name="signing", resource_group_id=keys.id'
        in site.code
    )
    site.assert_lints_and_types()


@pytest.mark.compat
def test_values_that_the_provider_refuses_are_written_with_its_error(tmp_path):
    both = target("both", gke={"cluster": CLUSTER}, run={"location": PARENT})
    rows = [
        ("google_clouddeploy_target", name, f"{PARENT}/targets/{name}") for name in ("both", "everywhere")
    ]
    with CloudDeployMock([both, *TARGETS]) as mock:
        site = Site(tmp_path, provider_code(mock, provider_versions("google")[0]), env=mock.env)
        result = site.import_rows(rows, check=False)

    assert result.returncode == 1
    assert "Wrote 2 of 2" in result.stdout
    assert "Warning: google_clouddeploy_target.both\n  The provider refuses" in result.stderr
    assert "everywhere" not in result.stderr
    assert "# The provider refuses these values: Conflicting configuration arguments" in site.code
    assert "gke=" in site.code
    assert "run=" in site.code
