"""Finding Terraform or OpenTofu, and running one command of it without a terminal."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.interruption import Interruption
from cloudres_cdktf.common.process import process_variables
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.cache_sharing import sharing_cache
from cloudres_cdktf.terraform.cli_arguments import fitted_to, without_values
from cloudres_cdktf.terraform.diagnostics import Diagnostic
from cloudres_cdktf.terraform.messages import Message, parse_message
from cloudres_cdktf.terraform.remote_logs import is_remote_log, logged_diagnostics

_QUIET = {"TF_IN_AUTOMATION": "1", "CHECKPOINT_DISABLE": "1"}
_PLATFORMS: dict[str, str] = {}


class TerraformNotFoundError(CloudresError):
    """Neither Terraform nor OpenTofu is installed."""


class TerraformError(CloudresError):
    """A Terraform command failed. The message holds its errors whole."""

    def __init__(self, result: Result) -> None:
        errors = "\n\n".join(str(diagnostic) for diagnostic in result.diagnostics if diagnostic.is_error)
        super().__init__(f"`{result.command}` failed:\n\n{errors}")
        self.result = result


@attrs.frozen
class Result:
    command: str
    """Such as `terraform plan`, without arguments: they may hold secrets."""
    returncode: int
    stdout: str = attrs.field(repr=False)
    stderr: str = attrs.field(repr=False)
    has_changes: bool = False
    """What `-detailed-exitcode` has told. That is no failure, so `returncode` is then 0."""

    def json(self, parse_float: Callable[[str], Any] = float) -> Any:
        """The output of a command that prints one document, such as `show -json`."""
        try:
            return json.loads(self.stdout, parse_float=parse_float)
        except ValueError:
            raise CloudresError(f"`{self.command}` did not print JSON.\n{self.stderr}".rstrip()) from None

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """From a stream of messages or from `validate -json`. A failure always gives an error."""
        documents = [parse_message(line) for line in self.stdout.split("\n") if '"diagnostic"' in line]
        found = [document["diagnostic"] for document in documents if document.get("type") == "diagnostic"]
        if not found and '"diagnostics"' in self.stdout:
            found = parse_message(self.stdout).get("diagnostics") or []
        diagnostics = [Diagnostic.from_json(diagnostic) for diagnostic in found]
        diagnostics += logged_diagnostics(self.stdout) if is_remote_log(self.stdout) else ()
        # A provider's crash, for one, is told on standard error alone.
        if self.returncode and (self.stderr.strip() or not any(each.is_error for each in diagnostics)):
            summary = f"`{self.command}` ended with status {self.returncode}"
            diagnostics.append(Diagnostic("error", summary, self.stderr.strip()))
        return diagnostics


@attrs.frozen
class Terraform:
    binary: str
    env: Mapping[str, str] = attrs.field(factory=process_variables, repr=False)
    """All of its environment variables."""
    interruption: Interruption = attrs.field(factory=Interruption, repr=False)
    log: Callable[[str], object] | None = attrs.field(default=None, repr=False)
    """Is told of each command that has ended."""

    @classmethod
    def find(cls, env: Mapping[str, str] | None = None) -> Terraform:
        """`TERRAFORM_BINARY_NAME`, else `terraform`, else `tofu`."""
        env = process_variables() if env is None else env
        chosen = env.get("TERRAFORM_BINARY_NAME")
        for name in [chosen] if chosen else ["terraform", "tofu"]:
            if binary := shutil.which(name, path=env.get("PATH")):
                return cls(os.path.abspath(binary), env)
        if chosen:
            raise TerraformNotFoundError(
                f"TERRAFORM_BINARY_NAME is {chosen!r}, but there is no such program. Correct it or unset it."
            )
        raise TerraformNotFoundError(
            "Neither terraform nor tofu is on the PATH. Install Terraform or OpenTofu, "
            "or set TERRAFORM_BINARY_NAME to the program."
        )

    @property
    def name(self) -> str:
        return Path(self.binary).stem

    def adding(self, env: Mapping[str, str]) -> Terraform:
        return attrs.evolve(self, env={**self.env, **env})

    def tell_of(self, arguments: Sequence[str], status: int, started: float) -> None:
        """Log a command. `started` is from `time.monotonic`."""
        if self.log:
            seconds = time.monotonic() - started
            self.log(f"{self.name} {without_values(arguments)} ({seconds:.2f} s, status {status})")

    def version(self) -> str:
        return str(self._about()["terraform_version"])

    def platform(self) -> str:
        """Such as `darwin_arm64`. It is the program's, which need not be the machine's."""
        if self.binary not in _PLATFORMS:
            _PLATFORMS[self.binary] = str(self._about()["platform"])
        return _PLATFORMS[self.binary]

    def _about(self) -> Any:
        # Elsewhere it would read a lock file that happens to be in the current folder.
        with tempfile.TemporaryDirectory() as empty:
            return self.run(["version", "-json"], cwd=empty).json()

    def run(
        self,
        arguments: Sequence[str],
        *,
        cwd: Path | str,
        env: Mapping[str, str] | None = None,
        on_message: Callable[[Message], None] | None = None,
        check: bool = True,
    ) -> Result:
        """Run one command to its end, whatever happens meanwhile.

        Ctrl-C and SIGTERM are passed on once. With `check`, an interrupted command then raises
        `KeyboardInterrupt`, and a failed one `TerraformError`.
        """
        if check and self.interruption.requested:
            raise KeyboardInterrupt
        subcommand = next((argument for argument in arguments if not argument.startswith("-")), "")
        env = {**_QUIET, **self.env, **(env or {}), "TF_INPUT": "0"}
        env |= fitted_to(subcommand, env, opentofu="tofu" in self.name)
        with (
            self.interruption.catching_signals(),
            sharing_cache(subcommand, env, self.interruption) as cache_settings,
            tempfile.TemporaryFile() as stderr,
        ):
            started = time.monotonic()
            try:
                process = subprocess.Popen(
                    [self.binary, *arguments],
                    cwd=cwd,
                    env=env | cache_settings,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=stderr,
                    # Out of the terminal's reach, or Ctrl-C would arrive from there as well as from us.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            except OSError as error:
                raise CloudresError(f"Cannot run {self.binary} in {cwd}: {error.strerror}.") from None
            with self.interruption.covering(process), _outliving_us(process, subcommand):
                stdout = self._read(process, on_message)
            self.tell_of(arguments, process.returncode, started)
            stderr.seek(0)
            command = f"{self.name} {subcommand}"
            errors = stderr.read().decode(errors="replace")
            # Go ends with the same status when it crashes.
            changes = (
                process.returncode == 2 and "-detailed-exitcode" in arguments and "goroutine " not in errors
            )
            result = Result(command, 0 if changes else process.returncode, stdout, errors, changes)
        if check and self.interruption.requested:
            raise KeyboardInterrupt
        if check and result.returncode:
            raise TerraformError(result)
        return result

    def _read(self, process: subprocess.Popen[bytes], on_message: Callable[[Message], None] | None) -> str:
        if on_message is None:
            return process.communicate()[0].decode(errors="replace")
        assert process.stdout
        lines = []
        with process:
            try:
                for line in process.stdout:
                    lines.append(line.decode(errors="replace"))
                    if line.strip():
                        on_message(parse_message(lines[-1]))
            except BaseException:
                # A closed pipe would kill Terraform before it has saved its state.
                self.interruption.request()
                process.stdout.read()
                raise
        return "".join(lines)


@contextmanager
def _outliving_us(process: subprocess.Popen[bytes], subcommand: str) -> Iterator[None]:
    """If we are killed, Terraform's next line of output would kill it too, before it has saved its state.

    So a shell holds the pipe open, and empties it once we are gone.
    """
    if sys.platform == "win32" or subcommand not in ("apply", "init", "state"):
        yield
        return
    command = ["/bin/sh", "-c", "read line || exec cat <&1 >/dev/null"]
    keeper = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=process.stdout,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        keeper.communicate(b"\n")
