"""Prints templates and expressions on one line, spaced as `terraform fmt` spaces them.

Comments go, strip markers are applied, and heredocs become quoted strings.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.strings import quote_template
from cloudres_cdktf.hcl_syntax import parse_expression, parse_template, syntax
from cloudres_cdktf.hcl_syntax.source import HclSyntaxError


class Printed(NamedTuple):
    """An expression, with as much of its structure as breaking it over lines needs."""

    text: str
    kind: Literal["call", "tuple", "object", "string", "interpolation", "other"] = "other"
    items: Sequence[Printed] = ()
    """A call's arguments, a tuple's or an object's values, or what a lone `"${ }"` holds."""
    strings: Sequence[str] = ()
    """A call's name, an object's keys, or a string's `Template`."""


_BARE_KEY = re.compile(r"(?!(?:for|null|true|false)\Z)[A-Za-z_][A-Za-z0-9_-]*")


def print_template(template: str) -> Printed:
    """The expression that Terraform evaluates for a string in JSON."""
    try:
        return _unwrap(_template(parse_template(template)))
    except HclSyntaxError as error:
        raise _invalid(error) from None


def print_expression(source: str) -> Printed:
    try:
        return _whole(parse_expression(source, "expression"))
    except HclSyntaxError as error:
        raise _invalid(error) from None


def tuple_of(items: Sequence[Printed]) -> Printed:
    return Printed(f"[{', '.join([item.text for item in items])}]", "tuple", items)


def object_of(keys: Sequence[str], values: Sequence[Printed]) -> Printed:
    inside = ", ".join([f"{key} = {value.text}" for key, value in zip(keys, values, strict=True)])
    return Printed(f"{{ {inside} }}" if keys else "{}", "object", values, keys)


def key_text(key: Printed) -> str:
    """An expression as an object key, where a bare name would be taken for text."""
    if key.kind != "string":
        return key.text if key.text.isdigit() else f"({key.text})"
    return key.strings[0] if len(key.strings) == 1 and _BARE_KEY.fullmatch(key.strings[0]) else key.text


def _invalid(error: HclSyntaxError) -> CloudresError:
    return CloudresError(
        f"Not a valid Terraform template or expression: expected {error.expected} near character "
        f"{error.position + 1}. "
        "If `${` or `%{` is meant as text, write `$${` or `%%{`, or use `literal()`."
    )


def _whole(node: syntax.Node) -> Printed:
    """For places that take a whole expression, where `"${x}"` can be `x`."""
    match node:
        case syntax.Template():
            return _unwrap(_template(node.parts))
        case syntax.FunctionCall():
            arguments = list(map(_whole, node.operands))
            text = f"{node.name}({', '.join([argument.text for argument in arguments])}"
            return (
                Printed(f"{text}...)")
                if node.expands
                else Printed(f"{text})", "call", arguments, [node.name])
            )
        case syntax.Tuple():
            return tuple_of([_whole(entry.value) for entry in node.elements])
        case syntax.Object():
            keys = [_key(entry.key) for entry in node.elements if entry.key]
            return object_of(keys, [_whole(entry.value) for entry in node.elements])
    return Printed(_operand(node))


def _operand(node: syntax.Node) -> str:
    # A chain of steps or operators can be long, so it is followed in a loop.
    chain = []
    while isinstance(node, syntax.GetAttribute | syntax.Index | syntax.Splat) or (
        isinstance(node, syntax.OperatorCall) and len(node.operands) == 2
    ):
        chain.append(node)
        node = node.children[0]
    texts = [_head(node)]
    for link in reversed(chain):
        if isinstance(link, syntax.GetAttribute):
            texts.append(f".{link.name}")
        elif isinstance(link, syntax.OperatorCall):
            # After a splat's star, `fmt` takes a minus for a negation.
            space = "" if link.operator == "-" and texts[-1][-1] == "*" else " "
            texts.append(f" {link.operator}{space}{_operand(link.operands[1])}")
        else:
            for step in link.steps:
                text = step if isinstance(step, str) else f"[{_whole(step).text}]"
                texts.append(f" {text}" if text[0] == "[" and texts[-1][-1] in '"*' else text)
    return "".join(texts)


def _head(node: syntax.Node) -> str:
    match node:
        case syntax.Variable() | syntax.Literal():
            return node.span.text
        case syntax.Template():
            return _template(node.parts).text
        case syntax.Parenthesized():
            return f"({_operand(node.operands[0])})"
        case syntax.OperatorCall():
            return node.operator + _operand(node.operands[0])
        case syntax.Conditional():
            return "{} ? {} : {}".format(*map(_operand, node.operands))
        case syntax.For():
            return _loop(node)
    return _whole(node).text


def _key(key: syntax.Node) -> str:
    if not isinstance(key, syntax.Template):
        return _operand(key)
    return key_text(_whole(key)) if key.span.text.startswith(('"', "<<")) else key.span.text


def _loop(node: syntax.For) -> str:
    collection, first, *rest = map(_operand, node.operands)
    text = f"{_loop_head(node.variables, collection)} : {first}"
    if node.makes_object:
        text += f" => {_as_subtraction(rest.pop(0))}{'...' * node.groups}"
    if rest:
        text += f" {_condition(rest[0])}"
    return f"{{ {text} }}" if node.makes_object else f"[{text}]"


def _loop_head(variables: Sequence[str], collection: str) -> str:
    return f"for {', '.join(variables)} in{'' if collection[0] == '(' else ' '}{_as_subtraction(collection)}"


def _condition(condition: str) -> str:
    return f"if{'' if condition[0] in '([' else ' '}{_as_subtraction(condition)}"


def _template(parts: Sequence[str | syntax.Node]) -> Printed:
    template = [""]
    for part in parts:
        if isinstance(part, str):
            template[-1] = part
        elif isinstance(part, syntax.Directive):
            template += [_sequence("%", _directive(part)), ""]
        else:
            code = _whole(part)
            sequence = _sequence("$", _as_subtraction(code.text))
            if len(parts) == 1:
                return Printed(f'"{sequence}"', "interpolation", [code])
            template += [sequence, ""]
    if len(template) == 3 and not template[0] and not template[2]:
        # Trimmed-away text still made the result a string, which a lone interpolation would not.
        template += ['${""}', ""]
    return Printed(quote_template(template), "string", strings=template)


def _directive(node: syntax.Directive) -> str:
    if node.expression is None:
        return node.span.text
    text = _operand(node.expression)
    return _loop_head(node.variables, text) if node.variables else _condition(text)


def _sequence(sign: str, inside: str) -> str:
    return f"{sign}{{{' ' * (inside[0] == '{')}{inside}{' ' * (inside[-1] == '}')}}}"


def _unwrap(code: Printed) -> Printed:
    return code.items[0] if code.kind == "interpolation" else code


def _as_subtraction(text: str) -> str:
    """`fmt` spaces a leading minus as a subtraction after a keyword, `=>` or `${`."""
    return f"- {text[1:]}" if text[0] == "-" else text
