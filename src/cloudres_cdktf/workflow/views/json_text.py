"""JSON that an attribute holds as text, and where two such documents differ."""

from __future__ import annotations

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple, NoReturn

import attrs

ABSENT = object()
"""In place of a key or an item that one side lacks. It differs from a null."""

_DEEPEST = 50
_NAMING_KEYS = ("Sid", "name", "Name", "id")


@attrs.frozen
class JsonNumber:
    """As it was written, since a float would round it."""

    text: str


class JsonDifference(NamedTuple):
    path: tuple[str | int, ...]
    """An index is that of the new list, unless the item is removed."""
    before: Any
    after: Any
    item_name: str | None = None
    """What the innermost list item on the path calls itself."""


def document(value: object) -> Any:
    """The object or list in a text. None for anything else, and where reading it would lose a part."""
    if not (isinstance(value, str) and value.lstrip().startswith(("{", "["))):
        return None
    try:
        parsed = json.loads(
            value,
            object_pairs_hook=_with_distinct_keys,
            parse_int=JsonNumber,
            parse_float=JsonNumber,
            parse_constant=_refuse,
        )
    except (ValueError, RecursionError):
        return None
    return parsed if _fits(parsed, _DEEPEST) else None


def differences(
    before: Any, after: Any, path: tuple[str | int, ...] = (), item_name: str | None = None
) -> Iterator[JsonDifference]:
    if isinstance(before, dict) and isinstance(after, dict):
        if path and isinstance(path[-1], int):
            names = (after[key] for key in _NAMING_KEYS if key in after and after[key] == before.get(key))
            item_name = next((name for name in names if name and isinstance(name, str)), item_name)
        for key in before | after:
            yield from differences(before.get(key, ABSENT), after.get(key, ABSENT), (*path, key), item_name)
    elif isinstance(before, list) and isinstance(after, list):
        for index, old, new in _aligned(before, after):
            yield from differences(old, new, (*path, index), item_name)
    elif before != after:
        yield JsonDifference(path, before, after, item_name)


def _aligned(before: list[Any], after: list[Any]) -> Iterator[tuple[int, Any, Any]]:
    """So that an inserted item does not show as a change of each one after it."""
    old, new = ([json.dumps(item, sort_keys=True, default=repr) for item in side] for side in (before, after))
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        olds, news = range(old_start, old_end), range(new_start, new_end)
        if len(olds) == len(news):
            yield from ((at, before[was], after[at]) for was, at in zip(olds, news, strict=True))
        else:
            yield from ((was, before[was], ABSENT) for was in olds)
            yield from ((at, ABSENT, after[at]) for at in news)


def _with_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two equal keys counts."""
    members = dict(pairs)
    return members if len(members) == len(pairs) else _refuse("a repeated key")


def _refuse(what: str) -> NoReturn:
    raise ValueError(what)


def _fits(value: Any, depth: int) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and all(_fits(item, depth - 1) for item in items)
