"""Applying one stack's saved plan, and reading its outputs."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.terraform import Message
from cloudres_cdktf.workflow.options import apply_arguments, passed_on
from cloudres_cdktf.workflow.results import Output, Step
from cloudres_cdktf.workflow.stack_runner import StackRunner
from cloudres_cdktf.workflow.stacks import (
    Stack,
    instance_path,
    members,
    objects,
    output_paths,
    variables,
)

_WORDS = {
    "create": ("Creating", "Created"),
    "update": ("Updating", "Updated"),
    "delete": ("Deleting", "Deleted"),
    "read": ("Reading", "Read"),
}


class Apply:
    """One run of `apply`. What it did stays readable after it has raised."""

    def __init__(self, runner: StackRunner) -> None:
        self._runner = runner
        self._new_state_files = [file for file in _local_state_files(runner.stack) if not file.exists()]
        self.completed: list[Step] = []
        self.unfinished: list[Step] = []

    def run(self, plan_file: Path) -> None:
        runner = self._runner
        arguments = runner.early_arguments
        if variables(runner.stack, "ephemeral"):  # These are not saved in the plan.
            arguments = runner.variable_arguments + passed_on(
                runner.options, ("-var", "-var-file").__contains__
            )
        try:
            command = ["apply", "-json", *apply_arguments(runner.options), *arguments, str(plan_file)]
            runner.run(command, on_message=self._follow)
        finally:
            self._protect_state()

    def _follow(self, message: Message) -> None:
        kind, hook = message.get("type"), message.get("hook", {})
        if kind == "text":
            self._runner.progress(self._runner.secrets.mask(message["@message"]))
        if kind not in ("apply_start", "apply_progress", "apply_complete", "provision_progress"):
            return
        self._protect_state()
        address = hook["resource"]["addr"]
        step = Step(hook.get("action", ""), address, instance_path(self._runner.stack, address))
        doing, done = _WORDS.get(step.action, ("Changing", "Changed"))
        name, seconds = step.path or address, hook.get("elapsed_seconds", 0)
        if kind == "apply_start":
            self.unfinished.append(step)
            self._runner.progress(f"{doing} {name}")
        elif kind == "apply_progress":
            self._runner.progress(f"Still {doing.lower()} {name} ({seconds:.0f} s)")
        elif kind == "apply_complete":
            with suppress(ValueError):
                self.unfinished.remove(step)
            self.completed.append(step)
            self._runner.progress(f"{done} {name} ({seconds:.0f} s)")
        else:
            self._runner.progress(f"{name}: {self._runner.secrets.mask(hook['output'])}")

    def _protect_state(self) -> None:
        """Terraform creates it readable by all. A umask would also change the files that resources write."""
        for file in self._new_state_files:
            with suppress(FileNotFoundError):
                file.chmod(0o600)


def _local_state_files(stack: Stack) -> list[Path]:
    backends = dict(members(dict(members(stack.configuration.get("terraform"))).get("backend")))
    paths = [body.get("path") for body in objects(backends.get("local"))]
    state = next(filter(None, paths), "terraform.tfstate")
    return [stack.directory / name for name in (state, f"{state}.backup", "errored.tfstate")]


def read_outputs(runner: StackRunner, arguments: tuple[str, ...] = ()) -> dict[str, Output]:
    stack, paths = runner.stack, output_paths(runner.stack)
    printed = runner.run(["output", "-json", "-no-color", *runner.early_arguments, *arguments]).json()
    return {
        name: Output(output["value"], output["sensitive"], paths.get(name, (stack.name, name)))
        for name, output in printed.items()
    }
