import importlib
import json
import warnings

import pytest

from cloudres_cdktf import InputError, TerraformOutput, TerraformVariable, Token, dynamic
from cloudres_cdktf.providers.hcloud.data_hcloud_datacenters import DataHcloudDatacenters
from cloudres_cdktf.providers.hcloud.firewall_attachment import FirewallAttachment
from cloudres_cdktf.providers.hcloud.load_balancer import LoadBalancer, LoadBalancerAlgorithm
from cloudres_cdktf.providers.hcloud.load_balancer import LoadBalancerTarget as InlineTarget
from cloudres_cdktf.providers.hcloud.load_balancer_service import LoadBalancerService
from cloudres_cdktf.providers.hcloud.load_balancer_target import LoadBalancerTarget
from cloudres_cdktf.providers.hcloud.primary_ip import PrimaryIp
from cloudres_cdktf.providers.hcloud.provider import HcloudProvider
from cloudres_cdktf.providers.hcloud.server import Server
from cloudres_cdktf.providers.hcloud.zone_record import ZoneRecord
from synth_tests.azure.arm import actions

BALANCER = {"name": "web", "load_balancer_type": "lb11", "location": "nbg1"}
PULUMI_RESOURCES = """
    certificate firewall firewall_attachment floating_ip floating_ip_assignment load_balancer
    load_balancer_network load_balancer_service load_balancer_target managed_certificate network network_route
    network_subnet placement_group primary_ip rdns server server_network snapshot ssh_key uploaded_certificate
    volume volume_attachment
"""
PULUMI_LOOKUPS = """
    certificate datacenter firewall floating_ip image load_balancer load_balancer_type location network
    placement_group primary_ip server server_type ssh_key volume
"""


@pytest.fixture
def stack(site, hcloud):
    stack = site.stack()
    HcloudProvider(stack, "hcloud")
    return stack


def class_in(module):
    name = module.title().replace("_", "")
    return getattr(importlib.import_module(f"cloudres_cdktf.providers.hcloud.{module}"), name)


def test_each_pulumi_module_has_a_class():
    for name in PULUMI_RESOURCES.split():
        assert f"hcloud_{name}" == class_in(name).TF_RESOURCE_TYPE
    for name in [name + plural for name in PULUMI_LOOKUPS.split() for plural in ("", "s")]:
        assert f"hcloud_{name}" == class_in(f"data_hcloud_{name}").TF_RESOURCE_TYPE


@pytest.mark.parametrize(("algorithm", "target"), [(LoadBalancerAlgorithm, InlineTarget), (dict, dict)])
def test_a_load_balancer_has_every_input_and_output_of_pulumis(site, stack, hcloud, algorithm, target):
    reported = {"id": "7", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "network_id": 3}
    hcloud.computed["hcloud_load_balancer"] = reported | {"network_ip": "10.0.0.2", "network_zone": "eu"}
    inputs = BALANCER | {"labels": {"my-team": "web"}, "delete_protection": True}
    with pytest.warns(FutureWarning, match="`target` of hcloud_load_balancer"):
        balancer = LoadBalancer(
            stack,
            "web",
            **inputs,
            algorithm=algorithm(type="round_robin"),
            target=[target(type="server", server_id=5)],
        )
    expected = inputs | hcloud.computed["hcloud_load_balancer"]
    values = {name: getattr(balancer, name) for name in expected}
    values |= {"algorithm": balancer.algorithm.type, "server": balancer.target.get(0).server_id}
    TerraformOutput(stack, "all", value=values)
    assert site.terraform().apply()["all"] == expected | {"algorithm": "round_robin", "server": 5}


def test_get_reads_by_any_form_of_id_and_manages_nothing(site, stack, hcloud, binary):
    hcloud.data["hcloud_load_balancer"] = lambda config: {"name": f"found-{config['id']!r}"}
    variable = TerraformVariable(stack, "id", type="string", default="3")
    for index, resource_id in enumerate([1, "2", variable.string_value, 2**53 + 1]):
        TerraformOutput(stack, f"name{index}", value=LoadBalancer.get(stack, f"lb{index}", resource_id).name)
    outputs = site.terraform(binary).apply()
    assert list(outputs.values()) == ["found-1", "found-2", "found-3", "found-9007199254740993"]
    assert hcloud.applied == []


def test_get_refuses_what_cannot_be_an_id(stack):
    with pytest.raises(InputError, match="main/lb: id: expected a number"):
        LoadBalancer.get(stack, "lb", "web")


def test_ids_convert_both_ways_and_stay_exact(site, stack, hcloud):
    hcloud.computed["hcloud_server"] = {"id": str(2**53 + 1)}
    server = Server(stack, "server", name="a", server_type="cx23")
    FirewallAttachment(stack, "attachment", firewall_id=1, server_ids=[server.id, 2])
    LoadBalancerService(stack, "http", load_balancer_id=LoadBalancer.get(stack, "lb", 9).id, protocol="http")
    site.terraform().apply()
    applied = dict(hcloud.applied)
    assert sorted(applied["hcloud_firewall_attachment"]["server_ids"]) == [2, 2**53 + 1]
    assert applied["hcloud_load_balancer_service"]["load_balancer_id"] == "9"


