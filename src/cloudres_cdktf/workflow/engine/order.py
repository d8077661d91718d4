"""Which stacks of one command wait for which, by the code and by what is deployed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.engine.verdicts import Verdicts
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import inputs
from cloudres_cdktf.workflow.plans.ordering import order_of_destroying, reader_first, still_used


class StackOrder:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Sequence[str],
        survey: StateSurvey,
        verdicts: Verdicts,
        links: StackLinks,
    ) -> None:
        self._runners, self._chosen, self._survey = runners, chosen, survey
        self._verdicts, self._links = verdicts, links
        self._stacks = {name: runner.stack for name, runner in runners.items()}

    def of_deploying(
        self, selectors: Mapping[str, Sequence[str]], saved: Callable[[str], object]
    ) -> dict[str, list[str]]:
        """The code's, but a stack that stops using an object goes before the stack that deletes it."""
        needs: Mapping[str, Sequence[str]] = selection.dependencies(self._stacks.values())
        for name in (name for name in selectors if self._verdicts.abandoned(name)):
            runner, content = self._runners[name], saved(name)
            with suppress(StackError), planning.private_plan_file() as file:  # It fails again in its turn.
                runner.init()
                if isinstance(content, bytes):
                    planned = planning.load_plan(runner, content, file)
                else:
                    planned = planning.look(runner, selectors[name], self._links.pending(name), file)
                planned = self._verdicts.with_hints(runner, planned)
                if planned.plan.relocations and not runner.context.options.allow_recreate:
                    continue  # It is refused in its turn, with the hint.
                for use in self._verdicts.uses(name, planned):
                    if use.reader not in selectors:
                        raise WorkflowError(still_used(use))
                    needs = reader_first(needs, name, use, partial(self._can_go_ahead, name, planned))
                    runner.progress(f"{use.reader} goes first, since it still uses {use.path}")
        return selection.prerequisites(needs)

    def of_destroying(self) -> dict[str, list[str]]:
        before = order_of_destroying(selection.dependencies(self._stacks.values()), self._verdicts.records())
        if not self._runners[self._chosen[0]].context.options.ignore_missing_dependencies:
            others = {other for name in self._chosen for other in before[name]}.difference(self._chosen)
            empty = {
                name for name in others if name in self._runners and not self._survey.holds_objects(name)
            }
            deployed = {
                name: [other for other in before[name] if other not in empty] for name in self._chosen
            }
            selection.require_complete(self._chosen, deployed, destroy=True)
        return before

    def _can_go_ahead(self, producer: str, planned: StackPlan, name: str) -> bool:
        """Whether a stack that depends on the producer gains nothing from this plan."""
        read = [each for each in inputs(self._stacks[name], self._stacks) if each.producer == producer]
        if any(self._links.is_missing(each) or planned.changes(each.output) for each in read):
            return False
        # A dependency that carries no value may be on any object.
        return bool(read) or all(change.action in ("delete", "read") for change in planned.plan.changes)
