"""The secret parts of a value: all of it, none, or parts by key."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import Any

Marks = bool | Mapping[str, "Marks"]
"""A mapping is never empty, so it is true if any part is secret."""

EVERY = "*"
"""The key for each element of a list, or of a map whose keys are not known."""


def by_key(parts: Mapping[str, Marks]) -> Marks:
    return {key: marks for key, marks in parts.items() if marks} or False


def each(marks: Marks) -> Marks:
    return by_key({EVERY: marks})


def merged(*several: Marks) -> Marks:
    if any(marks is True for marks in several):
        return True
    parts: dict[str, Marks] = {}
    for marks in several:
        for key, inner in marks.items() if isinstance(marks, Mapping) else ():
            parts[key] = merged(parts[key], inner) if key in parts else inner
    return parts or False


def part(marks: Marks, key: str | int | None) -> Marks:
    """Of one element. None is a key that is not known."""
    if isinstance(marks, bool):
        return marks
    if key is None:
        return merged(*marks.values())
    # JSON may write a list of one block as that block alone.
    alone = by_key({**marks, EVERY: False}) if isinstance(key, int) else False
    return merged(marks.get(str(key), False), marks.get(EVERY, False), alone)


def keys_within(marks: Marks) -> Iterator[str]:
    for key, inner in marks.items() if isinstance(marks, Mapping) else ():
        yield key
        yield from keys_within(inner)


def from_terraform(tree: Any) -> Marks:
    """`tree` is such as `sensitive_values`."""
    if isinstance(tree, dict):
        return by_key({key: from_terraform(inner) for key, inner in tree.items()})
    return each(merged(*map(from_terraform, tree))) if isinstance(tree, list) else tree is True


def to_terraform(marks: Marks, value: Any, tree: Any = False, literals: Container[str] = ()) -> Any:
    """Terraform's own `tree` for the value, with these marks added.

    A set loses its order, so the elements of a list share their marks. Among them, `literals` are spared.
    """

    def add(marks: Marks, value: Any, tree: Any, shared: bool) -> Any:
        if shared and isinstance(value, str) and value in literals:
            return tree
        if marks is True or tree is True:
            return True
        if marks and isinstance(value, dict):
            known = tree if isinstance(tree, dict) else {}
            return {key: add(part(marks, key), item, known.get(key), shared) for key, item in value.items()}
        if marks and isinstance(value, list):
            listed, shared = dict(enumerate(tree if isinstance(tree, list) else ())), shared or len(value) > 1
            return [add(part(marks, at), item, listed.get(at), shared) for at, item in enumerate(value)]
        return tree

    return add(marks, value, tree, False)


def surely_secret(marks: Marks, value: Any) -> Iterator[Any]:
    """The text and numbers that are marked by themselves, and not for standing beside a secret."""
    if isinstance(value, dict):
        for key, inner in marks.items() if isinstance(marks, Mapping) else ():
            yield from surely_secret(inner, value.get(key))
    elif isinstance(value, list):
        yield from surely_secret(part(marks, 0), value[0]) if len(value) == 1 else ()
    elif marks is True:
        yield value
