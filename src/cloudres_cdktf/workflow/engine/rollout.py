"""Planning and applying each stack of one command in its turn, with what it learns from those before it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

import attrs

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.links import CROSS_STACK_INPUT
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.applying import Apply, read_outputs
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.engine.sharing import StateSharing
from cloudres_cdktf.workflow.model.results import Plan, StackResult, StateEntry, Status
from cloudres_cdktf.workflow.model.stacks import Stack, instance_path
from cloudres_cdktf.workflow.state.departures import makes_objects
from cloudres_cdktf.workflow.state.journal import refuse_unfinished


class Rollout:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Sequence[str],
        used: Sequence[str],
        departed: Collection[str],
    ) -> None:
        """`used` has the chosen stacks and those that they read."""
        deployments = runners[chosen[0]].deployments
        refuse_unfinished(deployments.project, (runners[name].backend for name in chosen))
        self._sharing = StateSharing(runners, chosen, used, deployments)
        self._runners, self._departed = runners, departed
        self._links = StackLinks(runners)
        self._plans: dict[str, Plan] = {}
        self._applies: dict[str, Apply] = {}

    def with_work(self, result: StackResult) -> StackResult:
        """With the stack's plan and what Terraform did of it, however it ended."""
        result = attrs.evolve(result, plan=self._plans.get(result.stack))
        if apply := self._applies.get(result.stack):
            return attrs.evolve(result, completed=tuple(apply.completed), unfinished=tuple(apply.unfinished))
        return result

    def diff(self, runner: StackRunner, selectors: Sequence[str]) -> StackResult:
        name = runner.stack.name
        if name in self._departed:
            left = tuple(
                StateEntry(each, instance_path(runner.stack, each)) for each in _objects_left(runner)
            )
            return StackResult(name, "departed" if left else "unchanged", resources=left)
        runner.tell_if_workspace_is_missing()
        self._sharing.check(runner)
        plan = self._announce(runner, planning.diff(runner, selectors, self._links.pending(name)))
        waits = plan.waits_for and (plan.has_changes or not plan.inputs_known)
        return StackResult(name, "waiting" if waits else "planned" if plan.has_changes else "unchanged", plan)

    def apply(
        self,
        runner: StackRunner,
        selectors: Sequence[str],
        approve: Callable[[Plan], bool],
        *,
        destroy: bool,
        saved: bytes | None,
    ) -> StackResult:
        """`saved` is a plan file, to apply in place of a new plan."""
        name = runner.stack.name
        if destroy and runner.tell_if_workspace_is_missing():
            return StackResult(name, "unchanged")
        self._sharing.check(runner)
        missing = dict.fromkeys(each.producer for each in self._links.pending(name))
        if missing and not (destroy or saved or runner.context.options.targets):
            summary = f"{name} reads values that are not yet in the state of {', '.join(missing)}"
            runner.report([Diagnostic("error", summary, f"Deploy {' and '.join(missing)} first.")])
        mode = ["-destroy"] if destroy else []
        if name in self._departed and _reads_other_stacks(runner.stack):
            # They may have stopped offering what it read. Its own state still has those values.
            mode.append("-refresh=false")
        with planning.private_plan_file() as file:
            if saved:
                plan = self._announce(runner, planning.load_plan(runner, saved, file))
            else:
                plan = self._announce(runner, planning.save_plan(runner, [*selectors, *mode], file))
            if plan.has_changes and not approve(plan):
                return StackResult(
                    name, "interrupted" if runner.context.interruption.requested else "declined"
                )
            if runner.workspace_is_missing:
                runner.progress(f"Creating the workspace {plan.workspace}")
                runner.keep_workspace()
            if not destroy:
                self._note_deployment(runner)
            # Even an empty plan is applied: the state also records `depends_on` and what a refresh found.
            self._applies[name] = Apply(runner)
            self._applies[name].run(file, plan)
        self._links.state_changed(name)
        outputs = {}
        with suppress(KeyboardInterrupt):  # The apply is complete all the same.
            if destroy:
                _objects_left(runner)
            else:
                outputs = read_outputs(runner)
        status: Status = "unchanged" if not plan.has_changes else "destroyed" if destroy else "applied"
        return StackResult(name, status, outputs=outputs)

    def _announce(self, runner: StackRunner, planned: StackPlan) -> Plan:
        plan = self._plans[runner.stack.name] = attrs.evolve(planned.plan, workspace=runner.workspace)
        self._links.planned(runner.stack.name, planned)
        runner.context.emit(plan)
        return plan

    def _note_deployment(self, runner: StackRunner) -> None:
        """Before the apply, which may make objects however it ends."""
        backend = runner.backend
        file, output = backend.location.file, runner.context.project.output
        is_new = backend.location.backend == "local" and not file.exists()
        if is_new and file.resolve().is_relative_to(output.resolve()):
            detail = f"Deleting that folder would lose {file}. Give the backend an absolute path."
            runner.report([Diagnostic("warning", "The state is kept in the output folder", detail)])
        try:
            if makes_objects(runner.stack):
                runner.deployments.add(
                    backend, keep={each.stack.directory.name for each in self._runners.values()}
                )
        except OSError as error:
            detail = f"{error}. If this stack leaves the app, no command will remind you of it."
            runner.report([Diagnostic("warning", "The deployment could not be recorded", detail)])


def _objects_left(runner: StackRunner) -> list[str]:
    """A state without any needs no record."""
    left = runner.objects()
    if not left:
        runner.deployments.forget(runner.backend)
    return left


def _reads_other_stacks(stack: Stack) -> bool:
    return any(block.labels[1].startswith(CROSS_STACK_INPUT) for block in blocks(stack.configuration, "data"))
