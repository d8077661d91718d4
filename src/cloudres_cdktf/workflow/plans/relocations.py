"""Spotting a construct that has gone to another stack in the code, and left its objects behind."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.workflow.model.paths import Ids
from cloudres_cdktf.workflow.model.records import StateRecord


class Placed(NamedTuple):
    """A resource or a module."""

    stack: str
    address: str
    ids: Ids
    shape: str


class StackDifference(NamedTuple):
    """Between a stack's record and its code."""

    gone: list[Placed]
    new: list[Placed]
    settled: set[Ids]
    """The scopes that hold anything else."""
    has_left: bool = False


def difference(
    name: str, stored: StateRecord | None, code: StateRecord | None, accounted: Mapping[str, str]
) -> StackDifference:
    """Without `code` it has left the app. `accounted` has what the code moves or removes, by old address."""
    before, after = _placed(name, stored), _placed(name, code)
    gone = [each for address, each in before.items() if address not in after and address not in accounted]
    arriving = {accounted[address] for address in before if address in accounted}
    new = [each for address, each in after.items() if address not in before and address not in arriving]
    # What has its like within the stack is a rename.
    twins = {_likeness(each) for each in gone} & {_likeness(each) for each in new}
    gone, new = ([each for each in side if _likeness(each) not in twins] for side in (gone, new))
    others = (each.ids for each in {*before.values(), *after.values()} - {*gone, *new})
    return StackDifference(
        gone, new, {ids[:end] for ids in others for end in range(len(ids) + 1)}, code is None
    )


def find_relocations(
    differences: Mapping[str, StackDifference],
) -> dict[tuple[str, str], list[tuple[Placed, Placed]]]:
    """The pairs of what is gone and what is new, by the two arguments of the `state move` that joins them."""
    free = {each for side in differences.values() for each in (*side.gone, *side.new)}
    found: dict[tuple[str, str], list[tuple[Placed, Placed]]] = {}
    for sign in _SIGNS:
        candidates: dict[object, tuple[list[Placed], list[Placed]]] = {}
        for stack in differences.values():
            for index, side in enumerate((stack.gone, stack.new)):
                for each in side:
                    if each in free and (key := sign(each)):
                        candidates.setdefault((Address.parse(each.address).type, key), ([], []))[
                            index
                        ].append(each)
        for olds, news in candidates.values():
            # Between equal candidates any pair will do: a doubt must stop the deploy as well.
            for old, new in zip(sorted(olds), sorted(news), strict=False):
                if old.stack != new.stack:
                    free -= {old, new}
                    found.setdefault(_highest(old, new, differences), []).append((old, new))
    return found


_SIGNS: tuple[Callable[[Placed], object], ...] = (
    lambda each: each.ids,
    lambda each: (each.ids[-1], each.shape),
    lambda each: each.address,
    lambda each: each.shape,
)
"""What two that are the same have in common, the surest first."""


def _placed(stack: str, record: StateRecord | None) -> dict[str, Placed]:
    return (
        {
            address: Placed(stack, address, tuple(path.split("/")), record.shapes.get(address, ""))
            for address, path in record.paths.items()
        }
        if record
        else {}
    )


def _likeness(each: Placed) -> tuple[str, str]:
    return Address.parse(each.address).type, each.shape or each.ids[-1]


def _highest(old: Placed, new: Placed, differences: Mapping[str, StackDifference]) -> tuple[str, str]:
    source, destination = differences[old.stack], differences[new.stack]
    there, here = old.ids, new.ids
    while there and here and there[-1] == here[-1]:
        above_there, above_here = there[:-1], here[:-1]
        if above_there in source.settled or above_here in destination.settled:
            break
        if not (above_there and above_here) and not (source.has_left and above_there == above_here):
            break
        there, here = above_there, above_here
    return "/".join((old.stack, *there)), "/".join((new.stack, *here))
