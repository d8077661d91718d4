"""What all references share: building expressions, and refusing what only Terraform can know."""

from __future__ import annotations

import math
import sys
from typing import Any, NoReturn, TypeVar

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.common.reprs import labelled
from cloudres_cdktf.errors import InputError, UnknownValueError
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import blaming, capture, capture_argument, lift
from cloudres_cdktf.expressions.expressions import (
    COUNT_INDEX,
    Expression,
    FormattedCollection,
    Formula,
    Interpolation,
    Symbolic,
    step,
    used_once,
    uses_of,
)
from cloudres_cdktf.expressions.truth import assume_true
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.core import Sendable, core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

SomeReference = TypeVar("SomeReference", bound="Reference")

# These walk a list or a dict to check or send it, and must see the token that it holds.
_CARRIERS = {"jsii", "typeguard"}
_SIMPLE_KEY = lazy_pattern(r"[A-Za-z0-9_-]+")


def refuse(what: str, instead: str) -> NoReturn:
    raise UnknownValueError(f"Python cannot {what}: only Terraform knows the value, at apply. {instead}")


def called_by_carrier() -> bool:
    return sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] in _CARRIERS


def derive(type_: Type, template: str, *values: Any) -> Any:
    """A typed reference from a format string of HCL. Strings among the values are templates."""
    with blaming("expression"):
        return typed.reference(type_, Formula(template, *map(capture, values)))


def is_known(value: Any) -> bool:
    """Whether Python holds the whole value, with no reference or template in it."""
    value = lift(value)
    if isinstance(value, Symbolic):
        return False
    if isinstance(value, str):
        return "${" not in value and "%{" not in value and "e+298" not in value
    if isinstance(value, float):
        return not tokens.is_number_token(value)
    if isinstance(value, dict):
        return all(map(is_known, [*value, *value.values()]))
    return all(map(is_known, value)) if isinstance(value, list | tuple) else not uses_of(value)


def exact_repr(value: Any) -> str:
    """Unlike `repr`, it differs for any two references."""
    if isinstance(value, str):
        return str.__repr__(value)
    return value._expression.token if isinstance(value, Symbolic) else repr(value)


def type_of(value: Any) -> Type:
    """The type of a captured value, as far as Python can tell."""
    if isinstance(value, Reference):
        return value._type
    if isinstance(value, str):
        return DYNAMIC if value.startswith("${") and value.endswith("}") else STRING
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, int | float):
        return NUMBER
    if isinstance(value, list | dict):
        kinds = {type_of(item) for item in (value.values() if isinstance(value, dict) else value)}
        return Type("map" if isinstance(value, dict) else "list", kinds.pop() if len(kinds) == 1 else DYNAMIC)
    return DYNAMIC


def index_into(type_: Type, target: Expression, index: Any) -> Expression:
    """`target[index]` with Python's meaning: negative positions count from the end."""
    if isinstance(index, bool):
        raise InputError("An index is an integer or a string, got bool.")
    if type_.kind == "set":
        target = Formula("tolist({0})", target)
    if type(index) is int:
        if index >= 0:
            return step(target, f"[{index}]")
        return used_once(target, lambda whole: Formula("{0:p}[length({0}) - {1}]", whole, -index))
    if type(index) is str and _SIMPLE_KEY.fullmatch(index):
        return step(target, f'["{index}"]')
    index = capture_argument(index, "index")
    may_be_negative = not (isinstance(index, Symbolic) and index._expression is COUNT_INDEX)
    if type_.kind in ("list", "set", "tuple") and type_of(index) == NUMBER and may_be_negative:
        return Formula("{0:p}[{1:p} < 0 ? length({0}) + {1:p} : {1}]", target, index)
    return Formula("{0:p}[{1}]", target, index)


def slice_bounds(target: Expression, bounds: slice) -> tuple[Any, Any]:
    """Python's start and stop, kept inside the length as Terraform's functions need."""
    if bounds.step not in (None, 1):
        refuse("slice a reference with a step", "Use Fn.reverse or Fn.strrev, or dynamic() to loop.")

    def clamp(bound: Any) -> Any:
        if type(bound) is int:
            template = "min({1}, length({0}))" if bound >= 0 else "max(length({0}) - {1}, 0)"
            return Formula(template, target, abs(bound)) if bound else 0
        template = "{1:p} < 0 ? max(length({0}) + {1:p}, 0) : min({1}, length({0}))"
        return Formula(template, target, capture_argument(bound, "slice"))

    start = 0 if bounds.start is None else clamp(bounds.start)
    stop = Formula("length({0})", target) if bounds.stop is None else clamp(bounds.stop)
    return start, stop if start == 0 else Formula("max({0}, {1})", start, stop)


