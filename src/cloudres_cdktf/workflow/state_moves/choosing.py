"""Which objects a move takes, and which addresses they get. What is wrong with it raises here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from cloudres_cdktf.config.blocks import bare, blocks
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.options import suggestion
from cloudres_cdktf.workflow.paths import Ids, address_at, declared_moves, object_paths
from cloudres_cdktf.workflow.stack_runner import StackRunner
from cloudres_cdktf.workflow.stacks import WorkflowError, split_address
from cloudres_cdktf.workflow.state_moves.journal import MARKER
from cloudres_cdktf.workflow.state_moves.snapshots import StateSnapshot


class StackPath(NamedTuple):
    stack: str
    ids: Ids
    """Empty for the whole stack."""

    @classmethod
    def parse(cls, text: str) -> StackPath:
        stack, *ids = text.rstrip("/").split("/")
        if not (stack and all(ids)):
            raise WorkflowError(f"{text!r} is not a stack's name, with or without /PATH after it.")
        return cls(stack, tuple(ids))

    def __str__(self) -> str:
        return "/".join((self.stack, *self.ids))


class MoveEnd:
    """The source or the destination."""

    def __init__(self, path: StackPath, runner: StackRunner, *, departed: bool) -> None:
        self.path, self.runner, self.departed = path, runner, departed
        runner.init()
        self.state = StateSnapshot.pull(runner)

    @property
    def claims(self) -> dict[str, str]:
        """The addresses that the stack's code stands behind, now or by a `moved` block, with their paths."""
        if self.departed:
            return {}
        stack = self.runner.stack
        claimed = {address: stack.constructs[address].path for address in object_paths(stack)}
        return {old: claimed.get(new, new) for old, new in declared_moves(stack).items()} | claimed


def choose(source: MoveEnd, destination: MoveEnd) -> dict[str, str]:
    """New addresses by old ones. Empty if the source holds nothing that the destination's code describes."""
    paths, top = object_paths(destination.runner.stack), destination.path.ids
    below = {new: ids[len(top) :] for new, ids in paths.items() if ids[: len(top)] == top}
    if not below:
        name = destination.path.stack
        known = {str(StackPath(name, ids[: end + 1])) for ids in paths.values() for end in range(len(ids))}
        raise WorkflowError(
            f"The app has no resource or module at or below {destination.path}."
            f"{suggestion(str(destination.path), known)} Move the code first, and then its state."
        )
    if not (source.path.ids or top):
        return {address: address for address in source.state.elements if address != MARKER}
    recorded = _recorded_addresses(source)
    moves: dict[str, str] = {}
    for new, rest in below.items():
        old_ids = source.path.ids + rest
        kept_name = new if address_at(new, paths[new]) != new else None
        candidates = (recorded.get((new.partition(".")[0], old_ids)), address_at(new, old_ids), kept_name)
        old = next((each for each in candidates if each in source.state.elements), None)
        if old and moves.setdefault(old, new) != new:
            raise WorkflowError(f"Both {moves[old]} and {new} would take {old}. Move them one by one.")
    return moves


def refuse_claimed(moves: Mapping[str, str], source: MoveEnd) -> None:
    claims = source.claims
    if still := [claims[old] for old in moves if old in claims]:
        raise WorkflowError(
            f"The app still has {_some(still)}, so the next deploy would create it again. "
            f"Take it out of {source.path.stack} first."
        )


def refuse_occupied(moves: Mapping[str, str], destination: MoveEnd) -> None:
    held = destination.state.elements
    on_their_way = {new for old, new in declared_moves(destination.runner.stack).items() if old in held}
    if occupied := [new for new in moves.values() if new in held or new in on_their_way]:
        raise WorkflowError(
            f"The state of {destination.path.stack} already holds {_some(occupied)}, so nothing was moved. "
            "If a deploy has made copies there, destroy those with --target first."
        )


def warnings(moves: Mapping[str, str], source: MoveEnd, destination: MoveEnd) -> Iterator[str]:
    """What the next deploy would delete or replace in spite of the move."""
    accounted = {*moves, *source.claims, MARKER}
    accounted |= {
        split_address(str(bare(b.body.get("from"))))[0]
        for b in blocks(source.runner.stack.configuration, "removed")
    }
    if left := [old for old in source.state.elements if old not in accounted]:
        fate = "" if source.departed else " Its next deploy deletes them, unless they move too."
        yield f"{source.path.stack} keeps objects that its code no longer has: {_some(left)}.{fate}"
    stack, claims = destination.runner.stack, destination.claims
    if unclaimed := [new for new in moves.values() if new not in claims]:
        yield f"The code of {stack.name} does not have {_some(unclaimed)}, which its next deploy deletes."
    names = {block.address: block.body.get("name") for block in blocks(stack.configuration, "resource")}
    for old, new in moves.items():
        name, resources = names.get(new), source.state.elements.get(old)
        was = resources and (resources[0]["instances"][0].get("attributes") or {}).get("name")
        if isinstance(name, str) and "{" not in name and was and was != name:
            yield (
                f"{claims[new]} is now given another name, which may replace it. A default name follows "
                f"the stack and the path, so check `cloudres diff {stack.name}` and set the deployed one."
            )


def _recorded_addresses(source: MoveEnd) -> dict[tuple[str, Ids], str]:
    """By type and path, as last deployed from here. Only these tell of a name that the app had set."""
    found: dict[tuple[str, Ids], str] = {}
    for record in source.runner.deployments.at(source.runner.backend):
        with suppress(CloudresError):
            paths = object_paths(record.as_deployed)
            found |= {(address.partition(".")[0], ids): address for address, ids in paths.items()}
    return found


def _some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
