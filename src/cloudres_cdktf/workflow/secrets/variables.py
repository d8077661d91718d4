"""What a stack's secret variables may be set to. An error can quote one before any plan tells us."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import parse_expression, parse_file, syntax
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.given_variables import given_variables
from cloudres_cdktf.workflow.model.stacks import Stack, variables


def secret_values(context: CommandContext, stack: Stack) -> list[Any]:
    names = variables(stack, "sensitive") | variables(stack, "ephemeral")
    return list(_values(names, context, stack)) if names else []


def _values(names: Collection[str], context: CommandContext, stack: Stack) -> Iterator[Any]:
    yield from (
        block.body.get("default") for block in stack.all_blocks("variable") if block.labels[0] in names
    )
    given = given_variables(context, stack)
    for name, text in (
        *((name, context.env.get(f"TF_VAR_{name}", "")) for name in names),
        *given.assignments,
    ):
        if name in names:
            yield text
            with suppress(CloudresError):  # A list or a map is written as an expression.
                yield from (
                    _literals(parse_expression(text, name)) if text.lstrip().startswith(("[", "{")) else ()
                )
    for file in given.files:
        # Terraform reports a broken file better than we could.
        with suppress(CloudresError, OSError, ValueError, TypeError):
            yield from _in_file(file, names)


def _in_file(file: Path, names: Collection[str]) -> Iterator[Any]:
    if file.suffix == ".json":
        yield from (value for name, value in dict(json.loads(file.read_bytes())).items() if name in names)
        return
    for name, argument in parse_file(file).attributes.items():
        yield from _literals(argument.value) if name in names else ()


def _literals(node: syntax.Node) -> Iterator[str]:
    """The text and numbers that an expression is made of, without the keys of its objects."""
    if isinstance(node, syntax.Literal):
        yield node.span.text
    elif isinstance(node, syntax.Template):
        yield from (piece for piece in node.parts if isinstance(piece, str))
    for child in [node.value] if isinstance(node, syntax.CollectionItem) else node.children:
        yield from _literals(child)
