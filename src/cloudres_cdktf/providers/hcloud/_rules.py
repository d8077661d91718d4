"""Rules of Hetzner Cloud that the provider's schema does not show.

The provider reads an empty string or a zero as "not set", and so do these rules. It fills in much that is
not set from an object that exists, so what only a new object needs is a doubt.

- A label's key is 1 to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end, after an
  optional `prefix/`. A value has that form or is empty.
- A load balancer's algorithm is `round_robin` or `least_connections`. Its `target` block is a server with
  its `server_id`, and without `use_private_ip`, which the provider would drop.
- A service and its health check use `http`, `https` or `tcp`. tcp takes no `http`, and `redirect_http` is
  for https. A port is 1 to 65535, and `timeout_idle` is 30 to 300.
- A target has one of `server_id`, `label_selector` and `ip`, and the matching `type`. `ip` is an IP
  address, and excludes `use_private_ip`.
- A load balancer's network has one of `network_id` and `subnet_id`, and an `Rdns` has one owner.
- A server or a primary IP has no `datacenter`, and `assignee_id` needs `assignee_type`.
- A new load balancer needs one of `location` and `network_zone`. A new tcp service needs both ports, a new
  https service its certificates, and a new http health check its own `http` block.
"""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cloudres_cdktf.config.values.unknown import Unknown
from cloudres_cdktf.schema.rules import Doubt, Rule

Values = Mapping[str, Any]

_LABEL_NAME = "[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"
_LABEL_PREFIX = "[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,253}[A-Za-z0-9])?"
_LABEL_FORM = "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"
_PROTOCOLS = ("http", "https", "tcp")
_TARGET_ARGUMENTS = {"server": "server_id", "label_selector": "label_selector", "ip": "ip"}


def _is_set(value: Any) -> bool:
    """Whether the value is there for certain. An unknown one may turn out to be null."""
    return not isinstance(value, Unknown) and bool(value)


def _is_unset(value: Any) -> bool:
    return not isinstance(value, Unknown) and not value


def _known(value: Any) -> Any:
    return None if isinstance(value, Unknown) else value


def _block(values: Values, name: str) -> Values:
    """A single block's values, or none where it is absent or unknown."""
    block = values.get(name)
    return block if isinstance(block, Mapping) else {}


def _one_of(name: str, value: Any, allowed: Sequence[str]) -> Iterator[str]:
    if isinstance(value, str) and value not in allowed:
        yield f"`{name}` is {value!r}; it must be {' or '.join(map(repr, allowed))}."


def _within(name: str, value: Any, low: int, high: int) -> Iterator[str]:
    if isinstance(value, int | float) and not (low <= value <= high and value == int(value)):
        yield f"`{name}` is {value}; it must be a whole number from {low} to {high}."


def _port(name: str, value: Any) -> Iterator[str]:
    if _is_set(value):
        yield from _within(name, value, 1, 65535)


def _exactly_one(*names: str) -> Rule:
    choices = " or ".join(f"`{name}`" for name in names)

    def rule(values: Values) -> Iterator[str]:
        if all(_is_unset(values.get(name)) for name in names):
            yield f"Set {choices}."
        elif sum(_is_set(values.get(name)) for name in names) > 1:
            yield f"Set only one of {choices}."

    return rule


def _placement(values: Values) -> Iterator[str]:
    for problem in _exactly_one("location", "network_zone")(values):
        yield Doubt(f"{problem} A new load balancer needs exactly one.")


def _labels(values: Values) -> Iterator[str]:
    for key, value in _block(values, "labels").items():
        if isinstance(key, str) and not re.fullmatch(f"(?:{_LABEL_PREFIX}/)?{_LABEL_NAME}", key):
            yield f"`labels` has the key {key!r}; a key is {_LABEL_FORM}, after an optional `prefix/`."
        if isinstance(value, str) and not re.fullmatch(f"(?:{_LABEL_NAME})?", value):
            yield f"`labels` has the value {value!r}; a value is empty or {_LABEL_FORM}."


