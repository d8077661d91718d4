"""The commands as a Python API. Each imports its action when it is called, and so pays for no other."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, TypeVar

import attrs

from cloudres_cdktf.common.process import process_variables
from cloudres_cdktf.config.files.lookup_file import LOOKUP_FILE, LookupEntry, read_lookups
from cloudres_cdktf.config.project import ENVIRONMENT, Project
from cloudres_cdktf.workflow.app.locks import held_for
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import Environment
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.options import Options
from cloudres_cdktf.workflow.model.stacks import Stack, StackConstruct

if TYPE_CHECKING:
    from cloudres_cdktf.workflow.model.results import (
        DepartedStack,
        Event,
        ExportedModule,
        Listing,
        Plan,
        RefreshedLookup,
        Report,
        StateMove,
        TracedFindings,
    )
    from cloudres_cdktf.workflow.model.upgrades import ProviderUpgrade

_DEFAULTS = Options()
_Question = TypeVar("_Question")


@attrs.frozen
class Workspace:
    """A project and its stacks. Terraform's workspace is another thing: see `Options.workspace`.

    Each operation synthesizes first, and takes stack globs, which may be left out for an only stack. A
    request that cannot be carried out raises `CloudresError` before anything changes. A failure of
    Terraform is in the returned `Report`.

    Ctrl-C raises `Interrupted`, which has the report so far. `approve` is asked about each plan that has
    changes. It and `on_event` are called in your thread, one at a time. An event is an `Annotation`, a
    `Progress`, a `Problem`, a `Plan` or a `StackResult`. With `env`, two workspaces can use two accounts at
    once, from two threads. `cloudres_cdktf.workflow.views` has the texts that the commands print.
    """

    project: Project
    skip_synth: bool = False
    on_event: Callable[[Event], None] | None = None
    app_output: IO[str] | None = None
    env: Mapping[str, str | None] = attrs.field(factory=dict, repr=False)
    verbose: bool = False
    environment: str | None = None
    context: Mapping[str, object] = attrs.field(factory=dict, repr=False)
    disposable: bool = False

    @classmethod
    def open(
        cls,
        directory: Path | str = ".",
        *,
        app: str | None = None,
        output: Path | str | None = None,
        environment: str | None = None,
        context: Mapping[str, object] | None = None,
        env: Mapping[str, str | None] | None = None,
        skip_synth: bool = False,
        on_event: Callable[[Event], None] | None = None,
        app_output: IO[str] | None = None,
        verbose: bool = False,
    ) -> Workspace:
        """`app` and `output` take the place of the settings in cdktf.json. With `app`, it may be missing.

        `environment` is the name of one in cdktf.json, and by default that of `CLOUDRES_ENV`.
        `context` is laid over the file's, key by key, and `env` over this process's variables, for the app
        and Terraform. None removes a variable. `verbose` makes an event of each run of Terraform.
        """
        standalone = (app or (output and skip_synth)) and Project.locate(directory) is None
        project = Project(directory) if standalone else Project.find(directory)
        if output and not project.directory.samefile(directory):
            output = Path(directory, output).absolute()
        if context and skip_synth:
            raise WorkflowError("Context is for the app, which this command does not run. Leave it out.")
        for name, value in (env or {}).items():
            if not isinstance(value, str | None):
                raise WorkflowError(f"Give the environment variable {name} as text, or as None to remove it.")
        if environment is None:
            environment = {**os.environ, **(env or {})}.get(ENVIRONMENT)
        settings = {name: str(value) for name, value in (("app", app), ("output", output)) if value}
        return cls(
            project=project.in_environment(environment).with_context(context or {}).overridden(settings),
            skip_synth=skip_synth,
            on_event=on_event,
            app_output=app_output,
            env=dict(env or {}),
            verbose=verbose,
            environment=environment or None,
            context=dict(context or {}),
        )

    def synth(self, *, hcl: bool = False, options: Options = _DEFAULTS) -> list[Stack]:
        """Run the app, and give its stacks in dependency order."""
        from cloudres_cdktf.workflow.actions.synth import synth

        return synth(attrs.evolve(context_of(self, options), skip_synth=False), hcl=hcl)

    def stacks(self, *, options: Options = _DEFAULTS) -> list[Stack]:
        """In dependency order."""
        from cloudres_cdktf.workflow.actions.synth import synth

        return synth(context_of(self, options))

    def watch(self) -> Iterator[list[Path]]:
        """Yields no file as soon as it is watching, and from then on the source files that were changed."""
        from cloudres_cdktf.workflow.app.watching import saves

        return saves(self.project)

    def listing(self, *, options: Options = _DEFAULTS) -> Listing:
        """The app's stacks, and those that have left it and have not been destroyed."""
        from cloudres_cdktf.workflow.actions.listing import list_stacks

        return list_stacks(context_of(self, options))

    def departed(self, *, options: Options = _DEFAULTS) -> list[DepartedStack]:
        """The states of stacks that have left the app and have not been destroyed."""
        return list(self.listing(options=options).departed)

    def forget(self, stack: str, *, options: Options = _DEFAULTS) -> list[DepartedStack]:
        """Stop reporting a stack that has left the app, and give its states. No object changes."""
        from cloudres_cdktf.workflow.actions.forget import forget

        return forget(context_of(self, options), stack)

    def graph(
        self,
        *stacks: str,
        format: Literal["mermaid", "dot"] = "mermaid",
        stacks_only: bool = False,
        options: Options = _DEFAULTS,
    ) -> str:
        """Constructs, references and stacks. Without globs, of every stack."""
        from cloudres_cdktf.workflow.actions.graph import graph

        return graph(context_of(self, options), stacks, format, stacks_only=stacks_only)

    def where(self, address: str, *, options: Options = _DEFAULTS) -> list[StackConstruct]:
        """What made a Terraform address or has a construct path, in each stack of the last synthesis."""
        from cloudres_cdktf.workflow.actions.where import where

        return where(context_of(self, options), address)

    def trace_findings(self, sarif: Path | str, *, options: Options = _DEFAULTS) -> TracedFindings:
        """A scanner's report on the last synthesis, with its findings moved to Python. No file changes."""
        from cloudres_cdktf.workflow.actions.findings import trace_findings

        return trace_findings(context_of(self, options), Path(sarif).absolute())

    def export(
        self, stack: str, folder: Path | str, *, force: bool = False, options: Options = _DEFAULTS
    ) -> ExportedModule:
        """Write a stack as a Terraform module. Without `force`, no file is overwritten."""
        from cloudres_cdktf.workflow.actions.exporting.writing import export

        return export(context_of(self, options), stack, Path(folder).absolute(), force=force)

    def validate(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """Needs no backend, state or credentials. Without globs, of every stack."""
        from cloudres_cdktf.workflow.actions.validate import validate

        return validate(context_of(self, options), stacks)

    def plan(self, *stacks: str, save: Path | str | None = None, options: Options = _DEFAULTS) -> Report:
        """If no stack fails, the folder `save` gets all that `deploy` needs to apply these very plans."""
        if save is not None:
            from cloudres_cdktf.workflow.actions.saved_plans.saving import save_plans

            return save_plans(context_of(self, options), stacks, Path(save).absolute())
        from cloudres_cdktf.workflow.actions.diff import diff

        return diff(context_of(self, options), stacks)

    def drift(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """What has changed outside Terraform. It changes no state. Without globs, of every stack."""
        from cloudres_cdktf.workflow.actions.drift import find_drift

        return find_drift(context_of(self, options), stacks)

    def deploy(
        self,
        *stacks: str,
        approve: Callable[[Plan], bool],
        plans: Path | str | None = None,
        options: Options = _DEFAULTS,
    ) -> Report:
        """Plan each stack in its turn, and apply that very plan if `approve` returns true for it.

        With `plans`, a folder that `plan` has saved, nothing is synthesized or planned. The globs then
        choose among its stacks, and may be left out for all.
        """
        context, approve = context_of(self, options), self._lending_the_lock(approve)
        if plans is not None:
            from cloudres_cdktf.workflow.actions.saved_plans.deploying import SavedDeploy

            return SavedDeploy(context, stacks, Path(plans).absolute()).run(approve)
        from cloudres_cdktf.workflow.actions.deploy import deploy

        return deploy(context, stacks, approve)

    def destroy(self, *stacks: str, approve: Callable[[Plan], bool], options: Options = _DEFAULTS) -> Report:
        """A stack that has left the app is destroyed only by its exact name."""
        from cloudres_cdktf.workflow.actions.destroy import destroy

        return destroy(context_of(self, options), stacks, self._lending_the_lock(approve))

    def invoke(self, path: str, *, approve: Callable[[Plan], bool], options: Options = _DEFAULTS) -> Report:
        """Run the action at this construct path, if `approve` returns true for its plan."""
        from cloudres_cdktf.workflow.actions.invoke import invoke

        return invoke(context_of(self, options), path, self._lending_the_lock(approve))

    def outputs(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """What the deployed stacks' outputs hold."""
        from cloudres_cdktf.workflow.actions.output import outputs

        return outputs(context_of(self, options), stacks)

    def resources(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """What each state holds, with construct paths. Without globs, of every stack."""
        from cloudres_cdktf.workflow.actions.resources import resources

        return resources(context_of(self, options), stacks)

    def lookups(self) -> list[LookupEntry]:
        """The entries of cloudres.lookups.json, of every environment. The app does not run."""
        return list(read_lookups(self.project.directory / LOOKUP_FILE).values())

    def refresh_lookups(
        self, *paths: str, prune: bool = False, options: Options = _DEFAULTS
    ) -> list[RefreshedLookup]:
        """Read again the lookups whose construct paths match, or else all. `prune` drops unused ones."""
        from cloudres_cdktf.workflow.actions.lookups import refresh_lookups

        return refresh_lookups(attrs.evolve(context_of(self, options), skip_synth=False), paths, prune=prune)

    def upgrade_providers(
        self, *providers: str, dry_run: bool = False, options: Options = _DEFAULTS
    ) -> list[ProviderUpgrade]:
        """Move these providers, each `NAME[@CONSTRAINT]`, or else all, to the newest allowed versions."""
        from cloudres_cdktf.workflow.actions.upgrading.operation import upgrade_providers

        return upgrade_providers(context_of(self, options), providers, dry_run=dry_run)

    def move_state(
        self,
        source: str,
        destination: str,
        *,
        approve: Callable[[StateMove], bool],
        options: Options = _DEFAULTS,
    ) -> StateMove:
        """Move objects to another stack's state, after their code has moved. Both are `STACK[/PATH]`.

        If it fails or is killed, plans of both stacks are refused until the same call has finished it.
        """
        from cloudres_cdktf.workflow.actions.state_moves.request import move_state

        return move_state(context_of(self, options), source, destination, self._lending_the_lock(approve))

    def terraform(self, stack: str | None, *arguments: str, options: Options = _DEFAULTS) -> int:
        """Run Terraform in the initialised stack, on this process's own streams. Gives its exit status."""
        from cloudres_cdktf.workflow.actions.passthrough import run_terraform

        return run_terraform(context_of(self, options), stack, arguments)

    def _lending_the_lock(self, approve: Callable[[_Question], bool]) -> Callable[[_Question], bool]:
        """A command that `approve` starts would otherwise wait for its own caller."""

        def ask(question: _Question) -> bool:
            lent = held_for(self.project.output)
            # Emptied and not deleted afterwards, since other threads may be copying the environment.
            before = {name: os.environ.get(name, "") for name in lent}
            os.environ.update(lent)
            try:
                return approve(question)
            finally:
                os.environ.update(before)

        return ask


def context_of(workspace: Workspace, options: Options) -> CommandContext:
    """For one command that starts now."""
    env = {
        name: value
        for name, value in {
            **process_variables(),
            **workspace.env,
            ENVIRONMENT: workspace.environment,
        }.items()
        if value is not None
    }
    return CommandContext(
        project=workspace.project,
        environment=Environment.chosen(
            workspace.project, workspace.environment, workspace.context, options, env
        ),
        options=options,
        env=env,
        emit=workspace.on_event or (lambda _: None),
        skip_synth=workspace.skip_synth,
        app_output=workspace.app_output,
        verbose=workspace.verbose,
        disposable=workspace.disposable,
    )
