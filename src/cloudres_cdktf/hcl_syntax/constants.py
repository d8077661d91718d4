"""The values of expressions that need no variables or functions."""

from __future__ import annotations

from decimal import Decimal
from operator import add, floordiv, mul, sub
from typing import Any

from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.hcl_syntax.source import SourceError

_ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": floordiv}


class NotConstantError(SourceError):
    """The expression holds a reference, a call, or more than whole-number arithmetic."""


def constant(node: syntax.Node) -> Any:
    """Gives None, a bool, `Decimal`, plain text, list or dict."""
    match node:
        case syntax.Literal(value=value):
            return value
        case syntax.Template(text=str(text)):
            return text
        case syntax.Parenthesized(operands=[inner]):
            return constant(inner)
        case syntax.OperatorCall(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
            return number.copy_negate()
        case syntax.OperatorCall(operator=operator, operands=[left, right]) if operator in _ARITHMETIC:
            # Terraform's numbers are binary, so only whole ones are sure to come out the same.
            first, second = constant(left), constant(right)
            if (
                _is_whole(first)
                and _is_whole(second)
                and not (operator == "/" and (not second or int(first) % int(second)))
            ):
                return Decimal(_ARITHMETIC[operator](int(first), int(second)))
        case syntax.Tuple():
            return [constant(element.value) for element in node.elements]
        case syntax.Object():
            return {_key(element.key): constant(element.value) for element in node.elements if element.key}
    raise NotConstantError(node.span, "This must be a plain value here. Write out its result.")


def number_text(number: Decimal) -> str:
    """A number as Terraform turns it into a string."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _is_whole(value: object) -> bool:
    return isinstance(value, Decimal) and value == value.to_integral_value() and value.adjusted() < 70


def _key(node: syntax.Node) -> str:
    match constant(node):
        case str(text):
            return text
        case Decimal() as number:
            return number_text(number)
    raise NotConstantError(node.span, f"The key `{node.span.text}` must be a string.")
