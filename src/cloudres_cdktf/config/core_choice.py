"""Which core an app runs on, and why. Nothing here starts one."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.config.project import CORES, Project
from cloudres_cdktf.errors import CloudresError

JSII_CORES = ("cdktf", "cdktn")


class Choice(NamedTuple):
    name: str
    reason: str
    """It completes the sentence "The core is NAME, because ..."."""


def has_node() -> bool:
    return shutil.which(os.environ.get("JSII_NODE", "node")) is not None


def choose(folder: Path | str = ".") -> Choice:
    """The core for an app that runs in `folder` and has imported none itself."""
    if name := os.environ.get("CLOUDRES_CORE"):
        if name not in CORES:
            raise CloudresError(f"CLOUDRES_CORE is {name!r}; set it to python, cdktf or cdktn.")
        return Choice(name, "CLOUDRES_CORE names it")
    project = Project.locate(folder)
    if project and (name := Project.read(project).settings.get("core")):
        return Choice(name, '"core" in cdktf.json names it')
    if has_node():
        return Choice("cdktf", "no setting names one and Node.js is installed")
    return Choice("python", "no setting names one and Node.js was not found")


def choose_for_this_process() -> Choice:
    imported = [name for name in JSII_CORES if name in sys.modules]
    if len(imported) == 1:
        return Choice(imported[0], "the program has imported it")
    choice = choose()
    if choice.name == "python" and "constructs" in sys.modules:
        return Choice("cdktf", "the program has imported `constructs`")
    return choice
