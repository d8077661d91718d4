"""Planning and applying each stack of one command in its turn, with what it learns from those before it."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import attrs

from cloudres_cdktf.config.links import linked_sources
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.applying import Apply, declared_outputs, read_outputs
from cloudres_cdktf.workflow.engine.bookkeeping import Bookkeeper
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.order import StackOrder
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.engine.sharing import StateSharing
from cloudres_cdktf.workflow.engine.state_reader import NO_STATE, StoredOutputs
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.engine.verdicts import Verdicts
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, StateRecord
from cloudres_cdktf.workflow.model.results import Output, Plan, StackResult, StateEntry
from cloudres_cdktf.workflow.model.stacks import inputs, instance_path
from cloudres_cdktf.workflow.plans.changes import stored_record
from cloudres_cdktf.workflow.plans.ordering import still_used
from cloudres_cdktf.workflow.plans.recording import lifted, unfinished
from cloudres_cdktf.workflow.state.departures import makes_objects
from cloudres_cdktf.workflow.state.journal import refuse_unfinished
from cloudres_cdktf.workflow.state.recorded import record_in
from cloudres_cdktf.workflow.state.snapshots import output_values


class Rollout:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Sequence[str],
        departed: Collection[str],
        survey: StateSurvey,
        books: Bookkeeper,
    ) -> None:
        deployments = runners[chosen[0]].deployments
        refuse_unfinished(deployments.project, (runners[name].backend for name in chosen))
        used = [name for name, runner in runners.items() if runner.is_used]
        self._sharing = StateSharing(runners, chosen, used, deployments)
        self._runners, self._chosen, self._departed = runners, chosen, departed
        self._survey, self._books = survey, books
        self._stacks = {name: runner.stack for name, runner in runners.items()}
        self._verdicts = Verdicts(runners, departed, survey, books)
        self._links = StackLinks(self._stacks, survey)
        self.order = StackOrder(runners, chosen, survey, self._verdicts, self._links)
        self._plans: dict[str, Plan] = {}
        self._applies: dict[str, Apply] = {}

    @property
    def written(self) -> list[str]:
        """The stacks whose states it may have made."""
        return [name for name in self._chosen if name in self._applies or self._runners[name].has_migrated]

    def with_work(self, result: StackResult) -> StackResult:
        """With the stack's plan and what Terraform did of it, however it ended."""
        result = attrs.evolve(result, plan=self._plans.get(result.stack))
        if apply := self._applies.get(result.stack):
            return attrs.evolve(result, completed=tuple(apply.completed), unfinished=tuple(apply.unfinished))
        return result

    def diff(self, runner: StackRunner, selectors: Sequence[str], *, to_apply: bool) -> StackResult:
        """A plan that could be applied is kept as `plan`, where scripts look for it."""
        name, kept = runner.stack.name, runner.stack.directory / "plan"
        if name in self._departed and not runner.deployments.at(runner.backend):  # Forgotten elsewhere.
            return StackResult(name, "unchanged")
        if name in self._departed:
            left = tuple(
                StateEntry(each, instance_path(runner.stack, each)) for each in _objects_left(runner)
            )
            return StackResult(name, "departed" if left else "unchanged", resources=left)
        kept.unlink(missing_ok=True)
        self._prepare(runner)
        runner.tell_if_workspace_is_missing()
        with planning.private_plan_file() as file:
            look = partial(
                planning.look, runner, selectors, self._links.pending(name), file, to_apply=to_apply
            )
            if runner.runs_remotely and not to_apply:  # Terraform's text would show a new record as a change.
                look = partial(self._books.declaring(name, self._survey.stored(name))(look))
            planned = self._plan(runner, selectors, lambda expects: look(expects_changes=expects))
            if file.exists():
                file.chmod(0o600)
                kept.touch(0o600)
                shutil.move(file, kept)
        for use in self._verdicts.uses(name, planned):
            summary = f"{use.reader} must be deployed first, since it still uses {use.path}"
            runner.report([Diagnostic("warning", summary, "One deploy of both stacks keeps that order.")])
        plan = self._plans[name]
        waits = plan.waits_for and (plan.has_changes or not plan.inputs_known)
        return StackResult(name, "waiting" if waits else "planned" if plan.has_changes else "unchanged", plan)

    def deploy(
        self,
        runner: StackRunner,
        selectors: Sequence[str],
        approve: Callable[[Plan], bool],
        saved: bytes | None,
    ) -> StackResult:
        """`saved` is a plan file, to apply in place of a new plan."""
        name, options = runner.stack.name, runner.context.options
        self._prepare(runner)
        missing = dict.fromkeys(each.producer for each in self._links.pending(name))
        if missing and not (saved or options.targets):
            summary = f"{name} reads values that are not yet in the state of {', '.join(missing)}"
            runner.report([Diagnostic("error", summary, f"Deploy {' and '.join(missing)} first.")])
        with planning.private_plan_file() as file:
            if saved:
                planned = self._plan(runner, selectors, lambda _: planning.load_plan(runner, saved, file))
            else:
                planned = self._plan(
                    runner,
                    selectors,
                    lambda expects: planning.save_plan(runner, selectors, file, expects_changes=expects),
                )
            plan = self._plans[name]
            if (plan.renames or plan.relocations) and not options.allow_recreate:
                detail = "Follow the hint to keep them, or add --allow-recreate if they are to be made anew."
                runner.report(
                    [
                        Diagnostic(
                            "error", "The plan would recreate objects that seem only to have moved", detail
                        )
                    ]
                )
            runner.report(
                [Diagnostic("error", still_used(use)) for use in self._verdicts.uses(name, planned)]
            )
            if plan.has_changes and not approve(plan):
                return _declined(runner)
            stored, coming = (
                self._survey.record(name),
                self._coming(runner, selectors, saved=planned if saved else None),
            )
            for path in lifted(stored, coming, runner.stack) if stored and coming else ():
                runner.progress(f"Lifting the protection of {runner.stack.path}/{path}")
            self._note_deployment(runner)
            # With other code, the state still has to take what no plan shows, such as `depends_on`.
            if planned.is_settled and coming and coming.digest:
                self._links.applied(name)
            else:
                self._apply(runner, file, during=coming and unfinished(stored, coming), after=coming)
        return StackResult(name, "applied" if plan.has_changes else "unchanged", outputs=self.outputs(runner))

    def outputs(self, runner: StackRunner) -> dict[str, Output]:
        """The survey has their values, and after a whole apply the code tells which are sensitive."""
        name = runner.stack.name
        state, record = self._survey.state(name), self._survey.stored(name)
        if state and record and record.digest:
            return declared_outputs(runner.stack, state.values)
        with suppress(KeyboardInterrupt):  # An apply is complete all the same.
            return read_outputs(runner)
        return {}

    def is_affected(self, name: str) -> bool:
        """Whether anything that the stack is made from differs from what was applied, so far."""
        stack, record = self._stacks[name], self._survey.stored(name)
        if name in self._departed or not (
            record and record.digest and record.digest == self._books.fingerprint(name)
        ):
            return True
        read = {each.producer for each in inputs(stack, self._stacks)}
        for other in stack.dependencies:
            # A dependency that carries no value may be on any object, and a preview may fall short.
            plan = self._plans.get(other)
            if plan and (
                (plan.has_changes and other not in read) or (plan.waits_for and not plan.inputs_known)
            ):
                return True
        return record.environment != self._runners[name].context.environment.id or bool(
            self._links.pending(name)
        )

    def destroy(
        self, runner: StackRunner, selectors: Sequence[str], approve: Callable[[Plan], bool]
    ) -> StackResult:
        name = runner.stack.name
        self._prepare(runner)
        if runner.tell_if_workspace_is_missing():
            return StackResult(name, "unchanged")
        arguments = [*selectors, "-destroy"]
        if self._links.pending(name) or (
            name in self._departed and linked_sources(runner.stack.configuration)
        ):
            # Other stacks do not offer all that its code reads. Its own state has what its objects used.
            arguments.append("-refresh=false")
        with planning.private_plan_file() as file:
            self._plan(runner, None, lambda _: planning.save_plan(runner, arguments, file))
            plan, stored = self._plans[name], self._survey.stored(name)
            if plan.has_changes and not approve(plan):
                return _declined(runner)
            self._apply(runner, file, during=stored, after=None)
        with suppress(KeyboardInterrupt):
            if _objects_left(runner):
                self._books.settle(name, stored and attrs.evolve(stored, digest=""))
        return StackResult(name, "destroyed" if plan.has_changes else "unchanged")

    def invoke(self, runner: StackRunner, address: str, approve: Callable[[Plan], bool]) -> StackResult:
        """It is no deploy: Terraform changes no resource, and the record stays as it is."""
        name = runner.stack.name
        self._prepare(runner)
        with planning.private_plan_file() as file:
            self._plan(runner, None, lambda _: planning.save_plan(runner, [f"-invoke={address}"], file))
            if not self._plans[name].has_changes:
                return StackResult(name, "unchanged")
            if not approve(self._plans[name]):
                return _declined(runner)
            self._apply(runner, file, during=self._survey.stored(name), after=None)
        return StackResult(name, "applied")

    def _prepare(self, runner: StackRunner) -> None:
        name = runner.stack.name
        if runner.has_migrated or self._survey.state(name) is None:
            self._survey.read(name)
        self._sharing.check(runner)
        self._verdicts.require_own_state(runner)
        runner.secrets.add(list(self._links.secrets(name)))

    def _coming(
        self, runner: StackRunner, selectors: Sequence[str] | None, saved: StackPlan | None = None
    ) -> StateRecord | None:
        """Without `selectors`, or for a refresh, the record stays as it is."""
        if selectors is None or runner.context.options.refresh_only:
            return self._survey.stored(runner.stack.name)
        if saved and saved.shown and RECORD_OUTPUT not in saved.shown.known_outputs:
            selectors = ["-target="]  # It had targets, which are not known any more.
        coming = self._books.coming(runner.stack.name, selectors)
        if saved and saved.shown:  # Only the plan knows the variables that it was made with.
            planned = record_in(output_values(saved.shown.known_outputs), runner.stack.name, runner.context)
            return attrs.evolve(coming, digest=(planned.digest or planned.applying) if planned else "")
        return coming

    def _is_deployed_as(self, name: str, coming: StateRecord | None) -> bool:
        """Never for a command that passes Terraform flags by which a plan would leave out a part."""
        return (
            coming is not None and coming == self._survey.stored(name) and not self._books.narrowing(name, ())
        )

    def _plan(
        self, runner: StackRunner, selectors: Sequence[str] | None, make: Callable[[bool], StackPlan]
    ) -> StackPlan:
        """Makes the plan with its record, shows it, and refuses it if it loses a protected object.

        `make` is told whether the record gives reason to expect changes.
        """
        name = runner.stack.name
        for _ in range(2):
            coming, state = self._coming(runner, selectors), self._survey.state(name) or NO_STATE
            with self._books.declaring(name, coming and unfinished(self._survey.record(name), coming)):
                planned = make(bool(selectors) or not self._is_deployed_as(name, coming))
                stored = stored_record(planned.shown) if planned.shown else None
                if stored is None or stored == state.values.get(RECORD_OUTPUT):
                    break
                # Someone has deployed since the survey. What the plan has read under the lock decides.
                self._survey.note(name, StoredOutputs({**state.values, RECORD_OUTPUT: stored}))
        if selectors is not None:
            planned = self._verdicts.with_hints(runner, planned)
        self._plans[name] = attrs.evolve(planned.plan, workspace=runner.workspace)
        self._links.planned(name, planned)
        runner.context.emit(self._plans[name])
        self._verdicts.refuse_loss_of_protected(runner, planned)
        return planned

    def _apply(
        self, runner: StackRunner, file: Path, *, during: StateRecord | None, after: StateRecord | None
    ) -> None:
        """`during` is the record if it fails, and `after` if it succeeds. None leaves it as it is."""
        name, record = runner.stack.name, during and attrs.evolve(during, digest="")
        if runner.workspace_is_missing:
            runner.progress(f"Creating the workspace {runner.workspace}")
            runner.keep_workspace()
        self._applies[name] = Apply(runner)
        with self._books.declaring(name, during):
            try:
                self._applies[name].run(file, self._plans[name])
                record = after
                self._links.applied(name)
            finally:
                with suppress(KeyboardInterrupt):
                    self._books.settle(name, record)

    def _note_deployment(self, runner: StackRunner) -> None:
        """Before the apply, which may make objects however it ends."""
        try:
            if makes_objects(runner.stack):
                runner.deployments.add(
                    runner.backend, keep={each.directory.name for each in self._stacks.values()}
                )
        except OSError as error:
            detail = (
                f"{error}. If this stack leaves the app, this checkout cannot destroy it with its own code."
            )
            runner.report([Diagnostic("warning", "The deployed files could not be kept", detail)])


def _declined(runner: StackRunner) -> StackResult:
    return StackResult(
        runner.stack.name, "interrupted" if runner.context.interruption.requested else "declined"
    )


def _objects_left(runner: StackRunner) -> list[str]:
    """A state without any needs no record."""
    left = runner.objects()
    if not left:
        runner.deployments.forget(runner.backend)
    return left
