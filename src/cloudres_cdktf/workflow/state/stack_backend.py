"""Where one stack's state is for one command: the app's backend, completed by what the command gives."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.common.files import private_folder
from cloudres_cdktf.config.encryption import encryption_of
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation, declared_backend
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import CREDENTIAL
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.state.backend_config import InitRequest
from cloudres_cdktf.workflow.state.data_folder import DataFolder, InitNote, remembered_location
from cloudres_cdktf.workflow.state.local_states import (
    KEPT_STATES,
    bring_out,
    outside_the_output,
    strays,
)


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

    def as_written(self, block: StateLocation) -> StateLocation:
        """Where Terraform alone would take a backend block, under this command's settings and workspace."""
        location = block._replace(settings={**block.settings, **self.given})
        selected = self.asked_workspace or self.data.selected_workspace() or DEFAULT_WORKSPACE
        return location.in_workspace(selected if location.has_workspaces else DEFAULT_WORKSPACE)

    def completing(self, block: StateLocation) -> StateLocation:
        location = self.as_written(block)
        return location._replace(settings={**location.settings, **self._relocation(location)})

    def _relocation(self, written: StateLocation) -> dict[str, str]:
        # Without a block, Terraform takes no settings.
        has_block = declared_backend(self.stack.configuration) is not None
        return outside_the_output(written, self.context.project, self.given) if has_block else {}

    @cached_property
    def overrides(self) -> Mapping[str, Any]:
        """All settings in which the location differs from the app's block."""
        return {**self.given, **self._relocation(self.as_written(self.block))}

    @property
    def has_strays(self) -> bool:
        return self._keeps_out and bool(strays(self.as_written(self.block), self.location))

    def bring_out_strays(self) -> list[StateLocation]:
        if not self._keeps_out:
            return []
        kept = self.context.project.directory / KEPT_STATES
        if self.location.file.is_relative_to(kept):
            private_folder(kept)
        return bring_out(self.as_written(self.block), self.location)

    @property
    def _keeps_out(self) -> bool:
        return self.location.backend == "local" and bool(self.added)

    @property
    def is_encrypted(self) -> bool:
        configurations = (self.stack.configuration, *self.stack.neighbours.values())
        return bool(self.context.env.get("TF_ENCRYPTION")) or any(map(encryption_of, configurations))

    @property
    def description(self) -> str:
        """Of the state, also where the settings do not tell where it is."""
        return self.location.name or f"the state of {self.stack.name}, workspace {self.location.workspace}"

    @property
    def is_hcp(self) -> bool:
        return self._declared.is_hcp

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
        """The settings that keep the local backend's states out of the output folder."""
        location = self.location
        if location.backend != "local" or declared_backend(self.stack.configuration) is None:
            return {}
        beside = (
            {} if "workspace_dir" in location.settings else {"workspace_dir": location.workspaces_setting}
        )
        return self._relocation(self.as_written(self.block)) | beside

    def init_env(self, *, backend: bool = True) -> dict[str, str]:
        """In the environment, where other users of the machine cannot read the credentials."""
        sources = [*self.request.sources, *map("=".join, self.added.items())] if backend else []
        words = [*self.request.other_words, *(f"-backend-config={source}" for source in sources)]
        return {"TF_CLI_ARGS_init": shlex.join(words)}

    def credentials(self) -> list[Any]:
        return [value for key, value in self.given.items() if CREDENTIAL.search(key)]

    def remembered(self) -> StateLocation | None:
        """The backend of the last `init`."""
        return remembered_location(self.data.remembered(), self.stack.directory, self.context.env)

    def start_from(self, previous: StateLocation) -> None:
        """Have the next `init` take this for the backend to migrate from."""
        remembered = self.remembered()
        if not (remembered and remembered.same_states(previous)):
            self.data.remember(
                {"version": 3, "backend": {"type": previous.backend, "config": previous.settings}}
            )

    def is_at(self, other: StateLocation | None) -> bool:
        return other is not None and other.in_workspace(self.location.workspace).name == self.location.name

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
            environment=self.context.environment.id,
        )

    def command(self, *arguments: str) -> str:
        """The command line that runs Terraform on this very state."""
        return f"{self.context.environment.command('terraform', self.stack.name)} -- {shlex.join(arguments)}"
