"""A state as `state pull` gave it, and changed copies of it that Terraform makes and pushes back."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.options import passed_on
from cloudres_cdktf.workflow.model.stacks import split_address
from cloudres_cdktf.workflow.state.local_states import holds_anything

_MODULE_INSTANCE = re.compile(r'module\.[^.[]+(\[(\d+|"(\\.|[^"\\])*")\])?')
_LOCKING = ("-lock", "-lock-timeout")


class StateSnapshot:
    def __init__(self, text: str) -> None:
        self.text = text
        self.document: Mapping[str, Any] = json.loads(text.strip() or "{}")
        self.serial: int = self.document.get("serial", 0)
        self.lineage: str = self.document.get("lineage", "")
        self.elements: dict[str, list[Mapping[str, Any]]] = {}
        """The managed resources below each address that a construct can stand behind."""
        for resource in self.document.get("resources") or ():
            if resource["mode"] == "managed" and resource.get("instances"):
                address = resource.get("module") or f"{resource['type']}.{resource['name']}"
                self.elements.setdefault(split_address(address)[0], []).append(resource)

    @classmethod
    def pull(cls, runner: StackRunner) -> StateSnapshot:
        if runner.workspace_is_missing:
            return cls("")
        result = runner.run(["state", "pull", "-no-color", *runner.early_arguments], check=False)
        if result.returncode:
            runner.report(result.diagnostics)
        if result.stdout.strip():
            result.json()
        return cls(result.stdout)

    @property
    def is_empty(self) -> bool:
        return not holds_anything(dict(self.document))

    def units(self, element: str) -> list[str]:
        """The addresses by which `state mv` takes it. A module's instances go one by one."""
        calls = (_MODULE_INSTANCE.match(each.get("module", "")) for each in self.elements[element])
        return list(dict.fromkeys(call[0] if call else element for call in calls))

    def objects(self, element: str) -> set[str]:
        """What tells its objects from any others, whatever the element is called."""
        return {
            json.dumps(
                [
                    [split_address(each["module"])[1], each["type"], each["name"]]
                    if "module" in each
                    else None,
                    instance.get("index_key"),
                    instance.get("deposed"),
                    (instance.get("attributes") or {}).get("id") or instance.get("attributes"),
                ],
                sort_keys=True,
            )
            for each in self.elements.get(element, ())
            for instance in each["instances"]
        }


class StateDraft:
    """The next version of a state, in a private folder where Terraform has no backend."""

    def __init__(self, runner: StackRunner, pulled: StateSnapshot, file: Path) -> None:
        self._runner, self._pulled, self._file = runner, pulled, file
        self.replace(pulled.text)

    def replace(self, text: str) -> None:
        replace_text(self._file, text, secret=True)

    def read(self) -> StateSnapshot:
        return StateSnapshot(self._file.read_text("utf-8"))

    def move(self, address: str, to: StateDraft, new_address: str) -> None:
        self._run("mv", f"-state-out={to._file}", address, new_address)

    def remove(self, addresses: Sequence[str]) -> None:
        self._run("rm", *addresses)

    def push(self) -> None:
        """With the very next serial, Terraform refuses it if anyone has written the state since the pull."""
        runner, location = self._runner, self._runner.backend.location
        header = {"serial": self._pulled.serial + 1, "lineage": self._pulled.lineage or str(uuid.uuid4())}
        # As text, since parsing would round fractions. Both come before any value of the user's.
        text = self._file.read_text("utf-8")
        for key, value in header.items():
            text = re.sub(rf'"{key}": ?(\d+|"[^"]*")', f'"{key}": {json.dumps(value)}', text, count=1)
        self.replace(text)
        if location.backend == "local":  # Terraform would create them readable by all.
            location.file.parent.mkdir(parents=True, exist_ok=True)
            for file in (location.file, Path(f"{location.file}.backup")):
                if not file.exists():
                    file.touch(0o600)
        runner.workspace_is_missing = False
        locking = passed_on(runner.options, _LOCKING.__contains__)
        runner.run(["state", "push", "-no-color", *locking, *runner.early_arguments, str(self._file)])

    def _run(self, command: str, *arguments: str) -> None:
        folder = self._file.parent
        env = {
            "TF_DATA_DIR": str(folder / ".terraform"),
            "TF_WORKSPACE": DEFAULT_WORKSPACE,
            "TF_ENCRYPTION": "",
        }
        self._runner.terraform.run(
            ["state", command, "-no-color", f"-state={self._file}", *arguments], cwd=folder, env=env
        )
