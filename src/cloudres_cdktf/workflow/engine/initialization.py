"""`init` in one stack: when it is needed, and what it does with a changed backend."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.lock_file import LOCK_FILE
from cloudres_cdktf.workflow.engine import hcp
from cloudres_cdktf.workflow.engine.folder import IN_DEFAULT, StackFolder, failed, says
from cloudres_cdktf.workflow.engine.migration import Migration, refusal
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state.backend_changes import BackendChange, backend_change
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

_MIGRATION = re.compile(r"Backend configuration changed|state migration|-migrate-state")


class Initializer:
    def __init__(self, folder: StackFolder, deployments: Deployments) -> None:
        self._folder, self._deployments = folder, deployments
        self._backend, self._stack, self._data = folder.backend, folder.backend.stack, folder.backend.data
        self.has_migrated = False

    def is_current(self, *, backend: bool) -> bool:
        self._folder.pins.refuse_stale_bindings()
        if backend and self._backend.has_strays:
            return False
        note = self._data.note()
        return note.plugins == self._plugins() and (not backend or note.backend == self._backend_inputs())

    def without_backend(self) -> list[Diagnostic]:
        with self._data.during_init(backend=False):
            diagnostics = self._folder.init(["-backend=false"], self._backend.init_env(backend=False))
        # It may have dropped providers from the lock file that only the state needs.
        plugins = "" if failed(diagnostics) else self._plugins()
        self._data.write_note(self._data.note()._replace(plugins=plugins, backend=""))
        return diagnostics

    def with_backend(
        self, *, may_migrate: bool, in_workspace: bool = False, change: BackendChange | None = None
    ) -> list[Diagnostic]:
        """`init` makes a workspace that is missing, or fails on it. So it prefers the default one."""
        backend, before = self._backend, self._data.remembered()
        if backend.has_strays and _is_as_written(backend):
            self._folder.tell_of_moves(backend.bring_out_strays())
        hcp.require_workspace(backend)
        change = change or backend_change(backend, self._deployments)
        involves_cloud = "cloud" in (backend.location.backend, change.previous and change.previous.backend)
        if involves_cloud and change.kind == "moved":
            return [hcp.migration_by_hand(change, backend)]
        may_migrate = may_migrate and backend.request.migrate
        env = backend.init_env() | backend.env
        in_default = env | IN_DEFAULT if backend.manages_workspaces and not in_workspace else env
        try:
            with self._data.during_init(backend=True):
                if change.kind == "moved":
                    return self._migrate(change, in_default) if may_migrate else [refusal(change, backend)]
                self._folder.tell_of_moves(backend.bring_out_strays())
                if change.kind == "chosen" and change.previous and not backend.is_at(change.previous):
                    self._folder.progress(
                        f"Switching to the state in {backend.location.name or 'another place'}", False
                    )
                reconfigure = change.kind != "unknown" or backend.request.reconfigure
                if reconfigure and involves_cloud:  # Terraform refuses the flag there.
                    self._data.forget()
                arguments = ["-reconfigure"] if reconfigure and not involves_cloud else []
                diagnostics = self._folder.init(arguments, in_default)
                if says(diagnostics, _MIGRATION):
                    return self._migrate(change, in_default) if may_migrate else diagnostics
                if failed(diagnostics) and in_default != env:
                    diagnostics = self._folder.init(arguments, env)
                return diagnostics
        finally:
            # Also after a failure: which settings Terraform now remembers must never be in doubt.
            if self._data.remembered() != before and backend.is_at(backend.remembered()):
                self._data.write_note(backend.this_init())

    def _migrate(self, change: BackendChange, env: Mapping[str, str]) -> list[Diagnostic]:
        diagnostics = Migration(self._folder, self._deployments, change, env).run()
        self.has_migrated = not failed(diagnostics)
        return diagnostics

    def finish(self) -> None:
        """After an `init` with the backend has succeeded."""
        location, remembered = self._backend.location, self._backend.remembered()
        if (
            remembered
            and remembered.is_understood
            and location.is_understood
            and not self._backend.is_at(remembered)
        ):
            raise WorkflowError(
                f"The app puts the state in {location.name}, but an `init` by hand has chosen "
                f"{remembered.in_workspace(location.workspace).name}. Give the same --backend-config, or add "
                "--reconfigure to follow the app."
            )
        note = self._backend.this_init()
        self._data.write_note(note._replace(plugins=self._plugins(), backend=self._backend_inputs()))

    def _plugins(self) -> str:
        configuration = self._stack.configuration
        typed = blocks(configuration, "resource", "data", "ephemeral", "action")
        files = [*self._stack.neighbours, *self._stack.directory.glob(LOCK_FILE)]
        return digest(
            [
                self._folder.terraform.binary,
                configuration.get("terraform"),
                self._folder.early_arguments,
                [self._folder.terraform.env.get("TF_CLI_ARGS"), self._backend.request.other_words],
                sorted({block.labels[0].partition("_")[0] for block in typed} - {"terraform"}),
                sorted({block.labels[0] for block in blocks(configuration, "provider")}),
                [
                    (m.labels, m.body.get("source"), m.body.get("version"))
                    for m in blocks(configuration, "module")
                ],
                [file.read_text("utf-8", "replace") for file in files],
                self._folder.pins.fingerprint(),
                # OpenTofu can make a module's source from it.
                self._backend.asked_workspace,
            ]
        )

    def _backend_inputs(self) -> str:
        backend = self._backend
        return digest(
            [
                backend.context.environment.id,
                backend.location[:4],
                backend.location.name,
                backend.request.sources,
                self._data.remembered(),
            ]
        )


def _is_as_written(backend: StackBackend) -> bool:
    """Whether the folder's last backend is today's, but for its place in the output folder."""
    remembered, written = backend.remembered(), backend.as_written(backend.block)
    return remembered is None or remembered.name == written.in_workspace(DEFAULT_WORKSPACE).name
