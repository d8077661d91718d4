import pytest

from cloudres_cdktf.config.values.unknown import PartlyKnownMap, Unknown
from cloudres_cdktf.schema.rules import broken_rules, rules_for

UNKNOWN = Unknown("any")
NBG = {"location": "nbg1"}
CHECK = {"protocol": "tcp", "port": 80, "interval": 10, "timeout": 5, "retries": 3}
TCP = {"protocol": "tcp", "listen_port": 1, "destination_port": 65535}


def problems(type_, values):
    rules = rules_for("hetznercloud/hcloud", "resource", f"hcloud_{type_}")
    return broken_rules(rules, values)


@pytest.mark.parametrize(
    ("type_", "values", "problem"),
    [
        ("load_balancer", {}, "Set `location` or `network_zone`"),
        ("load_balancer", {"location": "", "network_zone": None}, "Set `location` or `network_zone`"),
        ("load_balancer", NBG | {"network_zone": "eu-central"}, "only one of"),
        ("load_balancer", NBG | {"algorithm": {"type": "Round_Robin"}}, "'round_robin' or 'least_"),
        ("load_balancer", NBG | {"algorithm": {}}, "needs a `type`"),
        ("load_balancer", NBG | {"target": [{"type": "ip"}]}, "`target[0].type` must be 'server'"),
        ("load_balancer", NBG | {"target": [UNKNOWN, {"type": "server"}]}, "`target[1]` needs `server_id`"),
        (
            "load_balancer",
            NBG | {"target": [{"type": "server", "server_id": 1, "use_private_ip": True}]},
            "never sends",
        ),
        ("load_balancer_network", {}, "Set `network_id` or `subnet_id`"),
        ("load_balancer_network", {"network_id": 1, "subnet_id": "1-10.0.0.0/24"}, "only one of"),
        ("load_balancer_target", {"type": "servers", "server_id": 1}, "`type` is 'servers'"),
        ("load_balancer_target", {"type": "server", "label_selector": UNKNOWN}, "needs `server_id`"),
        ("load_balancer_target", {"type": "ip", "ip": "::1", "server_id": 1}, "takes no `server_id`"),
        ("load_balancer_target", {"type": "ip", "ip": "10.0.0.0/8"}, "not an IP address"),
        ("load_balancer_target", {"type": "ip", "ip": UNKNOWN, "use_private_ip": False}, "not even False"),
        ("load_balancer_service", {"protocol": "udp"}, "`protocol` is 'udp'"),
        ("load_balancer_service", {"protocol": "tcp", "listen_port": 22}, "needs `destination_port`"),
        ("load_balancer_service", {"protocol": "tcp", "destination_port": 22}, "needs `listen_port`"),
        ("load_balancer_service", TCP | {"listen_port": -1}, "from 1 to 65535"),
        ("load_balancer_service", TCP | {"listen_port": 80.5}, "a whole number"),
        ("load_balancer_service", TCP | {"destination_port": 65536}, "from 1 to 65535"),
        ("load_balancer_service", TCP | {"http": {"sticky_sessions": True}}, "takes no `http`"),
        ("load_balancer_service", {"protocol": "https"}, "needs `http.certificates`"),
        ("load_balancer_service", {"protocol": "https", "http": {"certificates": []}}, "`http.certificates`"),
        ("load_balancer_service", {"protocol": "http", "http": {"redirect_http": True}}, "https services"),
        ("load_balancer_service", {"protocol": "http", "http": {"timeout_idle": 29}}, "from 30 to 300"),
        ("load_balancer_service", TCP | {"health_check": CHECK | {"protocol": "http"}}, "health_check.http`"),
        ("load_balancer_service", TCP | {"health_check": CHECK | {"protocol": "icmp"}}, "is 'icmp'"),
        ("load_balancer_service", TCP | {"health_check": CHECK | {"port": -1}}, "`health_check.port` is -1"),
        ("server", {"datacenter": "fsn1-dc14"}, "Use `location`"),
        ("primary_ip", {"datacenter": "fsn1-dc14"}, "Use `location`"),
        ("primary_ip", {"assignee_id": 1}, "needs `assignee_type`"),
        ("rdns", {"server_id": 1, "load_balancer_id": 2}, "only one of"),
        *(
            ("network", {"labels": {key: "x"}}, "has the key")
            for key in ["", "-a", "a-", "a b", "é", "a\n", "a" * 64, "/a", "a/", "a/b/c", "p" * 256 + "/a"]
        ),
        *(
            ("volume", {"labels": PartlyKnownMap("labels", [(UNKNOWN, value)])}, "has the value")
            for value in ["_a", "a.", "a/b", "a b", "\u0663", "a\n", "a" * 64]
        ),
    ],
)
def test_a_mistake_is_named_once(type_, values, problem):
    (found,) = problems(type_, values)
    assert problem in found


@pytest.mark.parametrize(
    ("type_", "values"),
    [
        ("load_balancer", {"network_zone": "eu-central", "algorithm": {"type": "least_connections"}}),
        ("load_balancer", NBG | {"network_zone": UNKNOWN, "algorithm": {"type": UNKNOWN}}),
        ("load_balancer", dict.fromkeys(["location", "algorithm", "target", "labels"], UNKNOWN)),
        ("load_balancer", NBG | {"target": [{"type": UNKNOWN, "server_id": UNKNOWN}]}),
        ("load_balancer_target", {"type": "label_selector", "label_selector": "a=b", "use_private_ip": True}),
        ("load_balancer_target", {"type": "ip", "ip": "2001:db8::1", "server_id": 0}),
        ("load_balancer_target", {"type": UNKNOWN, "server_id": 1}),
        ("load_balancer_service", TCP | {"health_check": CHECK}),
        ("load_balancer_service", TCP | {"health_check": CHECK | {"protocol": "https"}}),
        ("load_balancer_service", TCP | {"listen_port": UNKNOWN, "http": UNKNOWN, "health_check": UNKNOWN}),
        ("load_balancer_service", {"protocol": "http", "http": {"redirect_http": False, "timeout_idle": 30}}),
        ("load_balancer_service", {"protocol": "https", "http": {"certificates": [UNKNOWN]}}),
        ("load_balancer_service", {"protocol": "https", "http": UNKNOWN}),
        ("load_balancer_service", TCP | {"health_check": CHECK | {"protocol": "http", "http": {}}}),
        ("load_balancer_service", {"protocol": "http", "listen_port": 0, "destination_port": 0}),
        ("primary_ip", {"assignee_id": UNKNOWN}),
        ("primary_ip", {"assignee_id": 1, "assignee_type": "server"}),
        ("server", {"labels": {"a": "", "example.com/A_b.c-1": "x" * 63, "k" * 63: UNKNOWN, "n": None}}),
        ("server", {"labels": {"p" * 255 + "/a": "1"}}),
    ],
)
def test_what_is_right_or_not_yet_known_passes(type_, values):
    assert problems(type_, values) == []


def test_rules_follow_the_provider_to_any_registry_and_no_other_provider():
    assert rules_for("registry.opentofu.org/HetznerCloud/hcloud", "resource", "hcloud_load_balancer")
    assert not rules_for("someone/hcloud", "resource", "hcloud_load_balancer")
    assert not rules_for("hetznercloud/hcloud", "data", "hcloud_load_balancer")
