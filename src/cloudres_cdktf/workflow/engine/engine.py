"""One operation over several stacks: what each stack does, and what it learns from the others."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.links import CROSS_STACK_INPUT
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Diagnostic, Terraform
from cloudres_cdktf.workflow.app.session import Session
from cloudres_cdktf.workflow.engine import planning, state_checks
from cloudres_cdktf.workflow.engine.applying import Apply, read_outputs
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.scheduler import Scheduler
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.options import Options
from cloudres_cdktf.workflow.model.results import (
    Event,
    Interrupted,
    Plan,
    Report,
    StackResult,
    StateEntry,
    Status,
)
from cloudres_cdktf.workflow.model.stacks import Stack, StackInput, instance_path
from cloudres_cdktf.workflow.secrets.masking import Secrets
from cloudres_cdktf.workflow.state.departures import makes_objects
from cloudres_cdktf.workflow.state.journal import refuse_unfinished

Job = Callable[[StackRunner], StackResult]

_DATA_SOURCE = re.compile(r'(module\.[^.[]+(\[(\d+|"(\\.|[^"\\])*")\])?\.)*data\.')


class StackOperation:
    def __init__(
        self,
        session: Session,
        stacks: Sequence[Stack],
        chosen: Sequence[Stack],
        terraform: Terraform,
        options: Options,
        on_event: Callable[[Event], None] | None,
        *,
        backend: bool = True,
    ) -> None:
        """`stacks` has the app's, and those that have left it and are chosen."""
        self.stacks, self.chosen = stacks, chosen
        self._options = options
        self._backend = backend
        self._deployments, self._lock = session.deployments, session.lock
        self._departed = {stack.name for stack in stacks} - {stack.name for stack in session.stacks}
        self._interruption = terraform.interruption
        self._scheduler = Scheduler(terraform.interruption, on_event)
        before = selection.prerequisites(stacks, reverse=False) if backend else {}
        used = {name for stack in chosen for name in (stack.name, *before.get(stack.name, ()))}
        self._used = [stack.name for stack in stacks if stack.name in used]
        session.lock.keep_only(stack.directory for stack in stacks if stack.name in used)

        terraform, secrets = attrs.evolve(terraform, env={**terraform.env, **session.lock.env}), Secrets()
        # The folder of a stack that has left may remember any of its states.
        of_departed = attrs.evolve(options, reconfigure=True, migrate_state=False)
        self.runners = {
            stack.name: StackRunner(
                stack,
                terraform,
                of_departed if stack.name in self._departed else options,
                session.deployments,
                on_event=self._scheduler.emit,
                secrets=secrets,
                restored=session.restored,
            )
            for stack in stacks
        }
        self._sharing: state_checks.StateSharing | None = None
        for stack in chosen if backend else ():
            runner = self.runners[stack.name]
            state_checks.refuse_unsupported_workspace(runner)
            runner.remote_states = state_checks.remote_states(runner, self.runners)
        self._selectors: dict[str, list[str]] = {}
        self._plans: dict[str, Plan] = {}
        self._applies: dict[str, Apply] = {}
        self._links = StackLinks(self.runners)

    def refuse_shared_states(self) -> None:
        """For an operation that plans. Looking at a shared state does no harm."""
        chosen = [stack.name for stack in self.chosen]
        refuse_unfinished(self._deployments.project, (self.runners[name] for name in chosen))
        self._sharing = state_checks.StateSharing(self.runners, chosen, self._used, self._deployments)

    def run(
        self,
        job: Job,
        before: Mapping[str, Sequence[str]] | None = None,
        *,
        first: Callable[[], None] = lambda: None,
    ) -> Report:
        """Without an order, the stacks do not wait for each other. If `first` raises, no job starts."""
        before = before or {stack.name: () for stack in self.stacks}
        names = {stack.name for stack in self.chosen}
        order = {
            name: [need for need in needs if need in names] for name, needs in before.items() if name in names
        }

        def work() -> Report:
            # First, since `init` may rewrite a cached provider that another stack is running. A failure
            # is tried again in its turn: an earlier stack may be the one that creates the backend.
            try:
                with suppress(KeyboardInterrupt):
                    for name in order if len(order) > 1 else ():
                        with suppress(CloudresError, OSError):
                            self.runners[name].init(backend=self._backend, tentative=True)
                    self._resolve_selectors()
                    first()
                results = self._scheduler.each(
                    order, lambda name: self._guarded(job, name), self._options.parallelism
                )
            finally:
                for runner in self.runners.values():
                    runner.leave()
            return Report({name: self._completed(result) for name, result in results.items()})

        report = self._scheduler.call(work)
        if self._interruption.requested:
            raise Interrupted(report)
        return report

    def _completed(self, result: StackResult) -> StackResult:
        runner = self.runners[result.stack]
        notes = (attrs.evolve(n, message=runner.secrets.mask(n.message)) for n in runner.stack.annotations)
        return attrs.evolve(result, workspace=self._workspace(result.stack), annotations=tuple(notes))

    def has_departed(self, name: str) -> bool:
        return name in self._departed

    def _resolve_selectors(self) -> None:
        def in_state(stack: Stack) -> list[str]:
            runner = self.runners[stack.name]
            runner.init()
            return runner.addresses()

        targets = selection.resolve(self._options.targets, self.chosen, in_state, flag="-target")
        replace = selection.resolve(self._options.replace, self.chosen, lambda _: (), flag="-replace")
        self._selectors = {
            name: targets[name] + replace[name]
            for name in targets
            if targets[name] or not self._options.targets
        }

    def _guarded(self, job: Job, name: str) -> StackResult:
        runner = self.runners[name]
        if name not in self._selectors:
            return StackResult(name, "untargeted")
        try:
            try:
                runner.init(backend=self._backend)
                return job(runner)
            except StackError:
                raise
            except (CloudresError, OSError) as error:
                runner.report([Diagnostic("error", str(error))])
                raise
        except (StackError, KeyboardInterrupt):
            return self._result(runner, "interrupted" if self._interruption.requested else "failed")

    def _workspace(self, name: str) -> str:
        backend = self.runners[name].backend
        return backend.asked_workspace or (backend.location.workspace if self._backend else DEFAULT_WORKSPACE)

    def _result(self, runner: StackRunner, status: Status, **more: Any) -> StackResult:
        name, apply = runner.stack.name, self._applies.get(runner.stack.name)
        if apply:
            more.update(completed=tuple(apply.completed), unfinished=tuple(apply.unfinished))
        plan, problems = self._plans.get(name), tuple(runner.problems)
        return StackResult(name, status, plan, problems, workspace=self._workspace(name), **more)

    def _lacks_workspace(self, runner: StackRunner) -> bool:
        if runner.workspace_is_missing:
            runner.progress(
                f"There is no workspace {self._workspace(runner.stack.name)} yet. A deploy creates it"
            )
        return runner.workspace_is_missing

    def validate(self, runner: StackRunner) -> StackResult:
        runner.progress("Validating", transient=True)
        planning.validate(runner)
        return self._result(runner, "valid")

    def outputs(self, runner: StackRunner) -> StackResult:
        if self._lacks_workspace(runner):
            return self._result(runner, "read")
        self._links.follow_secrets_to_outputs(runner.stack.name)
        return self._result(runner, "read", outputs=read_outputs(runner, self._options.terraform_arguments))

    def resources(self, runner: StackRunner) -> StackResult:
        addresses = [] if self._lacks_workspace(runner) else runner.addresses()
        entries = tuple(StateEntry(address, instance_path(runner.stack, address)) for address in addresses)
        return self._result(runner, "read", resources=entries)

    def diff(self, runner: StackRunner) -> StackResult:
        name = runner.stack.name
        if name in self._departed:
            left = tuple(
                StateEntry(each, instance_path(runner.stack, each)) for each in self._objects_left(runner)
            )
            return self._result(runner, "departed" if left else "unchanged", resources=left)
        self._lacks_workspace(runner)
        self._check_sharing(runner)
        plan = self._announce(
            planning.diff(runner, self._selectors[name], self._pending_inputs(runner.stack))
        )
        waits = plan.waits_for and (plan.has_changes or not plan.inputs_known)
        return self._result(runner, "waiting" if waits else "planned" if plan.has_changes else "unchanged")

    def apply(
        self,
        runner: StackRunner,
        approve: Callable[[Plan], bool],
        *,
        destroy: bool,
        saved: bytes | None = None,
    ) -> StackResult:
        """`saved` is a plan file, to apply in place of a new plan."""
        name = runner.stack.name
        if destroy and self._lacks_workspace(runner):
            return self._result(runner, "unchanged")
        self._check_sharing(runner)
        missing = dict.fromkeys(each.producer for each in self._pending_inputs(runner.stack))
        if missing and not (destroy or saved or self._options.targets):
            summary = f"{name} reads values that are not yet in the state of {', '.join(missing)}"
            runner.report([Diagnostic("error", summary, f"Deploy {' and '.join(missing)} first.")])
        mode = ["-destroy"] if destroy else []
        if name in self._departed and _reads_other_stacks(runner.stack):
            # They may have stopped offering what it read. Its own state still has those values.
            mode.append("-refresh=false")
        with planning.private_plan_file() as file:
            if saved:
                plan = self._announce(planning.load_plan(runner, saved, file))
            else:
                plan = self._announce(planning.save_plan(runner, self._selectors[name] + mode, file))
            if plan.has_changes and not self._scheduler.ask(self._lock.lent()(lambda: approve(plan))):
                return self._result(runner, "interrupted" if self._interruption.requested else "declined")
            if runner.workspace_is_missing:
                runner.progress(f"Creating the workspace {plan.workspace}")
                runner.workspace_is_missing = False
            if not destroy:
                self._record(runner)
            # Even an empty plan is applied: the state also records `depends_on` and what a refresh found.
            self._applies[name] = Apply(runner)
            self._applies[name].run(file, plan)
        self._links.state_changed(name)
        outputs = {}
        with suppress(KeyboardInterrupt):  # The apply is complete all the same.
            if destroy:
                self._objects_left(runner)
            else:
                outputs = read_outputs(runner)
        status: Status = "unchanged" if not plan.has_changes else "destroyed" if destroy else "applied"
        return self._result(runner, status, outputs=outputs)

    def _check_sharing(self, runner: StackRunner) -> None:
        if self._sharing:
            self._sharing.check(runner)

    def _record(self, runner: StackRunner) -> None:
        """Before the apply, which may make objects however it ends."""
        backend = runner.backend
        file, output = backend.location.file, self._deployments.project.output
        is_new = backend.location.backend == "local" and not file.exists()
        if is_new and file.resolve().is_relative_to(output.resolve()):
            detail = f"Deleting that folder would lose {file}. Give the backend an absolute path."
            runner.report([Diagnostic("warning", "The state is kept in the output folder", detail)])
        try:
            if makes_objects(runner.stack):
                self._deployments.add(backend, keep={stack.directory.name for stack in self.stacks})
        except OSError as error:
            detail = f"{error}. If this stack leaves the app, no command will remind you of it."
            runner.report([Diagnostic("warning", "The deployment could not be recorded", detail)])

    def _objects_left(self, runner: StackRunner) -> list[str]:
        """A state without any needs no record."""
        addresses = [] if runner.workspace_is_missing else runner.addresses()
        left = [address for address in addresses if not _DATA_SOURCE.match(address)]
        if not left:
            self._deployments.forget(runner.backend)
        return left

    def _announce(self, plan: Plan) -> Plan:
        plan = self._plans[plan.stack] = attrs.evolve(plan, workspace=self._workspace(plan.stack))
        self._scheduler.emit(plan)
        return plan

    def _pending_inputs(self, stack: Stack) -> list[StackInput]:
        """What the stack reads from others that is not in their state yet, or is about to change."""
        self._links.follow_secrets(stack.name)
        unapplied = {name: plan for name, plan in dict(self._plans).items() if name not in self._applies}
        return self._links.pending(stack.name, unapplied)


def _reads_other_stacks(stack: Stack) -> bool:
    return any(block.labels[1].startswith(CROSS_STACK_INPUT) for block in blocks(stack.configuration, "data"))
