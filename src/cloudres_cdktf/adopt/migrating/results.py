"""What a migration found. Files are relative to the project's folder, with `/`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs


@attrs.frozen(order=True)
class SourceLine:
    """A line in one of the project's files."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@attrs.frozen
class ValueDifference:
    """An attribute that differs between the old and the new output, with the cause if it is known."""

    path: str
    """The construct's, or the stack's for a setting."""
    address: str
    attribute: str
    """Such as `rule[0].port`. Empty where the whole block differs."""
    old: str | None
    """Like `new`: JSON, a description in parentheses such as `(sensitive)`, or None where it is not set."""
    new: str | None
    cause: str
    remedy: str
    """How to keep the old value."""
    source: SourceLine | None = None


@attrs.frozen
class RefusedInput:
    """A value that CDKTF let through and that is refused here, with its line and the remedy."""

    source: SourceLine
    message: str
    remedy: str = ""
    """How to keep the old value, where the message does not say."""


@attrs.frozen
class MigrationReport:
    """What a migration changes in a project, and how the old and the new output compare."""

    core: str
    rewritten: list[str]
    """The Python files whose imports change."""
    packages: Mapping[str, str]
    """For each prebuilt package, the bindings that take its place."""
    bindings: list[str]
    """`SOURCE VERSION` of each provider and module whose bindings are generated."""
    settings: Mapping[str, Any]
    """What changes in cdktf.json."""
    file_name_uses: list[SourceLine]
    """Code that names `cdk.tf.json`."""
    refusals: list[RefusedInput]
    compared: bool
    """False if the new program could not get as far as a configuration."""
    differences: list[ValueDifference]
    python_core_obstacle: str | None
    """Why the project cannot use the Python core, or None if it can."""
    notes: list[str]
    failure: str = ""
    """How the new program failed, other than by a refusal."""
    changed_files: int = 0
    """How many files the migration adds, changes or removes, bindings included."""
    backup: Path | None = None
    """Holds the originals, once the changes are written."""
    moves: Mapping[str, Mapping[str, str]] = attrs.Factory(dict)
    """For each stack, the new address of each old one that gets a `moved` block."""

    @property
    def same(self) -> bool:
        return self.compared and not (self.refusals or self.differences or self.failure)

    @property
    def written(self) -> bool:
        return self.backup is not None


def source_line(root: Path, file: str | Path, line: int) -> SourceLine:
    path = Path(file)
    return SourceLine((path.relative_to(root) if path.is_relative_to(root) else path).as_posix(), line)
