"""Where one stack's state is for one command: the app's backend, completed by what the command gives."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation, declared_backend
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.state.backend_config import InitRequest
from cloudres_cdktf.workflow.state.data_folder import DataFolder, InitNote, digest
from cloudres_cdktf.workflow.state.local_states import TERRAFORMS_WORKSPACES

_CREDENTIAL = re.compile(r"pass|secret|token|credentials|auth|conn_str|_key(_pem)?$")


class StackBackend:
    def __init__(self, stack: Stack, context: CommandContext) -> None:
        self.stack = stack
        self.context = context
        self.request = InitRequest.of(context)
        self.data = DataFolder(stack.directory, context.env)
        self.asked_workspace = context.environment.workspace
        self._declared = StateLocation.of(stack.configuration, stack.directory, context.env)
        if any(map(declared_backend, stack.neighbours.values())):
            # A file of the user's has the last word, and only Terraform knows what it says.
            self._declared = StateLocation("another file's backend", {}, stack.directory)

    @cached_property
    def given(self) -> Mapping[str, Any]:
        return self.request.settings(self.stack.directory)

    @cached_property
    def block(self) -> StateLocation:
        """The app's backend, with the settings that someone has given to an `init` by hand."""
        declared, remembered = self._declared, self.remembered()
        request = self.request
        if request.sources or request.reconfigure or request.migrate or self.last_init():
            return declared
        if remembered and remembered.backend == declared.backend != "local":
            return declared._replace(settings={**remembered.settings, **declared.settings})
        return declared

    @property
    def completed_by_hand(self) -> bool:
        return self.block != self._declared

    @cached_property
    def location(self) -> StateLocation:
        return self.completing(self.block)

    def completing(self, block: StateLocation) -> StateLocation:
        """Where a backend block leads under this command's settings and workspace."""
        location = block._replace(settings={**block.settings, **self.given})
        selected = self.asked_workspace or self.data.selected_workspace() or DEFAULT_WORKSPACE
        return location.in_workspace(selected if location.has_workspaces else DEFAULT_WORKSPACE)

    @property
    def description(self) -> str:
        """Of the state, also where the settings do not tell where it is."""
        return self.location.name or f"the state of {self.stack.name}, workspace {self.location.workspace}"

    @property
    def is_hcp(self) -> bool:
        return self._declared.backend in ("cloud", "remote")

    @property
    def manages_workspaces(self) -> bool:
        """Not where the backend makes them itself, nor where OpenTofu's settings are made from the name."""
        return not self.is_hcp and ".workspace" not in str(self.location.settings)

    @property
    def env(self) -> dict[str, str]:
        """For every Terraform command that uses the state."""
        workspace = self.asked_workspace if self.is_hcp else self.location.workspace
        return {**self.data.env, **({"TF_WORKSPACE": workspace} if workspace else {})}

    @property
    def added(self) -> dict[str, str]:
        """The setting that keeps the local backend's workspaces beside its state file."""
        location = self.location
        if location.backend != "local" or "workspace_dir" in location.settings:
            return {}
        has_block = declared_backend(self.stack.configuration) is not None
        return {"workspace_dir": location.workspaces_setting} if has_block else {}

    def init_env(self, *, backend: bool = True) -> dict[str, str]:
        """In the environment, where other users of the machine cannot read the credentials."""
        sources = [*self.request.sources, *map("=".join, self.added.items())] if backend else []
        words = [*self.request.other_words, *(f"-backend-config={source}" for source in sources)]
        return {"TF_CLI_ARGS_init": shlex.join(words)}

    def credentials(self) -> list[Any]:
        return [value for key, value in self.given.items() if _CREDENTIAL.search(key)]

    def remembered(self) -> StateLocation | None:
        """The backend of the last `init`."""
        record = self.data.remembered()
        if record is None:
            return None
        settings = {key: value for key, value in record["backend"]["config"].items() if value is not None}
        if record["backend"]["type"] == "local":
            settings.setdefault("workspace_dir", TERRAFORMS_WORKSPACES)
        return StateLocation(record["backend"]["type"], settings, self.stack.directory, env=self.context.env)

    def last_init(self) -> InitNote | None:
        """None unless it was ours."""
        note = self.data.note()
        return note if note.remembered == digest(self.data.remembered()) else None

    def this_init(self) -> InitNote:
        """To be taken once Terraform has remembered the backend."""
        return InitNote(
            block=digest(self._declared[:2]),
            sources=digest(self.request.sources) if self.request.sources else "",
            remembered="" if self.completed_by_hand else digest(self.data.remembered()),
        )

    def command(self, *arguments: str) -> str:
        """The command line that runs Terraform on this very state."""
        return shlex.join(["cloudres", "terraform", self.stack.name, *self.flags(), "--", *arguments])

    def flags(self) -> list[str]:
        """Those that lead a command to this very state. A pair's value may be secret."""
        words = ["--workspace", self.asked_workspace] if self.asked_workspace else []
        for source in self.request.sources:
            key, equals, value = source.partition("=")
            if not equals:
                source = os.path.abspath(self.stack.directory / source)
            words += ["--backend-config", f"{key}=..." if value and _CREDENTIAL.search(key) else source]
        return words
