"""`init` in one stack: when it is needed, and what it does with a changed backend."""

from __future__ import annotations

import re
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.terraform import Diagnostic, Interruption, Message, Result, Terraform
from cloudres_cdktf.terraform.lock_file import LOCK_FILE
from cloudres_cdktf.terraform.messages import init_news
from cloudres_cdktf.terraform.plugin_cache import default_plugin_cache
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.engine.pinning import SavedLocks, StackPins
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.backend_changes import BackendChange, backend_change
from cloudres_cdktf.workflow.state.data_folder import digest
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

_MIGRATION = re.compile(r"Backend configuration changed|state migration|-migrate-state")
_ONE_PLATFORM = "Incomplete lock file information"
_IN_DEFAULT = {"TF_WORKSPACE": DEFAULT_WORKSPACE}


def says(diagnostics: Sequence[Diagnostic], phrase: re.Pattern[str]) -> bool:
    """Diagnostics carry no codes, so their words are all that tells them apart."""
    return any(phrase.search(f"{d.summary}\n{d.detail}") for d in diagnostics if d.is_error)


def failed(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.is_error for diagnostic in diagnostics)


class Initializer:
    def __init__(
        self,
        backend: StackBackend,
        terraform: Terraform,
        deployments: Deployments,
        early_arguments: Sequence[str],
        progress: Callable[[str, bool], None],
        *,
        restored: bool,
    ) -> None:
        self._backend, self._stack, self._data = backend, backend.stack, backend.data
        self._terraform = terraform
        self._deployments = deployments
        self._early_arguments = early_arguments
        self._progress = progress
        self._pins = (
            SavedLocks(self._stack)
            if restored
            else StackPins(
                deployments.project,
                self._stack,
                terraform,
                self._data.path,
                lambda text: progress(text, False),
            )
        )
        self.turn = threading.RLock()
        """Another stack's thread may be reading this one's state."""

    def is_current(self, *, backend: bool) -> bool:
        self._pins.refuse_stale_bindings()
        note = self._data.note()
        return note.plugins == self._plugins() and (not backend or note.backend == self._backend_inputs())

    def without_backend(self) -> list[Diagnostic]:
        with self._data.during_init(backend=False):
            diagnostics = self._init(["-backend=false"], self._backend.init_env(backend=False))
        # It may have dropped providers from the lock file that only the state needs.
        plugins = "" if failed(diagnostics) else self._plugins()
        self._data.write_note(self._data.note()._replace(plugins=plugins, backend=""))
        return diagnostics

    def with_backend(self, *, may_migrate: bool, in_workspace: bool = False) -> list[Diagnostic]:
        """`init` makes a workspace that is missing, or fails on it. So it prefers the default one."""
        backend, before = self._backend, self._data.remembered()
        change = backend_change(backend, self._deployments)
        may_migrate = may_migrate and backend.request.migrate
        env = backend.init_env() | backend.env
        in_default = env | _IN_DEFAULT if backend.manages_workspaces and not in_workspace else env
        try:
            with self._data.during_init(backend=True):
                if change.kind != "moved" and backend.added:
                    self._move_workspaces_to(backend.location)
                if change.kind == "moved":
                    return self._migrate(change, in_default) if may_migrate else [self._refusal(change)]
                if change.kind == "chosen" and change.previous and not self._is_at(change.previous):
                    self._progress(
                        f"Switching to the state in {backend.location.name or 'another place'}", False
                    )
                reconfigure = change.kind != "unknown" or (backend.request.reconfigure and not backend.is_hcp)
                arguments = ["-reconfigure"] if reconfigure else []
                diagnostics = self._init(arguments, in_default)
                if says(diagnostics, _MIGRATION):
                    return self._migrate(change, in_default) if may_migrate else diagnostics
                if failed(diagnostics) and in_default != env:
                    diagnostics = self._init(arguments, env)
                return diagnostics
        finally:
            # Also after a failure: which settings Terraform now remembers must never be in doubt.
            if self._data.remembered() != before and self._is_at(backend.remembered()):
                self._data.write_note(backend.this_init())

    def finish(self) -> None:
        """After an `init` with the backend has succeeded."""
        location, remembered = self._backend.location, self._backend.remembered()
        if remembered and remembered.is_understood and location.is_understood and not self._is_at(remembered):
            raise WorkflowError(
                f"The app puts the state in {location.name}, but an `init` by hand has chosen "
                f"{remembered.in_workspace(location.workspace).name}. Give the same --backend-config, or add "
                "--reconfigure to follow the app."
            )
        note = self._backend.this_init()
        self._data.write_note(note._replace(plugins=self._plugins(), backend=self._backend_inputs()))

    def workspaces(self, env: Mapping[str, str] | None = None) -> list[str] | None:
        """None if the backend does not tell."""
        result = self.run(["workspace", "list", *self._early_arguments], {**(env or {}), **_IN_DEFAULT})
        names = re.findall(r"^[* ] (\S+)\s*$", result.stdout, re.MULTILINE)
        return None if result.returncode else names

    def run(self, arguments: Sequence[str], env: Mapping[str, str], **more: Any) -> Result:
        if not self._terraform.interruption.requested:
            result = self._terraform.run(arguments, cwd=self._stack.directory, env=env, check=False, **more)
            if not self._terraform.interruption.requested:
                return result
        raise KeyboardInterrupt

    def _run_early(self, arguments: Sequence[str], env: Mapping[str, str]) -> Result:
        return self.run([*arguments, *self._early_arguments], env)

    def _move_workspaces_to(self, location: StateLocation) -> None:
        for moved in local_states.move_out_of_stack_folder(location):
            self._progress(f"Moved the workspace {moved.workspace} to {moved.file}", False)

    def _is_at(self, previous: StateLocation | None) -> bool:
        location = self._backend.location
        return previous is not None and previous.in_workspace(location.workspace).name == location.name

    def _init(self, arguments: Sequence[str], env: Mapping[str, str]) -> list[Diagnostic]:
        self._progress(f"Running {self._terraform.name} init", False)
        diagnostics = self._pins.install(lambda: self._init_once(arguments, env))
        # It warns that other platforms will fail. With pins, only a remote run can.
        return [each for each in diagnostics if self._backend.is_hcp or _ONE_PLATFORM not in each.summary]

    def _init_once(self, arguments: Sequence[str], env: Mapping[str, str]) -> list[Diagnostic]:
        command, env = ["init", "-no-color", *arguments, *self._early_arguments], {**self._cache(), **env}
        result = self.run([*command, "-json"], env, on_message=self._show)
        if "flag provided but not defined: -json" in result.stdout + result.stderr:  # Before 1.9.
            result = self.run(command, env)
        return result.diagnostics

    def _show(self, message: Message) -> None:
        text = str(message.get("@message", "")).strip("- \n")
        if text.startswith(("Installing", "Downloading")):
            self._progress(text, True)
        elif remark := init_news(message):
            self._progress(remark.text, False)

    def _cache(self) -> dict[str, str]:
        """The `cdktf` CLI's default. Remote runs do without: they need checksums for their own platform."""
        return {} if self._backend.is_hcp else default_plugin_cache(self._terraform)

    def _refusal(self, change: BackendChange) -> Diagnostic:
        return Diagnostic("error", "Backend configuration changed", f"The state {self._journey(change)}.")

    def _journey(self, change: BackendChange) -> str:
        workspace = change.deployment.workspace if change.deployment else self._backend.location.workspace
        old, new = (
            (each and each.in_workspace(workspace).name) or "another backend"
            for each in (change.previous, self._backend.location)
        )
        return f"was in {old}, and is now to be in {new}"

    def _migrate(self, change: BackendChange, env: Mapping[str, str]) -> list[Diagnostic]:
        """Unattended, Terraform copies every workspace over whatever the new backend holds. So look first."""
        backend, previous = self._backend, change.previous
        records = [
            each
            for each in self._deployments.everything()  # It may have been deployed under another name.
            if previous and each.state == previous.in_workspace(each.workspace).name
        ]
        others = {each.workspace for each in records} | {each.workspace for each in _held_locally(previous)}
        if change.ambiguous:
            detail = (
                f"It {self._journey(change)}. The backend and --backend-config have both changed, so the old "
                "state may be another environment's. Run `cloudres diff --reconfigure` with the old backend "
                "and this environment's settings first."
            )
            return [Diagnostic("error", "It is not clear which state to migrate", detail)]
        if not backend.location.has_workspaces and others - {DEFAULT_WORKSPACE}:
            names = ", ".join(sorted(others - {DEFAULT_WORKSPACE}))
            detail = f"The state of {names} would be left behind, so nothing was copied."
            return [Diagnostic("error", "The new backend has no workspaces", detail)]
        self._empty_the_stack_folder()
        if refusal := self._occupied(env):
            return refusal
        remembered = backend.remembered()
        is_remembered = remembered and previous and remembered.same_states(previous)
        if change.deployment and change.deployment.remembered and not is_remembered:
            self._data.remember(change.deployment.remembered)
        self._progress(f"Copying the state, which {self._journey(change)}", False)
        # Stopped half way, it would leave some workspaces copied and the rest not.
        steady = attrs.evolve(self._terraform, interruption=Interruption())
        command = ["init", "-no-color", "-migrate-state", "-force-copy", *self._early_arguments]
        env = {**self._cache(), **env}
        diagnostics = self._pins.install(
            lambda: steady.run(command, cwd=self._stack.directory, env=env, check=False).diagnostics,
            retry=False,
        )
        if self._is_at(backend.remembered()) or not failed(diagnostics):
            for each in _held_locally(backend.location):
                each.file.chmod(0o600)
            for record in records:
                record.follow(backend, self._deployments.project.directory)
            self._progress("The old backend keeps a copy. Remove it, so that nobody deploys from it", False)
        return diagnostics

    def _empty_the_stack_folder(self) -> None:
        """Terraform would offer to migrate the workspaces in it, each time that it meets the new backend."""
        record = self._data.remembered()
        settings = record["backend"]["config"] if record and record["backend"]["type"] == "local" else None
        if record and settings and not settings.get("workspace_dir"):
            old = StateLocation("local", settings, self._stack.directory)
            self._move_workspaces_to(old)
            settings["workspace_dir"] = old.workspaces_setting
            self._data.remember(record)

    def _occupied(self, env: Mapping[str, str]) -> list[Diagnostic]:
        location = self._backend.location
        held = [each.workspace for each in _held_locally(location)]
        with tempfile.TemporaryDirectory() as folder:
            env = {**env, "TF_DATA_DIR": folder}
            if location.backend != "local" and failed(diagnostics := self._init(["-reconfigure"], env)):
                return diagnostics
            names: list[str] | None = [] if location.backend == "local" else [env.get("TF_WORKSPACE", "")]
            if names and location.has_workspaces:
                names = self.workspaces(env)
            if names is None:
                return [
                    Diagnostic("error", "Cannot list the new backend's workspaces, so nothing was copied")
                ]
            for name in names:
                in_workspace = {**env, "TF_WORKSPACE": name}
                try:
                    state = StateSnapshot.pull(partial(self._run_early, env=in_workspace))
                except TerraformError as error:
                    return error.result.diagnostics
                held += [] if state.is_empty else [name]
        detail = (
            f"It is in the workspace {', '.join(name or DEFAULT_WORKSPACE for name in held)}. "
            "Migrating could overwrite it, so nothing was copied. "
            "To use the state that is there, add --reconfigure."
        )
        return [Diagnostic("error", "The new backend already holds a state", detail)] if held else []

    def _plugins(self) -> str:
        configuration = self._stack.configuration
        typed = blocks(configuration, "resource", "data", "ephemeral", "action")
        files = [*self._stack.neighbours, *self._stack.directory.glob(LOCK_FILE)]
        return digest(
            [
                self._terraform.binary,
                configuration.get("terraform"),
                self._early_arguments,
                [self._terraform.env.get("TF_CLI_ARGS"), self._backend.request.other_words],
                sorted({block.labels[0].partition("_")[0] for block in typed} - {"terraform"}),
                sorted({block.labels[0] for block in blocks(configuration, "provider")}),
                [
                    (m.labels, m.body.get("source"), m.body.get("version"))
                    for m in blocks(configuration, "module")
                ],
                [file.read_text("utf-8", "replace") for file in files],
                self._pins.fingerprint(),
                # OpenTofu can make a module's source from it.
                self._backend.asked_workspace,
            ]
        )

    def _backend_inputs(self) -> str:
        backend = self._backend
        return digest(
            [backend.location[:4], backend.location.name, backend.request.sources, self._data.remembered()]
        )


def _held_locally(location: StateLocation | None) -> list[StateLocation]:
    if location is None or location.backend != "local":
        return []
    everywhere = local_states.in_every_workspace(location)
    return [each for each in everywhere if local_states.holds_anything(local_states.read_state(each.file))]
