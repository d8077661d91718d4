"""`Token`, `Op` and `expression`: ways to say what a value is, and to combine values."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.errors import CloudresError, InputError
from cloudres_cdktf.expressions.capture import blaming, capture, capture_argument, lift, snake_case
from cloudres_cdktf.expressions.collections import ListRef, MapRef
from cloudres_cdktf.expressions.expressions import (
    NULL,
    Expression,
    Formula,
    Symbolic,
    Value,
    expression_for,
    expression_for_number,
)
from cloudres_cdktf.expressions.flexible import AnyRef, Ref, TextRef
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.references import is_known, type_of
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.hcl.expressions import inline_expression
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type


def expression(code: str) -> Any:
    """A value from raw HCL, such as `expression("path.module")`. References inside it become code."""
    if not isinstance(code, str):
        raise InputError(f"expression: expected a string of HCL, got {type(code).__name__}.")
    text = str.__str__(code)
    # A comment or a heredoc on the last line would swallow the closing brace.
    end = "\n}" if "\n" in text or "#" in text or "//" in text else "}"
    try:
        inline_expression("${" + tokens.STRING.sub("x", text) + end)
    except CloudresError as error:
        raise InputError(f"expression: {error}") from None
    with blaming("expression"):
        return AnyRef(DYNAMIC, Value(capture("${" + text + end)))


def _expression_of(value: Any) -> Expression:
    if type(value) is float and tokens.is_number_token(value):
        return expression_for_number(value)
    with blaming("Token"):
        value = capture(value)
    if isinstance(value, Symbolic):
        return value._expression
    if isinstance(value, str) and tokens.STRING.fullmatch(value):
        return expression_for(value)
    return Value(value)


def _map(value: Any, element: Type) -> MapRef[Any, Any]:
    return MapRef(Type("map", element), _expression_of(value))


class Token(core.Token):
    """Casts. They also give a prebuilt provider's plain tokens the behaviour of our references."""

    STRING_MAP_TOKEN_VALUE = tokens.STRING_MAP_VALUE
    NUMBER_MAP_TOKEN_VALUE = tokens.NUMBER_MAP_VALUE
    ANY_MAP_TOKEN_VALUE = tokens.ANY_MAP_VALUE

    @classmethod
    def is_unresolved(cls, obj: Any) -> bool:
        """Whether the value is a token, or text that holds one."""
        value = lift(obj)
        if isinstance(value, Symbolic):
            return True
        if isinstance(value, str):
            return tokens.STRING.search(value) is not None
        return isinstance(value, float) and tokens.is_number_token(value)

    @classmethod
    def as_map(cls, value: Any, map_value: Any, *, display_hint: str | None = None) -> MapRef[Any, Any]:
        """The value, in a form that passes as a dict. `map_value` is the marker of its values' type."""
        elements = {tokens.STRING_MAP_VALUE: STRING, tokens.NUMBER_MAP_VALUE: NUMBER, True: BOOL}
        return _map(value, next((found for key, found in elements.items() if key == map_value), DYNAMIC))

    @classmethod
    def as_string(cls, value: Any, *, display_hint: str | None = None) -> str:
        """The value, in a form that passes as a string."""
        if type(value) is str and "TfToken" not in value:
            return value
        value = lift(value)
        if type(value) is str:
            return StringRef(_expression_of(value), value)
        # CDKTF programs also cast lists and maps to strings, to get them past its type checks.
        is_scalar = type_of(value).kind in ("string", "number", "bool")
        return StringRef(_expression_of(value)) if is_scalar else TextRef(DYNAMIC, _expression_of(value))

    @classmethod
    def as_number(cls, value: Any) -> float:
        """The value, in a form that passes as a number."""
        return value if type(value) in (int, float) and is_known(value) else NumberRef(_expression_of(value))

    @classmethod
    def as_list(cls, value: Any, *, display_hint: str | None = None) -> list[str]:
        """The value, in a form that passes as a list of strings."""
        value = lift(value)
        if type(value) is list and all(isinstance(item, str) for item in value):
            return value
        kind = type_of(value).kind
        return ListRef(Type("set" if kind == "set" else "list", DYNAMIC), _expression_of(value))

    @classmethod
    def as_number_list(cls, value: Any) -> list[float]:
        """The value, in a form that passes as a list of numbers."""
        value = lift(value)
        if type(value) is list and all(isinstance(item, int | float) for item in value):
            return value
        return ListRef(Type("list", NUMBER), _expression_of(value))

    @classmethod
    def as_string_map(cls, value: Any, *, display_hint: str | None = None) -> MapRef[str, StringRef]:
        """The value, in a form that passes as a dict of strings."""
        return _map(value, STRING)

    @classmethod
    def as_number_map(cls, value: Any, *, display_hint: str | None = None) -> MapRef[float, NumberRef]:
        """The value, in a form that passes as a dict of numbers."""
        return _map(value, NUMBER)

    @classmethod
    def as_boolean_map(cls, value: Any, *, display_hint: str | None = None) -> MapRef[bool, Ref]:
        """The value, in a form that passes as a dict of booleans."""
        return _map(value, BOOL)

    @classmethod
    def as_any_map(cls, value: Any, *, display_hint: str | None = None) -> MapRef[Any, Any]:
        """The value, in a form that passes as a dict of any values."""
        return _map(value, DYNAMIC)

    @classmethod
    def as_any(cls, value: Any) -> Ref:
        """The value as a reference, which passes for any type."""
        return Ref(DYNAMIC, NULL if value is None else _expression_of(value))

    @classmethod
    def null_value(cls) -> Any:
        """Terraform's null, where None would mean unset."""
        return Ref(DYNAMIC, NULL)


