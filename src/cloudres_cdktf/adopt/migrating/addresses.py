"""Pairs the blocks whose addresses differ between two programs, as they all do from CDKTF before 0.17."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.adopt.migrating.causes import PUBLIC_NAME
from cloudres_cdktf.adopt.migrating.comparing import folded
from cloudres_cdktf.adopt.migrating.results import ValueDifference
from cloudres_cdktf.adopt.migrating.trials import ProgramRun, StackSnapshot
from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES, LABEL_COUNTS, bare, blocks
from cloudres_cdktf.config.files.moved_file import MovesByStack
from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.config.naming import short_hash

_DOTTED = re.compile(r"(?<![\w.-])(?:data\.)?[\w-]+\.[\w-]+")
_READ_OUTPUT = re.compile(r"(?<=\.outputs\.)[\w-]+")
_LINK = f"output.{CROSS_STACK_OUTPUT}"
_WITHOUT_STATE = ("data.", "ephemeral.", "action.", "var.", "local.", "output.", "provider.")


def moves_between(old: ProgramRun, new: ProgramRun) -> MovesByStack:
    """The `moved` blocks that the new program lacks: for new addresses, and those of `MigrateIds`."""
    found = {}
    for name in sorted(old.stacks.keys() & new.stacks.keys()):
        own = _moves_in(new.stacks[name])
        wanted = _moves_in(old.stacks[name]) | _pairs(old.stacks[name], new.stacks[name])
        destinations = set(own.values())
        found[name] = {
            source: to
            for source, to in sorted(wanted.items())
            if source not in own and to not in destinations and not to.startswith(_WITHOUT_STATE)
        }
    return {name: moves for name, moves in found.items() if moves}


def readdressed(old: ProgramRun, new: ProgramRun) -> ProgramRun:
    """The old output under the new addresses, where the new program moves the object or there is none."""
    renames = {}
    for name in old.stacks.keys() & new.stacks.keys():
        moves, pairs = _moves_in(new.stacks[name]), _pairs(old.stacks[name], new.stacks[name])
        renames[name] = {
            source: to
            for source, to in pairs.items()
            if moves.get(source) == to or to.startswith(_WITHOUT_STATE)
        }
    links = {
        source.removeprefix("output."): to.removeprefix("output.")
        for pairs in renames.values()
        for source, to in pairs.items()
        if to.startswith(_LINK)
    }
    stacks = dict(old.stacks)
    for name, pairs in renames.items():
        configuration = _renamed(stacks[name].configuration, pairs, links)
        constructs = {**stacks[name].constructs, **new.stacks[name].constructs}
        stacks[name] = attrs.evolve(stacks[name], configuration=configuration, constructs=constructs)
    return attrs.evolve(old, stacks=stacks)


def with_moves(run: ProgramRun, moves: MovesByStack) -> ProgramRun:
    """With those of the blocks that it lacks."""

    def extended(stack: StackSnapshot, added: Mapping[str, str]) -> StackSnapshot:
        own = [block.body for block in blocks(stack.configuration, "moved")]
        sources = _moves_in(stack)
        more = [{"from": source, "to": to} for source, to in added.items() if source not in sources]
        return attrs.evolve(stack, configuration={**stack.configuration, "moved": own + more})

    stacks = {name: extended(stack, moves.get(name, {})) for name, stack in run.stacks.items()}
    return attrs.evolve(run, stacks=stacks)


def changed_names(old: ProgramRun, new: ProgramRun) -> Iterator[ValueDifference]:
    """Others know variables and outputs by name, and no block can move those."""
    for name in sorted(old.stacks.keys() & new.stacks.keys()):
        for source, to in _pairs(old.stacks[name], new.stacks[name]).items():
            if to.startswith(("var.", "output.")) and not to.startswith(_LINK):
                before, after = (json.dumps(address.partition(".")[2]) for address in (source, to))
                path = new.stacks[name].constructs[to].path
                yield ValueDifference(path, to, "name", before, after, *PUBLIC_NAME)


def _moves_in(stack: StackSnapshot) -> dict[str, str]:
    bodies = (block.body for block in blocks(stack.configuration, "moved"))
    return {str(bare(body.get("from"))): str(bare(body.get("to"))) for body in bodies}


def _pairs(old: StackSnapshot, new: StackSnapshot) -> dict[str, str]:
    """The new address for each that only the old program has, where exactly one construct fits."""
    candidates = defaultdict(list)
    for address in new.constructs.keys() - old.constructs.keys():
        kind, _, name = address.rpartition(".")
        path = new.constructs[address].path
        ids = [id for id in path.split("/")[new.path.count("/") :] if id != "Default"]
        for mark in (("path", path), ("hash", short_hash("/".join(ids))), ("name", folded(name))):
            candidates[kind, mark].append(address)
    pairs: dict[str, str] = {}
    gone = old.constructs.keys() - new.constructs.keys()
    # The id of an output between stacks holds the address of its value, so outputs come last.
    for address in sorted(gone, key=lambda address: (address.startswith("output."), address)):
        fitting = (candidates[address.rpartition(".")[0], mark] for mark in _marks(address, old, pairs))
        if found := next((each for each in fitting if len(each) == 1), None):
            pairs[address] = found[0]
    return _one_to_one(pairs.items())


def _marks(address: str, old: StackSnapshot, pairs: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    path, name = old.constructs[address].path, address.rpartition(".")[2]
    if path == f"{old.path}/{address}":
        # CDKTF notes no path for this kind of block. Its name held the path's hash, or lost its separators.
        yield from (("hash", name.rpartition("_")[2]), ("name", folded(name)))
    else:
        scope, marker, value = path.partition(CROSS_STACK_OUTPUT)
        yield "path", scope + marker + _with_addresses(value, pairs)


def _one_to_one(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    sources = defaultdict(list)
    for source, to in pairs:
        sources[to].append(source)
    return {found[0]: to for to, found in sources.items() if len(found) == 1}


def _with_addresses(text: str, renames: Mapping[str, str]) -> str:
    return _DOTTED.sub(lambda found: renames.get(found[0], found[0]), text)


def _renamed(old: Mapping[str, Any], renames: Mapping[str, str], links: Mapping[str, str]) -> Any:
    def relabelled(value: Any, prefix: str, depth: int) -> Any:
        if not isinstance(value, dict):
            return value
        if depth > 1:
            return {type_: relabelled(named, f"{prefix}{type_}.", 1) for type_, named in value.items()}
        return {renames.get(prefix + name, name).removeprefix(prefix): body for name, body in value.items()}

    text = _with_addresses(json.dumps(old), renames)
    configuration = json.loads(_READ_OUTPUT.sub(lambda found: links.get(found[0], found[0]), text))
    for section in configuration.keys() & ADDRESS_PREFIXES.keys():
        prefix, depth = ADDRESS_PREFIXES[section], LABEL_COUNTS[section]
        configuration[section] = relabelled(configuration[section], prefix, depth)
    return configuration
