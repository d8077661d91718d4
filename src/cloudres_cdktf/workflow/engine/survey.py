"""What the states of one environment say is deployed. It is the same in every checkout."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import attrs

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.state_reader import NO_STATE, StoredOutputs, read_states
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.records import ListedStack, StateRecord
from cloudres_cdktf.workflow.plans.recording import describe
from cloudres_cdktf.workflow.state import departures
from cloudres_cdktf.workflow.state.deployments import Deployment
from cloudres_cdktf.workflow.state.recorded import located, record_in, state_of
from cloudres_cdktf.workflow.state.snapshots import output_values


class Elsewhere(NamedTuple):
    """A state that some record lists, and that no stack of the app has."""

    entry: ListedStack
    location: StateLocation | None
    record: StateRecord | None
    """None if the state cannot be read."""


class StateSurvey:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Sequence[str],
        context: CommandContext,
        reach: Callable[[StackRunner], bool],
    ) -> None:
        """`reach` initialises a stack, and tells whether Terraform can now run in its folder."""
        self._runners, self._chosen, self._context, self._reach = runners, chosen, context, reach
        self._states: dict[str, StoredOutputs] = {}
        self._records: dict[str, StateRecord | None] = {}
        self._locations: dict[str, StateLocation] = {}
        for name, runner in runners.items():
            with suppress(CloudresError):  # Its backend file may be there only when it is its turn.
                self._locations[name] = runner.backend.location
        self.elsewhere: list[Elsewhere] = []
        self.forgotten: list[ListedStack] = []

    def take(self) -> None:
        """Read every state. A record that cannot be understood raises."""
        self.read(*dict.fromkeys([*self._chosen, *self._runners]))
        live = {location.name for location in self._locations.values()}
        entries: dict[str, ListedStack] = {}
        for record in filter(None, self._records.values()):
            for entry in record.stacks:
                if entry.environment == self._context.environment.id and (
                    entry.forgotten or entry.state not in entries
                ):
                    entries[entry.state] = entry
        others = [entry for entry in entries.values() if state_of(entry, self._context) not in live]
        self.forgotten = [entry for entry in entries.values() if entry.forgotten]
        others = [entry for entry in others if not entry.forgotten]
        places = {each.state: located(each, self._context, self._locations.values()) for each in others}
        states = read_states({state: place for state, place in places.items() if place}, self._context)
        for entry in others:
            outputs = states.get(entry.state)
            found = record_in(outputs.values, entry.name, self._context) if outputs else None
            is_ours = found and (found.stack, found.environment.name) == (entry.name, entry.environment.name)
            if outputs is None or is_ours:
                self.elsewhere.append(Elsewhere(entry, places[entry.state], found))

    def read(self, *names: str) -> None:
        """Read these stacks' states anew."""
        direct = {name: self._locations[name] for name in names if self._is_plain(name)}
        found = {name: NO_STATE for name in names if self._runners[name].workspace_is_missing}
        # Looking into a workspace creates it, so a misspelt one must not be looked into.
        named = [
            n for n, each in direct.items() if each.backend != "local" and each.workspace != DEFAULT_WORKSPACE
        ]
        if named and not any(
            self._reach(r) and not r.workspace_is_missing for r in map(self._runners.__getitem__, named)
        ):
            found |= {name: NO_STATE for name in named if self._runners[name].workspace_is_missing}
            direct = {name: each for name, each in direct.items() if name not in named}
        found |= read_states(
            {n: each for n, each in direct.items() if not self._runners[n].workspace_is_missing},
            self._context,
        )
        for name in names:
            state = found.get(name) or self._through_its_folder(name)
            if state is not None:
                self.note(name, state)

    def note(self, name: str, state: StoredOutputs) -> None:
        record = record_in(state.values, name, self._context)
        # Flags that complete the chosen stack's backend may lead another stack to the same state.
        if name in self._chosen or not (record and record.stack != name and record.stack in self._runners):
            self._states[name], self._records[name] = state, record

    def state(self, name: str) -> StoredOutputs | None:
        """None if it cannot be read."""
        return self._states.get(name)

    def stored(self, name: str) -> StateRecord | None:
        return self._records.get(name)

    def record(self, name: str) -> StateRecord | None:
        """For a state without one, what this checkout last deployed there."""
        state, runner = self._states.get(name), self._runners[name]
        if self._records.get(name) or state == NO_STATE or name not in self._locations:
            return self._records.get(name)
        return next(map(self._as_deployed, runner.deployments.at(runner.backend)), None)

    def departed(self) -> dict[str, StateRecord | None]:
        """The stacks that have left the app and are not among the runners, as any record knows them."""
        deployments = next(iter(self._runners.values())).deployments
        here = departures.departed(
            [runner.stack for runner in self._runners.values()], deployments, self._context
        )
        found: dict[str, StateRecord | None] = {each.stack: self._as_deployed(each) for each in here}
        for each in self.elsewhere:
            if each.entry.name not in self._runners:
                found[each.entry.name] = each.record or found.get(each.entry.name)
        return found

    def holds_objects(self, name: str) -> bool:
        """True where that cannot be told."""
        state, runner = self._states.get(name), self._runners[name]
        if state is not None and not state.exists:
            return False
        if state is None or self._records.get(name):
            return True
        with suppress(StackError):
            return not self._reach(runner) or bool(runner.objects())
        return True

    def _as_deployed(self, deployment: Deployment) -> StateRecord | None:
        stacks = {name: runner.stack for name, runner in self._runners.items()}
        with suppress(CloudresError):
            stack = deployment.as_deployed
            for name in stack.dependencies:  # As they were then, with the outputs that it read.
                for each in next(iter(self._runners.values())).deployments.of(name)[:1]:
                    stacks[name] = each.as_deployed
            present = attrs.evolve(stack, dependencies=tuple(n for n in stack.dependencies if n in stacks))
            return describe(present, stacks, self._context.environment.id)
        return None

    def _is_plain(self, name: str) -> bool:
        """Whether the settings alone are enough to read it."""
        backend = self._runners[name].backend
        if name not in self._locations or not backend.location.is_understood:
            return False
        return not (backend.is_hcp or backend.is_encrypted or backend.has_strays)

    def _through_its_folder(self, name: str) -> StoredOutputs | None:
        runner, location = self._runners[name], self._locations.get(name)
        is_partial = location is None or (location.name is None and not runner.backend.remembered())
        if not runner.is_used and (is_partial or self._is_plain(name) or runner.backend.has_strays):
            return None
        if not self._reach(runner):
            return None
        if runner.workspace_is_missing:
            return NO_STATE
        result = runner.on_state(["output", "-json", "-no-color"])
        return None if result.returncode else StoredOutputs(output_values(result.json()))
