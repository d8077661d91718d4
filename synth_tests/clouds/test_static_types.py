"""Both type checkers accept the examples, and flag exactly the lines marked `# error`."""

import shutil

import pytest

from synth_tests.codegen import checkers
from synth_tests.support.tools import ROOT

PROGRAM = """
from typing_extensions import assert_type

from cloudres_cdktf import Fn, NumberRef, StringRef, TerraformOutput, TerraformStack, collect
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster, CloudHsmClusterSku, PublicNetworkAccess
from cloudres_cdktf.providers.hcloud.firewall_attachment import FirewallAttachment
from cloudres_cdktf.providers.hcloud.load_balancer import LoadBalancer
from cloudres_cdktf.providers.hcloud.load_balancer_service import LoadBalancerService
from cloudres_cdktf.providers.hcloud.server import Server


def hetzner(stack: TerraformStack, server: Server) -> None:
    FirewallAttachment(stack, "a", firewall_id=1, server_ids=[server.id, 2])
    LoadBalancerService(stack, "a", load_balancer_id=LoadBalancer.get(stack, "b", 1).id, protocol="http")
    FirewallAttachment(stack, "a", firewall_id="1")  # error
    FirewallAttachment(stack, "a", firewall_id=1, server_ids=["2"])  # error
    LoadBalancerService(stack, "a", load_balancer_id=1, protocol="http")  # error


def azure(stack: TerraformStack, thing: object) -> None:
    cluster = CloudHsmCluster(stack, "a", resource_group_name="g", sku={"family": "B", "name": "Standard_B1"})
    CloudHsmCluster(stack, "a", public_network_access=PublicNetworkAccess.DISABLED, depends_on=[cluster])
    assert_type(cluster.hsms.get(0).fqdn, StringRef)
    assert_type(cluster[0].sku.capacity, NumberRef)
    assert_type(cluster.identity.user_assigned_identities["a"].client_id, StringRef)
    assert_type(CloudHsmCluster.get(stack, "a", "id").private_endpoint_connections[0].group_ids[0], StringRef)
    assert_type(collect(cluster, lambda one: one.system_data.created_at)[0], StringRef)
    TerraformOutput(stack, "a", value=[Fn.length_of(cluster.hsms), cluster.type, cluster.azure_api_version])
    if CloudHsmCluster.is_instance(thing):
        assert_type(thing.status_message, StringRef)
    CloudHsmCluster(stack, "a", resource_group="g")  # error
    CloudHsmCluster(stack, "a", sku={"family": "B", "nmae": "x"})  # error
    CloudHsmCluster(stack, "a", identity={"type": "UserAssigned", "user_assigned_identities": "a"})  # error
    CloudHsmCluster(stack, "a", timeouts={"crate": "1h"})  # error
    CloudHsmClusterSku(family="B", name="x", capacity="3")  # error
    print(cluster.hsms.get(0).fqnd)  # error
    print(cluster.activation_status)  # error
    cluster.status_message = "x"  # error
"""


@pytest.mark.parametrize("check", [checkers.mypy, checkers.pyright])
def test_mistakes_are_flagged_and_right_code_is_not(tmp_path, check):
    (tmp_path / "program.py").write_text(PROGRAM)
    examples = ["hcloud_web_tier", "azure_cloud_hsm"]
    for example in examples:
        shutil.copy(ROOT / "examples" / example / "main.py", tmp_path / f"{example}.py")
    found = check(tmp_path, ["program.py", *(f"{example}.py" for example in examples)])
    assert [problem for problem in found if not problem[0].endswith("program.py")] == []
    assert {line for _, line, _ in found} == checkers.marked_lines(PROGRAM), found
