"""Reads a local module for the paths in it, and tells what Terraform makes its `path.module`."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from cloudres_cdktf.config.blocks import COMMENT, blocks
from cloudres_cdktf.config.files.module_files import (
    configuration_files,
    is_local,
    literally,
    module_source,
    read_json,
)
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.layout import lay_out
from cloudres_cdktf.hcl.strings import quote
from cloudres_cdktf.hcl.values import value_code
from cloudres_cdktf.hcl_syntax import parse, parse_file, syntax

_WITH_PATHS = ("variable", "locals", "resource", "data", "ephemeral", "action", "module", "output")


def module_blocks(folder: Path) -> list[syntax.Block]:
    files = (_parse_json(f) if f.suffix == ".json" else parse_file(f) for f in configuration_files(folder))
    return [item for file in files for item in file.items if isinstance(item, syntax.Block)]


def _parse_json(file: Path) -> syntax.Block:
    """Without a schema, a nested block is read as an argument."""
    content, lines = read_json(file), []
    try:
        for section, labels, body in (block for name in _WITH_PATHS for block in blocks(content, name)):
            if section == "variable":
                body = {"default": literally(body["default"])} if "default" in body else {}
            lines.append(" ".join([section, *map(quote, labels), "{"]))
            for name, value in body.items():
                if name != COMMENT and (section, name) != ("output", "description"):
                    lines.append(f"{name} = {lay_out(value_code(value), '', 0, functions=True)}")
            lines.append("}")
    except CloudresError as error:
        raise CloudresError(f"{file}: {error}") from None
    return parse("\n".join([*lines, ""]), str(file), numbered=False)


def local_source(block: syntax.Block) -> str | None:
    """The source of a call of a local module."""
    text = module_source(block)
    return text if text and is_local(text) else None


def called_path(base: str, source: str) -> str:
    return posixpath.normpath(posixpath.join(base, source.replace("\\", "/")))


def with_callees(root: Path, path: str, seen: set[str]) -> Iterator[list[syntax.Block]]:
    """The blocks of a module, and of each local one that it calls."""
    if path not in seen and (root / path).is_dir():
        seen.add(path)
        yield (found := module_blocks(root / path))
        for source in filter(None, map(local_source, found)):
            yield from with_callees(root, called_path(without_links(root, path), source), seen)


def without_links(root: Path, path: str) -> str:
    """Terraform replaces each link in a module's path by its target, which may be absolute."""
    found = Path()
    for part in Path(path).parts:
        if (root / found / part).is_symlink():
            target = found / os.readlink(root / found / part)
            found = Path(without_links(root, target.as_posix()))
        else:
            found = Path(os.path.normpath(found / part))
    return found.as_posix()
