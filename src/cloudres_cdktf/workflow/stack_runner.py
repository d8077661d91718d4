"""Terraform in one stack's folder: `init` when it is needed, and errors that point at Python."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.terraform import Diagnostic, Message, Result, Terraform
from cloudres_cdktf.terraform.plugin_cache import default_plugin_cache
from cloudres_cdktf.workflow.locating import locate
from cloudres_cdktf.workflow.options import Options, variable_arguments
from cloudres_cdktf.workflow.results import Event, Problem, Progress
from cloudres_cdktf.workflow.secret_variables import secret_values
from cloudres_cdktf.workflow.secrets import Secrets
from cloudres_cdktf.workflow.stacks import (
    Stack,
    WorkflowError,
    members,
    objects,
    other_configuration_files,
)

_ASKS_FOR_INIT = re.compile(r"\b(terraform|tofu)\s+init\b|Required plugins are not installed")
_LOCK_CONFLICT = re.compile(r"does\s+not\s+match\s+configured\s+version\s+constraint")
_MIGRATION = re.compile(r"Backend configuration changed|state migration|-migrate-state")

# Terraform's plugin cache cannot take two writers.
_one_init_at_a_time = threading.Lock()


class StackError(WorkflowError):
    """Terraform failed in a stack."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n\n".join(str(problem) for problem in problems if problem.severity == "error"))


