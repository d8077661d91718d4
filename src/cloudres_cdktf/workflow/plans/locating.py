"""From a place in Terraform's configuration back to the construct and the line of Python behind it."""

from __future__ import annotations

import json
import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from cloudres_cdktf.config.addresses import element_of
from cloudres_cdktf.config.assumptions import is_assumption, output_that_says
from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES, LABEL_COUNTS, blocks
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.model.results import Problem
from cloudres_cdktf.workflow.model.stacks import Stack, StackConstruct, instance_path
from cloudres_cdktf.workflow.secrets.masking import Secrets

_JSON_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\],]')
_HCL_ATTRIBUTE = re.compile(r"( *)([\w-]+) *= ")
_HINTS = {
    "Error acquiring the state lock": (
        "Another run is using this stack's state. Try again when it has finished, or wait for it "
        "with `-- -lock-timeout=10m`."
    ),
    "Backend configuration changed": (
        "Add --migrate-state to copy the state to the new backend, or --reconfigure to leave it where it is."
    ),
    "Saving a generated plan is currently not supported": (
        "So with remote execution, RemoteBackend cannot apply the plan that was shown. Use CloudBackend "
        "for the same workspace, which needs no migration."
    ),
    "not allowed for workspaces with a VCS connection": (
        "HCP Terraform applies this workspace from its repository. Commit the synthesized stack there, or "
        "disconnect the workspace."
    ),
    "No value for required variable": "Give it with --var NAME=VALUE, --var-file FILE or TF_VAR_NAME.",
    "Saved plan is stale": "The state changed after this plan was made, so it was not applied. Deploy again.",
}

_Keys = list[Any]


def locate(diagnostics: Sequence[Diagnostic], stack: Stack, secrets: Secrets) -> list[Problem]:
    ours = [diagnostic for diagnostic in diagnostics if diagnostic.file == stack.configuration_file.name]
    text = stack.text if ours else b""
    if stack.is_hcl:
        lines = text.decode(errors="replace").split("\n")
        keys = {diagnostic: _hcl_keys(diagnostic, lines) for diagnostic in ours}
    else:
        offsets = {diagnostic: _offset(diagnostic, text) for diagnostic in ours}
        by_offset = _json_keys(text, offsets.values())
        keys = {diagnostic: by_offset[offset] for diagnostic, offset in offsets.items()}
    return [_problem(diagnostic, keys.get(diagnostic, []), stack, secrets) for diagnostic in diagnostics]


def _offset(diagnostic: Diagnostic, text: bytes) -> int:
    """A remote run tells only the line."""
    if diagnostic.byte is not None or not diagnostic.line:
        return diagnostic.byte or 0
    return len(text) - len(text.split(b"\n", diagnostic.line - 1)[-1].lstrip())


def constructs_at(stack: Stack, file: str, lines: Iterable[int]) -> dict[int, StackConstruct]:
    """What made each of these lines of a file in the stack's folder. A module's lines are its call's."""
    if file != stack.configuration_file.name:
        addresses = dict.fromkeys(lines, _module_of(file, stack))
    else:
        # The parser counts characters, and `_json_keys` bytes.
        text = stack.text.decode("utf-8" if stack.is_hcl else "latin-1")
        rows = text.split("\n")
        starts = [0, *accumulate(len(row) + 1 for row in rows)]
        # A line's last character lies within what the line opens or sets.
        ends = {
            line: starts[line - 1] + max(len(rows[line - 1].rstrip(" ,\r")) - 1, 0)
            for line in lines
            if 0 < line <= len(rows)
        }
        keys = _block_keys(text, ends.values()) if stack.is_hcl else _json_keys(stack.text, ends.values())
        addresses = {line: _element(keys[offset], stack)[0] for line, offset in ends.items()}
    return {line: made for line, found in addresses.items() if (made := stack.constructs.get(found or ""))}


def _block_keys(text: str, offsets: Iterable[int]) -> dict[int, _Keys]:
    """As `_json_keys`, for HCL, and only down to the element."""
    from cloudres_cdktf.hcl_syntax import parse, syntax

    spans: list[tuple[int, int, _Keys]] = []
    providers: Counter[tuple[str, ...]] = Counter()
    for block in parse(text, "main.tf").items:
        if not isinstance(block, syntax.Block):
            continue
        keys: _Keys = [block.name, *block.labels]
        if block.name == "provider":
            keys.append(providers[block.labels])
            providers[block.labels] += 1
        if block.name == "locals":
            spans += [(item.span.start, item.span.end, [*keys, item.name]) for item in block.items]
        else:
            spans.append((block.span.start, block.span.end, keys))
    starts = [start for start, _, _ in spans]
    found = {offset: bisect_right(starts, offset) - 1 for offset in offsets}
    return {at: spans[index][2] if index >= 0 and at < spans[index][1] else [] for at, index in found.items()}