class Reference(Symbolic):
    _type: Type
    _is_reference = True
    """The guard asks this, since importing the class would fix the core."""

    def _item(self, expression: Expression) -> Any:
        """A reference to one element of this collection."""
        return typed.reference(self._type.element or DYNAMIC, expression)

    def __eq__(self, other: object) -> Any:
        if other is self or (isinstance(other, Reference) and other._expression is self._expression):
            return True
        if isinstance(other, str) and isinstance(self, str) and str.__eq__(self, other):
            return True
        if type(other) is float and not math.isfinite(other):
            return False  # Terraform has no such number, and `json.dumps` asks.
        if isinstance(other, Reference | str | int | float | list | tuple | dict):
            return self._compared("==", other)
        return False

    def __ne__(self, other: object) -> Any:
        equal = self == other
        return not equal if isinstance(equal, bool) else self._compared("!=", other)

    def __hash__(self) -> int:
        refuse("look this reference up in a dict or a set", "Use Fn.lookup or Fn.contains.")

    def __lt__(self, other: Any) -> Any:
        return self._compared("<", other)

    def __le__(self, other: Any) -> Any:
        return self._compared("<=", other)

    def __gt__(self, other: Any) -> Any:
        return self._compared(">", other)

    def __ge__(self, other: Any) -> Any:
        return self._compared(">=", other)

    def _compared(self, operator: str, other: Any) -> Any:
        """A condition, where Terraform's operator means what Python's does."""
        is_text, other = type(other) is str, capture_argument(other, "comparison")
        kind = "string" if is_text else "null" if other is None else type_of(other).kind
        kinds = {self._type.kind, kind} - {"dynamic"}
        if operator not in ("==", "!=") and kinds != {"number"}:
            refuse("order these values", "Terraform orders only numbers. Use Op.lt, Op.lte, Op.gt or Op.gte.")
        if kinds not in ({"string"}, {"number"}, {"bool"}):
            refuse("compare these values", "Use Op.eq(a, b) or Op.neq(a, b), which also compare their types.")
        return typed.resolvable(BOOL, Formula(f"({{0:p}} {operator} {{1:p}})", self, other))

    def __bool__(self) -> bool:
        if self._type.kind in ("bool", "number", "dynamic"):
            refuse(
                "test whether this reference is true",
                "Use Fn.conditional(condition, a, b), or `&`, `|` and `~` to combine conditions; "
                "Fn.contains, Fn.min and Fn.max in place of `in`, `min` and `max`; "
                "write `is not None` to ask whether a value was given.",
            )
        assume_true(self._expression)
        return True

    def __str__(self) -> str:
        text: str = typed.reference(STRING, self._formatted())
        return text

    def __repr__(self) -> str:
        from cloudres_cdktf.expressions.outlines import outline

        return labelled(self, outline(self))

    def _formatted(self) -> Expression:
        kind = self._type.kind
        if kind in ("string", "dynamic"):
            return self._expression
        return (Interpolation if kind in ("number", "bool") else FormattedCollection)(self._expression)

    def __format__(self, spec: str) -> str:
        if spec:
            refuse(f"format this reference with {spec!r}", "Use Fn.format.")
        return str(self)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> dict[str, Any]:
        """A pydantic field of this class keeps the reference. One of a built-in type keeps only its token."""
        return {"type": "is-instance", "cls": cls}

    def __copy__(self: SomeReference) -> SomeReference:
        return self

    def __deepcopy__(self: SomeReference, memo: object) -> SomeReference:
        return self

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        refuse("serialize a reference", "Use Fn.yamlencode or Fn.jsonencode.")


class Uncountable(Reference):
    def __len__(self) -> NoReturn:
        refuse("take the length of a reference", "Use Fn.length_of(reference).")

    def __iter__(self) -> Any:
        refuse(
            "loop over a reference", "Use dynamic(reference, lambda item: ...), TerraformIterator or Fn.join."
        )

    def __reversed__(self) -> NoReturn:
        refuse("reverse a reference", "Use Fn.reverse or Fn.strrev.")

    def __contains__(self, item: object) -> NoReturn:
        refuse("search a reference", "Use Fn.contains or Fn.strcontains, with Fn.conditional to choose.")


class Resolvable(Uncountable, Sendable):
    """A reference that the core takes as an `IResolvable`."""

    @property
    def creation_stack(self) -> list[str]:
        return []

    def resolve(self, context: core.IResolveContext) -> Any:
        """Gives the core the placeholder that stands for this reference."""
        return self._expression.token

    def to_string(self) -> str:
        """The same reference, in a form that passes as a string."""
        text: str = typed.classes["AnyRef"](self._type, self._expression)
        return text
