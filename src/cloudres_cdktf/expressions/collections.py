"""List and map references: real lists and dicts that hold the core's token and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, overload

from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import blaming, capture, capture_argument
from cloudres_cdktf.expressions.expressions import Expression, Formula, used_once
from cloudres_cdktf.expressions.references import (
    Reference,
    Uncountable,
    called_by_carrier,
    index_into,
    refuse,
    slice_bounds,
    type_of,
)
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.schema.model import DYNAMIC, NUMBER, STRING, Type

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.strings import StringRef

Plain = TypeVar("Plain")
Item = TypeVar("Item")

_MAP_VALUES = {"string": tokens.STRING_MAP_VALUE, "number": tokens.NUMBER_MAP_VALUE, "bool": True}


def as_list(value: Any) -> Any:
    """Sets have no positions."""
    return Formula("tolist({0})", value) if type_of(value).kind == "set" else value


def slice_of(items: Reference, bounds: slice) -> Any:
    def sliced(whole: Expression) -> Expression:
        listed = Formula("tolist({0})", whole) if items._type.kind == "set" else whole
        return Formula("slice({0}, {1}, {2})", listed, *slice_bounds(whole, bounds))

    expression = used_once(items._expression, sliced)
    return typed.reference(Type("list", items._type.element or DYNAMIC), expression)


def concatenate(left: Any, right: Any) -> Any:
    return _combine("concat", "+", ("list", "set", "tuple"), left, right)


def merge(left: Any, right: Any) -> Any:
    return _combine("merge", "|", ("map", "object"), left, right)


def lookup(entries: Reference, key: Any, default: Any) -> Any:
    arguments = (capture_argument(value, "get") for value in (key, default))
    return entries._item(Formula("lookup({0}, {1}, {2})", entries._expression, *arguments))


def _combine(function: str, operator: str, kinds: tuple[Any, ...], left: Any, right: Any) -> Any:
    with blaming(f"`{operator}`"):
        operands = [capture(left), capture(right)]
    types = [type_of(operand) for operand in operands]
    for operand, type_ in zip(operands, types, strict=True):
        if operand is None or type_.kind not in (*kinds, "dynamic"):
            raise TypeError(f"`{operator}` needs a {kinds[0]} on both sides.")
    element = types[0].element if types[0].element == types[1].element else None
    expression = Formula(function + "({0}, {1})", *map(as_list, operands))
    return typed.reference(Type(kinds[0], element or DYNAMIC), expression)


@typed.entered
class ListRef(Uncountable, list[Plain], Generic[Plain, Item]):  # type: ignore[misc]
    """A list that is known at apply."""

    def __init__(self, type_: Type, expression: Expression) -> None:
        self._type = type_
        self._expression = expression
        held: Any = expression.number_list if type_.element == NUMBER else tokens.as_list(expression.token)
        list.extend(self, held)

    if TYPE_CHECKING:

        def _item(self, expression: Expression) -> Item: ...

    def __iter__(self) -> Any:
        return list.__iter__(self) if called_by_carrier() else super().__iter__()

    @overload  # type: ignore[override]
    def __getitem__(self, index: float) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> ListRef[Plain, Item]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return slice_of(self, index)
        if type(index) is str and not index.startswith("${"):
            raise TypeError("list indices must be integers, not str")
        return self._item(index_into(self._type, self._expression, index))

    def __add__(self, other: Sequence[Any]) -> ListRef[Plain, Item]:  # type: ignore[override]
        result: ListRef[Plain, Item] = concatenate(self, other)
        return result

    __iadd__ = __add__  # type: ignore[assignment]

    def __radd__(self, other: Sequence[Any]) -> ListRef[Plain, Item]:
        result: ListRef[Plain, Item] = concatenate(other, self)
        return result

    def copy(self) -> ListRef[Plain, Item]:
        """The same reference, since nothing can change it."""
        return self


@typed.entered
class MapRef(Uncountable, dict[str, Plain], Generic[Plain, Item]):  # type: ignore[misc]
    """A map that is known at apply."""

    def __init__(self, type_: Type, expression: Expression) -> None:
        self._type = type_
        self._expression = expression
        filler: Any = _MAP_VALUES.get((type_.element or DYNAMIC).kind, tokens.ANY_MAP_VALUE)
        dict.update(self, {tokens.as_map_key(expression.token): filler})

    if TYPE_CHECKING:

        def _item(self, expression: Expression) -> Item: ...

    def __getitem__(self, key: str) -> Item:  # type: ignore[override]
        item: Item = self._item(index_into(self._type, self._expression, key))
        return item

    def get(self, key: str, default: Any = None) -> Item:  # type: ignore[override]
        """A reference to the value under a key, or to the default if the map lacks the key."""
        item: Item = lookup(self, key, default)
        return item

    def keys(self) -> ListRef[str, StringRef]:  # type: ignore[override]
        """A reference to the list of its keys, in sorted order."""
        return ListRef(Type("list", STRING), Formula("keys({0})", self))

    def values(self) -> ListRef[Plain, Item]:  # type: ignore[override]
        """A reference to the list of its values, in the sorted order of their keys."""
        return ListRef(Type("list", self._type.element or DYNAMIC), Formula("values({0})", self))

    def items(self) -> Any:
        """Refused, since only Terraform knows the entries. Use `dynamic_items` or `for_map`."""
        if called_by_carrier():
            return dict.items(self)
        refuse("loop over a map reference", "Use dynamic_items(reference, lambda key, value: ...).")

    def __or__(self, other: Mapping[str, Any]) -> MapRef[Plain, Item]:  # type: ignore[override]
        result: MapRef[Plain, Item] = merge(self, other)
        return result

    __ior__ = __or__  # type: ignore[assignment]

    def __ror__(self, other: Mapping[str, Any]) -> MapRef[Plain, Item]:  # type: ignore[override]
        result: MapRef[Plain, Item] = merge(other, self)
        return result

    def copy(self) -> MapRef[Plain, Item]:
        """The same reference, since nothing can change it."""
        return self


def _refusal(name: str, instead: str) -> Callable[..., NoReturn]:
    def method(self: Reference, /, *args: Any, **kwargs: Any) -> NoReturn:
        refuse(f"call {name}() on a reference", instead)

    return method


_CHANGES = ("__setitem__", "__delitem__", "clear", "pop")
for _name in (*_CHANGES, "append", "extend", "insert", "remove", "reverse", "sort", "index", "count"):
    setattr(ListRef, _name, _refusal(_name, "Use `reference + [...]`, a slice, Fn.sort or Fn.index."))
for _name in ("__mul__", "__rmul__", "__imul__"):
    setattr(ListRef, _name, _refusal(_name, "Use Fn.concat."))
for _name in (*_CHANGES, "popitem", "setdefault", "update"):
    setattr(MapRef, _name, _refusal(_name, "Use `reference | {...}` to make a changed map."))
