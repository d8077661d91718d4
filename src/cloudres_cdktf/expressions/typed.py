"""Picks the Python class for a reference of a given type.

The classes build one another, so they are imported when first needed.
"""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.expressions.expressions import Expression
from cloudres_cdktf.schema.model import Type


def reference(type_: Type, expression: Expression) -> Any:
    """The token kind that the core and prebuilt providers expect for the type."""
    from cloudres_cdktf.expressions import collections, flexible, numbers, strings

    element = type_.element.kind if type_.element else None
    if type_.kind == "string":
        return strings.StringRef(expression)
    if type_.kind == "number":
        return numbers.NumberRef(expression)
    if type_.kind in ("list", "set") and element in ("string", "number", "dynamic"):
        return collections.ListRef(type_, expression)
    if type_.kind == "map" and element in ("string", "number", "bool", "dynamic"):
        return collections.MapRef(type_, expression)
    if type_.kind == "dynamic":
        return flexible.AnyRef(type_, expression)
    return flexible.Ref(type_, expression)


def resolvable(type_: Type, expression: Expression) -> Any:
    from cloudres_cdktf.expressions.flexible import Ref

    return Ref(type_, expression)


def core_dynamic(token: str, source: Any, content: Any) -> Any:
    from cloudres_cdktf.expressions.loops import from_core_iterator

    return from_core_iterator(token, source, content)
