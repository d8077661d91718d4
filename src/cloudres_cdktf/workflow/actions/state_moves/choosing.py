"""Which objects a move takes, and which addresses they get. What is wrong with it raises here."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.model.errors import WorkflowError, some, suggestion
from cloudres_cdktf.workflow.model.paths import (
    ASSET_FOLDER,
    Ids,
    address_at,
    declared_moves,
    object_paths,
    removed_elements,
)
from cloudres_cdktf.workflow.state.journal import MARKER
from cloudres_cdktf.workflow.state.recorded import record_in
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot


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

    def __init__(self, path: StackPath, engine: Engine) -> None:
        runner = engine.runners[path.stack]
        self.path, self.runner, self.departed = path, runner, path.stack in engine.departed
        runner.init()
        self.state = StateSnapshot("") if runner.workspace_is_missing else runner.pull()
        stored = record_in(self.state.outputs, path.stack, runner.context)
        self.record = stored or engine.survey.record(path.stack)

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
        candidates = (recorded.get((Address.parse(new).type, old_ids)), address_at(new, old_ids), kept_name)
        old = next((each for each in candidates if each in source.state.elements), None)
        if old and moves.setdefault(old, new) != new:
            raise WorkflowError(f"Both {moves[old]} and {new} would take {old}. Move them one by one.")
    return moves


def refuse_claimed(moves: Mapping[str, str], source: MoveEnd) -> None:
    claims = source.claims
    if still := [claims[old] for old in moves if old in claims]:
        raise WorkflowError(
            f"The app still has {some(still)}, so the next deploy would create it again. "
            f"Take it out of {source.path.stack} first."
        )


def refuse_occupied(moves: Mapping[str, str], destination: MoveEnd) -> None:
    held = destination.state.elements
    on_their_way = {new for old, new in declared_moves(destination.runner.stack).items() if old in held}
    if occupied := [new for new in moves.values() if new in held or new in on_their_way]:
        raise WorkflowError(
            f"The state of {destination.path.stack} already holds {some(occupied)}, so nothing was moved. "
            "If a deploy has made copies there, destroy those with --target first."
        )


def warnings(moves: Mapping[str, str], source: MoveEnd, destination: MoveEnd) -> Iterator[str]:
    """What the next deploy would delete or replace in spite of the move."""
    accounted = {*moves, *source.claims, MARKER, *removed_elements(source.runner.stack)}
    if left := [old for old in source.state.elements if old not in accounted]:
        fate = "" if source.departed else " Its next deploy deletes them, unless they move too."
        yield f"{source.path.stack} keeps objects that its code no longer has: {some(left)}.{fate}"
    stack, claims = destination.runner.stack, destination.claims
    if unclaimed := [new for new in moves.values() if new not in claims]:
        yield f"The code of {stack.name} does not have {some(unclaimed)}, which its next deploy deletes."
    bodies = {block.address: block.body for block in blocks(stack.configuration, "resource")}
    for old, new in moves.items():
        if new in bodies and old in source.state.elements:
            deployed = source.state.elements[old][0]["instances"][0].get("attributes") or {}
            yield from (f"{claims[new]} {text}" for text in _changed_defaults(new, bodies[new], deployed))


def _changed_defaults(address: str, body: Mapping[str, Any], deployed: Mapping[str, Any]) -> Iterator[str]:
    """Those that come from a construct's path."""
    name, was = body.get("name"), deployed.get("name")
    if isinstance(name, str) and was and name != was:
        is_default_of_instances = address.startswith("azapi_resource.") and "sha256(" in name
        if "{" not in name or is_default_of_instances:
            yield (
                "has another name than the deployed one, which may replace it. "
                "A default name follows the stack and the path, so set the deployed name."
            )
    now, before = (set(ASSET_FOLDER.findall(json.dumps(each))) for each in (body, deployed))
    if before and now - before:
        yield "has an asset at another path, which may replace it. To keep the path, call moved_from too."


def _recorded_addresses(source: MoveEnd) -> dict[tuple[str, Ids], str]:
    """By type and path. Only the record tells of a name that the app had set."""
    paths = source.record.paths.items() if source.record else ()
    return {(Address.parse(address).type, tuple(path.split("/"))): address for address, path in paths}
