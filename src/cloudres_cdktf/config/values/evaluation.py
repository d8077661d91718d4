"""As much of a value in Terraform JSON as can be told without Terraform."""

from __future__ import annotations

import json
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from cloudres_cdktf.hcl_syntax import SourceError, parse_template, syntax
from cloudres_cdktf.hcl_syntax.templates import escaped

_LONGEST_INTEGER = 200


class Unevaluated:
    """A value, or a map's key, that is left to Terraform. As a key it may stand for any number of keys."""

    def __init__(self, template: str, encoded: Sequence[Any] = ()) -> None:
        self.template = template
        self.encoded = encoded
        """For a call of `jsonencode`, its one argument."""


def evaluated(value: Any) -> Any:
    """Its strings are plain text, no longer templates."""
    if isinstance(value, dict):
        return {_as_key(evaluated(key)): evaluated(item) for key, item in value.items()}
    if isinstance(value, list):
        return [evaluated(item) for item in value]
    if not (isinstance(value, str) and ("${" in value or "%{" in value)):
        return value
    try:
        return _template(parse_template(value), value)
    except (SourceError, RecursionError):
        return Unevaluated(value)


def decoded(value: Any) -> Any:
    """What an evaluated string holds as JSON. Raises `ValueError` if it is text and not JSON."""
    if isinstance(value, Unevaluated):
        return value.encoded[0] if value.encoded else value
    return json.loads(value)


def as_terraform_json(value: Any) -> Any:
    """Undoes `evaluated`, with one spelling for what has several."""
    if isinstance(value, dict):
        return {as_terraform_json(key): as_terraform_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_terraform_json(item) for item in value]
    if isinstance(value, Unevaluated):
        return value.template
    return escaped(value) if isinstance(value, str) else value


def _template(parts: Sequence[str | syntax.Node], written: str) -> Any:
    if any(isinstance(part, syntax.Directive) for part in parts):
        return Unevaluated(written)
    given = [part for part in parts if part != ""]
    values = [part if isinstance(part, str) else _node(part) for part in given]
    if len(values) == 1:
        return values[0]
    if all(isinstance(value, str) for value in values):
        return "".join(values)
    if not all(isinstance(value, str | Unevaluated) for value in values):
        return Unevaluated(written)
    return Unevaluated("".join(map(as_terraform_json, values)))


def _node(node: syntax.Node) -> Any:
    written = f"${{{node.span.text}}}"
    match node:
        case syntax.Literal(value=Decimal() as number):
            return _number(number)
        case syntax.OperatorCall(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
            return -_number(number)
        case syntax.Literal(value=value):
            return value
        case syntax.Template():
            return _template(node.parts, written)
        case syntax.Parenthesized(operands=[inner]):
            return _node(inner)
        case syntax.Tuple():
            return [_node(item.value) for item in node.elements]
        case syntax.Object():
            return {_as_key(_node(item.key)): _node(item.value) for item in node.elements if item.key}
        case syntax.FunctionCall(name="jsonencode", expands=False, operands=[argument]):
            return Unevaluated(written, [_node(argument)])
        case syntax.FunctionCall(name="merge", expands=False):
            return _merged([_node(operand) for operand in node.operands], written)
    return Unevaluated(written)


def _merged(maps: Sequence[Any], written: str) -> Any:
    if not any(isinstance(entries, dict) for entries in maps):
        return Unevaluated(written)
    result: dict[Any, Any] = {}
    for entries in maps:
        if not isinstance(entries, dict):
            entries = {} if entries is None else {Unevaluated(written): Unevaluated(written)}
        if any(isinstance(key, Unevaluated) for key in entries):
            # Each earlier key stays, and may get another value.
            result = dict.fromkeys(result, Unevaluated(written))
        result.update(entries)
    return result


def _as_key(value: Any) -> str | Unevaluated:
    return value if isinstance(value, str | Unevaluated) else json.dumps(value, default=as_terraform_json)


def _number(number: Decimal) -> float:
    is_whole = number.adjusted() < _LONGEST_INTEGER and number == number.to_integral_value()
    return int(number) if is_whole else float(number)
