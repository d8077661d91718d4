"""Overrides: raw values at dotted paths, and how they merge into what a construct writes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.expressions import NULL, Expression, Symbolic
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.portable import expanded, fix_names
from cloudres_cdktf.hosts.reports import OMITTED

Overrides = dict[str, Any]
"""A tree of captured values, in which OMITTED removes a key."""


def with_override(overrides: Overrides, place: str, path: str, value: Any) -> Overrides:
    """At the same path, the later value replaces the earlier."""

    def put(holder: Any, keys: list[str]) -> Any:
        if not keys:
            return OMITTED if value is None else value
        holder = {} if type(holder) is list and not keys[0].isdigit() else _opened(holder, place, path)
        key: Any = _index(holder, keys[0], place, path) if type(holder) is list else keys[0]
        inner = put(holder[key] if type(holder) is list else holder.get(key), keys[1:])
        if inner is OMITTED and type(holder) is list:
            del holder[key]
        else:
            holder[key] = inner
        return holder

    fix_names(value)
    changed: Overrides = put(overrides, path.split("."))
    return changed


def merged(
    base: Any, overrides: Any, place: str, leaf: Callable[[Any], Any] | None = None, path: str = ""
) -> Any:
    """Dicts merge, lists are appended to, and anything else is replaced. Neither side is changed.

    `leaf` is applied to each value and key that comes from the overrides.
    """
    if type(overrides) not in (dict, Fields):
        value = overrides if leaf is None or overrides is OMITTED else leaf(overrides)
        return base + value if type(base) is list and type(overrides) is list else value
    result = _opened(base, place, path)
    for name, override in (expanded(overrides) if type(overrides) is Fields else overrides).items():
        below = f"{path}.{name}".removeprefix(".")
        if type(result) is list:
            index = _index(result, name, place, path)
            result[index] = merged(result[index], override, place, leaf, below)
        else:
            key = leaf(name) if leaf else name
            result[key] = merged(result.get(key), override, place, leaf, below)
    if type(result) is list:
        return [item for item in result if item is not OMITTED]
    return {key: item for key, item in result.items() if item is not OMITTED}


def without_removals(overrides: Any) -> Any:
    if type(overrides) is not dict:
        return overrides
    return {key: without_removals(item) for key, item in overrides.items() if item is not OMITTED}


def _opened(value: Any, place: str, path: str) -> Any:
    """A copy that an override can reach into. A plain value gives way to it."""
    if type(value) is list:
        return list(value)
    if type(value) in (dict, Fields):
        return dict(expanded(value) if type(value) is Fields else value)
    is_reference = (
        isinstance(value, Symbolic | Expression) and getattr(value, "_expression", value) is not NULL
    )
    if is_reference or (isinstance(value, str) and "${" in value):
        raise SynthError(
            f"{place}: {path}: an override cannot reach inside a reference. "
            "Set the attribute to `reference | {...}` or Fn.merge, or reset it first."
        )
    return {}


def _index(items: list[Any], key: str, place: str, path: str) -> int:
    """One past the end adds an item."""
    if not (key.isascii() and key.isdigit()) or int(key) > len(items):
        raise SynthError(
            f"{place}: {path}: this is a list of {len(items)}, so an override reaches into it by position, "
            f"as in `{path}.0`, and not by `{key}`."
        )
    items += [None] * (int(key) == len(items))
    return int(key)
