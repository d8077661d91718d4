"""Both type checkers accept the examples, and flag exactly the lines marked `# error`."""

import shutil

import pytest

from synth_tests.codegen import checkers
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.tools import ROOT

PROGRAM = """
from typing_extensions import assert_type

from cloudres_cdktf import Fn, NumberRef, StringRef, TerraformOutput, TerraformStack, collect
from cloudres_cdktf import ListRef, PythonAsset, Ref, compute, lookup
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster, CloudHsmClusterSku, PublicNetworkAccess
from cloudres_cdktf.providers.hcloud.firewall_attachment import FirewallAttachment
from cloudres_cdktf.providers.hcloud.load_balancer import LoadBalancer
from cloudres_cdktf.providers.hcloud.load_balancer_service import LoadBalancerService
from cloudres_cdktf.providers.hcloud.server import Server
from imports.azure.acme_shapes.widget import GitSource, Node, Widget
from imports.azure.acme_shapes.widget_config import WidgetConfig
from imports.azure.acme_shapes.widget_report import WidgetReport
from imports.azure.network.virtual_network_subnet import VirtualNetworkSubnet
from imports.azure.storage.storage_account import NetworkRuleSet, StorageAccount


def real_values(stack: TerraformStack, server: Server) -> None:
    def port(url: str) -> int | None: ...
    def words(text: str) -> list[str]:
        return text.split()

    assert_type(compute(stack, "a", port, server.name), NumberRef)
    assert_type(compute(stack, "a", words, server.name), ListRef[str, StringRef])
    assert_type(compute(stack, "a", str.isdigit, server.name), Ref)
    assert_type(PythonAsset(stack, "a", path="a", include={"b": "c"}).checksum, str)
    print(len(lookup(Server.get(stack, "a", 1)).name))
    lookup(server)  # error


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
    assert_type(cluster.backup(azure_storage_blob_container_uri="u").backup_id, StringRef)
    cluster.backup(token="t")  # error


def generated(stack: TerraformStack, account: StorageAccount, widget: Widget) -> None:
    rules = NetworkRuleSet(default_action="Deny", virtual_network_rules=[{"id": account.id}])
    StorageAccount(stack, "a", kind="Other", sku={"name": "Standard_LRS"}, network_acls=rules)
    NetworkRuleSet(default_action=account.name)
    Widget(stack, "a", tree={"label": "a", "children": [Node(label="b"), {"label": "c"}]}, zones=["1"])
    Widget(stack, "a", source={"kind": "blob", "depth": "x"})
    Widget(stack, "a", tags={"a": "b"}, sources={"a": GitSource(kind="git", repo_url="u")})
    WidgetConfig(stack, "a", parent=widget, name="web", port=80)
    assert_type(account.primary_endpoints.blob, StringRef)
    assert_type(account.list_keys().keys[0].value, StringRef)
    assert_type(widget.sources["a"].repo_url, StringRef)
    assert_type(WidgetReport(stack, "a", parent=widget, name="n").score, NumberRef)
    subnet = VirtualNetworkSubnet.get(stack, "a", "id")
    assert_type(subnet.private_endpoints[0].subnet.address_prefix, StringRef)
    StorageAccount(stack, "a", kind="x", sku={"name": "x"}, allow_blob_public_acess=False)  # error
    StorageAccount(stack, "a", kind="x")  # error
    NetworkRuleSet(default_action="deny")  # error
    Widget(stack, "a", tree={"label": "a", "children": [{"lable": "c"}]})  # error
    Widget(stack, "a", source={"kind": "git", "sas_token": "x"})  # error
    Widget(stack, "a", zones=["3"])  # error
    WidgetConfig(stack, "a", parent=widget, name="env", port=80)  # error
    VirtualNetworkSubnet(stack, "a")  # error
    print(widget.bootstrap)  # error
"""


@pytest.mark.parametrize("check", [checkers.mypy, checkers.pyright])
def test_mistakes_are_flagged_and_right_code_is_not(tmp_path, check):
    (tmp_path / "program.py").write_text(PROGRAM)
    shutil.copytree(azure_project() / "imports", tmp_path / "imports")
    # mypy reports on the stubs that the program imports, and pyright only on those that it is given.
    files = [str(path) for path in tmp_path.glob("imports/**/*.pyi") if check is checkers.pyright]
    for example in ("hcloud_web_tier", "azure_cloud_hsm", "azure_cloud_hsm/private"):
        files.append(f"{example.replace('/', '_')}.py")
        shutil.copy(ROOT / "examples" / example / "main.py", tmp_path / files[-1])
    found = check(tmp_path, ["program.py", *files])
    assert [problem for problem in found if not problem[0].endswith("program.py")] == []
    assert {line for _, line, _ in found} == checkers.marked_lines(PROGRAM), found