class StackRunner:
    def __init__(
        self,
        stack: Stack,
        terraform: Terraform,
        options: Options | None = None,
        *,
        on_event: Callable[[Event], None] = lambda _: None,
        secrets: Secrets | None = None,
    ) -> None:
        self.stack = stack
        self.terraform = terraform
        self.options = options or Options()
        self.emit = on_event
        self.secrets = secrets or Secrets()
        self.problems: list[Problem] = []
        """Every error and warning so far."""
        self.variable_arguments = variable_arguments(self.options, stack)
        self._settings = dict(members(stack.configuration.get("terraform")))
        # OpenTofu lets the backend and the encryption read variables, in every command.
        self.early_arguments = self.variable_arguments if "var." in json.dumps(self._settings) else []
        self.data_folder = stack.directory / os.environ.get("TF_DATA_DIR", ".terraform")
        self._marker = self.data_folder / "cloudres-init"
        self._with_backend = True
        self._init_skipped = False
        self._failed_init: Result | None = None
        self.secrets.add(secret_values(self.options, stack))

    def run(
        self,
        arguments: Sequence[str],
        *,
        on_message: Callable[[Message], None] | None = None,
        check: bool = True,
        stack: Stack | None = None,
    ) -> Result:
        """With `check`, diagnostics are reported and a failure raises. `stack` is a copy to run in."""
        stack = stack or self.stack
        result = self._run(arguments, stack.directory, on_message)
        if (
            result.returncode
            and self._init_skipped
            and arguments[0] != "apply"
            and _says(result, _ASKS_FOR_INIT)
        ):
            # Something that the fingerprint cannot see has changed, such as a module within a module.
            self._marker.unlink(missing_ok=True)
            self.init(backend=self._with_backend)
            result = self._run(arguments, stack.directory, on_message)
        if check:
            self.report(result.diagnostics, stack)
        return result

    def report(self, diagnostics: Sequence[Diagnostic], stack: Stack | None = None) -> None:
        """Pass diagnostics on as problems. An error among them raises `StackError`."""
        problems = locate(diagnostics, stack or self.stack, self.secrets)
        for problem in problems:
            if problem not in self.problems:
                self.problems.append(problem)
                self.emit(problem)
        if any(diagnostic.is_error for diagnostic in diagnostics):
            raise StackError(problems)

    def progress(self, text: str, *, transient: bool = False) -> None:
        self.emit(Progress(self.stack.name, text, transient))

    def init(self, *, backend: bool = True, tentative: bool = False) -> bool:
        """Run `init` unless nothing that it reads has changed.

        A tentative one never moves state, and returns False where another would raise.
        """
        self._with_backend = backend
        with _one_init_at_a_time:
            with suppress(OSError):
                if self._marker.read_text() in (self._fingerprint(True), self._fingerprint(backend)):
                    self._init_skipped = True
                    return True
            self._init_skipped = False
            result = self._failed_init or self._init_upgrading_if_asked([] if backend else ["-backend=false"])
            if result.returncode and tentative:
                # Only a stack deployed meanwhile, by creating the backend, could change the outcome.
                self._failed_init = None if self.stack.dependencies else result
                return False
            if result.returncode and self.options.migrate_state and _says(result, _MIGRATION):
                result = self._migrate()
            self.report(result.diagnostics)
            self._marker.parent.mkdir(exist_ok=True)
            self._marker.write_text(self._fingerprint(backend))
            return True

    def _init_upgrading_if_asked(self, arguments: Sequence[str]) -> Result:
        self.progress(f"Running {self.terraform.name} init")
        result = self._init(arguments)
        if result.returncode and _says(result, _LOCK_CONFLICT):
            self.progress("The app asks for other provider versions than the lock file has; upgrading")
            return self._init([*arguments, "-upgrade"])
        return result

    def _init(self, arguments: Sequence[str], env: Mapping[str, str] | None = None) -> Result:
        command = ["init", "-no-color", *arguments, *self.early_arguments]
        env = {**self._plugin_cache(), **(env or {})}
        if "-migrate-state" not in arguments:  # Terraform refuses it together with -json.
            result = self._run([*command, "-json"], self.stack.directory, self._show_init, env)
            if "flag provided but not defined: -json" not in result.stdout + result.stderr:  # Before 1.9.
                return result
        return self._run(command, self.stack.directory, None, env)

    def _show_init(self, message: Message) -> None:
        text = str(message.get("@message", "")).strip("- \n")
        if text.startswith(("Installing", "Downloading")):
            self.progress(self.secrets.mask(text), transient=True)

    def _migrate(self) -> Result:
        """Unattended, Terraform would copy over whatever the new backend holds. So look there first."""
        with tempfile.TemporaryDirectory() as data_folder:
            env = {"TF_DATA_DIR": data_folder}
            result = self._init(["-reconfigure"], env)
            if not result.returncode:
                result = self._run(["state", "pull", *self.early_arguments], self.stack.directory, None, env)
        if result.returncode:
            return result
        present = result.json() if result.stdout.strip() else {}
        if present.get("resources") or present.get("outputs"):
            detail = (
                "Migrating would overwrite it, so nothing was copied. To use the state that is there, run "
                f"`{self.terraform.name} init -reconfigure` in {self.stack.directory}."
            )
            self.report([Diagnostic("error", "The new backend already holds a state", detail)])
        self.progress("Copying the state to the new backend")
        return self._init(["-migrate-state", "-force-copy"])

    def _run(
        self,
        arguments: Sequence[str],
        cwd: Path,
        on_message: Callable[[Message], None] | None,
        env: Mapping[str, str] | None = None,
    ) -> Result:
        interruption = self.terraform.interruption
        if interruption.requested:
            raise KeyboardInterrupt
        result = self.terraform.run(arguments, cwd=cwd, env=env, on_message=on_message, check=False)
        # The errors of an interrupted apply tell what became of the objects that it was working on.
        if interruption.requested and arguments[0] != "apply":
            raise KeyboardInterrupt
        return result

    def _plugin_cache(self) -> dict[str, str]:
        """The `cdktf` CLI's default. Remote runs do without: they need checksums for their own platform."""
        remote = "cloud" in self._settings or "remote" in dict(members(self._settings.get("backend")))
        return {} if remote else default_plugin_cache(self.terraform)

    def _fingerprint(self, backend: bool) -> str:
        configuration = self.stack.configuration
        modules = members(configuration.get("module"))
        types = {
            type_
            for section in ("resource", "data", "ephemeral")
            for type_, _ in members(configuration.get(section))
        }
        files = [
            *other_configuration_files(self.stack),
            *self.stack.directory.glob(".terraform.lock.hcl"),
            *self._marker.parent.glob("terraform.tfstate"),
        ]
        read_by_init: list[Any] = [
            backend,
            self.terraform.binary,
            self._settings,
            self.early_arguments,
            [os.environ.get(name) for name in ("TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_WORKSPACE")],
            sorted({type_.partition("_")[0] for type_ in types} - {"terraform"}),
            sorted(name for name, _ in members(configuration.get("provider"))),
            {
                name: [(item.get("source"), item.get("version")) for item in objects(body)]
                for name, body in modules
            },
            [file.read_text("utf-8", "replace") for file in files],
        ]
        return hashlib.sha256(json.dumps(read_by_init, sort_keys=True).encode()).hexdigest()


def _says(result: Result, phrase: re.Pattern[str]) -> bool:
    """Diagnostics carry no codes, so their words are all that tells them apart."""
    return any(phrase.search(f"{d.summary}\n{d.detail}") for d in result.diagnostics if d.is_error)
