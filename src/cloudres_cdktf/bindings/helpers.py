"""Picks the reference or the generated helper through which a field is read."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.bindings.maps import computed_map
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.slots import Slot
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import MapRef, StringRef, typed
from cloudres_cdktf.expressions.expressions import Expression, Formula, step
from cloudres_cdktf.expressions.references import index_into
from cloudres_cdktf.schema.declaration import Member
from cloudres_cdktf.schema.model import DYNAMIC, Type


class SetAsList(Formula):
    def __init__(self, items: Expression) -> None:
        super().__init__("tolist({0})", items)


def reference_to_field(holder: Any, member: Member, expression: Expression) -> Any:
    field = member.field
    type_ = field.type
    if type_.kind == "string":
        return StringRef(expression)
    if type_.innermost_body:
        if not (field.single and type_.element):
            return helper_for(holder._binding, type_, expression, holder._slot_of(member))
        first = position(SetAsList(expression) if type_.kind == "set" else expression, 0)
        single = helper_for(holder._binding, type_.element, first, holder._slot_of(member))
        single._blocks = expression
        return single
    if not field.settable and (computed := computed_map(type_, expression)) is not None:
        return computed
    if type_.kind == "dynamic":
        return MapRef(DYNAMIC, expression)
    if type_.kind == "set" and type_.element and type_.element.kind in ("string", "number"):
        return typed.reference(Type("list", type_.element), SetAsList(expression))
    return typed.reference(type_, expression)


def helper_for(binding: Binding, type_: Type, expression: Expression, slot: Slot) -> Any:
    nesting, inner = [], type_
    while inner.element:
        nesting.append("map" if inner.kind == "map" else "list")
        inner = inner.element
    assert inner.body is not None
    return object.__new__(binding.helper_class(inner.body, tuple(nesting)))._attach(type_, expression, slot)


def position(items: Expression, index: Any) -> Expression:
    if type(index) is str and not index.startswith("${"):
        raise InputError("A list of blocks takes a position, got str.")
    if isinstance(items, SetAsList) and type(index) is int and index >= 0:
        # CDKTF's spelling, so that a migrated stack's JSON does not change.
        return step(items, f".{index}")
    return index_into(Type("list"), items, index)
