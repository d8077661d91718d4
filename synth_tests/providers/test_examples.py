"""The two cloud examples, run as a user runs them, against the stand-in provider."""

import json
import shutil

import pytest

from synth_tests.azure.arm import SUBSCRIPTION, actions
from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.arm_definitions import definitions
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import ROOT


def copy_of(example, folder):
    for name in ("main.py", "cdktf.json"):
        shutil.copy(ROOT / "examples" / example / name, folder)
    return folder


@pytest.fixture(params=[("terraform", []), ("tofu", []), ("terraform", ["--hcl"])], ids=["tf", "tofu", "hcl"])
def synthesized(request, tmp_path, standin):
    binary, flags = request.param

    def synthesize(example, stack):
        result = cloudres("synth", *flags, cwd=copy_of(example, tmp_path))
        assert "Warning" not in result.stderr
        return Terraform(stack_folder(tmp_path, stack), binary=binary, env=standin.env())

    return synthesize


def test_the_web_tier_is_wired_together(hcloud, synthesized):
    terraform = synthesized("hcloud_web_tier", "web")
    assert list(actions(terraform.plan()).values()) == [["create"]] * 13
    terraform.apply()

    def made(type_):
        return [state for applied, state in hcloud.applied if applied == f"hcloud_{type_}"]

    def ids(type_):
        return sorted(int(state["id"]) for state in made(type_))

    (balancer,) = made("load_balancer")
    assert balancer["algorithm"] == [{"type": "least_connections"}]
    assert sorted(made("firewall_attachment")[0]["server_ids"]) == ids("server")
    assert sorted(target["server_id"] for target in made("load_balancer_target")) == ids("server")
    assert {target["load_balancer_id"] for target in made("load_balancer_target")} == {int(balancer["id"])}
    services = {service["protocol"]: service for service in made("load_balancer_service")}
    assert services["https"]["load_balancer_id"] == services["tcp"]["load_balancer_id"] == balancer["id"]
    assert services["https"]["http"][0]["certificates"] == ids("managed_certificate")
    order = [applied for applied, _ in hcloud.applied]
    assert order.index("hcloud_load_balancer_network") < order.index("hcloud_load_balancer_target")


def test_the_cluster_gets_its_identity_and_its_groups_location(arm, synthesized):
    group = f"{SUBSCRIPTION}/resourceGroups/rg-signing"
    identity = f"{group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-hsm-backup"
    arm.response = {
        "identity": {"userAssignedIdentities": {identity.lower(): {"principalId": "principal"}}},
        "properties": {"activationState": "NotActivated", "hsms": None},
    }
    terraform = synthesized("azure_cloud_hsm", "signing")
    planned = {change["name"]: change["change"]["after"] for change in terraform.plan()["resource_changes"]}
    assert planned["hsm"]["location"] == "eastus2"

    outputs = terraform.apply()
    cluster = arm.clusters()["signing-hsm-01"]
    assert (cluster["parent_id"], cluster["identity"][0]["identity_ids"]) == (group, [identity])
    assert outputs == {
        "cluster_id": cluster["id"],
        "activation_state": "NotActivated",
        "backup_principal": "principal",
    }


def test_the_private_cluster_is_typed_throughout(tmp_path, standin, arm):
    arm.response = {"properties": {"principalId": "principal", "primaryEndpoints": {"blob": "https://b/"}}}
    project = copy_of("azure_cloud_hsm/private", tmp_path)
    cloudres("get", cwd=project, env={"CLOUDRES_AZURE_TYPES": str(definitions())})
    assert "Warning" not in cloudres("synth", "--hcl", cwd=project).stderr
    terraform = Terraform(stack_folder(project, "signing"), env=standin.env())
    planned = [change["change"]["after"] for change in terraform.plan()["resource_changes"]]
    assert [each.get("location") for each in planned].count("eastus2") == 6

    assert terraform.apply() == {"backup_container": "https://b/hsm"}
    sent = {state["type"].partition("@")[0].rpartition("/")[2]: state for _, state in arm.provider.applied}
    link = {"privateLinkServiceId": sent["cloudHsmClusters"]["id"], "groupIds": ["cloudHsm"]}
    assert sent["privateEndpoints"]["body"]["properties"] == {
        "subnet": {"id": f"{sent['virtualNetworks']['id']}/subnets/{sent['subnets']['name']}"},
        "privateLinkServiceConnections": [{"name": "hsm", "properties": link}],
    }
    role = sent["roleAssignments"]
    assert role["parent_id"] == sent["storageAccounts"]["id"]
    assert role["body"]["properties"]["principalId"] == "principal"
    assert role["body"]["properties"]["roleDefinitionId"].startswith(f"{SUBSCRIPTION}/providers/")
    assert sent["storageAccounts"]["output"] == {"primary_endpoints.blob": "https://b/"}


def test_the_web_tier_deploys_from_its_folder(tmp_path, standin, hcloud):
    project = copy_of("hcloud_web_tier", tmp_path)
    cloudres("deploy", "--auto-approve", "--outputs-file", "outputs.json", cwd=project, env=standin.env())
    balancer = dict(hcloud.applied)["hcloud_load_balancer"]
    assert json.loads((project / "outputs.json").read_text())["web"]["public_ip"] == balancer["ipv4"]
