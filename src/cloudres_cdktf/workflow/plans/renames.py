"""Spotting a renamed construct in a plan, which would delete its objects and create the same ones again."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.terraform.plans import ObjectChange, ShownPlan
from cloudres_cdktf.workflow.model.paths import (
    ASSET_FOLDER,
    Ids,
    address_at,
    declared_moves,
    ids_of,
    object_paths,
    recover_path,
    spellings_of,
)
from cloudres_cdktf.workflow.model.results import Rename
from cloudres_cdktf.workflow.model.stacks import Stack

_Keys = tuple[str, ...]
_Leaves = frozenset[tuple[_Keys, Any]]
_Pair = tuple[str, str]
"""A new address and an old one."""
_Match = tuple[list[str], list[str]]
"""New addresses, and the old ones that each of them is equal to."""

# Like an asset's folder, it comes from the construct's path, and `moved_from` brings the old one back.
_DEFAULT_AZURE_NAME = re.compile(r".*[0-9a-f]{8}")
_MOST_EXAMPLES = 5
_MOST_RIVALS = 8


def find_renames(shown: ShownPlan, stack: Stack, deployed: Mapping[str, str]) -> tuple[Rename, ...]:
    """`deployed` has the recorded path of each address."""
    created, deleted = _by_element(shown, "create"), _by_element(shown, "delete")
    deleted = {address: each for address, each in deleted.items() if address not in stack.constructs}
    if not (created and deleted):
        return ()
    paths = object_paths(stack)
    # A name that the app has set does not follow the path, so `moved_from` cannot account for it.
    created = {new: each for new, each in created.items() if address_at(new, paths.get(new, ())) == new}
    matches = _matches(created, deleted)
    if not matches:
        return ()
    old_paths = _old_paths(matches, paths, deployed)
    pairs = dict(_without_rivals(matches, paths, old_paths))
    settled = {
        element_of(each.address)
        for each in shown.changes
        if each.actions != ("create",) and each.previous_address is None
    }
    return tuple(_Explanation(stack, paths, pairs, set(deleted), settled).renames(old_paths))


def _by_element(shown: ShownPlan, action: str) -> dict[str, list[ObjectChange]]:
    """The resources and modules to all of whose objects the plan does this."""
    elements: dict[str, list[ObjectChange]] = defaultdict(list)
    for each in shown.changes:
        if each.actions != ("read",) and not each.deposed:
            elements[element_of(each.address)].append(each)
    return {
        address: changes
        for address, changes in elements.items()
        if all(each.actions == (action,) for each in changes)
    }


def _matches(
    created: Mapping[str, Sequence[ObjectChange]], deleted: Mapping[str, Sequence[ObjectChange]]
) -> list[_Match]:
    """Those of one type and with the same instances, whose values are equal as far as they are known."""
    old_leaves = {old: _leaves(changes, "before") for old, changes in deleted.items()}
    alike: dict[tuple[str, frozenset[_Keys]], list[str]] = defaultdict(list)
    for new, changes in created.items():
        alike[Address.parse(new).type, _unknown(new, changes)].append(new)
    matches = []
    for (kind, unknown), news in alike.items():
        by_values: dict[_Leaves, list[str]] = defaultdict(list)
        for old, leaves in old_leaves.items():
            if old.startswith(f"{kind}."):
                by_values[_without(leaves, unknown)].append(old)
        equal: dict[_Leaves, list[str]] = defaultdict(list)
        for new in news:
            equal[_without(_leaves(created[new], "after"), unknown)].append(new)
        matches += [(each, by_values[values]) for values, each in equal.items() if values in by_values]
    return matches


def _leaves(changes: Sequence[ObjectChange], side: str) -> _Leaves:
    def walk(keys: _Keys, value: Any) -> Iterator[tuple[_Keys, Any]]:
        if isinstance(value, dict):
            for key, item in value.items():
                yield from walk((*keys, key), item)
        elif isinstance(value, list):
            for item in value:  # Without its index, since unknown values change the order of a set.
                yield from walk(keys, item)
        elif isinstance(value, str) and "assets/" in value:
            yield keys, ASSET_FOLDER.sub("assets/", value)
        elif value:  # Many providers store a zero or empty text for what was not given.
            yield keys, value

    instances = {Address.parse(each.address).below: each.change.get(side) for each in changes}
    return frozenset([*(((), key) for key in instances), *walk((), instances)])


def _unknown(address: str, changes: Sequence[ObjectChange]) -> frozenset[_Keys]:
    unknown = {keys for keys, _ in _leaves(changes, "after_unknown") if keys}
    if address.startswith("azapi_resource."):
        unknown |= {
            keys
            for keys, value in _leaves(changes, "after")
            if keys[1:] == ("name",) and _DEFAULT_AZURE_NAME.fullmatch(value)
        }
    return frozenset(unknown)


def _without(leaves: _Leaves, unknown: frozenset[_Keys]) -> _Leaves:
    return frozenset(
        (keys, value)
        for keys, value in leaves
        if not any(keys[: length + 1] in unknown for length in range(len(keys)))
    )


def _old_paths(
    matches: Sequence[_Match], paths: Mapping[str, Ids], deployed: Mapping[str, str]
) -> dict[str, Ids]:
    known = {old: tuple(path.split("/")) for old, path in deployed.items()}
    recorded = {old: ids for old, ids in known.items() if address_at(old, ids) == old}
    examples: dict[str, list[Ids]] = defaultdict(list)
    for news, olds in matches:
        for old in olds:
            examples[old] += (paths[new] for new in news[:_MOST_EXAMPLES])
    spellings = spellings_of(paths.values())
    return {
        old: recorded.get(old) or recover_path(old, like[:_MOST_EXAMPLES], spellings)
        for old, like in examples.items()
    }


def _splits(new: Ids, old: Ids) -> list[tuple[Ids, Ids]]:
    """Each construct above `new` whose rename would explain it, with its old path. The highest is last."""
    splits = []
    while new and old:
        splits.append((new, old))
        if new[-1] == old[-1]:
            new, old = new[:-1], old[:-1]
        elif new[-1] == "Default":  # An address does not tell whether the old path had it.
            new = new[:-1]
        else:
            break
    return splits


def _candidates(match: _Match, paths: Mapping[str, Ids], old_paths: Mapping[str, Ids]) -> Iterator[_Pair]:
    """Among many equal objects, only those whose paths end as few others do. All pairs would be too many."""
    by_ending: dict[Ids, _Match] = defaultdict(lambda: ([], []))
    for side, known in enumerate((paths, old_paths)):
        for address in match[side]:
            ids = tuple(id for id in known[address] if id != "Default")
            for start in range(len(ids) + 1):
                by_ending[ids[start:]][side].append(address)
    for news, olds in by_ending.values():
        if min(len(news), len(olds)) <= _MOST_RIVALS:
            yield from product(news, olds)


def _without_rivals(
    matches: Sequence[_Match], paths: Mapping[str, Ids], old_paths: Mapping[str, Ids]
) -> list[_Pair]:
    """Of equal objects, a pair counts only if one rename explains more with it than any does without."""
    pairs = (pair for match in matches for pair in _candidates(match, paths, old_paths))
    splits = {(new, old): _splits(paths[new], old_paths[old])[1:] for new, old in pairs}
    explained = Counter(split for found in splits.values() for split in found)
    weights = {pair: max((explained[split] for split in found), default=1) for pair, found in splits.items()}
    best: dict[str, int] = defaultdict(int)
    ties: Counter[tuple[str, int]] = Counter()
    for news, olds in matches:
        ties.update({(new, 1): len(olds) for new in news} | {(old, 1): len(news) for old in olds})
    for pair, weight in weights.items():
        for address in pair:
            best[address] = max(best[address], weight)
            ties[address, weight] += weight > 1
    return [
        pair
        for pair, weight in weights.items()
        if all(best[address] == weight and ties[address, weight] == 1 for address in pair)
    ]


class _Explanation:
    def __init__(
        self,
        stack: Stack,
        paths: Mapping[str, Ids],
        pairs: Mapping[str, str],
        deleted: set[str],
        settled: set[str],
    ) -> None:
        """`pairs` has old addresses by new ones. What is `settled` was deployed at its present address."""
        self._stack, self._paths, self._pairs = stack, paths, pairs
        self._unmatched = deleted - set(pairs.values())
        self._deleted, self._settled = deleted, settled
        self._declared = declared_moves(stack)
        self._claimed: set[Ids] = set()
        self._tries: Counter[Ids] = Counter()
        present = (ids_of(stack, each.path) for each in stack.constructs.values())
        self._present = {ids[:length] for ids in present for length in range(len(ids) + 1)}
        self._below: dict[Ids, list[str]] = defaultdict(list)
        for address, ids in paths.items():
            for length in range(len(ids)):
                self._below[ids[: length + 1]].append(address)

    def renames(self, old_paths: Mapping[str, Ids]) -> Iterator[Rename]:
        kept: set[str] = set()
        for new, old in sorted(self._pairs.items(), key=lambda pair: self._paths[pair[0]]):
            # The whole old name as one id serves where another construct has taken the old path.
            splits = [
                (self._paths[new], (Address.parse(old).name,)),
                *_splits(self._paths[new], old_paths[old]),
            ]
            for top, old_top in reversed(splits if old not in kept else []):
                moves = self._moves(top, old_top)
                if moves and old in moves and kept.isdisjoint(moves):
                    kept.update(moves)
                    self._claimed.add(old_top)
                    yield self._rename(top, old_top, moves)
                    break

    def _moves(self, top: Ids, old_top: Ids) -> dict[str, str] | None:
        """What `moved_from` would keep. None if it would be refused, or would claim the wrong object."""
        self._tries[top] += 1
        if self._tries[top] > _MOST_RIVALS:  # Each try reads all below it, and a lower construct serves too.
            return None
        if not (self._is_free(top, old_top) and self._settled.isdisjoint(self._below[top])):
            return None
        moves = {}
        for new in self._below[top]:
            old = address_at(new, old_top + self._paths[new][len(top) :])
            if old in self._paths or self._declared.get(old or "", new) != new:
                return None
            if old in self._deleted:
                if self._pairs.get(new) != old and (new in self._pairs or old not in self._unmatched):
                    return None
                moves[old] = new
        return moves

    def _is_free(self, top: Ids, old_top: Ids) -> bool:
        """An old path has one heir, and may still exist only as a scope of that."""
        elsewhere = (
            (old, ids)
            for old, new in self._declared.items()
            if (ids := self._paths.get(new)) and ids[: len(top)] != top
        )
        return not (
            old_top in self._claimed
            or (old_top in self._present and top[: len(old_top)] != old_top)
            or any(
                address_at(old, old_top + ids[at + 1 :]) == old
                for old, ids in elsewhere
                for at in range(len(ids))
            )
        )

    def _rename(self, top: Ids, old_top: Ids, moves: Mapping[str, str]) -> Rename:
        ids, old_path = [*self._stack.path.split("/"), *top], "/".join(old_top)
        *steps, argument = (json.dumps(text, ensure_ascii=False) for text in (*ids, old_path))
        construct = "app" + "".join(f".node.find_child({step})" for step in steps)
        return Rename("/".join(ids), old_path, f"moved_from({construct}, {argument})", moves)
