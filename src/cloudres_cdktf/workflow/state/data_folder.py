"""A stack's `.terraform` folder: the backend that Terraform remembers, and our note of the last `init`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.state import STATE_FILE, StateLocation
from cloudres_cdktf.workflow.state.local_states import TERRAFORMS_WORKSPACES


class InitNote(NamedTuple):
    """Digests, since what they stand for may be secret. An empty one is unknown."""

    plugins: str = ""
    """Of all that decides the providers and modules."""
    backend: str = ""
    """Of all that decides the backend."""
    block: str = ""
    sources: str = ""
    """Of the names of backend files and the pairs. Empty without any."""
    remembered: str = ""
    """Of what Terraform remembered then. If that has changed, someone has run `init` by hand."""
    environment: Sequence[Any] | None = None
    """The `EnvironmentId` of the command."""


class DataFolder:
    def __init__(self, stack_directory: Path, env: Mapping[str, str]) -> None:
        directory = Path(os.path.abspath(stack_directory))
        self._root = Path(os.path.normpath(directory / (env.get("TF_DATA_DIR") or ".terraform")))
        # In one folder for all, each stack would take the backend of the one before for its own.
        shared = not self._root.is_relative_to(directory)
        self.path = self._root / f"{directory.name}-{digest(directory)[:8]}" if shared else self._root
        self.env = {"TF_DATA_DIR": str(self.path)} if shared else {}
        self._note, self._backend = self.path / "cloudres-init", self.path / STATE_FILE
        self._aside = self.path / f"{STATE_FILE}.aside"

    def note(self) -> InitNote:
        with suppress(OSError, ValueError, TypeError):
            return InitNote(**json.loads(self._note.read_bytes()))
        return InitNote()

    def write_note(self, note: InitNote) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        replace_text(self._note, json.dumps(note._asdict()))

    def remembered(self) -> dict[str, Any] | None:
        """Terraform's record of the backend that was last initialised."""
        for file in (self._backend, self._aside):
            with suppress(OSError, ValueError, TypeError, LookupError):
                record: dict[str, Any] = json.loads(file.read_bytes())
                if record["backend"]["type"] and isinstance(record["backend"]["config"], dict):
                    return record
        return None

    def forget(self) -> None:
        if self._selection_is_the_clouds():
            (self.path / "environment").unlink(missing_ok=True)
        self._backend.unlink(missing_ok=True)

    def remember(self, record: Mapping[str, Any]) -> None:
        self.forget()
        self.path.mkdir(parents=True, exist_ok=True)
        replace_text(self._backend, json.dumps(record, indent=2), secret=True)

    def modules(self) -> list[dict[str, str]]:
        """Terraform's entries for the installed modules, each with its `Key` and `Dir`."""
        file = self.path / "modules" / "modules.json"
        return list(json.loads(file.read_bytes())["Modules"]) if file.exists() else []

    def selected_workspace(self) -> str | None:
        """By `terraform workspace select`."""
        for folder in () if self._selection_is_the_clouds() else (self.path, self._root):
            with suppress(OSError):
                return (folder / "environment").read_text("utf-8", "replace").strip() or None
        return None

    @contextmanager
    def during_init(self, *, backend: bool) -> Iterator[None]:
        """Keep the selected workspace, which `init` may change.

        Without `backend`, also hide the remembered one: even `init -backend=false` would read its state.
        """
        selection = self.path / "environment"
        selected = (
            selection.read_bytes() if selection.exists() and not self._selection_is_the_clouds() else None
        )
        self._bring_back()
        if not backend and self._backend.exists():
            self._backend.replace(self._aside)
        try:
            yield
        finally:
            self._bring_back()
            if not self._selection_is_the_clouds():
                selection.unlink(missing_ok=True) if selected is None else selection.write_bytes(selected)

    def _selection_is_the_clouds(self) -> bool:
        """Terraform keeps the one workspace that a `cloud` block names as the selected one."""
        location = remembered_location(self.remembered(), self.path, {})
        return location is not None and location.backend == "cloud" and not location.has_workspaces

    def _bring_back(self) -> None:
        if self._aside.exists():
            self._aside.unlink() if self._backend.exists() else self._aside.replace(self._backend)


def remembered_location(
    record: Mapping[str, Any] | None, directory: Path, env: Mapping[str, str]
) -> StateLocation | None:
    """`record` is from `DataFolder.remembered`."""
    if record is None:
        return None
    settings = {key: value for key, value in record["backend"]["config"].items() if value is not None}
    if record["backend"]["type"] == "local":
        settings.setdefault("workspace_dir", TERRAFORMS_WORKSPACES)
    return StateLocation(record["backend"]["type"], settings, directory, env=env)
