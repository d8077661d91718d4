"""Number references, whose arithmetic builds expressions with Python's meaning."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NoReturn

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import capture_argument
from cloudres_cdktf.expressions.expressions import Expression, Formula, Interpolation
from cloudres_cdktf.expressions.references import Reference, refuse, type_of
from cloudres_cdktf.schema.model import NUMBER, STRING

_FORMAT = lazy_pattern(r"(?P<align>[<>]?)(?P<rest>\+?0?\d*(?:[dxXob]|(?:\.\d+)?f))")

# Terraform's % follows the dividend's sign, and Python's the divisor's.
_MODULO = "({0:p} - {1:p} * floor({0:p} / {1:p}))"


def _calculate(template: str, *operands: Any) -> NumberRef:
    captured = [capture_argument(operand, "arithmetic") for operand in operands]
    for operand in captured:
        kind = "null" if operand is None else type_of(operand).kind
        if kind not in ("number", "dynamic"):
            raise TypeError(f"Arithmetic needs numbers, got a {kind}. Convert it with Fn.tonumber.")
    return NumberRef(Formula(template, *captured))


class Arithmetic(Reference):
    def __add__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} + {1:p})", self, other)

    def __radd__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} + {1:p})", other, self)

    def __sub__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} - {1:p})", self, other)

    def __rsub__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} - {1:p})", other, self)

    def __mul__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} * {1:p})", self, other)

    def __rmul__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} * {1:p})", other, self)

    def __truediv__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} / {1:p})", self, _divisor(other))

    def __rtruediv__(self, other: Any) -> NumberRef:
        return _calculate("({0:p} / {1:p})", other, self)

    def __floordiv__(self, other: Any) -> NumberRef:
        return _calculate("floor({0:p} / {1:p})", self, _divisor(other))

    def __rfloordiv__(self, other: Any) -> NumberRef:
        return _calculate("floor({0:p} / {1:p})", other, self)

    def __mod__(self, other: Any) -> NumberRef:
        return _calculate(_MODULO, self, _divisor(other))

    def __rmod__(self, other: Any) -> NumberRef:
        # `"%s" % reference` comes here first when the reference is a str.
        return NotImplemented if isinstance(other, str) else _calculate(_MODULO, other, self)

    def __divmod__(self, other: Any) -> tuple[NumberRef, NumberRef]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[NumberRef, NumberRef]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __pow__(self, other: Any, modulus: None = None) -> NumberRef:
        return _calculate("pow({0}, {1})", self, other) if modulus is None else NotImplemented

    def __rpow__(self, other: Any, modulus: None = None) -> NumberRef:
        return _calculate("pow({0}, {1})", other, self)

    def __neg__(self) -> NumberRef:
        return _calculate("(0 - {0:p})", self)  # Terraform's own negation turns 0 into -0.

    def __pos__(self) -> NumberRef:
        return _calculate("{0}", self)

    def __abs__(self) -> NumberRef:
        return _calculate("abs({0})", self)

    def __floor__(self) -> Any:
        return _calculate("floor({0})", self)

    def __ceil__(self) -> Any:
        return _calculate("ceil({0})", self)

    def __trunc__(self) -> Any:
        return _calculate("{0:p} < 0 ? ceil({0}) : floor({0})", self)

    def __round__(self, digits: Any = None) -> NoReturn:
        refuse("round a reference", "Use math.floor(reference + 0.5).")

    def __int__(self) -> NoReturn:
        refuse(
            "convert a reference to a number", "Use it as it is, or math.trunc(reference) for a whole number."
        )

    __float__ = __index__ = __int__


@typed.entered
class NumberRef(Arithmetic, float):
    """A number that is known at apply."""

    _type = NUMBER

    def __new__(cls, expression: Expression) -> NumberRef:
        reference = float.__new__(cls, expression.number)
        reference._expression = expression
        return reference

    @cached_property
    def _text(self) -> str:
        text: str = typed.reference(STRING, Interpolation(self._expression))
        return text

    def __str__(self) -> str:
        return self._text

    def __format__(self, spec: str) -> str:
        return format_number(self, spec) if spec else self._text

    @property
    def real(self) -> NumberRef:
        return self

    def conjugate(self) -> NumberRef:
        """The same reference, as for any real number."""
        return self

    def is_integer(self) -> NoReturn:
        """Refused, since only Terraform knows the number."""
        refuse("inspect a number reference", "Build the test with Op, such as Op.eq(reference % 1, 0).")

    as_integer_ratio = hex = is_integer


def format_number(number: Reference, spec: str) -> str:
    match = _FORMAT.fullmatch(spec)
    if not match or (match["align"] and match["rest"].lstrip("+").startswith("0")):
        refuse(f"format a reference with {spec!r}", "Use a format such as `03d` or `.2f`, or Fn.format.")
    verb = ("%-" if match["align"] == "<" else "%") + match["rest"]
    text: str = typed.reference(STRING, Formula("format({0}, {1})", verb, number))
    return text


def _divisor(value: Any) -> Any:
    if type(value) in (int, float) and value == 0:
        raise ZeroDivisionError("division by zero")
    return value
