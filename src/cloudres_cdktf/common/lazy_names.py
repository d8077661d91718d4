"""A package's public names, each loaded on first use, so that one module can be had without the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_names(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. A home is `module`, or `module:name` for another name."""

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, _, name_there = homes[name].partition(":")
        return getattr(import_module(f"{package}.{module}"), name_there or name)

    return load, lambda: list(homes)
