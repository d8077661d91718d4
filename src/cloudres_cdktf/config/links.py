"""Values that one stack reads from another's state."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.blocks import COMMENT, blocks, objects
from cloudres_cdktf.hcl_syntax.templates import code_spans

CROSS_STACK_OUTPUT = "cross-stack-output-"
CROSS_STACK_INPUT = "cross-stack-reference-input-"
NULL_FLAG = "--is-null"
"""Ends the name of an output that is in the state only while the output of the name before it is null."""

_STATE = rf"data\.terraform_remote_state\.({CROSS_STACK_INPUT}[\w-]+)\.outputs"
CROSS_STACK_REFERENCE = lazy_pattern(rf"{_STATE}\.({CROSS_STACK_OUTPUT}[\w-]*)")
"""Its groups are the data source and the output."""

# The flag is read by index, so that it is not taken for a reference.
_NULLABLE_REFERENCE = lazy_pattern(
    rf'\(can\({_STATE}\["[\w-]+{NULL_FLAG}"\]\) \? null : (?P<plain>{CROSS_STACK_REFERENCE.pattern})\)'
)
_NEVER_NULL = lazy_pattern(r"\$\{(?!(?:var|local|module|data)\.)[\w-]+\.[\w-]+(?:(?:\[\d+\])?\.id)?\}")
_READING_SECTIONS = (
    *("resource", "data", "ephemeral", "action", "module"),
    *("provider", "output", "locals", "check", "import"),
)
_NAME_OR_PARENTHESIS = lazy_pattern(r"(?<![\w.-])[^\W\d][\w-]*\(?|[()]")


def complete_links(configurations: Mapping[str, dict[str, Any]]) -> None:
    """Let nulls cross between these stacks, given by name. Doing it again changes nothing.

    Terraform leaves a null output out of the state, where it looks like one that was never deployed. So
    the producer also stores that it is null, and only then does the reader take null.
    """
    producers: dict[str, list[dict[str, Any]]] = {}
    for configuration in configurations.values():
        for outputs in objects(configuration.get("output")):
            for name, body in list(outputs.items()):
                shared = name.startswith(CROSS_STACK_OUTPUT) and not name.endswith(NULL_FLAG)
                if shared and isinstance(body, dict) and _may_be_null(body.get("value")):
                    producers.setdefault(name, []).append(outputs)
    if not producers:
        return
    for configuration in configurations.values():
        if any(block.labels[1].startswith(CROSS_STACK_INPUT) for block in blocks(configuration, "data")):
            for block in blocks(configuration, *_READING_SECTIONS):
                for key, value in block.body.items():
                    if key != COMMENT and (block.section == "locals" or key != "depends_on"):
                        block.body[key] = _rewritten(value, partial(_taking_nulls, nullable=producers))
    for name, sections in producers.items():
        for outputs in sections:
            flag = f"${{({outputs[name]['value'][2:-1]}) == null ? true : null}}"
            outputs[name + NULL_FLAG] = {"value": flag, "sensitive": True}


def plain_references(template: str) -> str:
    """Without what `complete_links` puts around a reference."""
    return _NULLABLE_REFERENCE.sub(r"\g<plain>", template) if NULL_FLAG in template else template


def with_references_replaced(
    configuration: Mapping[str, Any], links: Collection[tuple[str, str]], expression: str
) -> dict[str, Any]:
    """A copy with an expression in place of each of these pairs of a data source and an output."""

    def replace(template: str) -> str:
        for reference in list(CROSS_STACK_REFERENCE.finditer(template)):
            if reference.groups() in links:
                template = template.replace(_or_null(reference), reference[0])
        return CROSS_STACK_REFERENCE.sub(
            lambda reference: expression if reference.groups() in links else reference[0], template
        )

    return dict(_rewritten(dict(configuration), replace))


def names_in(template: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where each name starts in a template's code, with the functions called around it or by it."""
    opened: list[str] = []
    for start, end in code_spans(template):
        for token in _NAME_OR_PARENTHESIS.finditer(template, start, end):
            if token[0] == ")":
                del opened[-1:]
            elif token[0].endswith("("):
                opened.append(token[0][:-1])
            if token[0] not in ("(", ")"):
                yield token.start(), tuple(opened)


def _may_be_null(value: Any) -> bool:
    """A template of more than one expression gives text."""
    if not (isinstance(value, str) and value.startswith("${")) or _NEVER_NULL.fullmatch(value):
        return False
    return [end for _, end in code_spans(value) if value.startswith(("}", "~}"), end)] == [len(value) - 1]


def _taking_nulls(template: str, nullable: Collection[str]) -> str:
    template = plain_references(template)
    for start, calls in reversed(list(names_in(template))):
        reference = CROSS_STACK_REFERENCE.match(template, start)
        # `try` and `can` catch the missing output, and what was deployed that way must keep its value.
        if reference and reference[2] in nullable and not {"try", "can"}.intersection(calls):
            template = template[:start] + _or_null(reference) + template[reference.end() :]
    return template


def _or_null(reference: re.Match[str]) -> str:
    flag = f'data.terraform_remote_state.{reference[1]}.outputs["{reference[2]}{NULL_FLAG}"]'
    return f"(can({flag}) ? null : {reference[0]})"


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A copy, in which each template that reads another stack is rewritten."""
    if isinstance(value, dict):
        return {_rewritten(key, rewrite): _rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) and CROSS_STACK_INPUT in value else value
