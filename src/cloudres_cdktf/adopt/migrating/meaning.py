"""A form of a Terraform JSON value that is equal for two spellings only if Terraform gives them one value.

A value is None, a string, a `Decimal`, or a tuple that starts with the name of its kind.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from cloudres_cdktf.config.links import plain_references
from cloudres_cdktf.config.values.json_escapes import without_escapes
from cloudres_cdktf.hcl_syntax import SourceError, parse_template, syntax

Scope = tuple[str, ...]
"""The variables of the loops around an expression. Their names do not matter, only their positions."""


def meaning(value: Any, *, as_text: bool = False) -> Any:
    """`as_text` says that Terraform converts the value to a string."""
    if isinstance(value, dict):
        return _object([(meaning(key, as_text=True), meaning(item)) for key, item in value.items()])
    if isinstance(value, list):
        return ("list", *map(meaning, value))
    if isinstance(value, bool):
        return ("bool", value)
    if isinstance(value, int | float):
        return Decimal(repr(value))
    if not isinstance(value, str) or "{" not in value:
        return value
    try:
        found = _template(parse_template(plain_references(without_escapes(value))), ())
    except (SourceError, RecursionError):
        return ("unreadable", value)
    return _as_text(found) if as_text else found


def parts_of(found: Any) -> Iterator[Any]:
    """A meaning, and all that is inside it."""
    yield found
    for part in found[1:] if isinstance(found, tuple) else ():
        yield from parts_of(part)


def _as_text(found: Any) -> Any:
    is_conversion = isinstance(found, tuple) and found[0] == "tostring()" and len(found) == 2
    return found[1] if is_conversion else found


def _template(parts: Sequence[str | syntax.Node], scope: Scope) -> Any:
    given = [part for part in parts if part != ""]
    if len(given) == 1 and isinstance(given[0], syntax.Node):
        return _node(given[0], scope)
    pieces: list[Any] = [""]
    for part in given:
        found = part if isinstance(part, str) else _as_text(_node(part, scope))
        for piece in found[1:] if isinstance(found, tuple) and found[0] == "template" else [found]:
            if isinstance(piece, str):
                pieces[-1] += piece
            else:
                pieces += [piece, ""]
    return pieces[0] if len(pieces) == 1 else ("template", *pieces)


def _object(entries: Sequence[tuple[Any, Any]]) -> Any:
    """Where a key is not known, it may repeat another, and then the order decides."""
    is_known = all(isinstance(key, str) for key, _ in entries)
    ordered = sorted(dict(entries).items()) if is_known else entries
    return ("object", *(("entry", key, item) for key, item in ordered))


def _node(node: syntax.Node, scope: Scope) -> Any:
    def inner(nodes: Sequence[syntax.Node], within: Scope = scope) -> list[Any]:
        return [_node(each, within) for each in nodes]

    match node:
        case syntax.Literal(value=value):
            return ("bool", value) if isinstance(value, bool) else value
        case syntax.OperatorCall(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
            return number.copy_negate()
        case syntax.Template():
            return _template(node.parts, scope)
        case syntax.Parenthesized(operands=[operand]):
            return _node(operand, scope)
        case syntax.Variable(name=name):
            return ("bound", scope[::-1].index(name)) if name in scope else (f"name {name}",)
        case syntax.GetAttribute():
            return ("index", _node(node.target, scope), node.name)
        case syntax.Index():
            return ("index", *inner(node.operands))
        case syntax.Splat():
            steps = (step if isinstance(step, str) else _node(step, scope) for step in node.steps)
            return ("splat", _node(node.operands[0], scope), *steps)
        case syntax.Conditional():
            return ("conditional", *inner(node.operands))
        case syntax.OperatorCall():
            return (f"operator {node.operator}", *inner(node.operands))
        case syntax.FunctionCall():
            return (f"{node.name}({'...' * node.expands})", *inner(node.operands))
        case syntax.For():
            kind = f"for {len(node.variables)} {node.makes_object} {node.groups}"
            return (kind, *inner(node.operands[:1]), *inner(node.operands[1:], scope + node.variables))
        case syntax.Tuple():
            return ("list", *inner([item.value for item in node.elements]))
        case syntax.Object():
            pairs = [inner([item.key, item.value]) for item in node.elements if item.key]
            return _object([(_as_text(key), item) for key, item in pairs])
    # A directive, which may bind names of its own.
    return ("code", node.span.text, *scope)