def _problem(diagnostic: Diagnostic, keys: _Keys, stack: Stack, secrets: Secrets) -> Problem:
    element, inner_keys = _element(keys, stack)
    address = diagnostic.address
    # The output that checks an `if reference:` has that line, whichever resource failed the check.
    if is_assumption(diagnostic.detail) and not stack.is_hcl:
        address, inner_keys = output_that_says(diagnostic.detail, stack.configuration) or address, []
    if address is None or address.startswith("provider["):
        address = (
            element
            or _module_of(diagnostic.file, stack)
            or _first_named(diagnostic.summary, stack)
            or address
        )
    construct = stack.constructs.get(address or "") or stack.constructs.get(element_of(address or ""))
    path = (
        construct.path if construct and construct.address == address else instance_path(stack, address or "")
    )
    attribute = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in inner_keys)
    # The text of the configuration is left out: it may hold a secret, and the attribute says as much.
    detail = "\n\n".join(filter(None, ["\n".join(diagnostic.values), diagnostic.detail]))
    return Problem(
        stack.name,
        diagnostic.severity,
        secrets.mask(diagnostic.summary),
        secrets.mask(detail),
        address=address,
        path=path,
        attribute=attribute.removeprefix(".") or None,
        file=construct.file if construct else None,
        line=construct.line if construct else None,
        callers=construct.callers if construct else (),
        terraform_place=f"{diagnostic.file}:{diagnostic.line}" if diagnostic.file else None,
        hint=next((hint for phrase, hint in _HINTS.items() if phrase in diagnostic.summary), None),
    )


def _element(keys: _Keys, stack: Stack) -> tuple[str | None, _Keys]:
    """The address that the keys lead to, and the keys within it."""
    match keys:
        case ["provider", str(name), *rest]:
            index = rest.pop(0) if rest and isinstance(rest[0], int) else 0
            named = [block for block in blocks(stack.configuration, "provider") if block.labels == (name,)]
            return named[index].address if index < len(named) else f"provider.{name}", rest
        case [str(section), *rest] if section in ADDRESS_PREFIXES:
            count = LABEL_COUNTS[section] or 1  # A local is named by its key.
            if len(rest) >= count and all(isinstance(label, str) for label in rest[:count]):
                return ADDRESS_PREFIXES[section] + ".".join(rest[:count]), rest[count:]
    return None, keys


def _json_keys(text: bytes, offsets: Iterable[int]) -> dict[int, _Keys]:
    """The keys and indexes that lead to each offset, in one pass."""
    found = {}
    keys: _Keys = []  # An object's entry is None until its next key is read.
    tokens = _JSON_TOKEN.finditer(text)
    token = next(tokens, None)
    for offset in sorted(set(offsets)):
        while token and token.start() <= offset:
            symbol = token[0]
            if symbol in (b"{", b"["):
                keys.append(None if symbol == b"{" else 0)
            elif symbol in (b"}", b"]"):
                keys.pop()
            elif symbol == b",":
                keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else None
            elif keys and keys[-1] is None:
                keys[-1] = json.loads(symbol)
            token = next(tokens, None)
        opens_here = text[offset : offset + 1] in (b"{", b"[")
        found[offset] = [key for key in (keys[:-1] if opens_here else keys) if key is not None]
    return found


def _hcl_keys(diagnostic: Diagnostic, lines: Sequence[str]) -> _Keys:
    keys: _Keys = re.findall(r"[\w-]+", diagnostic.context)
    above = lines[: diagnostic.line]
    if keys == ["locals"]:
        attributes = (_HCL_ATTRIBUTE.match(line) for line in reversed(above))
        return keys + [match[2] for match in attributes if match and len(match[1]) == 2][:1]
    if keys[:1] == ["provider"]:
        keys.append(max(sum(line.startswith(f"{diagnostic.context} {{") for line in above) - 1, 0))
    attribute = _HCL_ATTRIBUTE.match(above[-1]) if above else None
    return keys + ([attribute[2]] if attribute else [])


def _module_of(file: str | None, stack: Stack) -> str | None:
    for block in blocks(stack.configuration, "module") if file else ():
        name, source = block.labels[0], posixpath.normpath(str(block.body.get("source")))
        if str(file).startswith((f"{source}/", f".terraform/modules/{name}/", f".terraform/modules/{name}.")):
            return f"module.{name}"
    return None


def _first_named(summary: str, stack: Stack) -> str | None:
    """A cycle has no place, only a list of addresses."""
    named = (element_of(word) for word in re.findall(r"[\w.-]+", summary))
    return next((address for address in named if address in stack.constructs), None)
