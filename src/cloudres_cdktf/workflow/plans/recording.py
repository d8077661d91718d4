"""What a stack's record is to say: the code, and what must outlive its removal from the code."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.config.blocks import COMMENT, ConfigBlock, blocks, objects, required_provider
from cloudres_cdktf.config.links import is_link
from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.model.paths import ASSET_FOLDER, declared_moves, object_paths, removed_elements
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.model.stacks import Stack, inputs, instance_path

_NOT_ARGUMENTS = (COMMENT, "depends_on", "lifecycle", "provider", "providers", "provisioner", "connection")


def describe(
    stack: Stack, stacks: Mapping[str, Stack], environment: EnvironmentId, kept_in_modules: Iterable[str] = ()
) -> StateRecord:
    """The code alone. `kept_in_modules` are the addresses in its modules that have `prevent_destroy`."""
    configuration = stack.configuration
    paths = {address: "/".join(ids) for address, ids in object_paths(stack).items()}
    protected = [
        *(address for address in paths if stack.constructs[address].protected),
        *prevent_destroy(stack.all_blocks("resource")),
        *kept_in_modules,
    ]
    reads: dict[str, list[str]] = {}
    for each in inputs(stack, stacks):
        reads.setdefault(each.producer, []).append(each.output)
    offered = (block for block in blocks(configuration, "output") if is_link(block.labels[0]))
    providers = list(stack.all_blocks("provider"))
    return StateRecord(
        stack=stack.name,
        environment=environment,
        paths=paths,
        shapes={block.address: _shape(block.body) for block in blocks(configuration, "resource", "module")},
        protected={
            each: (instance_path(stack, each) or each).removeprefix(f"{stack.path}/") for each in protected
        },
        after=stack.dependencies,
        reads=reads,
        offers={block.labels[0]: _source_of(block.body.get("value")) for block in offered},
        requirements={
            block.labels[0]: required_provider(configuration, block.labels[0]) for block in providers
        },
        providers={block.address: found for block in providers if (found := provider_digest(block))},
    )


def following(
    stored: StateRecord | None, code: StateRecord, stack: Stack, *, targets: Collection[str] | None
) -> StateRecord:
    """The record after a deploy of `code`. One with the addresses `targets` leaves the rest as it is."""
    stored = stored or StateRecord(stack=code.stack, environment=code.environment)
    moves = declared_moves(stack)
    if targets is None:
        # Its object is still there, since no plan that deletes it is applied.
        accounted = {
            *code.paths,
            *moves,
            *removed_elements(stack),
            *(b.address for b in stack.all_blocks("resource")),
        }
        kept = {
            address: path
            for address, path in stored.protected.items()
            if element_of(address) not in accounted
        }
        return attrs.evolve(code, protected=kept | dict(code.protected))
    return attrs.evolve(
        still_reading(stored, code),
        paths={**stored.paths, **{each: code.paths[each] for each in targets if each in code.paths}},
        shapes={**code.shapes, **stored.shapes},
        protected={**stored.protected, **moved(stored.protected, moves), **code.protected},
        providers={**stored.providers, **code.providers},
        requirements={**stored.requirements, **code.requirements},
    )


def moved(protected: Mapping[str, str], moves: Mapping[str, str]) -> dict[str, str]:
    """The protections whose resource or module is among these old addresses, at their new ones."""
    return {
        moves[element] + address.removeprefix(element): path
        for address, path in protected.items()
        if (element := element_of(address)) in moves
    }


def lifted(stored: StateRecord, coming: StateRecord, stack: Stack) -> list[str]:
    """The paths that lose their protection."""
    moves = {element: element for element in map(element_of, stored.protected)} | declared_moves(stack)
    return [
        path for address, path in moved(stored.protected, moves).items() if address not in coming.protected
    ]


def unfinished(stored: StateRecord | None, coming: StateRecord) -> StateRecord:
    """What an apply writes as it begins. Terraform stores an output however the rest of the apply ends."""
    if stored and stored.digest and stored.digest == coming.digest:
        return still_reading(stored, coming)
    return attrs.evolve(still_reading(stored, coming), digest="", applying=coming.digest)


def still_reading(stored: StateRecord | None, coming: StateRecord) -> StateRecord:
    """While an apply is not complete, some objects may use what the code has stopped reading."""
    if stored is None:
        return coming
    reads = {
        producer: tuple(dict.fromkeys([*coming.reads.get(producer, ()), *stored.reads.get(producer, ())]))
        for producer in (*coming.reads, *stored.reads)
    }
    return attrs.evolve(coming, reads=reads)


def prevent_destroy(resources: Iterable[ConfigBlock]) -> Iterator[str]:
    for block in resources:
        if any(
            each.get("prevent_destroy") in (True, "true") for each in objects(block.body.get("lifecycle"))
        ):
            yield block.address


def provider_digest(block: ConfigBlock) -> str:
    """Empty for a block without settings."""
    settings = {key: value for key, value in block.body.items() if key != COMMENT}
    return digest([block.labels, settings])[:16] if settings else ""


def _source_of(value: object) -> str:
    address = Address.parse(str(value).removeprefix("${").removesuffix("}"))
    return address.element + address.key


def _shape(body: Mapping[str, Any]) -> str:
    """References are left out, since another stack spells them otherwise. Empty if nothing else is set."""

    def literal(value: Any) -> Any:
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            return {key: found for key, item in items if (found := literal(item)) is not None} or None
        return None if isinstance(value, str) and ("${" in value or ASSET_FOLDER.search(value)) else value

    arguments = literal({key: value for key, value in body.items() if key not in _NOT_ARGUMENTS})
    return digest(arguments)[:8] if arguments else ""
