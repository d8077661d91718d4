"""Finds what a misspelt name was meant to be."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


def closest(name: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    return next(iter(get_close_matches(str(name), list(known), n=1, cutoff=likeness)), None)


def by_likeness(name: str, known: Collection[str]) -> list[str]:
    """All of `known`, the closest first."""
    return get_close_matches(name, known, n=len(known) or 1, cutoff=0)


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence that names the closest of `known`, or else lists them."""
    names = list(known)
    if close := closest(name, names):
        return f"Did you mean `{close}`?"
    if not names:
        return "It takes none."
    return f"Expected one of {', '.join(names[:_MOST_LISTED])}{', ...' * (len(names) > _MOST_LISTED)}."
