"""Finds what a misspelt name was meant to be."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_LISTED = 12


def closest(name: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    return next(iter(get_close_matches(str(name), list(known), n=1, cutoff=likeness)), None)


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence that names the closest of `known`, or else lists them."""
    names = list(known)
    if close := closest(name, names):
        return f"Did you mean `{close}`?"
    if not names:
        return "It takes none."
    return f"Expected one of {', '.join(names[:_MOST_LISTED])}{', ...' * (len(names) > _MOST_LISTED)}."
