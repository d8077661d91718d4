"""Typed references into an ARM response.

Azure leaves properties out or sends them as null, and Terraform would find that only at apply, after the
resource exists. So every reference falls back to null, or to an empty collection.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar, overload

from typing_extensions import Never, Self

from cloudres_cdktf.bindings.blocks import ObjectList, ObjectMap
from cloudres_cdktf.bindings.holders import UntypedAttributes
from cloudres_cdktf.bindings.maps import Addressable
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import ListRef, NumberRef, StringRef
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.expressions import Expression, Formula, step
from cloudres_cdktf.expressions.references import index_into
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import DYNAMIC, STRING, Type

Read = TypeVar("Read", covariant=True)
Item = TypeVar("Item", bound="ArmObject")

_OBJECT = Type("map", DYNAMIC)


class HasOutputs(Protocol):
    def _locate(self, name: str, path: str) -> Expression:
        """Where an output is. Evaluating this may fail."""


class ArmProperty(Generic[Read]):
    """A read-only property, at a dotted path of its object's JSON."""

    def __init__(self, path: str, refer: Callable[[Expression], Read], empty: str | None = None) -> None:
        self.path = path
        self.query = f"{path} || `{empty}`" if empty else path
        """The JMESPath that exports it."""
        self._refer = refer

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: HasOutputs, owner: type) -> Read: ...
    def __get__(self, instance: HasOutputs | None, owner: type) -> Self | Read:
        return self if instance is None else self._refer(instance._locate(self.name, self.path))

    def __set__(self, instance: HasOutputs, value: Never) -> None:
        raise InputError(
            f"{type(instance).__name__}.{self.name} is what Azure reports, and cannot be set. "
            "Give inputs to the constructor."
        )


def outputs_of(cls: type) -> dict[str, ArmProperty[Any]]:
    found = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    return {name: found[name] for name in sorted(found) if isinstance(found[name], ArmProperty)}


def _or_null(place: Expression) -> Expression:
    return Formula("try({0}, null)", place)


# `try` alone would pass a null through; looping over one fails, which reaches the fallback.
def _or_no_items(place: Expression) -> Expression:
    return Formula("try([for item in {0} : item], [])", place)


def _or_no_entries(place: Expression) -> Expression:
    return Formula("try({{ for name, item in {0} : name => item }}, {{}})", place)


class ArmObject(UntypedAttributes, Addressable, core.ComplexObject):
    """Used whole, it is the JSON that Azure sent, with Azure's keys."""

    def __init__(self, place: Expression) -> None:
        self._type = _OBJECT
        self._where = place
        self._expression = _or_no_entries(place)

    def _locate(self, name: str, path: str) -> Expression:
        return step(self._where, f".{path}")

    def _untyped(self, path: str) -> Expression:
        return _or_null(self._locate(path, path))

    @property
    def internal_value(self) -> None:
        """An output holds no value in Python."""


class _Collection(Generic[Item]):
    def __init__(self, item: type[Item], place: Expression) -> None:
        self._item_class = item
        self._where = place

    def _item(self, expression: Expression) -> Item:
        return self._item_class(expression)

    @property
    def internal_value(self) -> None:
        """An output holds no value in Python."""


class ArmList(_Collection[Item], ObjectList):
    def __init__(self, item: type[Item], place: Expression) -> None:
        super().__init__(item, place)
        self._type = Type("list", _OBJECT)
        self._expression = _or_no_items(place)

    def get(self, index: float | StringRef) -> Item:
        """The fields of an item past the end are null."""
        if type(index) is str and not index.startswith("${"):
            raise InputError("A list takes a position, got str.")
        return self._item(index_into(self._type, self._where, index))

    def __getitem__(self, index: float | StringRef) -> Item:
        return self.get(index)


class ArmMapById(_Collection[Item], ObjectMap):
    def __init__(self, item: type[Item], place: Expression) -> None:
        super().__init__(item, place)
        self._type = Type("map", _OBJECT)
        self._expression = _or_no_entries(place)

    def get(self, key: str) -> Item:
        """Finds a resource ID in any letter case, since Azure does not keep it."""
        template = "{{ for name, item in {0} : lower(name) => item }}[lower({1})]"
        with blaming("resource ID"):
            return self._item(Formula(template, self._where, capture(key)))

    def __getitem__(self, key: str) -> Item:
        return self.get(key)


def string(path: str) -> ArmProperty[StringRef]:
    return ArmProperty(path, lambda place: StringRef(_or_null(place)))


def number(path: str) -> ArmProperty[NumberRef]:
    return ArmProperty(path, lambda place: NumberRef(_or_null(place)))


def strings(path: str) -> ArmProperty[ListRef[str, StringRef]]:
    return ArmProperty(path, lambda place: ListRef(Type("list", STRING), _or_no_items(place)), "[]")


def one(item: type[Item], path: str) -> ArmProperty[Item]:
    return ArmProperty(path, item, "{}")


def list_of(item: type[Item], path: str) -> ArmProperty[ArmList[Item]]:
    return ArmProperty(path, lambda place: ArmList(item, place), "[]")


def by_id(item: type[Item], path: str) -> ArmProperty[ArmMapById[Item]]:
    return ArmProperty(path, lambda place: ArmMapById(item, place), "{}")
