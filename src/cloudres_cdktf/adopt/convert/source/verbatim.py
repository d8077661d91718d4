"""Keeps an expression as Terraform code, with Python in the few places that need it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.hcl.expressions import quote
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.hcl_syntax.source import Span

Parts = list[str | py.Code]
Substitute = Callable[[syntax.Node], Parts | None]
"""Gives what replaces a variable, or an attribute of one, or None to keep it."""

_LINE_BREAK = re.compile(r"[ \t\r]*\n(?:[ \t\r]*\n)*")


@dataclass(eq=False, repr=False)
class AtOrigin(syntax.Compound):
    """Its operand is a path that still starts at the folder which the configuration came from."""

    may_be_absolute: bool


def origin_at(node: syntax.Node) -> syntax.Node:
    """`path.cwd`, which is written as that folder."""
    return syntax.GetAttribute(node.span, syntax.Variable(node.span, "path"), "cwd")


def references(node: syntax.Node, bound: frozenset[str] = frozenset()) -> Iterator[tuple[str, ...]]:
    """The leading names of each reference, such as `("data", "x", "y")`, without loop variables."""
    if (names := traversal(node)) is not None:
        if names[0] not in bound:
            yield names
        return
    for child, inner in scoped_children(node, bound):
        yield from references(child, inner)


def traversal(node: syntax.Node) -> tuple[str, ...] | None:
    """The names of `a.b.c`, or None for anything else."""
    names = []
    while isinstance(node, syntax.GetAttribute):
        names.append(node.name)
        node = node.target
    return (node.name, *reversed(names)) if isinstance(node, syntax.Variable) else None


def iterator_of(dynamic: syntax.Block) -> str:
    chosen = dynamic.attributes.get("iterator")
    return chosen.value.span.text.strip('"') if chosen else dynamic.labels[0]


def code_of(
    node: syntax.Node, substitute: Substitute = lambda _: None, bound: frozenset[str] = frozenset()
) -> Parts:
    """The node's source without comments and heredocs, and moved to the left margin."""
    text, start = node.span.source.text, node.span.start
    line = text[text.rfind("\n", 0, start) + 1 : start]
    margin = re.compile(f"\n[ \t]{{0,{len(line) - len(line.lstrip())}}}")
    parts = joined(_code(node, substitute, bound))
    return [margin.sub("\n", _LINE_BREAK.sub("\n", p)) if isinstance(p, str) else p for p in parts]


def code_text(node: syntax.Node) -> str:
    return "".join(map(str, code_of(node)))


def joined(parts: Iterable[str | py.Code]) -> Parts:
    """The same parts, with neighbouring strings made one."""
    result: Parts = []
    for part in parts:
        if isinstance(part, str) and result and isinstance(result[-1], str):
            result[-1] += part
        else:
            result.append(part)
    return result


def scoped_children(
    node: syntax.Node, bound: frozenset[str] = frozenset()
) -> Iterator[tuple[syntax.Node, frozenset[str]]]:
    """Each child, with the variables of the loops that are open there."""
    if isinstance(node, syntax.For):
        yield node.operands[0], bound
        yield from ((operand, bound | set(node.variables)) for operand in node.operands[1:])
        return
    if isinstance(node, syntax.Block) and node.name == "dynamic" and node.labels:
        inside = bound | {iterator_of(node)}
        yield from ((item, bound if item.name == "for_each" else inside) for item in node.items)
        return
    scopes = [bound]
    for child in node.children:
        yield child, scopes[-1]
        if isinstance(child, syntax.Directive) and child.variables:
            scopes.append(scopes[-1] | set(child.variables))
        elif isinstance(child, syntax.Directive) and child.span.text == "endfor":
            scopes.pop()


def _code(node: syntax.Node, substitute: Substitute, bound: frozenset[str]) -> Iterator[str | py.Code]:
    names = traversal(node)
    if names and names[0] not in bound and (replacement := substitute(node)) is not None:
        yield from replacement
    elif isinstance(node, AtOrigin):
        path = ["(", *_code(node.operands[0], substitute, bound), ")"]
        choice = ['can(regex("^([/~]|.:)", ', *path, ")) ? ", *path, " : "] if node.may_be_absolute else []
        yield from [*choice, 'format("%s/%s", ', *(substitute(origin_at(node)) or ()), ", ", *path, ")"]
    elif isinstance(node, syntax.Template) and node.span.text.startswith(('"', "<<")):
        yield from _quoted(node, substitute, bound)
    else:
        position = node.span.start
        for child, inner in scoped_children(node, bound):
            yield from _without_comments(Span(node.span.source, position, child.span.start))
            yield from _code(child, substitute, inner)
            position = child.span.end
        yield from _without_comments(Span(node.span.source, position, node.span.end))


def _quoted(node: syntax.Template, substitute: Substitute, bound: frozenset[str]) -> Iterator[str | py.Code]:
    scopes = dict(scoped_children(node, bound))
    yield '"'
    for position, part in enumerate(node.parts, 1):
        if not isinstance(part, str):
            yield "%{" if isinstance(part, syntax.Directive) else "${"
            yield from _code(part, substitute, scopes[part])
            yield "}"
        elif not part and len(node.parts) <= 3 and len(scopes) == 1:
            yield '${""}'  # Text that `~` emptied still makes the result a string.
        elif part.endswith(("$", "%")) and position < len(node.parts):
            yield f"{quote(part)[1:-2]}\\u{ord(part[-1]):04x}"
        else:
            yield quote(part)[1:-1]
    yield '"'


def _without_comments(span: Span) -> Iterator[str]:
    position = span.start
    for comment in span.comments:
        yield Span(span.source, position, comment.start).text + " "
        position = comment.end
    yield Span(span.source, position, span.end).text
