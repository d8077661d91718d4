"""Starts the core, `cdktf` or its fork `cdktn`, and with it Node."""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from cloudres_cdktf.config.core_choice import JSII_CORES, has_node
from cloudres_cdktf.errors import NODE_MISSING, CloudresError
from cloudres_cdktf.hosts.chosen import CHOICE

__all__ = ["core"]

_PRELOAD = os.path.join(os.path.dirname(__file__), "js", "preload.js")
# A small nursery saves a fifth of Node's memory for little time.
_NODE_OPTIONS = f"--max-semi-space-size=4 --require {json.dumps(_PRELOAD, ensure_ascii=False)}"


def _start(name: str) -> ModuleType:
    if name not in JSII_CORES:
        raise CloudresError(f"The jsii host cannot start: the core is {name}, because {CHOICE.reason}.")
    if name in sys.modules:
        return sys.modules[name]
    if importlib.util.find_spec(name) is None:
        raise CloudresError(f"The {name} core is not installed; install cloudres-cdktf[cdktn].")
    if not has_node():
        raise CloudresError(f"The core is {name}, because {CHOICE.reason}. {NODE_MISSING}")
    given = os.environ.get("NODE_OPTIONS")
    os.environ["NODE_OPTIONS"] = f"{_NODE_OPTIONS} {given or ''}"
    try:
        return importlib.import_module(name)
    finally:
        if given is None:
            del os.environ["NODE_OPTIONS"]
        else:
            os.environ["NODE_OPTIONS"] = given


if TYPE_CHECKING:
    import cdktf as core
else:
    core = _start(CHOICE.name)
