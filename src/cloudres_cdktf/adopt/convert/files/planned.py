"""The parts of a module whose values a plan compares with the state, and which therefore must not change."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cloudres_cdktf.adopt.convert.files.patterns import NAMES_A_PATH, READS_A_PATH
from cloudres_cdktf.adopt.convert.source.backends import REMOTE_STATE
from cloudres_cdktf.adopt.convert.source.verbatim import traversal
from cloudres_cdktf.hcl_syntax import syntax

PATH_MODULE = ("path", "module")

_STORED = ("resource", "data", "module", "output")
_INPUT_PATH = re.compile(rf"^(?!output)(.*({NAMES_A_PATH.pattern})|program$)")
"""An argument that tells a data source where to read, and is no part of what it gives."""
_NOT_STORED = ("provisioner", "connection", "lifecycle", "precondition")


class PlannedNode(NamedTuple):
    node: syntax.Node
    attribute: str
    """The one whose value it is part of, such as `aws_lambda_function.app.filename`."""
    is_absolute: bool
    """Whether it gets there through `abspath`."""


def planned_nodes(blocks: Sequence[syntax.Block]) -> Iterator[PlannedNode]:
    """Locals and defaults count where they are used. The path that `file` is given does not count."""
    read = {node.name for block in blocks for node in block.walk() if isinstance(node, syntax.GetAttribute)}
    declared: dict[tuple[str, ...] | None, syntax.Node] = {}
    pending = []
    for block in blocks:
        for item in block.items:
            only_leads_there = isinstance(item, syntax.Argument) and _INPUT_PATH.search(item.name)
            if block.name == "locals":
                declared["local", item.name] = item
            elif block.name == "variable" and item.name == "default":
                declared[("var", *block.labels)] = item
            elif (block.name, *block.labels[:1]) == REMOTE_STATE or (
                block.name == "data" and only_leads_there and item.name not in read
            ):
                continue
            elif block.name in _STORED and item.name not in _NOT_STORED:
                pending.append(PlannedNode(item, attribute_name(block, item), is_absolute=False))
    seen = set()
    pending.reverse()
    while pending:
        node, attribute, is_absolute = found = pending.pop()
        if (node, is_absolute) in seen:
            continue
        seen.add((node, is_absolute))
        yield found
        inner = list(node.children)
        if definition := declared.get(traversal(node)):
            inner = [definition]
        elif isinstance(node, syntax.FunctionCall):
            is_absolute |= node.name == "abspath"
            inner = inner[1:] if READS_A_PATH.fullmatch(node.name) or is_own_name(node) else inner
        pending += [PlannedNode(each, attribute, is_absolute) for each in reversed(inner)]


def attribute_name(block: syntax.Block, item: syntax.Argument | syntax.Block) -> str:
    kind = {"resource": (), "locals": ("local",), "variable": ("var",)}.get(block.name, (block.name,))
    return ".".join([*kind, *block.labels, item.name])


def is_own_name(node: syntax.Node) -> bool:
    """A module's copy has the name of its folder too, unless its path ends in `..`."""
    return (
        isinstance(node, syntax.FunctionCall)
        and "".join(node.span.text.split()) == "basename(abspath(path.module))"
    )
