"""Sparing Python's garbage collector the work that can find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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


@contextmanager
def loading_code() -> Iterator[None]:
    """For imports. What they make lives to the end, so it goes straight to the oldest generation."""
    with without_collections():
        yield
        if not gc.get_freeze_count():  # A program's own frozen objects stay so.
            gc.freeze()
            gc.unfreeze()
