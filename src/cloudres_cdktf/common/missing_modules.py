"""Helps with the import of a module that a package of bindings does not have."""

from __future__ import annotations

import sys

from cloudres_cdktf.common.suggestions import closest


def add_advice(error: ModuleNotFoundError) -> None:
    parent, _, name = (error.name or "").rpartition(".")
    namespace = getattr(sys.modules.get(parent), "__dict__", {})
    # Generated packages of every release have these two, and may be committed as they are.
    if {"__all__", "_importlib"} <= namespace.keys() and "cloudres search" not in str(error):
        modules = {module.replace("_", ""): module for module in namespace["__all__"]}
        close = closest(name.replace("_", ""), modules)
        guess = f" Did you mean `{parent}.{modules[close]}`?" if close else ""
        error.msg = f"{error}.{guess} `cloudres search WORDS` finds a type's module."
