"""Terraform in one stack's folder, on one state, with errors that point at Python."""

from __future__ import annotations

import json
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Final

import attrs

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.links import linked_sources
from cloudres_cdktf.config.outdir import RUN_OVERRIDE
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, STATE_FILE, StateLocation
from cloudres_cdktf.terraform import Diagnostic, Message, Result
from cloudres_cdktf.terraform.lock_file import LOCK_FILE
from cloudres_cdktf.terraform.reattach import RunningProviders
from cloudres_cdktf.terraform.remote_logs import translating
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.engine.arguments import passed_on, variable_arguments
from cloudres_cdktf.workflow.engine.folder import StackFolder, failed, says
from cloudres_cdktf.workflow.engine.initialization import Initializer
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Problem, Progress
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.plans.locating import locate
from cloudres_cdktf.workflow.plans.preview import linked_copy
from cloudres_cdktf.workflow.secrets.masking import Secrets
from cloudres_cdktf.workflow.secrets.variables import secret_values
from cloudres_cdktf.workflow.state.backend_changes import BackendChange
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.remote_states import decryption_by_variable
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

_ASKS_FOR_INIT = re.compile(r"\b(terraform|tofu)\s+init\b|Required plugins are not installed")
# The pg backend takes one lock of the whole database for a moment, so stacks side by side can meet there.
_BRIEFLY_LOCKED, _LOCK_ATTEMPTS = "Already locked for workspace creation", 5
_ONLY_REMOTELY = re.compile("Custom parallelism values")
_EMPTY_ON_HCP = "could not read state version outputs: resource not found"
_LOCK_ID = re.compile(r"^\s*ID:\s+(\S+)$|\bID=(\S+)", re.MULTILINE)


