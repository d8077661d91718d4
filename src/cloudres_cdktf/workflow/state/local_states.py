"""The files of the local backend, which can be read without Terraform."""

from __future__ import annotations

import glob
import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, STATE_FILE, StateLocation
from cloudres_cdktf.workflow.model.errors import WorkflowError

KEPT_STATES = "terraform.states"
TERRAFORMS_WORKSPACES = f"{STATE_FILE}.d"
"""Where Terraform puts workspaces unless it is told otherwise: in the stack's folder."""


def parse_state(content: bytes | str) -> dict[str, Any]:
    """One that cannot be understood counts as encrypted, and so as holding something."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(content.strip() or "{}"))
    return {"encrypted_data": True}


def read_state(file: Path) -> dict[str, Any]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return parse_state(file.read_bytes())
    return {}


def holds_anything(state: dict[str, Any]) -> bool:
    return any(state.get(key) for key in ("resources", "outputs", "encrypted_data"))


def holds_objects(state: dict[str, Any]) -> bool:
    managed = (each for each in state.get("resources") or () if each.get("mode") == "managed")
    return "encrypted_data" in state or any(each.get("instances") for each in managed)


def in_every_workspace(location: StateLocation) -> list[StateLocation]:
    others = sorted(file.parent.name for file in location.workspaces_folder.glob(f"*/{STATE_FILE}"))
    return [location.in_workspace(name) for name in (DEFAULT_WORKSPACE, *others)]


def superseded(old: Path, new: Path | None) -> bool:
    """Whether nothing is lost by leaving `old` for `new`, as after a project was moved or copied."""
    before, after = read_state(old), read_state(new) if new else {}
    continued = before.get("lineage") and before["lineage"] == after.get("lineage")
    return not holds_anything(before) or bool(continued and after.get("serial", 0) >= before.get("serial", 0))


def strays(written: StateLocation, location: StateLocation) -> list[tuple[StateLocation, StateLocation]]:
    """The states that lie in the output folder, each with its place at `location`.

    They are where the settings as `written` have put them, or where Terraform puts workspaces by itself.
    """
    inside = written._replace(settings={"workspace_dir": TERRAFORMS_WORKSPACES})
    olds = {old.name: old for old in (*in_every_workspace(written), *in_every_workspace(inside)[1:])}
    pairs = ((old, location.in_workspace(old.workspace)) for old in olds.values() if old.file.exists())
    return [(old, new) for old, new in pairs if old.name != new.name]


def bring_out(written: StateLocation, location: StateLocation) -> list[StateLocation]:
    """Move the `strays`, and give their new places."""
    moved = []
    for old, new in strays(written, location):
        is_copy = new.file.exists()
        if is_copy and not superseded(old.file, new.file):
            raise WorkflowError(
                f"The workspace {old.workspace} has two states, {old.file} and {new.file}. "
                "Keep the right one at the second path, and move the other away."
            )
        suffix = f".{os.urandom(4).hex()}.backup" if is_copy else ""
        new.file.parent.mkdir(parents=True, exist_ok=True)
        for file in list(old.file.parent.glob(f"{glob.escape(old.file.name)}*")):
            ending = file.name.removeprefix(old.file.name)
            if not ending or ending.endswith(".backup"):
                file.chmod(0o600)
                shutil.move(file, new.file.with_name(new.file.name + ending + suffix))
        moved.append(new)
    return moved


def output_name(project: Project) -> str:
    """One folder's name for the output folder."""
    output = Path(os.path.normpath(project.output))
    inside = output.is_relative_to(project.directory)
    return quote(output.relative_to(project.directory).as_posix() if inside else digest(output)[:12], safe="")


def outside_the_output(location: StateLocation, project: Project, given: Collection[str]) -> dict[str, str]:
    """Settings in place of those that would put a local state into the output folder, which users delete.

    A relative path that a backend file has `given` starts at the project. Others keep their place in a mirror
    of the output folder, since each stack may have the same one.
    """
    output, changed = Path(os.path.abspath(project.output)), {}
    if location.backend != "local" or project.directory.is_relative_to(output):
        return {}
    for key, default in (("path", STATE_FILE), ("workspace_dir", "")):
        setting = str(location.settings.get(key) or default)
        path = Path(os.path.abspath(location.directory / setting))
        if setting and "${" not in setting and path.is_relative_to(output):
            home = Path(os.path.abspath(project.directory / setting))
            if key not in given or home.is_relative_to(output) or setting.startswith(".."):
                home = project.directory / KEPT_STATES / output_name(project) / path.relative_to(output)
            changed[key] = str(home)
    return changed
