"""Maps that only the provider fills."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from cloudres_cdktf.expressions import NumberRef, Ref, StringRef, collections, typed
from cloudres_cdktf.expressions.expressions import Expression
from cloudres_cdktf.expressions.references import Resolvable, index_into
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import DYNAMIC, Type

Item = TypeVar("Item")
SomeAddressable = TypeVar("SomeAddressable", bound="Addressable")


class Addressable(Resolvable):
    """Stands in for one of the core's `ComplexResolvable`s without making its Node half."""

    @classmethod
    def _over(cls: type[SomeAddressable], type_: Type, expression: Expression) -> SomeAddressable:
        instance = object.__new__(cls)
        instance._type = type_
        instance._expression = expression
        return instance

    @property
    def fqn(self) -> str:
        return self.to_string()

    def compute_fqn(self) -> str:
        return self.to_string()


class _ComputedMap(Addressable, Generic[Item]):
    def lookup(self, key: str) -> Item:
        item: Item = self._item(index_into(self._type, self._expression, key))
        return item

    def __getitem__(self, key: str) -> Item:
        return self.lookup(key)

    def get(self, key: str, default: Any = None) -> Item:
        item: Item = collections.lookup(self, key, default)
        return item

    def __or__(self, other: Any) -> Any:
        return collections.merge(self, other)

    def __ror__(self, other: Any) -> Any:
        return collections.merge(other, self)


class StringMap(_ComputedMap[StringRef], core.StringMap):
    pass


class NumberMap(_ComputedMap[NumberRef], core.NumberMap):
    pass


class BooleanMap(_ComputedMap[Ref], core.BooleanMap):
    pass


class AnyMap(_ComputedMap[Any], core.AnyMap):
    """A computed value of any type."""

    def __getitem__(self, key: str | int) -> Any:
        return self._item(index_into(self._type, self._expression, key))

    def __bool__(self) -> bool:
        return True

    def _item(self, expression: Expression) -> Any:
        return typed.resolvable(DYNAMIC, expression)


def computed_map(type_: Type, expression: Expression) -> Any:
    """None unless the type is dynamic or a map of primitives."""
    classes: dict[str, type[Addressable]] = {
        "string": StringMap,
        "number": NumberMap,
        "bool": BooleanMap,
        "dynamic": AnyMap,
    }
    kind = type_.element.kind if type_.element and type_.kind == "map" else type_.kind
    is_map = kind in classes and type_.kind in ("map", "dynamic")
    return classes[kind]._over(type_, expression) if is_map else None
