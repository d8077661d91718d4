"""Typed references into an ARM response."""

from __future__ import annotations

from typing import Any, Generic, Protocol, TypeVar

from cloudres_cdktf.azure.arm.binding import ArmBinding
from cloudres_cdktf.azure.arm.exports import Spot
from cloudres_cdktf.bindings.blocks import ObjectList, ObjectMap
from cloudres_cdktf.bindings.holders import UntypedAttributes
from cloudres_cdktf.bindings.maps import Addressable
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import StringRef, typed
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.expressions import Expression, Formula, step
from cloudres_cdktf.expressions.references import index_into
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field, Type

Item = TypeVar("Item", bound="ArmObject")

_OBJECT = Type("map", DYNAMIC)


class HasOutputs(Protocol):
    def _locate(self, field: Field) -> Spot: ...


class ArmProperty:
    """One read-only property of a resource, of an action or of an object in their responses."""

    def __init__(self, binding: ArmBinding, field: Field) -> None:
        self._binding, self._declaration, self._field = binding, binding.declaration, field

    def __get__(self, instance: HasOutputs | None, owner: type) -> Any:
        if instance is None:
            return self
        type_, spot = self._field.type, instance._locate(self._field)
        whole = spot.read(type_.kind, self._declaration.may_hold_secret(type_, read=True))
        if type_.body:
            return self._class_of(type_.body)(spot, whole)
        if type_.element and type_.element.body:
            by_key = ArmMapById if self._field.keys[-1:] == ("userAssignedIdentities",) else ArmMap
            collection = ArmList if type_.kind == "list" else by_key
            holds_secret = self._declaration.may_hold_secret(type_, read=True)
            return collection(self._class_of(type_.element.body), spot, whole, holds_secret)
        return typed.reference(DYNAMIC if type_.innermost_body else _without_limits(type_), whole)

    def __set__(self, instance: HasOutputs, value: object) -> None:
        raise InputError(
            f"{type(instance).__name__}.{self._field.name} is what Azure reports, and cannot be set. "
            "Give inputs to the constructor."
        )

    def _class_of(self, body: Body) -> Any:
        return self._binding.named(self._declaration.output_names[self._declaration.struct_name(body)])


def _without_limits(type_: Type) -> Type:
    return Type(type_.kind, type_.element and _without_limits(type_.element))


class _NoValue:
    @property
    def internal_value(self) -> None:
        """An output holds no value in Python."""


class ArmObject(_NoValue, UntypedAttributes, Addressable, core.ComplexObject):
    """Used whole, it is the JSON that Azure sent, with Azure's keys."""

    def __init__(self, spot: Spot, whole: Expression) -> None:
        self._type, self._spot, self._expression = _OBJECT, spot, whole

    def _locate(self, field: Field) -> Spot:
        return self._spot.below(field)

    def _untyped(self, path: str) -> Expression:
        return Spot(step(self._spot.expression, f".{path}"), self._spot.secret).read("dynamic")


class _Collection(_NoValue, Generic[Item]):
    _kind: Any

    def __init__(self, item: type[Item], spot: Spot, whole: Expression, holds_secret: bool) -> None:
        self._item_class, self._spot, self._holds_secret = item, spot, holds_secret
        self._type, self._expression = Type(self._kind, _OBJECT), whole

    def _item(self, expression: Expression) -> Item:
        spot = Spot(expression, self._spot.secret)
        return self._item_class(spot, spot.read("object", self._holds_secret))


class ArmList(_Collection[Item], ObjectList):
    _kind = "list"

    def get(self, index: float | StringRef) -> Item:
        """The fields of an item past the end are null."""
        if type(index) is str and not index.startswith("${"):
            raise InputError("A list takes a position, got str.")
        return self._item(index_into(self._type, self._spot.expression, index))

    def __getitem__(self, index: float | StringRef) -> Item:
        return self.get(index)


class ArmMap(_Collection[Item], ObjectMap):
    _kind = "map"

    def get(self, key: str) -> Item:
        """The fields of an entry that is not there are null."""
        return self._item(index_into(self._type, self._spot.expression, key))

    def __getitem__(self, key: str) -> Item:
        return self.get(key)


class ArmMapById(ArmMap[Item]):
    def get(self, key: str) -> Item:
        """Finds a resource ID in any letter case, since Azure does not keep it."""
        template = "{{ for name, item in {0} : lower(name) => item }}[lower({1})]"
        with blaming("resource ID"):
            return self._item(Formula(template, self._spot.expression, capture(key)))
