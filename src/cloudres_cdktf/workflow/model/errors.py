"""The error of the workflow, and the words that several of its messages share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.errors import CloudresError


class WorkflowError(CloudresError):
    """What was asked for cannot be done with these stacks."""


def suggestion(word: str, known: Iterable[str]) -> str:
    match = closest(word, known)
    return "" if match is None else f" Did you mean {match!r}?"


def some(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
