"""A deploy of saved plans. All that can be known to be wrong is refused before the first is applied."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import attrs

from cloudres_cdktf.config.manifest import MANIFEST
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.actions.saved_plans import folder as plan_folder
from cloudres_cdktf.workflow.actions.saved_plans.saving import is_within, refuse_other_states
from cloudres_cdktf.workflow.actions.saved_plans.stamps import StatePlace, StateStamps, why_stale
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.arguments import apply_arguments
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Plan, Report, StackResult
from cloudres_cdktf.workflow.model.stacks import Stack, read_stacks, variables
from cloudres_cdktf.workflow.secrets.masking import strings

_SETTLED = {
    "targets": "--target",
    "replace": "--replace",
    "refresh_only": "--refresh-only",
    "migrate_state": "--migrate-state",
    "changed": "--changed",
    "with_dependencies": "--with-dependencies",
    "with_dependants": "--with-dependants",
}
_NOTHING_APPLIED = "Nothing was applied."


class SavedDeploy:
    def __init__(self, context: CommandContext, patterns: Sequence[str], folder: Path) -> None:
        self._folder, self._project = folder, context.project
        self._record = record = plan_folder.read(folder)
        self._moved = Path(record.project) != context.project.directory.resolve()
        self._plans: dict[str, bytes] = {}
        self._runners: Mapping[str, StackRunner] = {}
        _refuse_settled(context)
        if record.environment and (name := record.environment.name) != context.environment.id.name:
            way = f"Add --env {name}." if name else "Leave out --env."
            raise WorkflowError(f"The plans in {folder} were made for another environment. {way}")
        environment = attrs.evolve(
            context.environment,
            id=record.environment or context.environment.id,
            workspace=context.environment.workspace or record.workspace,
            backend_config=context.environment.backend_config or record.backend_config,
        )
        options = attrs.evolve(context.options, refresh_only=record.refresh_only)
        self._context = attrs.evolve(context, environment=environment, options=options, skip_synth=False)
        for pattern in patterns or ["*"]:
            if not any(selection.matches(name, pattern) for name in record.stacks):
                known = ", ".join(record.stacks) or "none"
                raise WorkflowError(f"No plan in {folder} matches {pattern!r}. The saved ones are: {known}.")
        self._names = [n for n in record.stacks if any(selection.matches(n, p) for p in patterns or ["*"])]
        self._refuse_other_setting()

    def run(self, approve: Callable[[Plan], bool]) -> Report:
        record = self._record
        with open_session(self._context, restore=self._restore) as session:
            if self._moved and any(is_within(place, record.project) for place in record.places.values()):
                # With it, `--skip-synth` would use the other checkout's state for an unplanned stack.
                (self._project.output / MANIFEST).unlink()
            chosen = [stack for stack in session.stacks if stack.name in self._names]
            with Engine(session, session.stacks, chosen) as engine:
                self._runners = engine.runners
                self._refuse_settled_variables(self._planned())
                for name in self._used():
                    if engine.runners[name].backend.location.name:  # Before `init`, which may create a state.
                        self._refuse_other_place(engine.runners[name])
                return engine.deploy(approve, self)

    def covers(self, stack: str) -> bool:
        return stack in self._record.stacks

    def plan_of(self, stack: str) -> bytes | StackResult:
        saved = self._record.stacks[stack]
        if saved.stamp:
            return self._plans[stack]
        if saved.status == "waiting":
            return StackResult(stack, "unplanned", blocked_by=saved.waits_for)
        return StackResult(stack, saved.status)

    def _restore(self) -> list[Stack]:
        self._plans = plan_folder.restore(self._folder, self._context)
        return read_stacks(self._project.output)

    def _planned(self) -> list[StackRunner]:
        return [self._runners[name] for name in self._names if self._record.stacks[name].stamp]

    def _used(self) -> list[str]:
        """The stacks in which `init` will run: the chosen ones, and those that their plans read."""
        stamps = (self._record.stacks[name].stamp for name in self._names)
        read = (name for stamp in stamps if stamp for name in stamp.inputs)
        return [name for name in dict.fromkeys([*self._names, *read]) if name in self._record.places]

    def _refuse_other_setting(self) -> None:
        record, project = self._record, self._project
        if os.path.normpath(project.directory / record.output) != os.path.normpath(project.output):
            raise WorkflowError(
                f"The plans were made in another output folder. Add --output {record.output}."
            )
        terraform = self._context.terraform()
        if (version := terraform.version()) != record.terraform:
            raise WorkflowError(
                f"The plans were made by version {record.terraform}, and only that can apply them. "
                f"{terraform.binary} is version {version}."
            )
        for name in self._used() if self._moved else ():
            place = record.places[name]
            if is_within(place, record.project):
                raise WorkflowError(
                    f"{name} keeps its state in {place}, a file of the checkout that made the plans. Apply "
                    f"them in {record.project}, or give the stack a backend that both checkouts reach."
                )

    def _refuse_settled_variables(self, planned: Sequence[StackRunner]) -> None:
        """Terraform is given variables only where it still reads some, and checks them against the plan."""
        reading = [each for each in planned if variables(each.stack, "ephemeral") or each.early_arguments]
        names = {name for each in reading for name in variables(each.stack)}
        settled = [f"--var {name}" for name in self._context.options.variables if name not in names]
        settled += ["--var-file"] if self._context.options.var_files and not reading else []
        if settled:
            raise WorkflowError(f"The saved plans have their variables already, so leave out {settled[0]}.")

    def _refuse_other_place(self, runner: StackRunner) -> None:
        name, location = runner.stack.name, runner.backend.location
        then, now = self._record.places[name], StatePlace.of(runner)
        if then != now:
            raise WorkflowError(
                f"{name} was planned with the state in {then}, and here it has {now}. Give the workspace, "
                f"the backend settings and the environment that `diff` had. {_NOTHING_APPLIED}"
            )
        if self._moved and location.backend == "local" and not location.file.exists():
            home = location.in_workspace("default").file.parent
            if not home.is_dir():
                raise WorkflowError(
                    f"{name} is to keep its state in {then}, and there is no folder {home} here. Make it if "
                    f"that is the right place on this machine. {_NOTHING_APPLIED}"
                )

    def check(self) -> None:
        planned, stamps, stale = self._planned(), StateStamps(self._runners), []
        for runner in planned:
            name = runner.stack.name
            runner.init()
            self._refuse_other_place(runner)
            then = self._record.stacks[name].stamp
            assert then
            if reason := why_stale(then, stamps.of(name)):
                stale.append(f"The plan of {name} is stale: {reason}.")
        if stale:
            advice = f"{_NOTHING_APPLIED} Run `cloudres diff --save` again, and review the new plans."
            raise WorkflowError("\n".join([*stale, advice]))
        for runner in planned:
            with planning.private_plan_file() as file:  # Terraform may be unable to open it.
                file.write_bytes(self._plans[runner.stack.name])
                planning.show_plan(runner, runner.stack, file)
            self._warn_of_paths(runner)

    def _warn_of_paths(self, runner: StackRunner) -> None:
        old = self._record.project + os.sep
        sections = {key: value for key, value in runner.stack.configuration.items() if key != "//"}
        if self._moved and any(old in text or "path.cwd" in text for text in strings(sections)):
            detail = f"Its absolute paths lead into {self._record.project}, and not into this checkout."
            runner.report([Diagnostic("warning", "The plan names the folder that it was made in", detail)])


def _refuse_settled(context: CommandContext) -> None:
    refuse_other_states(context)
    options = context.options
    taken = apply_arguments(options)
    settled = [flag for name, flag in _SETTLED.items() if getattr(options, name)]
    settled += [word.partition("=")[0] for word in options.terraform_arguments if word not in taken]
    if settled:
        raise WorkflowError(f"{settled[0]} cannot change a saved plan. Give it to `cloudres diff --save`.")
