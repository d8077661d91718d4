"""A move, in steps after each of which every object is in at least one state.

1. Both states are backed up, and the move is noted in the journal.
2. The source gets its marker.
3. The destination gets the objects.
4. The source loses them, and its marker.

Each of the last three is one `state push`. A second run looks at both states, and does what is left.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

import attrs

from cloudres_cdktf.config.addresses import element_of
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.actions.state_moves import choosing
from cloudres_cdktf.workflow.actions.state_moves.choosing import MoveEnd
from cloudres_cdktf.workflow.engine.runner import StackError
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.paths import object_paths, recover_path
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, StateRecord
from cloudres_cdktf.workflow.model.results import MovedElement, StateMove
from cloudres_cdktf.workflow.model.stacks import instance_path
from cloudres_cdktf.workflow.plans.recording import moved, still_reading
from cloudres_cdktf.workflow.state.journal import MARKER, MoveJournal, MoveRecord, new_id
from cloudres_cdktf.workflow.state.recorded import declare_record
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot


class Mover:
    def __init__(self, source: MoveEnd, destination: MoveEnd) -> None:
        self._source, self._destination = self._ends = source, destination
        self._names = str(source.path), str(destination.path)
        self._states = [end.runner.backend.description for end in self._ends]
        self._deployments = source.runner.deployments
        self._journal = MoveJournal(self._deployments.project)

    def run(self, approve: Callable[[StateMove], bool]) -> StateMove:
        if self._states[0] == self._states[1]:
            raise WorkflowError(f"Both stacks keep their state in {self._states[0]}, so nothing has to move.")
        begun = self._begun()
        record = begun or self._new_record()
        if not record.addresses:
            return self._nothing_to_move()
        missing = self._still_to_copy(record)
        move = self._described(record, resumed=begun is not None)
        if not approve(move):
            return attrs.evolve(move, status="declined")
        # First, since it also has assets leave the backups out.
        self._deployments.add(self._destination.runner.backend)
        backups = {end.runner.stack.directory.name: end.state.text for end in self._ends if end.state.text}
        self._journal.begin(record, backups)
        try:
            self._carry_out(record, missing, resumed=begun is not None)
        except CloudresError as error:
            is_begun = self._journal.unfinished([self._source.runner.backend])
            outcome = record.refusal() if is_begun else "Nothing was moved."
            raise WorkflowError(f"{str(error).removeprefix('Error: ')}\n\n{outcome}") from None
        self._journal.finish(record)
        for end in self._ends:
            declare_record(end.runner.backend, end.runner.pull().outputs.get(RECORD_OUTPUT))
        if self._source.state.elements.keys() <= {*record.addresses, MARKER}:
            self._deployments.forget(self._source.runner.backend)
        return attrs.evolve(move, status="moved", backups=self._journal.folder(record))

    def _begun(self) -> MoveRecord | None:
        """This very move, if it was cut short. Any other has to be finished first."""
        marked = [
            MoveRecord.from_marker(each) for end in self._ends for each in end.state.elements.get(MARKER, ())
        ]
        records = [*marked, *self._journal.unfinished(end.runner.backend for end in self._ends)]
        for record in records:
            if (record.source, record.destination) != self._names:
                raise record.refusal()
        for record in records[:1]:
            for end, lineage in zip(self._ends, record.lineages, strict=True):
                if lineage and lineage != end.state.lineage:
                    raise WorkflowError(
                        f"The state of {end.path.stack} is not the one that this move began with. "
                        "Check its backend, or restore it from the backups in "
                        f"{self._journal.folder(record)}."
                    )
            return attrs.evolve(record, states=self._states)
        return None

    def _new_record(self) -> MoveRecord:
        addresses = choosing.choose(*self._ends)
        choosing.refuse_claimed(addresses, self._source)
        choosing.refuse_occupied(addresses, self._destination)
        lineages = ["" if end.state.is_empty else end.state.lineage for end in self._ends]
        command = self._source.runner.context.environment.command("state", "move", *self._names)
        return MoveRecord(new_id(), *self._names, command, addresses, self._states, lineages)

    def _nothing_to_move(self) -> StateMove:
        done = self._journal.finished(*self._names)
        if done and done.states == self._states:
            return StateMove(*self._names, status="unchanged", backups=self._journal.folder(done))
        source, (old, new) = self._source, self._names
        held = [recover_path(address, [()], {}) for address in source.state.elements]
        known = {"/".join((source.path.stack, *ids[: end + 1])) for ids in held for end in range(len(ids))}
        raise WorkflowError(
            f"The state of {source.path.stack} holds nothing at {old} that the app now has at {new}."
            f"{suggestion(old, known - {old})} `cloudres state list {source.path.stack}` shows what it holds."
        )

    def _still_to_copy(self, record: MoveRecord) -> dict[str, str]:
        missing = {}
        for old, new in record.addresses.items():
            here, there = self._source.state.objects(old), self._destination.state.objects(new)
            if not (here or there):
                raise WorkflowError(
                    f"Neither state holds {old} any more. Restore it from {self._journal.folder(record)}."
                )
            if here and there and here != there:
                ways = (
                    end.runner.backend.command("state", "rm", at)
                    for end, at in zip(self._ends, (old, new), strict=True)
                )
                raise WorkflowError(
                    f"Since this move began, {old} in the source and {new} in the destination have become "
                    f"different objects. Drop the wrong one with `{'` or `'.join(ways)}`, and run this again."
                )
            if not there:
                missing[old] = new
        return missing

    def _described(self, record: MoveRecord, *, resumed: bool) -> StateMove:
        runner = self._destination.runner
        elements = tuple(
            MovedElement(old, new, instance_path(runner.stack, new)) for old, new in record.addresses.items()
        )
        warnings = tuple(choosing.warnings(record.addresses, *self._ends))
        return StateMove(
            *self._names, "planned", elements, warnings, resumed, runner.backend.location.workspace
        )

    def _carry_out(self, record: MoveRecord, missing: dict[str, str], *, resumed: bool) -> None:
        source, destination = self._ends
        if missing and MARKER not in source.state.elements:
            try:
                marker = StateSnapshot(record.as_marker())
                source.runner.push(source.state.with_objects(marker, {MARKER: MARKER}), source.state)
                source.state = source.runner.pull()
            except StackError:
                if not resumed:  # If the marker has arrived all the same, it does the journal's work.
                    self._journal.withdraw(record)
                raise
        if missing:
            destination.runner.progress(f"Adding the objects of {source.path}")
            # A renamed stack takes its outputs along, for the stacks that read it.
            is_renamed = destination.state.is_empty and not (source.path.ids or destination.path.ids)
            arriving = (
                source.state.without([MARKER])
                if is_renamed
                else destination.state.with_objects(source.state, missing)
            )
            arriving = arriving.with_record(_arrived(record.addresses, source, destination))
            destination.runner.push(arriving, destination.state)
        if held := {old for old in (*record.addresses, MARKER) if old in source.state.elements}:
            # A backend may take a push and keep something else, as under a changed workspace.
            self._require_arrival(record.addresses, destination.runner.pull())
            source.runner.progress(f"Removing what is now in {destination.path}")
            is_emptied = source.departed and source.state.elements.keys() <= held
            rest = None if is_emptied else _without(source.record, record.addresses)
            source.runner.push(source.state.without(held).with_record(rest), source.state)

    def _require_arrival(self, addresses: Mapping[str, str], state: StateSnapshot) -> None:
        for old, new in addresses.items():
            if not self._source.state.objects(old) <= state.objects(new):
                raise WorkflowError(
                    f"Not every object of {old} has arrived as {new}, so the source keeps them."
                )


def _arrived(addresses: Mapping[str, str], source: MoveEnd, destination: MoveEnd) -> StateRecord:
    """The destination's record, with the objects' protection and all that they may read."""
    stack = destination.runner.stack
    record = destination.record or StateRecord(
        stack=stack.name, environment=destination.runner.context.environment.id
    )
    old = source.record or StateRecord(stack=source.path.stack, environment=record.environment)
    paths = {address: "/".join(ids) for address, ids in object_paths(stack).items()}
    arrived = {new: paths.get(new) or old.paths.get(was, new) for was, new in addresses.items()}
    protected = {address: arrived[element_of(address)] for address in moved(old.protected, addresses)}
    reads = {name: outputs for name, outputs in old.reads.items() if name in stack.dependencies}
    return attrs.evolve(
        still_reading(attrs.evolve(old, reads=reads), record),
        digest="",
        paths={**record.paths, **arrived},
        shapes={**record.shapes, **{new: old.shapes.get(was, "") for was, new in addresses.items()}},
        protected={**record.protected, **protected},
        requirements={**old.requirements, **record.requirements},
        providers={**old.providers, **record.providers},
        stacks=record.stacks or tuple(each for each in old.stacks if each.name != stack.name),
    )


def _without(record: StateRecord | None, addresses: Collection[str]) -> StateRecord | None:
    def rest(entries: Mapping[str, str]) -> dict[str, str]:
        return {address: value for address, value in entries.items() if element_of(address) not in addresses}

    return record and attrs.evolve(
        record,
        digest="",
        paths=rest(record.paths),
        shapes=rest(record.shapes),
        protected=rest(record.protected),
    )
