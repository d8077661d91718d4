"""The values of the flags that several commands share, and what they ask of the Python API."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from functools import wraps
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import click

from cloudres_cdktf.cli.display import Display
from cloudres_cdktf.workflow import Options, Workspace

if TYPE_CHECKING:
    from cloudres_cdktf.workflow import Plan


class Flags(NamedTuple):
    """One that a command does not take has its default."""

    app: str | None = None
    output: str | None = None
    environment: str | None = None
    context: Mapping[str, str] = {}
    workspace: str | None = None
    backend_config: tuple[str, ...] = ()
    skip_synth: bool = False
    verbose: bool = False
    no_color: bool = False
    as_json: bool = False
    markdown: bool = False
    summary: bool = False
    show_unknown: bool = False
    stacks: tuple[str, ...] = ()
    parallelism: int = 8
    terraform_parallelism: int | None = None
    terraform_arguments: tuple[str, ...] = ()
    variables: Mapping[str, str] = {}
    var_files: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    replace: tuple[str, ...] = ()
    refresh_only: bool = False
    changed: bool = False
    with_dependencies: bool = False
    with_dependants: bool = False
    reconfigure: bool = False
    migrate_state: bool = False
    ignore_missing_dependencies: bool = False
    auto_approve: bool = False
    allow_recreate: bool = False

    @property
    def options(self) -> Options:
        return Options(
            variables=self.variables,
            var_files=self.var_files,
            targets=self.targets,
            replace=self.replace,
            refresh_only=self.refresh_only,
            migrate_state=self.migrate_state,
            ignore_missing_dependencies=self.ignore_missing_dependencies,
            parallelism=self.parallelism,
            terraform_parallelism=self.terraform_parallelism,
            terraform_arguments=self.terraform_arguments,
            workspace=self.workspace,
            backend_config=self.backend_config,
            changed=self.changed,
            with_dependencies=self.with_dependencies,
            with_dependants=self.with_dependants,
            reconfigure=self.reconfigure,
            # Whoever is asked has seen the hint.
            allow_recreate=self.allow_recreate or not self.auto_approve,
        )

    def open(self, display: Display, app_output: IO[str] | None = None) -> Workspace:
        """By default the app prints to standard error, which keeps standard output for the result."""
        return Workspace.open(
            app=self.app,
            output=self.output,
            environment=self.environment,
            context=self.context,
            skip_synth=self.skip_synth,
            on_event=display.show,
            app_output=app_output or sys.stderr,
            verbose=self.verbose,
        )

    def display(self, *, animated: bool = True) -> Display:
        if self.as_json and self.markdown:
            raise click.UsageError("Give only one of --json and --markdown.")
        return Display(
            no_color=self.no_color,
            form="json" if self.as_json else "markdown" if self.markdown else "text",
            summary_only=self.summary,
            show_unknown=self.show_unknown,
            animated=animated,
        )

    def approval(self, display: Display) -> Callable[[Plan], bool]:
        if self.auto_approve:
            return lambda _plan: True
        if not (sys.stdin and sys.stdin.isatty()):
            raise click.ClickException(
                "There is no terminal to ask for approval on, so nothing was changed. "
                "Add --auto-approve to go ahead without asking."
            )
        return display.confirm


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared flags as its first argument, and its own by name."""

    @wraps(command)
    def call(**given: Any) -> None:
        command(Flags(**{name: given.pop(name) for name in Flags._fields if name in given}), **given)

    return call
