"""The options that operations share, and the arguments that each stack's Terraform gets from them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, other_configuration_files, variables
from cloudres_cdktf.workflow.model.workspace_name import selected_workspace

_ALSO_FOR_APPLY = ("-lock", "-lock-timeout", "-parallelism", "-state", "-state-out", "-backup")
_OURS = {
    "-out": "`cloudres diff` saves each plan as `plan` in its stack's folder",
    "-detailed-exitcode": "use `cloudres diff --detailed-exitcode`",
    "-auto-approve": "put --auto-approve before the `--`",
    "-generate-config-out": "`cloudres import` writes the configuration",
    "-refresh-only": "put --refresh-only before the `--`",
}


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _absolute_files(files: str | Path | Iterable[str | Path]) -> tuple[Path, ...]:
    return tuple(Path(file).absolute() for file in ([files] if isinstance(files, str | Path) else files))


def _backend_sources(sources: str | Path | Iterable[str | Path]) -> tuple[str, ...]:
    given = [sources] if isinstance(sources, str | Path) else sources
    return tuple(each if isinstance(each, str) and "=" in each else os.path.abspath(each) for each in given)


@attrs.frozen(kw_only=True)
class Options:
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
    reconfigure: bool = False
    """Use a changed backend as it is, and leave the state in the old one."""

    @property
    def selected_workspace(self) -> str | None:
        return selected_workspace(self.workspace)


def check(options: Options, stacks: Sequence[Stack]) -> None:
    """Refuse before anything runs what would otherwise fail half way."""
    declared = {name for stack in stacks for name in _declared(stack)} if options.variables else set()
    for name, value in options.variables.items():
        if name not in declared:
            raise WorkflowError(f"No stack declares the variable {name!r}.{suggestion(name, declared)}")
        if not isinstance(value, str):
            raise WorkflowError(f"Give the variable {name!r} as text, the way `-var` takes it.")
    for file in options.var_files:
        if not file.is_file():
            raise WorkflowError(f"There is no variables file {file}.")
    if options.migrate_state and options.reconfigure:
        raise WorkflowError(
            "--migrate-state takes the state along, and --reconfigure leaves it. Give only one."
        )
    for flag in map(flag_name, options.terraform_arguments):
        if flag in _OURS:
            raise WorkflowError(f"{flag} cannot be passed to Terraform: {_OURS[flag]}.")


def suggestion(word: str, known: Iterable[str]) -> str:
    match = closest(word, known)
    return "" if match is None else f" Did you mean {match!r}?"


def flag_name(argument: str) -> str:
    return re.sub("^--", "-", argument.partition("=")[0])


def variable_arguments(options: Options, stack: Stack) -> list[str]:
    declared = _declared(stack) if options.variables else set()
    return [
        *(f"-var-file={file}" for file in options.var_files),
        *(f"-var={name}={value}" for name, value in options.variables.items() if name in declared),
    ]


def _declared(stack: Stack) -> set[str]:
    texts = (file.read_text("utf-8", "replace") for file in other_configuration_files(stack))
    return variables(stack) | {name for text in texts for name in re.findall(r'variable\s+"([\w-]+)"', text)}


def passed_on(options: Options, wanted: Callable[[str], bool]) -> list[str]:
    """The user's own arguments with a wanted flag, each with the value that may follow it."""
    kept, keeping = [], False
    for argument in options.terraform_arguments:
        if argument.startswith("-"):
            keeping = wanted(flag_name(argument))
        if keeping:
            kept.append(argument)
    return kept


def apply_arguments(options: Options) -> list[str]:
    """A saved plan has settled everything but these."""
    return [*parallelism_arguments(options), *passed_on(options, _ALSO_FOR_APPLY.__contains__)]


def parallelism_arguments(options: Options) -> list[str]:
    return (
        [f"-parallelism={options.terraform_parallelism}"] if (options.terraform_parallelism or 0) > 0 else []
    )
