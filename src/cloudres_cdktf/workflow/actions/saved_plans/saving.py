"""A diff whose plans are kept for a later deploy."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.manifest import MANIFEST
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.cli_arguments import flags_for
from cloudres_cdktf.terraform.lock_file import LOCK_FILE
from cloudres_cdktf.workflow.actions.saved_plans import folder as plan_folder
from cloudres_cdktf.workflow.actions.saved_plans.folder import PLAN_FILE, PlanRecord, SavedStack, files_below
from cloudres_cdktf.workflow.actions.saved_plans.stamps import StatePlace, StateStamps
from cloudres_cdktf.workflow.engine.arguments import given_flags
from cloudres_cdktf.workflow.engine.engine import Engine, Job
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Report, StackResult

# A plan has its variables already, but for the ephemeral ones, which must not be stored.
_NEVER_SAVED = ("*.tfstate", "*.tfstate.*", ".*.lock.info", ".terraform", "*.tfvars", "*.tfvars.json")


def save_plans(context: CommandContext, patterns: Sequence[str], folder: Path) -> Report:
    plan_folder.clear(folder)
    refuse_other_states(context)
    with open_engine(context, patterns, departed="by glob") as engine:
        saver = _PlanSaver(engine, context)
        report = engine.plan(to_apply=True, around=saver.diff)
        if report.ok:
            saver.save(folder, report)
        return report


def refuse_other_states(context: CommandContext) -> None:
    given = [*given_flags(context.options), *flags_for("plan", context.env)]
    for flag in (*given, *flags_for("apply", context.env)):
        if flag.name in ("-state", "-state-out"):
            raise WorkflowError(f"A saved plan is for the backend's own state, so leave out {flag.name}.")


def is_within(place: StatePlace, project: Path | str) -> bool:
    """Such a state belongs to one checkout, and a plan would reach for it from any other."""
    folder = os.path.normcase(project)
    return place.is_local and place.name is not None and Path(place.name).is_relative_to(folder)


class _PlanSaver:
    def __init__(self, engine: Engine, context: CommandContext) -> None:
        self._context, self._project = context, context.project
        self._runners = {
            name: runner for name, runner in engine.runners.items() if name not in engine.departed
        }
        self._stamps = StateStamps(self._runners)
        self._saved = {stack.name: SavedStack() for stack in engine.chosen if stack.name in self._runners}

    def diff(self, runner: StackRunner, plan: Job) -> StackResult:
        name = runner.stack.name
        if name not in self._saved:  # It has left the app, and only `destroy` deals with that.
            return plan(runner)
        place = StatePlace.of(runner)
        if is_within(place, self._project.directory.resolve()):
            detail = "Its state is a file in the project. To apply them elsewhere, give the stack a backend."
            runner.report([Diagnostic("warning", "The plans can be applied only in this folder", detail)])
        # Before the plan: a deploy in between then makes it stale, and not the other way round.
        stamp = self._stamps.of(name)
        result = plan(runner)
        if not (runner.stack.directory / PLAN_FILE).exists():
            self._saved[name] = SavedStack(result.status, None, result.plan.waits_for if result.plan else ())
            return result
        self._saved[name] = SavedStack(result.status, stamp)
        if runner.workspace_is_missing and stamp.lineage:
            runner.progress(
                f"Creating the workspace {place.workspace}, since the plan is for its empty state"
            )
            runner.keep_workspace()
        return result

    def save(self, folder: Path, report: Report) -> None:
        self._saved |= {
            name: SavedStack("omitted") for name, each in report.stacks.items() if each.status == "omitted"
        }
        project, environment, places = self._project, self._context.environment, {}
        for name, runner in self._runners.items():
            with suppress(CloudresError):  # An unused stack's backend file may be missing.
                places[name] = StatePlace.of(runner)
        record = PlanRecord(
            project=str(project.directory.resolve()),
            output=os.path.normpath(project.output_as_written),
            terraform=self._context.terraform().version(),
            workspace=environment.workspace,
            backend_config=environment.backend_config,
            refresh_only=self._context.options.refresh_only,
            stacks=self._saved,
            places=places,
            environment=environment.id,
        )
        states = {file for runner in self._runners.values() for file in _state_files(runner)}
        files = [file for runner in self._runners.values() for file in self._files(runner, states)]
        plan_folder.write(folder, record, project.output, [project.output / MANIFEST, *dict.fromkeys(files)])

    def _files(self, runner: StackRunner, states: set[Path]) -> Iterator[Path]:
        """Of a planned stack also what its plan wrote, such as the zip of an `archive_file`."""
        folder = runner.stack.directory
        yield from (*outdir.synthesized_files(folder), *folder.glob(LOCK_FILE))
        for beside in filter(Path.exists, outdir.copied_beside(folder)):
            yield from files_below(beside, (), _NEVER_SAVED) if beside.is_dir() else [beside]
        if not self._saved.get(runner.stack.name, SavedStack()).stamp:
            yield from (
                file for file in outdir.copied_files(folder) if not any(map(file.match, _NEVER_SAVED))
            )
            return
        real = folder.resolve()
        left_out = {folder / path.relative_to(real) for path in states if path.is_relative_to(real)}
        modules = plan_folder.installed_modules(folder, self._context.env)
        left_out |= {folder / outdir.RUN_OVERRIDE, *([modules.parent] if modules else ())}
        yield from files_below(folder, left_out, _NEVER_SAVED)
        if modules and modules.is_dir():
            yield from files_below(modules, (), [".git"])


def _state_files(runner: StackRunner) -> Iterator[Path]:
    """A local state may have any name."""
    with suppress(CloudresError):
        for location in (runner.backend.remembered(), runner.backend.location):
            if location and location.backend == "local":
                file = location.in_workspace("default").file
                yield from (p.resolve() for p in (file, Path(f"{file}.backup"), location.workspaces_folder))
