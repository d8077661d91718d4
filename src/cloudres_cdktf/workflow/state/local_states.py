"""The files of the local backend, which can be read without Terraform."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, STATE_FILE, StateLocation
from cloudres_cdktf.workflow.model.errors import WorkflowError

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


def move_out_of_stack_folder(location: StateLocation) -> list[StateLocation]:
    """Bring workspaces that Terraform put in the output folder to `location`, and give those that moved."""
    inside = location._replace(settings={"workspace_dir": TERRAFORMS_WORKSPACES})
    moved = []
    for old in in_every_workspace(inside)[1:]:
        new = location.in_workspace(old.workspace)
        if old.name == new.name:
            continue
        is_copy = new.file.exists()
        if is_copy and not superseded(old.file, new.file):
            raise WorkflowError(
                f"The workspace {old.workspace} has two states, {old.file} and {new.file}. "
                "Keep the right one at the second path, and move the other away."
            )
        suffix = f".{os.urandom(4).hex()}.backup" if is_copy else ""
        new.file.parent.mkdir(parents=True, exist_ok=True)
        for file in list(old.file.parent.glob(f"{STATE_FILE}*")):
            file.chmod(0o600)
            shutil.move(file, new.file.with_name(file.name + suffix))
        moved.append(new)
    return moved
