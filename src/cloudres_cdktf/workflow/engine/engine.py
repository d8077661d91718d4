"""Runs Terraform on the stacks of one command. It refuses what is unsafe itself, whoever calls it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Final, Protocol

import attrs

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.reattach import RunningProviders
from cloudres_cdktf.workflow.app.session import Session
from cloudres_cdktf.workflow.engine.arguments import check_options, refuse_other_kinds_of_plan
from cloudres_cdktf.workflow.engine.bookkeeping import Bookkeeper
from cloudres_cdktf.workflow.engine.rollout import Rollout
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.scheduler import Scheduler
from cloudres_cdktf.workflow.engine.sharing import refuse_unsupported_workspace
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import (
    DepartedStack,
    Interrupted,
    Plan,
    Report,
    StackResult,
    StateEntry,
)
from cloudres_cdktf.workflow.model.stacks import Stack, imports_without_resource
from cloudres_cdktf.workflow.secrets.masking import Secrets
from cloudres_cdktf.workflow.state import departures
from cloudres_cdktf.workflow.state.recorded import state_of
from cloudres_cdktf.workflow.state.remote_states import remote_states
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

Job = Callable[[StackRunner], StackResult]


class ReviewedPlans(Protocol):
    """Plans that were made earlier, to apply in place of new ones."""

    def covers(self, stack: str) -> bool:
        """Whether the stack was chosen then. `diff --save` has judged those that were left out."""

    def check(self) -> None:
        """Raises if any cannot be applied."""

    def plan_of(self, stack: str) -> bytes | StackResult:
        """The plan file, or else what becomes of the stack without one."""


class Engine:
    def __init__(
        self,
        session: Session,
        stacks: Sequence[Stack],
        chosen: Sequence[Stack],
        *,
        uses_state: bool = True,
        reports_departed: Callable[[str], bool] | None = None,
    ) -> None:
        """`stacks` has the app's, and those that have left it and are chosen.

        `reports_departed` chooses among the others that have left, which only the states know of.
        """
        check_options(session.context, stacks)
        self.stacks: Final = tuple(stacks)
        self.chosen: Final = tuple(chosen)
        self.departed: Final = frozenset({s.name for s in stacks} - {s.name for s in session.stacks})
        self._session, self._reports_departed = session, reports_departed
        self._providers = RunningProviders()
        self._names = [stack.name for stack in chosen]
        self._scheduler = Scheduler(session.context.interruption, session.context.emit)
        self._context = attrs.evolve(session.context, emit=self._scheduler.emit)
        self._before = selection.prerequisites(selection.dependencies(stacks))
        self._used = {
            name for stack in self._names for name in (stack, *(self._before[stack] if uses_state else ()))
        }
        if chosen:
            session.lock.keep_only(stack.directory for stack in stacks if stack.name in self._used)
        self.runners: Final[Mapping[str, StackRunner]] = self._make_runners(session, uses_state=uses_state)
        self._selectors: dict[str, list[str]] = {}

    @cached_property
    def survey(self) -> StateSurvey:
        """Reads the states on first use, and warns of the stacks that only they know to have left."""
        self._survey.take()
        forgotten = {state_of(entry, self._context) for entry in self._survey.forgotten}
        for each in self._session.departed:
            if each.state in forgotten:
                each.forget()
        for departure in self._departures():
            self._context.emit(departures.warning(departure, self._context.environment))
        return self._survey

    @cached_property
    def books(self) -> Bookkeeper:
        return Bookkeeper(self.runners, self._names, self._survey, self._reach)

    def all_departed(self) -> list[DepartedStack]:
        """Those that this checkout or any state knows of."""
        forgotten = {state_of(entry, self._context) for entry in self.survey.forgotten}
        here = (each.as_departed for each in self._session.departed if each.state not in forgotten)
        return [*here, *self._departures()]

    def inspect(self, job: Job) -> Report:
        """For a job that changes nothing. The stacks do not wait for each other."""
        return self._run(job, lambda: dict.fromkeys(self._names, ()))

    def plan(
        self, *, to_apply: bool = False, around: Callable[[StackRunner, Job], StackResult] | None = None
    ) -> Report:
        """`around` is given each stack in its turn, with the job that plans it."""
        if to_apply:
            self._refuse_deploying(lambda _: True)
        rollout = self._rollout()

        def diff(runner: StackRunner) -> StackResult:
            return rollout.diff(runner, self._selectors[runner.stack.name], to_apply=to_apply)

        return self._run(
            (lambda runner: around(runner, diff)) if around else diff, lambda: self._before, rollout
        )

    def deploy(self, approve: Callable[[Plan], bool], reviewed: ReviewedPlans | None = None) -> Report:
        """Plan each stack in its turn, and apply that very plan once it is approved."""
        self._refuse_deploying(reviewed.covers if reviewed else lambda _: True)
        rollout = self._rollout()

        def saved(name: str) -> bytes | StackResult | None:
            return reviewed.plan_of(name) if reviewed else None

        def order() -> dict[str, list[str]]:
            if reviewed:
                reviewed.check()
            deploying = {
                n: each for n, each in self._selectors.items() if not isinstance(saved(n), StackResult)
            }
            return rollout.order.of_deploying(deploying, saved)

        def deploy(runner: StackRunner) -> StackResult:
            content = saved(runner.stack.name)
            if isinstance(content, StackResult):
                return content
            return rollout.deploy(runner, self._selectors[runner.stack.name], self._asking(approve), content)

        # A change of their states would make the plans that are still to be applied stale.
        return self._run(
            deploy, order, rollout, spared=reviewed.covers if reviewed else lambda _: False, with_outputs=True
        )

    def destroy(self, approve: Callable[[Plan], bool]) -> Report:
        """As `deploy`, with the stacks that were deployed on top of another before it."""
        refuse_other_kinds_of_plan(self._context, destroy=True)
        if self._context.options.changed:
            raise WorkflowError("A destroy cannot be held to the stacks that have changed.")
        for name in self.departed:
            for each in self._session.deployments.at(self.runners[name].backend):
                # Looking in the wrong region, a provider takes an object for deleted.
                if each.lost_providers:
                    raise WorkflowError(
                        f"{name} was deployed with settings of {', '.join(each.lost_providers)} that no "
                        "stack has now. Bring it back into the app with its backend and its providers, and "
                        "destroy it then."
                    )
        rollout = self._rollout()

        def destroy(runner: StackRunner) -> StackResult:
            return rollout.destroy(runner, self._selectors[runner.stack.name], self._asking(approve))

        return self._run(destroy, rollout.order.of_destroying, rollout)

    def invoke(self, address: str, approve: Callable[[Plan], bool]) -> Report:
        """Run one action of the chosen stack."""
        refuse_other_kinds_of_plan(self._context, destroy=False)
        rollout = self._rollout()
        job = partial(rollout.invoke, address=address, approve=self._asking(approve))
        return self._run(job, lambda: self._before, rollout)

    @cached_property
    def _survey(self) -> StateSurvey:
        return StateSurvey(self.runners, self._names, self._context, self._reach)

    def _reach(self, runner: StackRunner) -> bool:
        with suppress(CloudresError, OSError):
            return self._session.lock.also_keep(runner.stack.directory) and runner.init(tentative=True)
        return False

    def _departures(self) -> list[DepartedStack]:
        known = {*self.runners, *(each.stack for each in self._session.departed)}
        entries = (each.entry for each in self._survey.elsewhere if each.entry.name not in known)
        return [DepartedStack(each.name, each.workspace, state_of(each, self._context)) for each in entries]

    def _departed_results(self) -> Iterator[StackResult]:
        for entry, _, record in self._survey.elsewhere:
            if (
                entry.name not in self.runners
                and self._reports_departed
                and self._reports_departed(entry.name)
            ):
                paths = record.paths.items() if record else ()
                resources = tuple(StateEntry(address, f"{entry.name}/{path}") for address, path in paths)
                yield StackResult(entry.name, "departed", workspace=entry.workspace, resources=resources)

    def _asking(self, approve: Callable[[Plan], bool]) -> Callable[[Plan], bool]:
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
            name: make(
                backend,
                session.deployments,
                secrets,
                self._providers,
                readers.get(name, {}),
                is_used=name in self._used,
            )
            for name, backend in backends.items()
        }

    def _rollout(self) -> Rollout:
        return Rollout(self.runners, self._names, self.departed, self._survey, self.books)

    def _refuse_deploying(self, is_required: Callable[[str], bool]) -> None:
        refuse_other_kinds_of_plan(self._context, destroy=False)
        if not self._context.options.ignore_missing_dependencies:
            needed = {name: list(filter(is_required, needs)) for name, needs in self._before.items()}
            selection.require_complete(self._names, needed, destroy=False)
        for stack in self.chosen:
            # Imported with no resource to stand for it, the object would be deleted by the next deploy.
            if imports_without_resource(stack):
                raise WorkflowError(
                    f"{stack.name} imports objects that have no resource yet. Write them with "
                    f"`cloudres import {stack.name} --out FILE`, "
                    "and use those in place of generate_config_for_import."
                )

    def _run(
        self,
        job: Job,
        order: Callable[[], Mapping[str, Sequence[str]]],
        rollout: Rollout | None = None,
        *,
        spared: Callable[[str], bool] = lambda _: False,
        with_outputs: bool = False,
    ) -> Report:
        """`order` gives all that come before each stack. If it raises, no job starts."""
        names = self._names

        omits = rollout and self._context.options.changed

        def is_omitted(name: str) -> bool:
            return bool(rollout and omits and not rollout.is_affected(name))

        def finished(name: str) -> StackResult:
            if rollout and is_omitted(name):
                # A file of outputs must not lose this stack's.
                outputs = rollout.outputs(self.runners[name]) if with_outputs else {}
                return self._with_notes(StackResult(name, "omitted", outputs=outputs))
            result = self._guarded(job, name)
            return self._with_notes(rollout.with_work(result) if rollout else result)

        def work() -> dict[str, StackResult]:
            before: Mapping[str, Sequence[str]] = dict.fromkeys(names, ())
            with suppress(KeyboardInterrupt):
                if omits:  # Before any `init`, which the stacks that are left out do without.
                    _ = self.survey
                needed = [name for name in names if not is_omitted(name)]
                # First, since `init` may rewrite a cached provider that another stack is running. A failure
                # is tried again in its turn: an earlier stack may be the one that creates the backend.
                for name in needed if len(needed) > 1 else ():
                    self._reach(self.runners[name])
                self._resolve_selectors()
                if rollout or self._reports_departed:
                    _ = self.survey
                before = order()
            among = {
                name: [n for n in needs if n in names] for name, needs in before.items() if name in names
            }
            parallelism = self._context.options.parallelism
            results = self._scheduler.each(among, finished, parallelism)
            with suppress(KeyboardInterrupt):
                if rollout:
                    self.books.introduce(rollout.written, spared)
            return results

        results = {name: self._with_notes(result) for name, result in self._scheduler.call(work).items()}
        report = Report(
            results | {each.stack: each for each in self._departed_results()}
            if self._reports_departed
            else results
        )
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
        self._providers.close()
        for runner in self.runners.values():
            runner.leave()
