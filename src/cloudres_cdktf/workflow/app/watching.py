"""Waiting for a project's source files to be saved."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from cloudres_cdktf.config.project import FILE_NAME, Project
from cloudres_cdktf.workflow.model.selection import matches

_SOURCES = "*.{py,ts,js,go,java,cs,json,yaml,yml,toml,csv,tf,tftpl,tpl,sh}"
_NOT_SOURCES = {"node_modules", "__pycache__", "site-packages"}


def saves(project: Project) -> Iterator[list[Path]]:
    """Yields nothing changed as soon as it is watching, and from then on the files whose content changed."""
    root, output = project.directory.resolve(), project.output.resolve()
    usual = Project.read(root).output.resolve() if project.file.exists() else output
    outputs = (f"{output}{os.sep}", f"{usual}{os.sep}", f"{usual}.")  # The last are the environments'.
    patterns = [pattern.removeprefix("./").replace("**/", "{*/,}") for pattern in project.watch_patterns]

    def is_source(_change: object, name: str) -> bool:
        file = Path(name)
        if not file.is_relative_to(root) or str(file).startswith(outputs) or ".tfstate" in file.name:
            return False
        relative = file.relative_to(root)
        if any(part.startswith(".") or part in _NOT_SOURCES for part in relative.parent.parts):
            return file.is_relative_to(project.bindings.resolve()) and file.suffix == ".py"
        return any(
            matches(relative.as_posix(), pattern) for pattern in (FILE_NAME, *(patterns or [_SOURCES]))
        )

    # An app that writes one of its own source files would otherwise set itself off for ever.
    seen: dict[Path, int | None] = {}
    batches = watchfiles.watch(
        root, watch_filter=is_source, rust_timeout=200, yield_on_timeout=True, ignore_permission_denied=True
    )
    for index, batch in enumerate(batches):
        contents = {Path(name): _digest(Path(name)) for _, name in batch}
        changed = sorted(
            file for file, digest in contents.items() if file not in seen or seen[file] != digest
        )
        seen |= contents
        if changed or index == 0:
            yield [file.relative_to(root) for file in changed]


def _digest(file: Path) -> int | None:
    with suppress(OSError):
        return hash(file.read_bytes())
    return None
