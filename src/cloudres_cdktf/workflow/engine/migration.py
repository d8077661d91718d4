"""Copying a stack's states to another backend. Terraform would overwrite any there, so we look first."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.common.files import private_folder, replace_text
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.engine.folder import StackFolder, failed
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.backend_changes import BackendChange
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.local_states import TERRAFORMS_WORKSPACES
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def refusal(change: BackendChange, backend: StackBackend) -> Diagnostic:
    return Diagnostic("error", "Backend configuration changed", f"The state {journey(change, backend)}.")


def journey(change: BackendChange, backend: StackBackend) -> str:
    previous, workspace = change.previous, backend.location.workspace
    if previous and previous.workspace != DEFAULT_WORKSPACE:
        workspace = previous.workspace
    old, new = (
        (each and each.in_workspace(workspace).name) or "another backend"
        for each in (previous, backend.location)
    )
    return f"was in {old}, and is now to be in {new}"


class Migration:
    def __init__(
        self, folder: StackFolder, deployments: Deployments, change: BackendChange, env: Mapping[str, str]
    ) -> None:
        self._folder, self._deployments, self._change, self._env = folder, deployments, change, env
        self._backend = folder.backend
        ends = [
            each and each.in_workspace(DEFAULT_WORKSPACE).name
            for each in (change.previous, self._backend.location)
        ]
        self._journal = (
            deployments.project.directory / ".cloudres" / "migrations" / f"{digest(ends)[:16]}.json"
        )
        """Digests of the states that an attempt has copied before it failed, which another may overwrite."""

    def run(self) -> list[Diagnostic]:
        backend, previous = self._backend, self._change.previous
        records = [
            each
            for each in self._deployments.everything()  # It may have been deployed under another name.
            if previous and each.state == previous.in_workspace(each.workspace).name
        ]
        workspaces = {each.workspace for each in records} | {
            each.workspace for each in _held_locally(previous)
        }
        try:
            self._check(workspaces - {DEFAULT_WORKSPACE})
        except _RefusedError as error:
            return error.diagnostics
        if previous and self._change.kind == "moved":
            backend.start_from(previous)
        self._empty_the_stack_folder()
        self._folder.progress(f"Copying the state, which {journey(self._change, backend)}", False)
        diagnostics = self._folder.init_to_the_end(["-migrate-state", "-force-copy"], self._env)
        if failed(diagnostics) and not backend.is_at(backend.remembered()):
            with suppress(_RefusedError, KeyboardInterrupt):
                private_folder(self._journal.parent)
                replace_text(self._journal, json.dumps(self._held()))
            return diagnostics
        self._journal.unlink(missing_ok=True)
        for each in _held_locally(backend.location):
            each.file.chmod(0o600)
        for record in records:
            record.follow(backend, self._deployments.project.directory)
        self._folder.progress(
            "The old backend keeps a copy. Remove it, so that nobody deploys from it", False
        )
        return diagnostics

    def _check(self, workspaces: Collection[str]) -> None:
        if self._change.ambiguous:
            raise _refused(
                "It is not clear which state to migrate",
                f"It {journey(self._change, self._backend)}. The flags have changed as well as the "
                "backend, so the old state may be another environment's. Give the flags that it was "
                "deployed with, or first deploy with these flags and the old backend. For a new "
                "environment, add --reconfigure.",
            )
        if workspaces and not self._backend.location.has_workspaces:
            detail = (
                f"The state of {', '.join(sorted(workspaces))} would be left behind, so nothing was copied."
            )
            raise _refused("The new backend has no workspaces", detail)
        self._empty_the_stack_folder()
        copied = json.loads(self._journal.read_bytes()) if self._journal.exists() else {}
        if held := [name for name, state in self._held().items() if copied.get(name) != state]:
            raise _refused(
                "The new backend already holds a state",
                f"It is in the workspace {', '.join(held)}. Migrating could overwrite it, so nothing was "
                "copied. To use the state that is there, add --reconfigure.",
            )

    def _held(self) -> dict[str, str]:
        """A digest of each state that the new backend holds, by workspace."""
        location, folder = self._backend.location, self._folder
        if location.backend == "local":
            return {
                each.workspace: digest(local_states.read_state(each.file)) for each in _held_locally(location)
            }
        with tempfile.TemporaryDirectory() as data:
            env = {**self._env, "TF_DATA_DIR": data}
            if failed(diagnostics := folder.init(["-reconfigure"], env)):
                raise _RefusedError(diagnostics)
            names = folder.workspaces(env) if location.has_workspaces else [env.get("TF_WORKSPACE", "")]
            if names is None:
                raise _refused("Cannot list the new backend's workspaces, so nothing was copied")
            states = {name or DEFAULT_WORKSPACE: self._pull({**env, "TF_WORKSPACE": name}) for name in names}
        return {name: digest(state.document) for name, state in states.items() if not state.is_empty}

    def _pull(self, env: Mapping[str, str]) -> StateSnapshot:
        try:
            return StateSnapshot.pull(
                lambda words: self._folder.run([*words, *self._folder.early_arguments], env)
            )
        except TerraformError as error:
            raise _RefusedError(error.result.diagnostics) from None

    def _empty_the_stack_folder(self) -> None:
        """Terraform would offer to migrate the workspaces in it, each time that it meets the new backend."""
        record = self._backend.data.remembered()
        settings = record["backend"]["config"] if record and record["backend"]["type"] == "local" else None
        if record and settings and settings.get("workspace_dir") in (None, "", TERRAFORMS_WORKSPACES):
            settings.pop("workspace_dir", None)
            old = StateLocation("local", settings, self._backend.stack.directory)
            self._folder.tell_of_moves(local_states.bring_out(old, old))
            settings["workspace_dir"] = old.workspaces_setting
            self._backend.data.remember(record)


class _RefusedError(Exception):
    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics


def _refused(summary: str, detail: str = "") -> _RefusedError:
    return _RefusedError([Diagnostic("error", summary, detail)])


def _held_locally(location: StateLocation | None) -> list[StateLocation]:
    if location is None or location.backend != "local":
        return []
    everywhere = local_states.in_every_workspace(location)
    return [each for each in everywhere if local_states.holds_anything(local_states.read_state(each.file))]
