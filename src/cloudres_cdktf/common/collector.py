"""Sparing Python's garbage collector the work that can find nothing."""

import atexit
import gc
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_OBJECTS_BETWEEN_COLLECTIONS = 500_000
_FILES = {io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.FileIO}


def collect_seldom() -> None:
    """For a process that only runs an app, whose tree grows to the end and is never garbage."""
    gc.freeze()  # What is there before the app, such as the standard streams.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    """It would only free memory, unless an object cleans up after itself, as an unclosed file does."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    with suppress(ValueError):  # A detached stream cannot say.
        if not kinds or (kinds <= _FILES and all(each.closed for each in objects if type(each) in kinds)):
            gc.freeze()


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
