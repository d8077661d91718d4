"""What stacks read from each other in one command: whether it is there yet, and what in it is secret."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.config.links import NULL_FLAG, SECRET_FLAG
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.model.stacks import Stack, StackInput, inputs
from cloudres_cdktf.workflow.state.snapshots import output_values


class StackLinks:
    def __init__(self, stacks: Mapping[str, Stack], survey: StateSurvey) -> None:
        self._stacks, self._survey = stacks, survey
        self._unapplied: dict[str, StackPlan] = {}

    def planned(self, name: str, plan: StackPlan) -> None:
        self._unapplied[name] = plan

    def applied(self, name: str) -> None:
        del self._unapplied[name]

    def pending(self, name: str) -> list[StackInput]:
        """What the stack reads that is not in its producer's state yet, or that a plan changes."""
        read, unapplied = inputs(self._stacks[name], self._stacks), dict(self._unapplied)
        pending = [
            each
            for each in read
            if self.is_missing(each)
            or (each.producer in unapplied and unapplied[each.producer].changes(each.output))
        ]
        foretold = {
            each.producer: forecast
            for each in pending
            if (plan := unapplied.get(each.producer))
            and (forecast := plan.forecast)
            and forecast.knows(each.output)
        }
        # A forecast takes the place of its whole state, so it decides on all that is read from there.
        return [
            attrs.evolve(each, planned=forecast.outputs)
            if (forecast := foretold.get(each.producer)) and forecast.knows(each.output)
            else each
            for each in read
            if each in pending or each.producer in foretold
        ]

    def is_missing(self, link: StackInput) -> bool:
        state = self._survey.state(link.producer)
        if state is None:
            return False
        flag = link.output + SECRET_FLAG
        lacks_flag = f"output.{flag}" in self._stacks[link.producer].constructs and flag not in state.values
        return lacks_flag or state.values.keys().isdisjoint({link.output, link.output + NULL_FLAG})

    def secrets(self, name: str) -> Iterator[Any]:
        """The secrets that the stack reads, which a provider's error may quote before a plan marks them."""
        for link in inputs(self._stacks[name], self._stacks):
            state, plan = self._survey.state(link.producer), self._unapplied.get(link.producer)
            foretold = output_values(plan.forecast.outputs) if plan and plan.forecast else {}
            for values in (state.values if state else {}, foretold):
                # The marks within an object are not known, and most of it is harmless.
                if values.get(link.output + SECRET_FLAG) == 1 and not isinstance(
                    values.get(link.output), dict | list
                ):
                    yield values.get(link.output)