def test_a_literal_id_of_the_wrong_type_is_an_error(stack):
    with pytest.raises(InputError, match=r"main/a: server_ids\[0\]: expected a number, got str"):
        FirewallAttachment(stack, "a", firewall_id=1, server_ids=["42"])
    with pytest.raises(InputError, match="main/b: load_balancer_id: expected a string, got int"):
        LoadBalancerService(stack, "b", load_balancer_id=42, protocol="http")


def test_an_imported_load_balancer_plans_no_change(site, stack, hcloud, binary):
    hcloud.objects["hcloud_load_balancer", "42"] = BALANCER | {"id": "42", "network_zone": "eu-central"}
    LoadBalancer(stack, "web", **BALANCER).import_from(42)
    plan = site.terraform(binary).plan()
    assert plan["resource_changes"][0]["change"]["importing"] == {"id": "42"}
    assert actions(plan) == {}


def test_rules_fail_the_synthesis_and_name_each_construct(site, stack):
    balancer = LoadBalancer(stack, "web", **BALANCER, labels={"a b": "c"})
    balancer.network_zone = "eu-central"
    balancer.add_override("algorithm.type", "random")
    LoadBalancerTarget(stack, "target", load_balancer_id=balancer.id, type="ip", server_id=1)
    LoadBalancerService(stack, "https", load_balancer_id=balancer.id, protocol="https")
    with pytest.raises(RuntimeError) as raised:
        site.app.synth()
    for path, problem in [
        ("main/web", "only one of `location` or `network_zone`"),
        ("main/web", "'a b'"),
        ("main/web", "'random'"),
        ("main/target", "needs `ip`"),
        ("main/https", "`http.certificates`"),
    ]:
        assert any(path in line and problem in line for line in str(raised.value).splitlines())


def test_what_works_for_an_existing_object_is_only_a_warning(site, stack):
    LoadBalancer(stack, "both", **BALANCER, network_zone="eu-central")
    LoadBalancer(stack, "neither", name="web", load_balancer_type="lb11")
    LoadBalancerService(stack, "https", load_balancer_id="1", protocol="https")
    LoadBalancerService(stack, "tcp", load_balancer_id="1", protocol="tcp", listen_port=22)
    site.app.synth()
    manifest = json.loads((site.folder / "cdktf.out/manifest.json").read_text())
    notes = [(note["constructPath"], note["level"]) for note in manifest["stacks"]["main"]["annotations"]]
    assert notes == [(f"main/{id}", "@cdktf/warn") for id in ("both", "neither", "https", "tcp")]


@pytest.mark.parametrize(("lookup", "name"), [("primary_ip", "assignee_id"), ("images", "id")])
def test_what_a_lookup_only_reports_cannot_be_given(stack, lookup, name):
    with pytest.raises(InputError, match=f"{name}: the provider computes this"):
        class_in(f"data_hcloud_{lookup}")(stack, "found", **{name: 1})


def test_rules_leave_references_and_nulls_to_terraform(site, stack):
    text = TerraformVariable(stack, "text", type="string").string_value
    items = TerraformVariable(stack, "items", type="list(string)").list_value
    balancer = LoadBalancer(
        stack, "web", **BALANCER, network_zone=text, algorithm={"type": text}, labels={f"{text} ": f"{text}-"}
    )
    LoadBalancer(stack, "null", **BALANCER, network_zone=Token.null_value())
    service = {"load_balancer_id": balancer.id, "protocol": "https"}
    LoadBalancerService(stack, "list", **service, http={"certificates": items})
    LoadBalancerService(stack, "loop", **service, http=dynamic(items, lambda item: {"certificates": [item]}))
    site.terraform().validate()


def test_deprecations_warn_at_the_users_line(stack):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        DataHcloudDatacenters(stack, "datacenters")
        Server(stack, "old", name="a", server_type="cx23", allow_deprecated_images=True)
        Server(stack, "new", name="a", server_type="cx23")
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_the_bindings_follow_the_newest_provider(site, stack):
    with pytest.raises(InputError, match="name: a value is required"):
        PrimaryIp(stack, "unnamed", type="ipv4", location="fsn1")
    PrimaryIp(stack, "ip", name="ip", type="ipv4", location="fsn1")
    ZoneRecord(stack, "record", zone="example.com", name="@", type="A", value="192.0.2.1")
    LoadBalancerService(stack, "http", load_balancer_id="1", protocol="http", http={"timeout_idle": 60})
    assert site.config()["terraform"]["required_providers"]["hcloud"]["version"] == ">= 1.68.0, < 2.0.0"
    site.terraform().validate()


def test_a_zone_record_is_imported_by_identity(site, stack):
    record = {"zone": "example.com", "name": "@", "type": "A", "value": "192.0.2.1"}
    ZoneRecord(stack, "record", **record).import_from(identity=record)
    assert site.config()["import"] == [{"to": "hcloud_zone_record.record", "identity": record}]
