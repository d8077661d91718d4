"""Picks the Python class for a reference of a given type.

The classes build one another, so each enters itself here, and this module imports none of them.
"""

from __future__ import annotations

from typing import Any, TypeVar

from cloudres_cdktf.expressions.expressions import Expression
from cloudres_cdktf.schema.model import Type

Class = TypeVar("Class", bound=type)

classes: dict[str, Any] = {}


def entered(made: Class) -> Class:
    classes[made.__name__] = made
    return made


def reference(type_: Type, expression: Expression) -> Any:
    """The token kind that the core and prebuilt providers expect for the type."""
    kind = type_.kind
    if kind == "string":
        return classes["StringRef"](expression)
    if kind == "number":
        return classes["NumberRef"](expression)
    element = type_.element.kind if type_.element else None
    if kind in ("list", "set") and element in ("string", "number", "dynamic"):
        return classes["ListRef"](type_, expression)
    if kind == "map" and element in ("string", "number", "bool", "dynamic"):
        return classes["MapRef"](type_, expression)
    return classes["AnyRef" if kind == "dynamic" else "Ref"](type_, expression)


def resolvable(type_: Type, expression: Expression) -> Any:
    return classes["Ref"](type_, expression)
