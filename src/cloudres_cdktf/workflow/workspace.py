"""The operations on a project, as the CLI and scripts call them.

The rarer ones import their code when they are called, so that a plan starts sooner.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Literal

import attrs

from cloudres_cdktf.config.project import Project
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.cli_arguments import refuse_other_plans
from cloudres_cdktf.workflow.actions.passthrough import run_terraform
from cloudres_cdktf.workflow.app.session import Session, open_project, open_session
from cloudres_cdktf.workflow.engine.engine import StackOperation
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.options import Options, check, flag_name
from cloudres_cdktf.workflow.model.results import (
    DepartedStack,
    Event,
    ExportedModule,
    Plan,
    Progress,
    Report,
    StateMove,
)
from cloudres_cdktf.workflow.model.stacks import Stack, imports_without_resource
from cloudres_cdktf.workflow.model.upgrades import ProviderUpgrade
from cloudres_cdktf.workflow.state import departures
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments
from cloudres_cdktf.workflow.views import graph

_DEFAULTS = Options()
_Departed = Literal["never", "by name", "by glob", "even if empty"]
"""How a command may choose a stack that has left the app. The last is by name too."""


@attrs.frozen
class Workspace:
    """A project and its stacks. Terraform's workspace is another thing: see `Options.workspace`.

    Each operation synthesizes first, and takes stack globs, which may be left out for an only stack. A
    request that cannot be carried out raises `CloudresError` before anything changes. A failure of
    Terraform is in the returned `Report`.
    """

    project: Project
    skip_synth: bool = False
    on_event: Callable[[Event], None] | None = None
    app_output: IO[str] | None = None

    @classmethod
    def open(
        cls,
        directory: Path | str = ".",
        *,
        app: str | None = None,
        output: Path | str | None = None,
        context: Mapping[str, object] | None = None,
        skip_synth: bool = False,
        on_event: Callable[[Event], None] | None = None,
        app_output: IO[str] | None = None,
    ) -> Workspace:
        """`app` and `output` take the place of the settings in cdktf.json. With `app`, it may be missing.

        `context` is laid over the file's, key by key.
        """
        project = open_project(directory, app, output, skip_synth, context)
        return cls(project, skip_synth, on_event, app_output)

    def synth(self, *, hcl: bool = False, options: Options = _DEFAULTS) -> list[Stack]:
        """Run the app, and give its stacks in dependency order."""
        with attrs.evolve(self, skip_synth=False)._session(options, hcl=hcl) as session:
            return session.stacks

    def stacks(self, *, options: Options = _DEFAULTS) -> list[Stack]:
        """In dependency order."""
        with self._session(options) as session:
            return session.stacks

    def departed(self, *, options: Options = _DEFAULTS) -> list[DepartedStack]:
        """The states, in any workspace, of stacks that have left the app and have not been destroyed."""
        with self._session(options) as session:
            return _departures(session.departed)

    def forget(self, stack: str) -> list[DepartedStack]:
        """Drop the records of where a stack was deployed, and give them. No state and no object changes."""
        records = Deployments(self.project).everything()
        named = [each for each in records if each.stack == stack]
        if not named:
            known = ", ".join(sorted({each.stack for each in records})) or "none"
            raise WorkflowError(f"There is no record of a stack {stack!r}. The recorded ones are: {known}.")
        for each in named:
            each.forget()
        return _departures(named)

    def graph(
        self,
        *stacks: str,
        format: graph.Format = "mermaid",
        stacks_only: bool = False,
        options: Options = _DEFAULTS,
    ) -> str:
        """Constructs, references and stacks. Without globs, of every stack."""
        with self._session(options) as session:
            chosen = selection.select(session.stacks, stacks or ["*"])
            return graph.draw(chosen, session.stacks, format, stacks_only=stacks_only)

    def export(
        self, stack: str, folder: Path | str, *, force: bool = False, options: Options = _DEFAULTS
    ) -> ExportedModule:
        """Write a stack as a Terraform module. Without `force`, no file is overwritten."""
        from cloudres_cdktf.workflow.actions.exporting.writing import export

        with self._session(options) as session:
            chosen, by_name = selection.select(session.stacks, [stack]), {s.name: s for s in session.stacks}
            return export(_only(chosen), by_name, self.project, Path(folder).absolute(), force=force)

    def validate(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """Needs no backend, state or credentials. Without globs, of every stack."""
        with self._operation(stacks or ["*"], options, backend=False) as operation:
            return operation.run(operation.validate)

    def plan(self, *stacks: str, save: Path | str | None = None, options: Options = _DEFAULTS) -> Report:
        """If no stack fails, the folder `save` gets all that `deploy` needs to apply these very plans."""
        if save is not None:
            return self._save_plans(stacks, Path(save).absolute(), options)
        with self._operation(stacks, options, departed="by glob") as operation:
            operation.refuse_shared_states()
            return operation.run(operation.diff, selection.prerequisites(operation.stacks, reverse=False))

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
        if plans is None:
            return self._apply(stacks, approve, options, destroy=False)
        from cloudres_cdktf.workflow.actions.saved_plans.deploying import SavedDeploy

        _refuse_other_plans(options, destroy=False)
        return SavedDeploy(Path(plans).absolute(), self.project, stacks, options).run(approve, self.on_event)

    def destroy(self, *stacks: str, approve: Callable[[Plan], bool], options: Options = _DEFAULTS) -> Report:
        """A stack that has left the app is destroyed only by its exact name."""
        return self._apply(stacks, approve, options, destroy=True)

    def outputs(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        with self._operation(stacks, options, departed="by name") as operation:
            return operation.run(operation.outputs)

    def resources(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """What each state holds, with construct paths. Without globs, of every stack."""
        with self._operation(stacks or ["*"], options, departed="by glob") as operation:
            return operation.run(operation.resources)

    def upgrade_providers(
        self, *providers: str, dry_run: bool = False, options: Options = _DEFAULTS
    ) -> list[ProviderUpgrade]:
        """Move these providers, each `NAME[@CONSTRAINT]`, or else all, to the newest allowed versions."""
        from cloudres_cdktf.workflow.actions.upgrading.operation import Upgrader

        emit = self.on_event or (lambda _: None)
        with self._session(options) as session:
            upgrader = Upgrader(self.project, session.stacks, lambda text: emit(Progress(None, text, True)))
            return upgrader.upgrade(providers, dry_run=dry_run)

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

        two_stacks = partial(self._operation, options=options, departed="even if empty")
        return move_state(self.project, two_stacks, source, destination, approve, self.on_event)

    def terraform(self, stack: str | None, *arguments: str, options: Options = _DEFAULTS) -> int:
        """Run Terraform in the initialised stack, on this process's own streams. Gives its exit status."""
        with one_stack(self, stack, options, departed="by name") as (runner, _):
            return run_terraform(runner, arguments, Deployments(self.project))

    def _apply(
        self, patterns: Sequence[str], approve: Callable[[Plan], bool], options: Options, *, destroy: bool
    ) -> Report:
        _refuse_other_plans(options, destroy=destroy)
        with self._operation(patterns, options, departed="by name" if destroy else "never") as operation:
            before = _order_of_applying(operation, options, destroy=destroy)
            return operation.run(partial(operation.apply, approve=approve, destroy=destroy), before)

    def _save_plans(self, patterns: Sequence[str], folder: Path, options: Options) -> Report:
        from cloudres_cdktf.workflow.actions.saved_plans import folder as plan_folder
        from cloudres_cdktf.workflow.actions.saved_plans.saving import PlanSaver, refuse_other_states

        plan_folder.clear(folder)
        _refuse_other_plans(options, destroy=False)
        refuse_other_states(options)
        with self._operation(patterns, options, departed="by glob") as operation:
            saver = PlanSaver(operation, self.project)
            report = operation.run(saver.diff, _order_of_applying(operation, options, destroy=False))
            if report.ok:
                saver.save(folder, options)
            return report

    def _session(self, options: Options, *, hcl: bool = False) -> AbstractContextManager[Session]:
        return open_session(
            self.project,
            options,
            on_event=self.on_event,
            skip_synth=self.skip_synth,
            hcl=hcl,
            app_output=self.app_output,
        )

    @contextmanager
    def _operation(
        self,
        patterns: Sequence[str],
        options: Options,
        *,
        departed: _Departed = "never",
        backend: bool = True,
    ) -> Iterator[StackOperation]:
        terraform = Terraform.find()
        with self._session(options) as session, ExitStack() as restored:
            records = session.departed if departed != "never" else []
            if departed == "even if empty":
                live = {stack.name for stack in session.stacks}
                records = [each for each in session.deployments.everything() if each.stack not in live]
            gone = departures.choose(records, patterns, options, by_glob=departed == "by glob")
            if gone:
                session.lock.wait_until_unused()
            stacks = departures.restore(gone, session.stacks, restored)
            names = {each.stack for each in gone}
            # A pattern that only they match has done its work.
            rest = [
                pattern
                for pattern in patterns
                if any(selection.matches(stack.name, pattern) for stack in session.stacks)
                or not any(selection.matches(name, pattern) for name in names)
            ]
            if rest or not (patterns or (gone and not session.stacks)):
                names |= {stack.name for stack in selection.select(session.stacks, rest)}
            check(options, stacks)
            chosen = [stack for stack in stacks if stack.name in names]
            yield StackOperation(session, stacks, chosen, terraform, options, self.on_event, backend=backend)


