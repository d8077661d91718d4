"""Changed copies of a state, which Terraform makes and pushes back."""

from __future__ import annotations

import json
import re
import tempfile
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, STATE_FILE
from cloudres_cdktf.workflow.engine.arguments import passed_on
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.state.recorded import record_in
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot


class StateDraft:
    """The next version of a state, in a private folder where Terraform has no backend."""

    def __init__(self, runner: StackRunner, pulled: StateSnapshot, file: Path) -> None:
        self._runner, self._pulled, self._file = runner, pulled, file
        self.replace(pulled.text)

    def replace(self, text: str) -> None:
        replace_text(self._file, text, secret=True)

    def read(self) -> StateSnapshot:
        return StateSnapshot(self._file.read_text("utf-8"))

    def set_record(self, record: StateRecord | None) -> None:
        self.replace(self.read().with_record(record.text if record else None).text)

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
        runner.keep_workspace()
        locking = passed_on(runner.context.options, "-lock", "-lock-timeout")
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


def amend_record(runner: StackRunner, change: Callable[[StateRecord | None], StateRecord | None]) -> None:
    """Change nothing but the record, without a plan. A state that holds nothing gets none."""
    state = runner.pull()
    stored = record_in(state.outputs, runner.stack.name, runner.context)
    if not state.is_empty and (changed := change(stored)) != stored:
        with tempfile.TemporaryDirectory(prefix="cloudres-state-") as folder:
            draft = StateDraft(runner, state, Path(folder, STATE_FILE))
            draft.set_record(changed)
            draft.push()
