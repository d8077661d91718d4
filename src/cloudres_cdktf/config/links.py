"""Values that one stack reads from another's state."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.blocks import COMMENT, blocks, objects
from cloudres_cdktf.config.encryption import encryption_of, share_keys
from cloudres_cdktf.hcl_syntax.templates import code_spans

CROSS_STACK_OUTPUT = "cross-stack-output-"
CROSS_STACK_INPUT = "cross-stack-reference-input-"
NULL_FLAG = "--is-null"
"""Ends the name of an output that is in the state only while the output of the name before it is null."""

SECRET_FLAG = "--is-secret"
"""Ends the name of an output that is 1 if the output of the name before it is sensitive, and else 0."""
FLAGS = (NULL_FLAG, SECRET_FLAG)

_STATE = rf"data\.terraform_remote_state\.({CROSS_STACK_INPUT}[\w-]+)\.outputs"
CROSS_STACK_REFERENCE = lazy_pattern(rf"{_STATE}\.({CROSS_STACK_OUTPUT}[\w-]*)")
"""Its groups are the data source and the output."""

# The flag is read by index, so that it is not taken for a reference.
_NULLABLE_REFERENCE = lazy_pattern(
    rf'\(can\({_STATE}\["[\w-]+{NULL_FLAG}"\]\) \? null : (?P<plain>{CROSS_STACK_REFERENCE.pattern})\)'
)
_MARKED_REFERENCE = lazy_pattern(
    rf"\[for v in \[(?P<plain>{CROSS_STACK_REFERENCE.pattern})\] : \[v, sensitive\(v\)\]"
    rf'\[try\({_STATE}\["[\w-]+{SECRET_FLAG}"\], 1\)\]\]\[0\]'
)
_RESOURCE_ID = lazy_pattern(r"\$\{(?!(?:var|local|module|data)\.)([\w-]+)\.[\w-]+(?:\[[^]]+\])?\.id\}")
_COPIED_INPUT = lazy_pattern(r"(terraform_data\.[\w-]+(?:\[[^]]+\]|\.\*)?)\.output\b(.*)")
_NEVER_NULL = lazy_pattern(r"\$\{(?!(?:var|local|module|data)\.)[\w-]+\.[\w-]+(?:(?:\[\d+\])?\.id)?\}")
_READING_SECTIONS = (
    *("resource", "data", "ephemeral", "action", "module"),
    *("provider", "output", "locals", "check", "import", "variable"),
)
_NAME_OR_PARENTHESIS = lazy_pattern(r"(?<![\w.-])[^\W\d][\w-]*\(?|[()]")


def complete_links(configurations: Mapping[str, dict[str, Any]], secret_ids: Collection[str] = ()) -> None:
    """Let nulls and the marks on secrets cross between these stacks, which are given by path.

    A state holds neither: a null output is left out, and a reader gets every value unmarked. So the producer
    also stores flags, from which the reader restores both. `secret_ids` are the types whose id is sensitive.
    Doing it again changes nothing.
    """
    nullable, markable = set(), set()
    flags: list[tuple[dict[str, Any], str, str]] = []
    for configuration in configurations.values():
        for outputs in objects(configuration.get("output")):
            for name, body in outputs.items():
                value = body.get("value") if is_link(name) and isinstance(body, dict) else None
                code = _code_of(value)
                if code and not _NEVER_NULL.fullmatch(str(value)):
                    nullable.add(name)
                    flags.append((outputs, name + NULL_FLAG, f"({code}) == null ? true : null"))
                is_id = _RESOURCE_ID.fullmatch(str(value))
                if isinstance(value, str) and "${" in value and (not is_id or is_id[1] in secret_ids):
                    markable.add(name)
                    flags.append((outputs, name + SECRET_FLAG, _secrecy_of(code or f'"{value}"')))
    for configuration in configurations.values() if flags else ():
        if linked_sources(configuration):
            for block in blocks(configuration, *_READING_SECTIONS):
                for key, value in block.body.items():
                    if key != COMMENT and (block.section == "locals" or key != "depends_on"):
                        block.body[key] = _rewritten(
                            value, partial(_completed, nullable=nullable, markable=markable)
                        )
    for outputs, name, expression in flags:
        outputs[name] = {"value": f"${{{expression}}}", "sensitive": True}
    for path, producer in configurations.items():
        for stack, reader in configurations.items() if encryption_of(producer) else ():
            if source_name(path) in linked_sources(reader):
                share_keys(producer, reader, source_name(path), stack)


def source_name(producer_path: str) -> str:
    """Of the data source through which the stack at this path is read."""
    return CROSS_STACK_INPUT + re.sub(r"[^\w-]", "", producer_path.replace("/", "--"), flags=re.ASCII)


def is_link(output: str) -> bool:
    """Whether an output of this name carries a value to other stacks."""
    return output.startswith(CROSS_STACK_OUTPUT) and not output.endswith(FLAGS)


def linked_sources(configuration: Mapping[str, Any]) -> list[str]:
    """The names of the data sources through which a stack reads others."""
    names = (block.labels[1] for block in blocks(configuration, "data"))
    return [name for name in names if name.startswith(CROSS_STACK_INPUT)]


def plain_references(template: str) -> str:
    """Without what `complete_links` puts around a reference."""
    for flag, pattern in ((NULL_FLAG, _NULLABLE_REFERENCE), (SECRET_FLAG, _MARKED_REFERENCE)):
        template = pattern.sub(r"\g<plain>", template) if flag in template else template
    return template


def with_references_replaced(
    configuration: Mapping[str, Any], links: Collection[tuple[str, str]], expression: str
) -> dict[str, Any]:
    """A copy with an expression in place of each of these pairs of a data source and an output."""

    def replace(template: str) -> str:
        for reference in list(CROSS_STACK_REFERENCE.finditer(template)):
            if reference.groups() in links:
                template = template.replace(_or_null(reference), reference[0])
                template = template.replace(_marked(reference, reference[0]), reference[0])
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


def _code_of(value: Any) -> str | None:
    """Of a template that is one expression, as that of every output for another stack is."""
    if not (isinstance(value, str) and value.startswith("${")):
        return None
    is_one = [end for _, end in code_spans(value) if value.startswith(("}", "~}"), end)] == [len(value) - 1]
    return value[2:-1] if is_one else None


def _secrecy_of(code: str) -> str:
    """Encoded, a value is marked if any part is. Without `issensitive`, `nonsensitive` needs a mark."""
    if copy := _COPIED_INPUT.fullmatch(code):  # Terraform drops the marks on the way to this attribute.
        code = f"[{code}, try({copy[1]}.input{copy[2]}, null)]"
    return f"[for v in [jsonencode({code})] : try(issensitive(v), can(nonsensitive(v)))][0] ? 1 : 0"


def _completed(template: str, nullable: Collection[str], markable: Collection[str]) -> str:
    template = plain_references(template)
    for start, calls in reversed(list(names_in(template))):
        if reference := CROSS_STACK_REFERENCE.match(template, start):
            # `try` and `can` catch the missing output, and what was deployed that way must keep its value.
            takes_null = reference[2] in nullable and not {"try", "can"}.intersection(calls)
            code = _or_null(reference) if takes_null else reference[0]
            code = _marked(reference, code) if reference[2] in markable else code
            template = template[:start] + code + template[reference.end() :]
    return template


def _flag(reference: re.Match[str], flag: str) -> str:
    return f'data.terraform_remote_state.{reference[1]}.outputs["{reference[2]}{flag}"]'


def _or_null(reference: re.Match[str]) -> str:
    return f"(can({_flag(reference, NULL_FLAG)}) ? null : {reference[0]})"


def _marked(reference: re.Match[str], code: str) -> str:
    """A conditional would be marked whichever way it went. Without its flag, a value counts as secret."""
    return f"[for v in [{code}] : [v, sensitive(v)][try({_flag(reference, SECRET_FLAG)}, 1)]][0]"


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A copy, in which each template that reads another stack is rewritten."""
    if isinstance(value, dict):
        return {_rewritten(key, rewrite): _rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) and CROSS_STACK_INPUT in value else value
