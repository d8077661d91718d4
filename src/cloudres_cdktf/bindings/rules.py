"""Checks that a provider leaves to its API, made at synthesis instead of half way through an apply.

A rule gets an element's set values under Terraform's names: a single block is a dict, other blocks are
lists, and whatever only Terraform can evaluate is `UNKNOWN`. It yields one sentence for each problem,
and stays silent where the answer depends on an unknown value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import cache
from importlib import import_module
from typing import Any, Final

__all__ = ["UNKNOWN", "Rule", "rules_for"]

Rule = Callable[[Mapping[str, Any]], Iterable[str]]


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN: Final = _Unknown.UNKNOWN

_MODULES = {"hetznercloud/hcloud": "hcloud"}


@cache
def rules_for(source: str, kind: str, type: str) -> Sequence[Rule]:
    """The rules for one type of the provider at `source`, which may name any registry."""
    module = _MODULES.get("/".join(source.lower().split("/")[-2:]))
    if module is None or kind != "resource":
        return ()
    provider = import_module(f"cloudres_cdktf.providers.{module}._rules")
    return (*provider.COMMON_RULES, *provider.RULES.get(type, ()))
