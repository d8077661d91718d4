"""A digest of all that a stack is made from, which is the same in every checkout."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.digests import checksum, digest
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.blocks import COMMENT, LABEL_COUNTS, ConfigBlock
from cloudres_cdktf.config.files.module_files import is_local
from cloudres_cdktf.config.links import linked_sources
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.given_variables import given_variables
from cloudres_cdktf.workflow.model.stacks import Stack, variables
from cloudres_cdktf.workflow.secrets.masking import strings

_READS_A_FILE = re.compile(r"\b(?:file(?:exists|set|base64|md5|(?:base64)?sha\d+)?|templatefile)\(([^,)]*)")
_LEAVES_THE_FOLDER = re.compile(r"\.\.[/\\]|path\.cwd|pathexpand\(")
_FIXED_REVISION = re.compile(r"[?&]ref=([0-9a-f]{40}|v?\d+\.\d+)")
_READING_THE_DISK = ("archive_file", "external", "local_file", "local_sensitive_file")


def fingerprint(stack: Stack, context: CommandContext, read: Mapping[str, Any]) -> str:
    """`read` has the values that it takes from other stacks. Empty if it takes anything unknown."""
    files = {
        os.path.relpath(file, stack.directory).replace(os.sep, "/"): _content(file)
        for file in (
            *outdir.synthesized_files(stack.directory),
            *outdir.copied_files(stack.directory),
            *_beside(stack),
        )
        if file != stack.configuration_file and file.name not in (outdir.LOCATIONS, *outdir.HCL_COMPANIONS)
    }
    content = list(_blocks(stack))
    if any(_is_in_doubt(block, files, context.project.directory) for block in content):
        return ""
    pins, name = Pins.read(context.project), stack.directory.name
    protected = sorted(address for address, each in stack.constructs.items() if each.protected)
    versions = [pins.providers.get(name) or {}, pins.modules.get(name) or {}]
    return digest(
        [content, files, protected, stack.dependencies, versions, _variables(stack, context), read]
    )[:32]


def _blocks(stack: Stack) -> Iterator[ConfigBlock]:
    """Without comments, and without the places of states, which differ between checkouts."""
    links = linked_sources(stack.configuration)
    for section, labels, body in stack.all_blocks(*LABEL_COUNTS):
        left_out = (COMMENT, "backend", "cloud") if section == "terraform" else (COMMENT,)
        if not (section == "data" and labels[1] in links):
            yield ConfigBlock(
                section, labels, {key: value for key, value in body.items() if key not in left_out}
            )


def _is_in_doubt(block: ConfigBlock, files: Collection[str], project: Path) -> bool:
    def is_shipped(text: str) -> bool:
        return (
            f"{outdir.ASSETS}/" in text
            or text.strip('" ').removeprefix("${path.module}/").removeprefix("./") in files
        )

    source = str(block.body.get("source"))
    if block.section == "module" and not (block.body.get("version") or _FIXED_REVISION.search(source)):
        folder = source.removeprefix("./") + "/"
        if not (is_local(source) and any(file.startswith(folder) for file in files)):
            return True
    texts = list(strings(block.body))
    if block.section == "data" and block.labels[0] == "terraform_remote_state":
        return True
    if block.section == "data" and block.labels[0] in _READING_THE_DISK and not any(map(is_shipped, texts)):
        return True
    return any(
        str(project) in text
        or _LEAVES_THE_FOLDER.search(text)
        or not all(map(is_shipped, _READS_A_FILE.findall(text)))
        for text in texts
    )


def _variables(stack: Stack, context: CommandContext) -> list[Any]:
    """Ephemeral ones are left out, since they must not be stored and cannot change an object."""
    names, given = variables(stack) - variables(stack, "ephemeral"), given_variables(context, stack)
    return [
        {name: text for name, text in given.assignments if name in names},
        [context.env.get(f"TF_VAR_{name}") for name in sorted(names)],
        [_content(file) for file in given.files] if names else [],
    ]


def _beside(stack: Stack) -> Iterator[Path]:
    for top in outdir.copied_beside(stack.directory):
        yield from (file for file in (top, *top.rglob("*")) if file.is_file())


def _content(file: Path) -> str | None:
    with suppress(OSError):
        return (
            os.readlink(file)
            if file.is_symlink() and not file.is_file()
            else checksum(file) + "x" * os.access(file, os.X_OK)
        )
    return None
