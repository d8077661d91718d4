"""The options that operations share."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import attrs


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _absolute_files(files: str | Path | Iterable[str | Path]) -> tuple[Path, ...]:
    return tuple(Path(file).absolute() for file in ([files] if isinstance(files, str | Path) else files))


def _backend_sources(sources: str | Path | Iterable[str | Path]) -> tuple[str, ...]:
    given = [sources] if isinstance(sources, str | Path) else sources
    return tuple(each if isinstance(each, str) and "=" in each else os.path.abspath(each) for each in given)


@attrs.frozen(kw_only=True)
class Options:
    """What the flags of a command ask for, such as variables, targets and Terraform's workspace."""

    variables: Mapping[str, str] = attrs.field(factory=dict, repr=False)
    """Values as `-var` takes them. Each goes to the stacks that declare it."""
    var_files: tuple[Path, ...] = attrs.field(default=(), converter=_absolute_files)
    targets: tuple[str, ...] = attrs.field(default=(), converter=_several)
    """Construct paths or addresses. A stack that holds none of them is left alone."""
    replace: tuple[str, ...] = attrs.field(default=(), converter=_several)
    refresh_only: bool = False
    migrate_state: bool = False
    ignore_missing_dependencies: bool = False
    parallelism: int = 8
    """Stacks at a time. Zero or less is no limit."""
    terraform_parallelism: int | None = None
    terraform_arguments: tuple[str, ...] = attrs.field(default=(), converter=_several, repr=False)
    workspace: str | None = None
    """Terraform's workspace, for every stack. By default that of `TF_WORKSPACE`."""
    backend_config: tuple[str, ...] = attrs.field(default=(), converter=_backend_sources, repr=False)
    """Files and `KEY=VALUE` pairs that complete every stack's backend."""
    changed: bool = False
    """Leave out the stacks that are made from the same as was last applied, and that no other affects."""
    with_dependencies: bool = False
    with_dependants: bool = False
    allow_recreate: bool = False
    """Apply a plan although it looks like a rename, or like a move between stacks."""
    reconfigure: bool = False
    """Use a changed backend as it is, and leave the state in the old one."""
