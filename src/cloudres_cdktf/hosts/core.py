"""Chooses and starts the core, `cdktf` or its fork `cdktn`. No other module names either."""

from __future__ import annotations

import importlib
import importlib.util
import os
import shutil
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from cloudres_cdktf.errors import NODE_MISSING, CloudresError

__all__ = ["CORE_NAME", "core"]

_CORES = ("cdktf", "cdktn")


def _choose() -> str:
    imported = [name for name in _CORES if name in sys.modules]
    if len(imported) == 1:
        return imported[0]
    name = os.environ.get("CLOUDRES_CORE") or _CORES[0]
    if name not in _CORES:
        raise CloudresError(f"CLOUDRES_CORE is {name!r}; set it to cdktf or cdktn.")
    if importlib.util.find_spec(name) is None:
        raise CloudresError(f"The {name} core is not installed; install cloudres-cdktf[cdktn].")
    return name


def _start(name: str) -> ModuleType:
    """Importing the core starts Node, here with a small nursery: a fifth less memory for little time."""
    given = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = f"--max-semi-space-size=4 {given or ''}"
    try:
        return importlib.import_module(name)
    finally:
        if given is None:
            del os.environ["NODE_OPTIONS"]
        else:
            os.environ["NODE_OPTIONS"] = given


CORE_NAME = _choose()

if CORE_NAME not in sys.modules and shutil.which(os.environ.get("JSII_NODE", "node")) is None:
    raise CloudresError(NODE_MISSING)

if TYPE_CHECKING:
    import cdktf as core
else:
    core = _start(CORE_NAME)
