"""References that Python has no built-in type for: booleans, nested collections, values of unknown type."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.expressions import collections, typed
from cloudres_cdktf.expressions.capture import capture_argument, lift
from cloudres_cdktf.expressions.expressions import Expression, Formula
from cloudres_cdktf.expressions.numbers import Arithmetic, format_number
from cloudres_cdktf.expressions.references import Resolvable, Uncountable, index_into, refuse, type_of
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.expressions.truth import assume_true
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, STRING, Type

_LISTS = ("list", "set", "tuple")
_MAPS = ("map", "object")


class Flexible(Arithmetic, Uncountable):
    """Gives each operator the meaning that the operands' types allow, and refuses to guess."""

    def __getitem__(self, index: Any) -> Any:
        kind = self._type.kind
        if kind == "string":
            return self._as_string()[index]
        if isinstance(index, slice):
            if kind not in _LISTS:
                refuse(
                    "tell what this slice means",
                    "Use Token.as_list(reference) or Token.as_string(reference).",
                )
            return collections.slice_of(self, index)
        expression = index_into(self._type, self._expression, index)
        if self._type.body and type(index) is str:
            if index not in self._type.body.fields:
                raise KeyError(f"{index!r} is not one of {', '.join(self._type.body.fields)}")
            return typed.reference(self._type.body.fields[index].type, expression)
        if self._type.items and type(index) is int:
            return typed.reference(self._type.items[index], expression)
        return self._item(expression)

    def get(self, key: Any, default: Any = None) -> Any:
        """An item by position, or a map's value with a default."""
        by_position = self._type.kind in _LISTS or (type(key) is int and self._type.kind not in _MAPS)
        return self[key] if by_position else collections.lookup(self, key, default)

    def lookup(self, key: str) -> Any:
        """A reference to the value under a key, as `reference[key]` gives."""
        return self[key]

    def __add__(self, other: Any) -> Any:
        return _add(self, other)

    def __radd__(self, other: Any) -> Any:
        return _add(other, self)

    def __and__(self, other: Any) -> Ref:
        return _logic("({0:p} && {1:p})", self, other)

    def __rand__(self, other: Any) -> Ref:
        return _logic("({0:p} && {1:p})", other, self)

    def __or__(self, other: Any) -> Any:
        return _either(self, other)

    def __ror__(self, other: Any) -> Any:
        return _either(other, self)

    def __invert__(self) -> Ref:
        return _logic("!{0:p}", self)

    def __format__(self, spec: str) -> str:
        if self._type.kind == "string" or spec in ("", "s"):
            return format(self._as_string(), spec)
        return format_number(self, spec)

    def __str__(self) -> str:
        return self._as_string()

    def _as_string(self) -> StringRef:
        return StringRef(self._formatted())


@typed.entered
class Ref(Flexible, Resolvable):
    """A boolean, or a value of another type, as an `IResolvable`."""

    def __init__(self, type_: Type, expression: Expression) -> None:
        self._type = type_
        self._expression = expression

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and self._type in (STRING, DYNAMIC) and hasattr(str, name):
            return getattr(self._as_string(), name)
        raise AttributeError(f"A reference has no attribute {name!r}. For a key, write reference[{name!r}].")


@typed.entered
class EdgeTest(Ref):
    """Whether a string starts or ends in some way. Python has the answer if the fixed text decides it."""

    def __init__(self, expression: Expression, answer: bool | None) -> None:
        super().__init__(BOOL, expression)
        self._answer = answer

    def __bool__(self) -> bool:
        if self._answer is None:
            refuse(
                "tell how this reference starts or ends",
                'In place of os.path.join, write f"{folder}/{name}". In place of `if`, use Fn.conditional.',
            )
        return self._answer


@typed.entered
class AnyRef(Flexible, StringRef):  # type: ignore[misc]
    """A value of any type, as the string token that CDKTF gives for it."""

    def __new__(cls, type_: Type, expression: Expression) -> AnyRef:
        reference = str.__new__(cls, expression.token)
        reference._type = type_
        reference._expression = expression
        return reference


class TextRef(AnyRef):
    """A value of any type that CDKTF types as a string, so `if reference:` stays true."""

    def __bool__(self) -> bool:
        assume_true(self._expression)
        return True

    def __getitem__(self, index: Any) -> Any:
        return self._as_string()[index] if isinstance(index, slice) else super().__getitem__(index)


def _kinds(*operands: Any) -> set[str]:
    kinds: set[str] = {type_of(lift(operand)).kind for operand in operands}
    return kinds - {"dynamic"}


def _add(left: Any, right: Any) -> Any:
    kinds = _kinds(left, right) or (
        {"string"} if isinstance(left, TextRef) and isinstance(right, TextRef) else set()
    )
    if not kinds:
        refuse(
            "tell whether `+` joins or adds two values of unknown type",
            "Use an f-string, Op.add or Fn.concat.",
        )
    is_text = isinstance(left, str) and isinstance(right, str) and "string" in kinds
    if kinds == {"string"} or (is_text and kinds <= {"string", "number", "bool"}):
        first, second = (part._as_string() if isinstance(part, Flexible) else part for part in (left, right))
        return first + second
    if kinds <= set(_LISTS):
        return collections.concatenate(left, right)
    return Arithmetic.__add__(left, right)


def _either(left: Any, right: Any) -> Any:
    return (
        collections.merge(left, right)
        if _kinds(left, right) & set(_MAPS)
        else _logic("({0:p} || {1:p})", left, right)
    )


def _logic(template: str, *operands: Any) -> Ref:
    if _kinds(*operands) - {"bool"}:
        raise TypeError("`&`, `|` and `~` combine booleans. Build one with Op, such as Op.eq(a, b).")
    return Ref(BOOL, Formula(template, *(capture_argument(operand, "condition") for operand in operands)))