class StackError(WorkflowError):
    """Terraform failed in a stack."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n\n".join(str(problem) for problem in problems if problem.severity == "error"))


class StackRunner:
    def __init__(
        self,
        backend: StackBackend,
        deployments: Deployments,
        secrets: Secrets,
        providers: RunningProviders,
        remote_states: Mapping[str, Any],
        *,
        is_used: bool,
        uses_state: bool,
        restored: bool,
    ) -> None:
        """`remote_states` has the data sources that must read another state than the app wrote into them."""
        stack, context = backend.stack, backend.context
        self.stack: Final = stack
        self.context: Final = context
        self.backend: Final = backend
        self.deployments: Final = deployments
        self.secrets: Final = secrets
        self.is_used: Final = is_used
        """Whether the command has chosen it, or a stack that depends on it."""
        self.terraform: Final = context.terraform(stack.name).adding(backend.data.env)
        self.variable_arguments: Final = variable_arguments(context, stack)
        # OpenTofu lets the backend and the encryption read variables, in every command.
        reads_variables = "var." in json.dumps(stack.configuration.get("terraform"))
        self.early_arguments: Final = self.variable_arguments if reads_variables else []
        self._remote_states, self._uses_state = remote_states, uses_state
        self._folder = StackFolder(
            backend,
            self.terraform,
            self.early_arguments,
            lambda text, transient: self.progress(secrets.mask(text), transient=transient),
            restored=restored,
        )
        self._initializer = Initializer(self._folder, deployments)
        self._turn = threading.RLock()
        """Another stack's thread may be reading this one's state."""
        self._providers = providers
        self._problems: list[Problem] = []
        self._ready = self._may_init_again = self._workspace_is_missing = False
        self._failed_init: list[Diagnostic] = []
        secrets.add(secret_values(context, stack))

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Every error and warning so far."""
        return tuple(self._problems)

    @property
    def workspace(self) -> str:
        backend = self.backend
        return backend.asked_workspace or (
            backend.location.workspace if self._uses_state else DEFAULT_WORKSPACE
        )

    @property
    def workspace_is_missing(self) -> bool:
        """Known after `init`."""
        return self._workspace_is_missing

    @cached_property
    def runs_remotely(self) -> bool:
        """No command tells it. But this plan is always refused at once, and remotely for one more reason."""
        if not self.backend.is_hcp:
            return False
        probe = [
            "plan",
            "-json",
            "-parallelism=1",
            f"-generate-config-out={self.stack.configuration_file.name}",
        ]
        return says(self.run([*probe, *self.early_arguments], check=False).diagnostics, _ONLY_REMOTELY)

    def tell_if_workspace_is_missing(self) -> bool:
        if self._workspace_is_missing:
            self.progress(f"There is no workspace {self.workspace} yet. A deploy creates it")
        return self._workspace_is_missing

    def keep_workspace(self) -> None:
        """Before its state is written, so that `leave` does not take it away."""
        self._workspace_is_missing = False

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
        if arguments[0] == "plan" and self.stack.configuration_file.read_bytes() != self.stack.text:
            detail = "The app was run by other means while this command was at work. Run the command again."
            self.report(
                [Diagnostic("error", "The configuration is no longer the one that was synthesized", detail)]
            )
        if on_message and self.runs_remotely:
            on_message = translating(on_message)
        result = self._run(arguments, stack, on_message)
        for attempt in range(_LOCK_ATTEMPTS):
            if not (result.returncode and _BRIEFLY_LOCKED in result.stdout + result.stderr):
                break
            time.sleep(0.05 * attempt)
            result = self._run(arguments, stack, on_message)
        if arguments[0] == "output" and _EMPTY_ON_HCP in result.stderr:
            result = attrs.evolve(result, returncode=0, stdout="{}", stderr="")
        retries = result.returncode and self._may_init_again and arguments[0] != "apply"
        if retries and says(result.diagnostics, _ASKS_FOR_INIT):
            # For what the fingerprint cannot see: a module within a module, or a provider in the state.
            with self._turn:
                self._may_init_again = False
                self.report(self._init(may_migrate=False, in_workspace=True))
            result = self._run(arguments, stack, on_message)
        if check:
            self.report(result.diagnostics, stack)
        return result

    def start_providers(self) -> None:
        """For `show`, once a plan has begun to use them."""
        self._providers.start(self.stack.directory, self.backend.data.path, self.terraform.env)

    def show(self, file: Path, stack: Stack, *, check: bool = True) -> Result:
        """A saved plan as JSON. `stack` is the one that it was made in."""
        command = ["show", "-json", "-no-color", *self.early_arguments, str(file)]
        is_overridden = any("development overrides" in each.summary for each in self._problems)
        running = (
            {} if is_overridden else self._providers.variables(self.stack.directory, self.backend.data.path)
        )
        if running and not (result := self._run(command, stack, None, running)).returncode:
            return result
        return self.run(command, stack=stack, check=check)

    def report(self, diagnostics: Sequence[Diagnostic], stack: Stack | None = None) -> None:
        """Pass diagnostics on as problems. An error among them raises `StackError`."""
        problems = [self._advised(each) for each in locate(diagnostics, stack or self.stack, self.secrets)]
        for problem in problems:
            self.tell(problem)
        if failed(diagnostics):
            raise StackError(problems)

    def tell(self, problem: Problem) -> None:
        """As it is, without masking."""
        if problem not in self._problems:
            self._problems.append(problem)
            self.context.emit(problem)

    def progress(self, text: str, *, transient: bool = False) -> None:
        self.context.emit(Progress(self.stack.name, text, transient))

    def init(self, *, tentative: bool = False) -> bool:
        """Run `init` unless nothing that it reads has changed.

        A tentative one never migrates, and returns False where another would raise.
        """
        with self._turn:
            if self._ready:
                return True
            backend = self._uses_state
            self.secrets.add(self.backend.credentials() if backend else [])
            current = self._initializer.is_current(backend=backend)
            if not current:
                retries = self.backend.request.migrate or not self._failed_init
                diagnostics = self._init(may_migrate=not tentative) if retries else self._failed_init
                if failed(diagnostics) and tentative:
                    # Only a stack deployed meanwhile, by creating the backend, could change the outcome.
                    self._failed_init = [] if self.stack.dependencies else diagnostics
                    return False
                self.report(diagnostics)
            in_workspace = backend and self.backend.location.workspace != DEFAULT_WORKSPACE
            self._may_init_again = current or in_workspace
            self._workspace_is_missing = in_workspace and self._lacks_workspace()
            self._ready = True
            return True

    @property
    def has_migrated(self) -> bool:
        return self._initializer.has_migrated

    def leave_behind(self, previous: StateLocation) -> None:
        """For a former place of the state that `init` knew nothing of. It is migrated, or this raises."""
        self.report(self._init(may_migrate=True, change=BackendChange("moved", previous)))
        self._workspace_is_missing = (
            self.backend.location.workspace != DEFAULT_WORKSPACE and self._lacks_workspace()
        )

    def addresses(self) -> list[str]:
        """All that the state holds."""
        if self._workspace_is_missing:
            return []
        result = self.on_state(["state", "list", "-no-color"])
        if result.returncode and "No state file was found" not in result.stderr:
            self.report(result.diagnostics)
        return [] if result.returncode else result.stdout.splitlines()

    def objects(self) -> list[str]:
        """The addresses of what it manages."""
        return [each for each in self.addresses() if Address.parse(each).steps[-1].section != "data"]

    def pull(self) -> StateSnapshot:
        try:
            return StateSnapshot.pull(self.on_state)
        except TerraformError as error:
            raise StackError(locate(error.result.diagnostics, self.stack, self.secrets)) from None

    def push(self, state: StateSnapshot, pulled: StateSnapshot) -> None:
        """It raises if the state is no longer the one that was `pulled`."""
        location = self.backend.location
        if location.backend == "local":  # Terraform would create them readable by all.
            location.file.parent.mkdir(parents=True, exist_ok=True)
            for file in (location.file, Path(f"{location.file}.backup")):
                if not file.exists():
                    file.touch(0o600)
        self.keep_workspace()
        with tempfile.TemporaryDirectory(prefix="cloudres-state-") as folder:
            replace_text(file := Path(folder, STATE_FILE), state.after(pulled).text, secret=True)
            locking = passed_on(self.context.options, "-lock", "-lock-timeout")
            result = self.on_state(["state", "push", "-no-color", *locking], str(file))
        if result.returncode:
            raise StackError(
                [self._advised(each) for each in locate(result.diagnostics, self.stack, self.secrets)]
            )

    def on_state(self, command: Sequence[str], *operands: str) -> Result:
        """For a command that needs no provider. Without a lock file, it spends no time on checksums."""
        arguments, backend = [*command, *self.early_arguments, *operands], self.backend
        in_folder = backend.location.backend == "local" and not backend.added
        if (
            in_folder
            or backend.is_hcp
            or sys.platform == "win32"
            or not (self.stack.directory / LOCK_FILE).exists()
        ):
            return self.run(arguments, check=False)
        with linked_copy(self.stack.directory, but=LOCK_FILE) as folder:
            result = self._run(arguments, attrs.evolve(self.stack, directory=folder), None)
        return self.run(arguments, check=False) if says(result.diagnostics, _ASKS_FOR_INIT) else result

    def leave(self) -> None:
        """Terraform makes a workspace just to look into it. Only a deploy is to leave one behind."""
        location = self.backend.location if self.workspace_is_missing else None
        with suppress(OSError, KeyboardInterrupt):
            if location and location.backend == "local":
                location.file.parent.rmdir()
                location.workspaces_folder.rmdir()
            elif location:  # Without -force, this refuses a workspace that someone has deployed to meanwhile.
                command = ["workspace", "delete", *self.early_arguments, location.workspace]
                self._folder.run(command, {"TF_WORKSPACE": DEFAULT_WORKSPACE})

    @contextmanager
    def reading_the_right_states(self, stack: Stack) -> Iterator[None]:
        """The file must not outlive the run, or it would overrule a later synthesis."""
        declared = linked_sources(stack.configuration)
        bodies = {name: body for name, body in self._remote_states.items() if name in declared}
        override = {"data": {"terraform_remote_state": bodies}} if bodies else {}
        override |= decryption_by_variable(stack, self.context.env)
        file = stack.directory / RUN_OVERRIDE
        file.unlink(missing_ok=True)
        try:
            if override:
                replace_text(file, json.dumps(override), secret=True)
            yield
        finally:
            file.unlink(missing_ok=True)

    def _init(
        self, *, may_migrate: bool, in_workspace: bool = False, change: BackendChange | None = None
    ) -> list[Diagnostic]:
        if not self._uses_state:
            return self._initializer.without_backend()
        diagnostics = self._initializer.with_backend(
            may_migrate=may_migrate, in_workspace=in_workspace, change=change
        )
        if not failed(diagnostics):
            self._initializer.finish()
        return diagnostics

    def _lacks_workspace(self) -> bool:
        location = self.backend.location
        if location.backend == "local":
            return not location.file.parent.exists()
        names = self._folder.workspaces() if self.backend.manages_workspaces else None
        return names is not None and location.workspace not in names

    def _run(
        self,
        arguments: Sequence[str],
        stack: Stack,
        on_message: Callable[[Message], None] | None,
        added: Mapping[str, str] | None = None,
    ) -> Result:
        interruption = self.terraform.interruption
        if interruption.requested:
            raise KeyboardInterrupt
        env = {**(self.backend.env if self._uses_state else {}), **(added or {})}
        with self.reading_the_right_states(stack) if arguments[0] in ("plan", "query") else nullcontext():
            result = self.terraform.run(
                arguments, cwd=stack.directory, env=env, on_message=on_message, check=False
            )
        # The errors of an interrupted apply tell what became of the objects that it was working on.
        if interruption.requested and arguments[0] != "apply":
            raise KeyboardInterrupt
        return result

    def _advised(self, problem: Problem) -> Problem:
        """Terraform's own advice about a lock does not work from the project's folder."""
        found = _LOCK_ID.search(problem.detail) if "the state lock" in problem.summary else None
        if found is None:
            return problem
        command = self.backend.command("force-unlock", found[1] or found[2])
        advice = f"If no run is using it any more, clear the lock with `{command}`."
        return attrs.evolve(problem, hint=" ".join(filter(None, [problem.hint, advice])))
