"""Rules of the Hetzner Cloud API that `terraform plan` does not catch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cloudres_cdktf.rules import UNKNOWN, Rule


def _one_placement(values: Mapping[str, Any]) -> Iterator[str]:
    location, zone = values.get("location"), values.get("network_zone")
    if not location and not zone:
        yield "Set `location` or `network_zone`."
    elif location and zone and UNKNOWN not in (location, zone):
        yield "Set only one of `location` and `network_zone`."


RULES: Mapping[str, Sequence[Rule]] = {"hcloud_load_balancer": (_one_placement,)}