def _algorithm(values: Values) -> Iterator[str]:
    algorithm = values.get("algorithm")
    if isinstance(algorithm, Mapping):
        if algorithm.get("type") is None:
            yield "`algorithm` needs a `type`. Leave it out for the default, round robin."
        yield from _one_of("algorithm.type", algorithm.get("type"), ("round_robin", "least_connections"))


def _inline_targets(values: Values) -> Iterator[str]:
    targets = values.get("target")
    for index, target in enumerate(targets if isinstance(targets, list) else ()):
        if not isinstance(target, Mapping):
            continue
        if not isinstance(type_ := target.get("type"), Unknown) and type_ != "server":
            yield f"`target[{index}].type` must be 'server'. Use LoadBalancerTarget for other types."
        elif _is_unset(target.get("server_id")):
            yield f"`target[{index}]` needs `server_id`."
        if target.get("use_private_ip") is True:
            yield f"The provider never sends `target[{index}].use_private_ip`. Use LoadBalancerTarget."


def _target(values: Values) -> Iterator[str]:
    type_, address = _known(values.get("type")), values.get("ip")
    yield from _one_of("type", type_, tuple(_TARGET_ARGUMENTS))
    if isinstance(type_, str) and (needed := _TARGET_ARGUMENTS.get(type_)):
        if _is_unset(values.get(needed)):
            yield f"A target of type {type_!r} needs `{needed}`."
        for argument in _TARGET_ARGUMENTS.values():
            if argument != needed and _is_set(values.get(argument)):
                yield f"A target of type {type_!r} takes no `{argument}`."
    if type_ == "ip" and isinstance(values.get("use_private_ip"), bool):
        yield "A target of type 'ip' takes no `use_private_ip`, not even False."
    if isinstance(address, str) and address:
        try:
            ipaddress.ip_address(address)
        except ValueError:
            yield f"`ip` is {address!r}, which is not an IP address."


def _service(values: Values) -> Iterator[str]:
    protocol, http = _known(values.get("protocol")), _block(values, "http")
    yield from _one_of("protocol", protocol, _PROTOCOLS)
    for port in ("listen_port", "destination_port"):
        yield from _port(port, values.get(port))
        if protocol == "tcp" and _is_unset(values.get(port)):
            yield Doubt(f"A new tcp service needs `{port}`.")
    if protocol == "tcp" and http:
        yield "A tcp service takes no `http` block."
    is_http_known = not isinstance(values.get("http"), Unknown)
    if protocol == "https" and is_http_known and _is_unset(http.get("certificates")):
        yield Doubt("A new https service needs `http.certificates`. To pass TLS through, use tcp.")
    if protocol == "http" and http.get("redirect_http") is True:
        yield "`http.redirect_http` is for https services only."
    yield from _within("http.timeout_idle", http.get("timeout_idle"), 30, 300)


def _health_check(values: Values) -> Iterator[str]:
    check = _block(values, "health_check")
    yield from _one_of("health_check.protocol", check.get("protocol"), _PROTOCOLS)
    yield from _port("health_check.port", check.get("port"))
    if _known(check.get("protocol")) == "http" and check.get("http") is None:
        yield Doubt("A new http health check needs `health_check.http`, such as {'path': '/'}.")


def _no_datacenter(values: Values) -> Iterator[str]:
    if _is_set(values.get("datacenter")):
        yield "Hetzner has removed `datacenter`. Use `location`, such as 'fsn1' for 'fsn1-dc14'."


def _assignee(values: Values) -> Iterator[str]:
    if _is_set(values.get("assignee_id")) and _is_unset(values.get("assignee_type")):
        yield "`assignee_id` needs `assignee_type`, such as 'server'."


COMMON_RULES: Sequence[Rule] = (_labels,)

RULES: Mapping[str, Sequence[Rule]] = {
    "hcloud_load_balancer": (_placement, _algorithm, _inline_targets),
    "hcloud_load_balancer_network": (_exactly_one("network_id", "subnet_id"),),
    "hcloud_load_balancer_service": (_service, _health_check),
    "hcloud_load_balancer_target": (_target,),
    "hcloud_primary_ip": (_no_datacenter, _assignee),
    "hcloud_rdns": (_exactly_one("server_id", "primary_ip_id", "floating_ip_id", "load_balancer_id"),),
    "hcloud_server": (_no_datacenter,),
}