class TerraformSelf(core.TerraformSelf):
    """The resource's own attributes, in its provisioners and its connection."""

    def __init__(self) -> None:
        pass

    @classmethod
    def get_any(cls, key: str) -> Any:
        """An attribute of the resource itself, of any type."""
        return Ref(DYNAMIC, _own_attribute(key))

    @classmethod
    def get_string(cls, key: str) -> str:
        """An attribute of the resource itself, as a string."""
        return StringRef(_own_attribute(key))

    @classmethod
    def get_number(cls, key: str) -> float:
        """An attribute of the resource itself, as a number."""
        return NumberRef(_own_attribute(key))


def _own_attribute(key: str) -> Expression:
    return Formula(".".join(["self", *map(snake_case, key.split("."))]))


def _apply(operator: str, *operands: Any) -> Formula:
    template = f"({{0:p}} {operator} {{1:p}})" if len(operands) == 2 else f"{operator}{{0:p}}"
    return Formula(template, *(capture_argument(operand, f"Op `{operator}`") for operand in operands))


class Op(core.Op):
    """Terraform's operators, with Terraform's meaning."""

    @classmethod
    def add(cls, left: Any, right: Any) -> NumberRef:
        """Terraform's `left + right`, for numbers."""
        return NumberRef(_apply("+", left, right))

    @classmethod
    def sub(cls, left: Any, right: Any) -> NumberRef:
        """Terraform's `left - right`."""
        return NumberRef(_apply("-", left, right))

    @classmethod
    def mul(cls, left: Any, right: Any) -> NumberRef:
        """Terraform's `left * right`."""
        return NumberRef(_apply("*", left, right))

    @classmethod
    def div(cls, left: Any, right: Any) -> NumberRef:
        """Terraform's `left / right`, which keeps the fraction."""
        return NumberRef(_apply("/", left, right))

    @classmethod
    def mod(cls, left: Any, right: Any) -> NumberRef:
        """Terraform's `left % right`. Unlike Python's, the result has the sign of `left`."""
        return NumberRef(_apply("%", left, right))

    @classmethod
    def negate(cls, expression: Any) -> NumberRef:
        """The number with its sign reversed."""
        return NumberRef(_apply("-", expression))

    @classmethod
    def eq(cls, left: Any, right: Any) -> Ref:
        """Whether both have the same type and value, so `1` does not equal `"1"`."""
        return Ref(BOOL, _apply("==", left, right))

    @classmethod
    def neq(cls, left: Any, right: Any) -> Ref:
        """Whether the two differ in type or in value."""
        return Ref(BOOL, _apply("!=", left, right))

    @classmethod
    def lt(cls, left: Any, right: Any) -> Ref:
        """Whether the number `left` is less than `right`."""
        return Ref(BOOL, _apply("<", left, right))

    @classmethod
    def lte(cls, left: Any, right: Any) -> Ref:
        """Whether the number `left` is at most `right`."""
        return Ref(BOOL, _apply("<=", left, right))

    @classmethod
    def gt(cls, left: Any, right: Any) -> Ref:
        """Whether the number `left` is greater than `right`."""
        return Ref(BOOL, _apply(">", left, right))

    @classmethod
    def gte(cls, left: Any, right: Any) -> Ref:
        """Whether the number `left` is at least `right`."""
        return Ref(BOOL, _apply(">=", left, right))

    @classmethod
    def and_(cls, left: Any, right: Any) -> Ref:
        """Whether both conditions hold."""
        return Ref(BOOL, _apply("&&", left, right))

    @classmethod
    def or_(cls, left: Any, right: Any) -> Ref:
        """Whether at least one of the conditions holds."""
        return Ref(BOOL, _apply("||", left, right))

    @classmethod
    def not_(cls, expression: Any) -> Ref:
        """Whether the condition does not hold."""
        return Ref(BOOL, _apply("!", expression))
