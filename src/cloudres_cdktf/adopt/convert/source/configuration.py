"""Reads a folder, a file or a text into top-level blocks."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt.convert.source.overrides import apply_override
from cloudres_cdktf.adopt.convert.source.providers import TYPED
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.files.module_files import is_override
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.modules import loaded_files
from cloudres_cdktf.hcl.blocks import Lookup
from cloudres_cdktf.hcl.renderer import render_with
from cloudres_cdktf.hcl_syntax import SourceError, parse, read_text
from cloudres_cdktf.hcl_syntax.syntax import Block

STANDARD_INPUT = "<stdin>"


@attrs.frozen
class Document:
    """One file. JSON is kept as data until the providers' schemas can tell its blocks from its arguments."""

    name: str
    content: Block | Mapping[str, Any]

    @classmethod
    def of(cls, name: str, text: str) -> Document:
        """Parses a file's text, as JSON or as HCL according to its name."""
        is_json = name.lower().endswith(".json") or (name == STANDARD_INPUT and text.lstrip().startswith("{"))
        return cls(name, _load_json(name, text) if is_json else parse(text, name))

    def outline(self) -> Block:
        """Enough of the file to tell which providers it needs."""
        if isinstance(self.content, Block):
            return self.content
        try:
            outline = {"terraform": self.content.get("terraform")} | dict(_typed_outlines(self.content))
        except CloudresError as error:
            raise CloudresError(f"{self.name}: {error}") from None
        return self._render(outline, lambda kind, type_, provider: None)

    def read(self, lookup: Lookup) -> Block:
        """Its blocks. For JSON, `lookup` gives the schemas that tell a block from an argument."""
        return self.content if isinstance(self.content, Block) else self._render(self.content, lookup)

    def _render(self, content: Mapping[str, Any], lookup: Lookup) -> Block:
        try:
            text = render_with(content, [lookup])
        except CloudresError as error:
            raise CloudresError(f"{self.name}: {error}") from None
        return parse(text, self.name, numbered=False)


def read_documents(path: Path) -> list[Document]:
    """Reads one file, or those that Terraform would load from a folder."""
    if not path.exists():
        raise CloudresError(
            f"{path} does not exist. Name a folder, a .tf or .tf.json file, or - for standard input."
        )
    files = loaded_files(path) if path.is_dir() else [path]
    if not files:
        raise CloudresError(f"{path} has no .tf or .tf.json files. Folders inside it are not searched.")
    return [Document.of(str(file), read_text(file)) for file in files]


def is_whole(path: Path) -> bool:
    """Whether this is all of a configuration. With the state of the whole, a part would destroy the rest."""
    return path.is_dir() or loaded_files(path.parent) == [path.parent / path.name]


def top_level_blocks(files: Sequence[Block]) -> list[Block]:
    """The blocks of all files, with override files applied."""
    found: list[Block] = []
    for overriding in (False, True):
        for file in files:
            if (is_override(Path(file.span.source.name)) and len(files) > 1) != overriding:
                continue
            for item in file.items:
                if not isinstance(item, Block):
                    raise SourceError(
                        item.span,
                        f"`{item.name}` is set outside any block. Variable files need no converting.",
                    )
                if overriding:
                    apply_override(found, _copy(item))
                else:
                    found.append(_copy(item))
    return found


def _copy(block: Block) -> Block:
    """Overrides change the copy, so that a file can be read again."""
    return replace(block, items=[_copy(item) if isinstance(item, Block) else item for item in block.items])


def _typed_outlines(content: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for kind in (*TYPED, "provider"):
        wanted = "version" if kind == "provider" else "provider"
        outlines = []
        for block in blocks(content, kind, strict=True):
            outline = {wanted: block.body[wanted]} if wanted in block.body else {}
            for label in reversed(block.labels):
                outline = {label: outline}
            outlines.append(outline)
        yield kind, outlines


def _load_json(name: str, text: str) -> Mapping[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found and not (key == "//" and isinstance(value, str) and isinstance(found[key], str)):
                raise CloudresError(f'{name}: "{key}" is given twice in one object. Put the two in a list.')
            found[key] = f"{found[key]}\n{value}" if key in found else value
        return found

    try:
        content = json.loads(text, parse_float=Decimal, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise CloudresError(f"{name}:{error.lineno}: Syntax error in JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise CloudresError(f"{name} is nested too deeply, or has too long a number.") from None
    if not isinstance(content, dict):
        raise CloudresError(f"{name} must hold one JSON object.")
    return content
