"""Finds what a misspelt name was meant to be."""

from __future__ import annotations

from collections.abc import Collection, Iterable

_MOST_LISTED = 12


def closest(name: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    return next(iter(_matches(str(name), list(known), 1, likeness)), None)


def by_likeness(name: str, known: Collection[str]) -> list[str]:
    """All of `known`, the closest first."""
    return _matches(name, known, len(known) or 1, 0)


def _matches(name: str, known: Collection[str], most: int, likeness: float) -> list[str]:
    from difflib import get_close_matches  # An app that makes no mistake does without it.

    return get_close_matches(name, known, most, likeness)


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence that names the closest of `known`, or else lists them."""
    names = list(known)
    if close := closest(name, names):
        return f"Did you mean `{close}`?"
    if not names:
        return "It takes none."
    return f"Expected one of {', '.join(names[:_MOST_LISTED])}{', ...' * (len(names) > _MOST_LISTED)}."
