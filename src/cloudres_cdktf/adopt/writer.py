"""Formats written Python, and saves it without harming a file that is there."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs
from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.printer import Printer
from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError


def names_read(groups: Sequence[Sequence[py.Statement]]) -> set[str]:
    tops = (top for group in groups for each in group for top in (each.value, each.into) if top)
    codes = (code for top in tops for code in py.walk(top))
    return {code.name for code in codes if isinstance(code, py.Name)}


def print_groups(
    printer: Printer, groups: Sequence[Sequence[py.Statement]], indent: str, kept: Iterable[str] = ()
) -> str:
    """Statements, with a blank line between groups. A variable is left out unless it is read or kept."""
    read = {*names_read(groups), *kept}
    return "\n\n".join(
        "\n".join(
            printer.statement(
                statement if statement.target in read else attrs.evolve(statement, target=None), indent
            )
            for statement in group
        )
        for group in groups
    )


def format_source(source: str, destination: Path | None = None) -> str:
    """Sorts the imports and lays out the code, by the ruff settings that apply at the destination."""
    file = (destination or Path("main.py")).absolute()
    # Without settings, ruff takes what is in its working folder for the project's own packages.
    root = Project.locate(file.parent)
    source = _ruff(source, root, "check", f"--stdin-filename={file}", "--select=I001", "--fix-only")
    return _ruff(source, root, "format", f"--stdin-filename={file}")


def refuse_to_overwrite(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise CloudresError(f"{path} exists. Choose another file, or pass --force to replace it.")


def save(path: Path, source: str, *, force: bool = False) -> None:
    if not force:
        refuse_to_overwrite([path])
    if path.is_dir():
        raise CloudresError(f"{path} is a folder. Name a Python file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_text(path, source)


def _ruff(source: str, folder: Path | None, *arguments: str) -> str:
    command = [find_ruff_bin(), *arguments, "--quiet", "--no-cache", "--no-force-exclude", "-"]
    result = subprocess.run(command, input=source.encode(), cwd=folder, capture_output=True, check=False)
    if result.returncode:
        raise CloudresError(f"ruff could not format the code:\n{result.stderr.decode().strip()}")
    return result.stdout.decode().replace("\r\n", "\n")
