"""Notices an unknown value that a policy may have compared with `is True`, which no object can refuse."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from types import CodeType

_tested: ContextVar[dict[str, bool] | None] = ContextVar("tested", default=None)


@contextmanager
def untested_flags() -> Iterator[list[str]]:
    """Afterwards the list has the attributes that were read, and never tested for being `Unknown`."""
    tested: dict[str, bool] = {}
    untested: list[str] = []
    earlier = _tested.set(tested)
    try:
        yield untested
    finally:
        _tested.reset(earlier)
        untested += (attribute for attribute in tested if not tested[attribute])


def note_read(attribute: str, kind: str, reader: CodeType) -> None:
    """A value of no certain type counts only if the function that reads it has `is True` or `is False`."""
    tested = _tested.get()
    if tested is not None and (kind == "bool" or (kind == "dynamic" and _compares_by_identity(reader))):
        tested.setdefault(attribute, False)


def note_test(attribute: str) -> None:
    if (tested := _tested.get()) is not None:
        tested[attribute] = True


@cache
def _compares_by_identity(code: CodeType) -> bool:
    return any(
        type(step.argval) is bool and step.opname.startswith("LOAD") and after.opname == "IS_OP"
        for step, after in pairwise(dis.get_instructions(code))
    )
