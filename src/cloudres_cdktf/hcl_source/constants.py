"""The values of expressions that need no evaluation."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from cloudres_cdktf.hcl_source import syntax
from cloudres_cdktf.hcl_source.source import SourceError


class NotConstantError(SourceError):
    """The expression holds a reference, an operator or a call."""


def constant(node: syntax.Node) -> Any:
    """Gives None, a bool, `Decimal`, plain text, list or dict."""
    match node:
        case syntax.Literal(value=value):
            return value
        case syntax.Template(text=str(text)):
            return text
        case syntax.Parenthesized(operands=[inner]):
            return constant(inner)
        case syntax.Operation(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
            return number.copy_negate()
        case syntax.Tuple():
            return [constant(element.value) for element in node.elements]
        case syntax.Object():
            return {_key(element.key): constant(element.value) for element in node.elements if element.key}
    raise NotConstantError(node.span, f"`{node.span.text}` must be a plain value here.")


def number_text(number: Decimal) -> str:
    """A number as Terraform turns it into a string."""
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _key(node: syntax.Node) -> str:
    match constant(node):
        case str(text):
            return text
        case Decimal() as number:
            return number_text(number)
    raise NotConstantError(node.span, f"The key `{node.span.text}` must be a string.")
