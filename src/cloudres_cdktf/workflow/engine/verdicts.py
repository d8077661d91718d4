"""What the records say of one stack's plan: whether it is for the right state, and what it would lose."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import attrs

from cloudres_cdktf.config import state
from cloudres_cdktf.config.addresses import element_of
from cloudres_cdktf.config.context import SHARED_STATE
from cloudres_cdktf.config.project import FILE_NAME
from cloudres_cdktf.config.state import StateLocation
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.engine.bookkeeping import Bookkeeper
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.model.paths import declared_moves, recover_path, removed_elements
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.model.results import Change, Relocation
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.plans import protection
from cloudres_cdktf.workflow.plans.changes import LEFT_THE_APP
from cloudres_cdktf.workflow.plans.ordering import Use, abandoned, uses
from cloudres_cdktf.workflow.plans.relocations import Placed, StackDifference, difference, find_relocations
from cloudres_cdktf.workflow.plans.renames import find_renames
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.recorded import record_in
from cloudres_cdktf.workflow.state.snapshots import output_values


class Verdicts:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        departed: Collection[str],
        survey: StateSurvey,
        books: Bookkeeper,
    ) -> None:
        self._runners, self._departed, self._survey, self._books = runners, departed, survey, books

    def require_own_state(self, runner: StackRunner) -> None:
        """Before a plan. It migrates a state that was left behind, if the command asks for that."""
        name, backend, context = runner.stack.name, runner.backend, runner.context
        previous = None if backend.request.reconfigure or runner.has_migrated else self._former_place(runner)
        if (previous or context.options.migrate_state) and not (
            runner.has_migrated or self._survey.holds_objects(name)
        ):
            if previous:
                runner.leave_behind(previous)
                self._survey.read(name)
            elif not self._survey.stored(name):
                detail = (
                    "This environment has no earlier state of it that is known here. For a new stack, "
                    "leave out --migrate-state."
                )
                runner.report([Diagnostic("error", "There is no state to migrate", detail)])
        record, here = self._survey.stored(name), context.environment.id.name
        owner = record.environment.name if record else here
        is_shared = state.may_share(name, name, context.project.context)
        if owner != here and owner in context.project.environments and not is_shared:
            way = (
                f'Give each environment its own "workspace" or "backendConfig" in {FILE_NAME}. If they '
                f'share this stack on purpose, add "{SHARED_STATE}": ["{name}"] to "context".'
            )
            summary = f"{backend.description} belongs to the environment {owner}"
            runner.report([Diagnostic("error", summary, way if here else f"Add --env {owner}.")])

    def with_hints(self, runner: StackRunner, planned: StackPlan) -> StackPlan:
        name, record = runner.stack.name, self._survey.record(runner.stack.name)
        if planned.shown is None or not (planned.addresses("create") or planned.addresses("delete")):
            return planned
        renames = find_renames(planned.shown, runner.stack, record.paths if record else {})
        created, deleted = ({element_of(each) for each in planned.addresses(a)} for a in ("create", "delete"))
        renamed = {address for each in renames for pair in each.addresses.items() for address in pair}
        differences = self._differences()
        # For this stack the plan knows best, and it needs no record.
        known = {each.address: each for each in differences[name].gone} if name in differences else {}
        gone = [
            known.get(each) or Placed(name, each, recover_path(each, [()], {}), "")
            for each in sorted(deleted - renamed - runner.stack.constructs.keys())
            if each in known or record is None
        ]
        own = differences.get(name) or difference(name, record, self._books.code(name), {})
        differences[name] = own._replace(
            gone=gone, new=[each for each in own.new if each.address in created - deleted - renamed]
        )
        relocations = tuple(
            Relocation(*ends, runner.context.environment.command("state", "move", *ends))
            for ends, pairs in find_relocations(differences).items()
            if name in (pairs[0][0].stack, pairs[0][1].stack)
        )
        changes = tuple(_with_former_path(each, runner.stack, record) for each in planned.plan.changes)
        return planned.changed(changes=changes, renames=renames, relocations=relocations)

    def refuse_loss_of_protected(self, runner: StackRunner, planned: StackPlan) -> None:
        if planned.shown and planned.addresses("delete") and not runner.context.disposable:
            records = filter(
                None, [self._survey.record(runner.stack.name), self._books.code(runner.stack.name)]
            )
            lost = protection.endangered(planned.shown, *(each.protected for each in records))
            runner.report([protection.refusal(runner.stack, change, path) for change, path in lost])

    def abandoned(self, name: str) -> dict[str, list[str]]:
        """By deployed stack, the addresses that it reads of this one and that the code no longer offers."""
        record = self._survey.record(name)
        if not (record and record.offers) or self._runners[name].context.options.ignore_missing_dependencies:
            return {}
        code = self._books.code(name)
        return abandoned(record, code, self.records()) if record.offers.keys() - code.offers.keys() else {}

    def uses(self, name: str, planned: StackPlan) -> list[Use]:
        """`planned` has its hints. What is made anew under another name is as good as replaced."""
        record = self._survey.record(name)
        renamed = {old for each in planned.plan.renames for old in each.addresses}
        deleted = [each for each in planned.addresses("delete") if element_of(each) not in renamed]
        return uses(record, self.abandoned(name), deleted) if record and deleted else []

    def records(self) -> dict[str, StateRecord | None]:
        """Of every stack, in the app or not."""
        return self._survey.departed() | {name: self._survey.record(name) for name in self._runners}

    def _differences(self) -> dict[str, StackDifference]:
        found = {}
        for name, record in self.records().items():
            if name not in self._runners or name in self._departed:
                found[name] = difference(name, record, None, {})
            elif record or not self._survey.holds_objects(name):
                stack = self._runners[name].stack
                accounted = dict.fromkeys(removed_elements(stack), "") | declared_moves(stack)
                found[name] = difference(name, record, self._books.code(name), accounted)
        return found

    def _former_place(self, runner: StackRunner) -> StateLocation | None:
        """One that another stack's record lists for it, or else the file of the default backend."""
        name, backend, context = runner.stack.name, runner.backend, runner.context
        if self._survey.stored(name) or not backend.location.is_understood:
            return None
        for each in self._survey.elsewhere:
            if each.entry.name == name and each.record:
                return each.location
        default = backend.location._replace(
            backend="local", settings=state.default_backend(name, context.project.directory)
        )
        content = {} if default.name == backend.location.name else local_states.read_state(default.file)
        record = record_in(output_values(content.get("outputs")), name, context)
        # Flags that complete a backend come with it, so they do not make it another environment.
        is_ours = record is None or record.environment[::2] == context.environment.id[::2]
        return default if local_states.holds_objects(content) and is_ours and not context.disposable else None


def _with_former_path(change: Change, stack: Stack, record: StateRecord | None) -> Change:
    path = record and change.reason == LEFT_THE_APP and record.paths.get(element_of(change.address))
    return attrs.evolve(change, reason=f"{stack.path}/{path} is {LEFT_THE_APP}") if path else change
