"""The order in which stacks are applied, where what is deployed calls for another than the code's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError
from typing import NamedTuple

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.model.selection import prerequisites


class Use(NamedTuple):
    """A deployed stack may still use an object that another stack's plan deletes."""

    reader: str
    path: str


def abandoned(
    producer: StateRecord, code: StateRecord, records: Mapping[str, StateRecord | None]
) -> dict[str, list[str]]:
    """By deployed stack, the addresses behind the outputs that it reads and that `code` no longer offers."""
    lost = {
        name: [
            producer.offers[each]
            for each in record.reads.get(code.stack, ())
            if each in producer.offers and each not in code.offers
        ]
        for name, record in records.items()
        if record
    }
    return {name: addresses for name, addresses in lost.items() if addresses}


def uses(producer: StateRecord, lost: Mapping[str, Sequence[str]], deleted: Sequence[str]) -> list[Use]:
    """`lost` is from `abandoned`. Any object may stand behind a local value or a data source."""
    found: dict[str, Use] = {}
    for address in map(Address.parse, deleted):
        for reader, sources in lost.items():
            for source in map(Address.parse, sources):
                is_it = source.element == address.element and source.key in ("", address.key)
                if is_it or source.section in ("locals", "data"):
                    path = producer.paths.get(address.element, address.element) + address.key
                    found.setdefault(reader, Use(reader, f"{producer.stack}/{path}"))
    return list(found.values())


def reader_first(
    needs: Mapping[str, Sequence[str]], producer: str, use: Use, can_go_ahead: Callable[[str], bool]
) -> dict[str, Sequence[str]]:
    """`needs` with the reader before the producer. `can_go_ahead` tells who needs nothing new of it."""
    on_the_way = {use.reader, *prerequisites(needs)[use.reader]}
    changed = {
        name: [each for each in needed if each != producer]
        if name in on_the_way and producer in needed and can_go_ahead(name)
        else needed
        for name, needed in needs.items()
    }
    changed[producer] = [*changed[producer], use.reader]
    try:
        prerequisites(changed)
    except CycleError:
        raise WorkflowError(
            f"This edit needs both orders, so nothing was applied. {use.reader} must stop using {use.path} "
            f"before {producer} deletes it, and {producer} must change before {use.reader} can. Split it: "
            f"keep {use.path} in the code and deploy all the rest, and then remove it and deploy again."
        ) from None
    return changed


def still_used(use: Use) -> str:
    return (
        f"The deployed {use.reader} still uses {use.path}, which this would delete. Deploy or destroy "
        f"{use.reader} first, or add --ignore-missing-stack-dependencies."
    )


def order_of_destroying(
    needs: Mapping[str, Sequence[str]], records: Mapping[str, StateRecord | None]
) -> dict[str, list[str]]:
    """For each stack, all that are destroyed before it. A record says more of that than the code does."""
    names = {*needs, *records}
    deployed = {
        name: [each for each in (*record.after, *record.reads) if each in names]
        for name, record in records.items()
        if record
    }
    with suppress(CycleError):  # As when a deploy that turned a dependency round has stopped half way.
        return prerequisites({**needs, **deployed}, reverse=True)
    return prerequisites(needs, reverse=True)
