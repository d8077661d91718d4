"""Sparing Python's garbage collector the work that can find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_seldom() -> None:
    """For a process that only runs an app, whose tree grows to the end and is never garbage."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def without_collections() -> Iterator[None]:
    """For work that makes many objects and no garbage, which the collector would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
