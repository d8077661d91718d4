"""What tells that a move has begun and not finished.

A file under `.cloudres/moves/` stops this checkout. A marker resource in the source's state stops every
other from deleting objects that the destination may already own, and lets any of them finish the move.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.files import private_folder, replace_text
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.terraform.plans import ShownState
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

MARKER = "terraform_data.cloudres_unfinished_move"
_UNFINISHED, _FINISHED = "unfinished.json", "finished.json"


@attrs.frozen
class MoveRecord:
    id: str
    source: str
    destination: str
    command: str
    addresses: Mapping[str, str]
    """New ones by old ones."""
    states: list[str]
    """Where the source's and the destination's are."""
    lineages: list[str]
    """Of the same two, or empty for one that held nothing."""

    @classmethod
    def parse(cls, text: Any, origin: object) -> MoveRecord:
        try:
            return cls(**json.loads(text))
        except (ValueError, TypeError):
            raise WorkflowError(
                f"{origin} should describe a `cloudres state move`, and is damaged."
            ) from None

    @property
    def text(self) -> str:
        return json.dumps(attrs.asdict(self), indent=2)

    def refusal(self) -> WorkflowError:
        return WorkflowError(
            f"The move of {self.source} to {self.destination} has not finished, so both states may hold its "
            f"objects. Finish it with `{self.command}`."
        )

    def as_marker(self) -> str:
        """A state that holds only the marker. It has no object behind it."""
        kind, name = MARKER.split(".")
        attributes = {"id": self.id, "input": {"value": self.text, "type": "string"}}
        resource = {
            "mode": "managed",
            "type": kind,
            "name": name,
            "provider": 'provider["terraform.io/builtin/terraform"]',
            "instances": [{"schema_version": 0, "attributes": attributes}],
        }
        return json.dumps({"version": 4, "serial": 1, "lineage": self.id, "resources": [resource]})

    @classmethod
    def from_marker(cls, resource: Mapping[str, Any]) -> MoveRecord:
        """`resource` is as a state file has it."""
        return cls.parse(resource["instances"][0]["attributes"]["input"]["value"], MARKER)


def new_id() -> str:
    return f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(3).hex()}"


class MoveJournal:
    def __init__(self, project: Project) -> None:
        self._root = project.directory / ".cloudres" / "moves"

    def folder(self, record: MoveRecord) -> Path:
        """It also has the backups."""
        return self._root / Path(record.id).name

    def unfinished(self, backends: Iterable[StackBackend]) -> list[MoveRecord]:
        records = list(self._read(_UNFINISHED))
        states = {backend.description for backend in backends} if records else set()
        return [record for record in records if states.intersection(record.states)]

    def finished(self, source: str, destination: str) -> MoveRecord | None:
        records = (each for each in self._read(_FINISHED) if each.source == source)
        return next((each for each in records if each.destination == destination), None)

    def begin(self, record: MoveRecord, backups: Mapping[str, str]) -> None:
        """`backups` has states by stack. Those of an earlier attempt stay."""
        private_folder(self._root)
        folder, attempt = self.folder(record), new_id()
        folder.mkdir(0o700, exist_ok=True)
        for stack, text in backups.items():
            replace_text(folder / f"{stack}.{attempt}.tfstate", text, secret=True)
        replace_text(folder / _UNFINISHED, record.text, secret=True)

    def finish(self, record: MoveRecord) -> None:
        (self.folder(record) / _UNFINISHED).replace(self.folder(record) / _FINISHED)

    def withdraw(self, record: MoveRecord) -> None:
        (self.folder(record) / _UNFINISHED).unlink()

    def _read(self, name: str) -> Iterator[MoveRecord]:
        """The newest first."""
        for file in sorted(self._root.glob(f"*/{name}"), reverse=True):
            yield MoveRecord.parse(file.read_bytes(), file)


def refuse_unfinished(project: Project, backends: Iterable[StackBackend]) -> None:
    for record in MoveJournal(project).unfinished(backends):
        raise record.refusal()


def refuse_marked(state: ShownState) -> None:
    for resource in state.resources:
        if resource["address"] == MARKER:
            raise MoveRecord.parse(resource["values"].get("input"), MARKER).refusal()
