"""Runs Terraform on the stacks of one command. It refuses what is unsafe itself, whoever calls it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Final, Protocol

import attrs

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.app.session import Session
from cloudres_cdktf.workflow.engine.arguments import check_options, refuse_other_kinds_of_plan
from cloudres_cdktf.workflow.engine.rollout import Rollout
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.scheduler import Scheduler
from cloudres_cdktf.workflow.engine.sharing import refuse_unsupported_workspace
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Interrupted, Plan, Report, StackResult
from cloudres_cdktf.workflow.model.stacks import Stack, imports_without_resource
from cloudres_cdktf.workflow.secrets.masking import Secrets
from cloudres_cdktf.workflow.state.remote_states import remote_states
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

Job = Callable[[StackRunner], StackResult]


class ReviewedPlans(Protocol):
    """Plans that were made earlier, to apply in place of new ones."""

    def covers(self, stack: str) -> bool:
        """Whether the stack was chosen then."""

    def check(self) -> None:
        """Raises if any cannot be applied."""

    def plan_of(self, stack: str) -> bytes | StackResult:
        """The plan file, or else what becomes of the stack without one."""


class Engine:
    def __init__(
        self, session: Session, stacks: Sequence[Stack], chosen: Sequence[Stack], *, uses_state: bool = True
    ) -> None:
        """`stacks` has the app's, and those that have left it and are chosen."""
        check_options(session.context, stacks)
        self.stacks: Final = tuple(stacks)
        self.chosen: Final = tuple(chosen)
        self.departed: Final = frozenset({s.name for s in stacks} - {s.name for s in session.stacks})
        self._scheduler = Scheduler(session.context.interruption, session.context.emit)
        self._context = attrs.evolve(session.context, emit=self._scheduler.emit)
        before = selection.prerequisites(stacks, reverse=False) if uses_state else {}
        used = {name for stack in chosen for name in (stack.name, *before.get(stack.name, ()))}
        self._used = [stack.name for stack in stacks if stack.name in used]
        session.lock.keep_only(stack.directory for stack in stacks if stack.name in used)
        self.runners: Final[Mapping[str, StackRunner]] = self._make_runners(session, uses_state=uses_state)
        self._selectors: dict[str, list[str]] = {}

    def inspect(self, job: Job) -> Report:
        """For a job that changes nothing. The stacks do not wait for each other."""
        return self._run(job, {stack.name: () for stack in self.chosen})

    def plan(
        self, *, to_apply: bool = False, around: Callable[[StackRunner, Job], StackResult] | None = None
    ) -> Report:
        """`around` is given each stack in its turn, with the job that plans it."""
        order = self._order_of_applying() if to_apply else selection.prerequisites(self.stacks, reverse=False)
        rollout = self._rollout()

        def diff(runner: StackRunner) -> StackResult:
            return rollout.diff(runner, self._selectors[runner.stack.name])

        return self._run((lambda runner: around(runner, diff)) if around else diff, order, rollout)

    def apply(
        self, approve: Callable[[Plan], bool], *, destroy: bool = False, reviewed: ReviewedPlans | None = None
    ) -> Report:
        """Plan each stack in its turn, and apply that very plan once it is approved."""
        order, rollout = self._order_of_applying(destroy=destroy, reviewed=reviewed), self._rollout()

        def apply(runner: StackRunner) -> StackResult:
            saved = reviewed.plan_of(runner.stack.name) if reviewed else None
            if isinstance(saved, StackResult):
                return saved
            return rollout.apply(
                runner, self._selectors[runner.stack.name], self.asking(approve), destroy=destroy, saved=saved
            )

        return self._run(apply, order, rollout, first=reviewed.check if reviewed else None)

    def asking(self, approve: Callable[[Plan], bool]) -> Callable[[Plan], bool]:
        """For a job to call. `approve` then runs on the caller's thread."""
        return lambda plan: self._scheduler.ask(lambda: approve(plan))

    def _make_runners(self, session: Session, *, uses_state: bool) -> dict[str, StackRunner]:
        context, secrets = self._context, Secrets()
        # The folder of a stack that has left may remember any of its states.
        as_it_is = attrs.evolve(context.options, reconfigure=True, migrate_state=False)
        of_departed = attrs.evolve(context, options=as_it_is)
        backends = {
            stack.name: StackBackend(stack, of_departed if stack.name in self.departed else context)
            for stack in self.stacks
        }
        readers = {}
        for stack in self.chosen if uses_state else ():
            refuse_unsupported_workspace(backends[stack.name])
            readers[stack.name] = remote_states(backends[stack.name], backends)
        make = partial(StackRunner, uses_state=uses_state, restored=session.restored)
        return {
            name: make(backend, session.deployments, secrets, readers.get(name, {}))
            for name, backend in backends.items()
        }

    def _rollout(self) -> Rollout:
        return Rollout(self.runners, [stack.name for stack in self.chosen], self._used, self.departed)

    def _order_of_applying(
        self, *, destroy: bool = False, reviewed: ReviewedPlans | None = None
    ) -> dict[str, list[str]]:
        """Each stack's prerequisites. It refuses stacks that are not to be applied as they are."""
        refuse_other_kinds_of_plan(self._context, destroy=destroy)
        before = selection.prerequisites(self.stacks, reverse=destroy)
        if not self._context.options.ignore_missing_dependencies:
            # `diff --save` has judged those that were left out then.
            needed = {
                name: [n for n in needs if not reviewed or reviewed.covers(n)]
                for name, needs in before.items()
            }
            selection.require_complete(self.chosen, needed, destroy=destroy)
        for stack in self.chosen:
            # Imported with no resource to stand for it, the object would be deleted by the next deploy.
            if not destroy and imports_without_resource(stack):
                raise WorkflowError(
                    f"{stack.name} imports objects that have no resource yet. Write them with "
                    f"`cloudres import {stack.name} --out FILE`, "
                    "and use those in place of generate_config_for_import."
                )
        return before

    def _run(
        self,
        job: Job,
        before: Mapping[str, Sequence[str]],
        rollout: Rollout | None = None,
        *,
        first: Callable[[], None] | None = None,
    ) -> Report:
        """If `first` raises, no job starts."""
        names = {stack.name for stack in self.chosen}
        order = {name: [n for n in needs if n in names] for name, needs in before.items() if name in names}

        def finished(result: StackResult) -> StackResult:
            return self._with_notes(rollout.with_work(result) if rollout else result)

        def work() -> dict[str, StackResult]:
            with suppress(KeyboardInterrupt):
                # First, since `init` may rewrite a cached provider that another stack is running. A failure
                # is tried again in its turn: an earlier stack may be the one that creates the backend.
                for name in order if len(order) > 1 else ():
                    with suppress(CloudresError, OSError):
                        self.runners[name].init(tentative=True)
                self._resolve_selectors()
                if first:
                    first()
            parallelism = self._context.options.parallelism
            return self._scheduler.each(order, lambda name: finished(self._guarded(job, name)), parallelism)

        results = self._scheduler.call(work)
        report = Report({name: self._with_notes(result) for name, result in results.items()})
        if self._context.interruption.requested:
            raise Interrupted(report)
        return report

    def _with_notes(self, result: StackResult) -> StackResult:
        runner = self.runners[result.stack]
        notes = tuple(
            attrs.evolve(n, message=runner.secrets.mask(n.message)) for n in runner.stack.annotations
        )
        return attrs.evolve(result, problems=runner.problems, workspace=runner.workspace, annotations=notes)

    def _resolve_selectors(self) -> None:
        def in_state(stack: Stack) -> list[str]:
            runner = self.runners[stack.name]
            runner.init()
            return runner.addresses()

        options = self._context.options
        targets = selection.resolve(options.targets, self.chosen, in_state, flag="-target")
        replace = selection.resolve(options.replace, self.chosen, lambda _: (), flag="-replace")
        self._selectors = {
            name: targets[name] + replace[name] for name in targets if targets[name] or not options.targets
        }

    def _guarded(self, job: Job, name: str) -> StackResult:
        runner = self.runners[name]
        if name not in self._selectors:
            return StackResult(name, "untargeted")
        try:
            try:
                runner.init()
                return job(runner)
            except StackError as error:
                for problem in error.problems:
                    runner.tell(problem)
                raise
            except (CloudresError, OSError) as error:
                runner.report([Diagnostic("error", str(error))])
                raise
        except (StackError, KeyboardInterrupt):
            return StackResult(name, "interrupted" if self._context.interruption.requested else "failed")

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        for runner in self.runners.values():
            runner.leave()
