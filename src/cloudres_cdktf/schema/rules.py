"""Checks that a provider leaves to its API, made at synthesis instead of half way through an apply.

They run as the policy `provider_rules`. A rule gets an element's values as any policy does, and yields one
sentence for each problem. One that uses an `Unknown` value ends there in silence, since the provider will
judge that value, so test for `Unknown` wherever later checks should still run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from cloudres_cdktf.errors import UnknownValueError

Rule = Callable[[Mapping[str, Any]], Iterable[str]]

_MODULES = {"hetznercloud/hcloud": "hcloud"}


class Doubt(str):
    """A problem only if the object is new, which Python cannot tell. So it is only a warning."""


@cache
def rules_for(source: str, kind: str, type: str) -> Sequence[Rule]:
    """The rules for one type of the provider at `source`, which may name any registry."""
    module = _MODULES.get("/".join(source.lower().split("/")[-2:]))
    if module is None or kind != "resource":
        return ()
    provider = import_module(f"cloudres_cdktf.providers.{module}._rules")
    return (*provider.COMMON_RULES, *provider.RULES.get(type, ()))


def broken_rules(rules: Iterable[Rule], values: Mapping[str, Any]) -> list[str]:
    problems: list[str] = []
    for rule in rules:
        with suppress(UnknownValueError):
            for problem in rule(values):
                problems.append(problem)
    return problems