@contextmanager
def one_stack(
    workspace: Workspace, stack: str | None, options: Options, *, departed: _Departed = "never"
) -> Iterator[tuple[StackRunner, Sequence[Stack]]]:
    """For a command that runs Terraform in one stack, from the caller's thread. Also gives all stacks."""
    with workspace._operation([stack or "*"], options, departed=departed) as operation:
        runner = operation.runners[_only(operation.chosen).name]
        runner.emit = workspace.on_event or (lambda _: None)
        try:
            yield runner, operation.stacks
        finally:
            runner.leave()


def _only(chosen: Sequence[Stack]) -> Stack:
    if len(chosen) > 1:
        raise WorkflowError(f"Name one stack: {', '.join(each.name for each in chosen)}.")
    return chosen[0]


def _refuse_other_plans(options: Options, *, destroy: bool) -> None:
    if "-destroy" in map(flag_name, options.terraform_arguments):
        raise WorkflowError(
            "-destroy cannot be passed to Terraform: `cloudres destroy` keeps the right order."
        )
    refuse_other_plans(os.environ, applying="destroy" if destroy else "apply", may_destroy=destroy)


def _order_of_applying(operation: StackOperation, options: Options, *, destroy: bool) -> dict[str, list[str]]:
    """Each stack's prerequisites. It refuses stacks that are not to be applied as they are."""
    before = selection.prerequisites(operation.stacks, reverse=destroy)
    if not options.ignore_missing_dependencies:
        selection.require_complete(operation.chosen, before, destroy=destroy)
    for stack in operation.chosen:
        # Imported with no resource to stand for it, the object would be deleted by the next deploy.
        if not destroy and imports_without_resource(stack):
            raise WorkflowError(
                f"{stack.name} imports objects that have no resource yet. Write them with "
                f"`cloudres import {stack.name} --out FILE`, "
                "and use those in place of generate_config_for_import."
            )
    operation.refuse_shared_states()
    return before


def _departures(records: Sequence[Deployment]) -> list[DepartedStack]:
    return [DepartedStack(each.stack, each.workspace, each.state) for each in records]
