"""Applying one stack's saved plan, and reading its outputs."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.files.written_files import written_back
from cloudres_cdktf.config.links import SECRET_FLAG, linked_sources
from cloudres_cdktf.terraform import Message
from cloudres_cdktf.terraform.messages import Lookup, Remark, StateDump, Work, news
from cloudres_cdktf.workflow.engine.arguments import apply_arguments, passed_on
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT
from cloudres_cdktf.workflow.model.results import Output, Plan, Problem, Step
from cloudres_cdktf.workflow.model.stacks import (
    Stack,
    instance_path,
    output_paths,
    variables,
)
from cloudres_cdktf.workflow.plans.changes import is_plumbing

_WORDS = {
    "create": ("Creating", "Created"),
    "update": ("Updating", "Updated"),
    "delete": ("Deleting", "Deleted"),
    "read": ("Reading", "Read"),
    "invoke": ("Invoking", "Invoked"),
}


class Apply:
    """One run of `apply`. What it did stays readable after it has raised."""

    def __init__(self, runner: StackRunner) -> None:
        self._runner = runner
        self._new_state_files = [file for file in _local_state_files(runner) if not file.exists()]
        self.completed: list[Step] = []
        self.unfinished: list[Step] = []

    def run(self, plan_file: Path, plan: Plan) -> None:
        runner = self._runner
        arguments = runner.early_arguments
        if variables(runner.stack, "ephemeral"):  # These are not saved in the plan.
            arguments = runner.variable_arguments + passed_on(runner.context.options, "-var", "-var-file")
        try:
            command = ["apply", "-json", *apply_arguments(runner.context.options), *arguments, str(plan_file)]
            with written_back(runner.stack.directory):
                told = runner.run(command, on_message=self._follow, check=False).diagnostics
            # HCP Terraform refuses to apply an empty plan.
            runner.report([d for d in told if plan.has_changes or d.summary != "Saved plan has no changes"])
        finally:
            self._protect_state()
        self.completed += _changes_to_state(plan)

    def _follow(self, message: Message) -> None:
        runner = self._runner
        match news(message):
            case Work() as work:
                self._protect_state()
                self._note(work)
            case Lookup(address=address):
                runner.progress(f"Reading {address}", transient=True)
            case Remark(text=text, address=address):
                self._protect_state()
                source = f"{instance_path(runner.stack, address) or address}: " if address else ""
                runner.progress(source + runner.secrets.mask(text))
            case StateDump(text=text):
                # Not through `report`, whose masking would spoil a state that has to be printed.
                runner.tell(_rescued(runner, text))

    def _note(self, work: Work) -> None:
        step = Step(work.action, work.address, instance_path(self._runner.stack, work.address))
        doing, done = _WORDS.get(step.action, (f"Running {step.action} on", f"Finished {step.action} on"))
        name = step.path or step.address
        if work.phase == "start":
            self.unfinished.append(step)
            self._runner.progress(f"{doing} {name}")
        elif work.phase == "progress":
            self._runner.progress(f"Still {doing.lower()} {name} ({work.seconds:.0f} s)")
        else:
            with suppress(ValueError):
                self.unfinished.remove(step)
            # The stream has a word of its own for forgetting, in the releases that tell of it at all.
            if step.action not in ("forget", "remove"):
                self.completed.append(step)
            took = "" if step.action == "invoke" else f" ({work.seconds:.0f} s)"
            self._runner.progress(f"{done} {name}{took}")

    def _protect_state(self) -> None:
        """Terraform creates it readable by all. A umask would also change the files that resources write."""
        for file in self._new_state_files:
            with suppress(FileNotFoundError):
                file.chmod(0o600)


def _changes_to_state(plan: Plan) -> Iterator[Step]:
    """These touch no object, so the stream does not tell of them."""
    for change in plan.changes:
        done = {"import": change.import_id, "move": change.moved_from, "forget": change.action == "forget"}
        yield from (Step(action, change.address, change.path) for action, did in done.items() if did)


def _rescued(runner: StackRunner, state: str) -> Problem:
    """A state holds secrets, so it is printed only if no disk takes it."""
    summary = "The state could not be saved, and must be restored before the next deploy"
    stack = runner.stack

    def advice(file: str) -> str:
        # The state has the serial of the last one saved, which a plain push refuses.
        push = runner.backend.command("state", "push", "-force", file)
        return f"Once the backend works again, and if nobody has deployed meanwhile, run `{push}`."

    name = f"cloudres-{stack.directory.name}-{os.urandom(4).hex()}.tfstate"
    for folder in (Path.home, tempfile.gettempdir):
        with suppress(OSError, RuntimeError):
            file = Path(folder(), name)
            replace_text(file, state, secret=True)
            return Problem(stack.name, "error", summary, f"Its only copy is {file}. {advice(str(file))}")
    detail = "No file could be written, so the JSON below is its only copy. It may hold secrets. Save it."
    return Problem(stack.name, "error", summary, f"{detail} {advice('FILE')}\n\n{state}")


def _local_state_files(runner: StackRunner) -> list[Path]:
    location = runner.backend.location
    files = [location.file, Path(f"{location.file}.backup")] if location.backend == "local" else []
    return [*files, runner.stack.directory / "errored.tfstate"]


def declared_outputs(stack: Stack, values: Mapping[str, Any]) -> dict[str, Output]:
    """For a state to which this very code has been applied."""
    paths, declared = output_paths(stack), list(stack.all_blocks("output"))
    plain = {each.labels[0] for each in declared} - {
        each.labels[0] for each in declared if each.body.get("sensitive")
    }
    return {
        name: Output(value, name not in plain, paths.get(name, (stack.name, name)))
        for name, value in sorted(values.items())
        if not is_plumbing(name)
    }


def _printed_outputs(runner: StackRunner, arguments: Sequence[str]) -> Any:
    result = runner.on_state(["output", "-json", "-no-color", *arguments])
    runner.report(result.diagnostics)
    return result.json()


def read_outputs(runner: StackRunner, arguments: Sequence[str] = ()) -> dict[str, Output]:
    stack, paths = runner.stack, output_paths(runner.stack)
    printed = _printed_outputs(runner, arguments)
    # Without a record, the state may be from before another stack's secrets had their marks here.
    hidden = (
        RECORD_OUTPUT not in printed
        and SECRET_FLAG.encode() in stack.text
        and bool(linked_sources(stack.configuration))
    )
    if hidden and printed:
        runner.progress(
            "Its outputs may hold another stack's secrets, so they are masked until it is deployed"
        )
    declared = {
        block.labels[0] for block in stack.all_blocks("output") if block.body.get("sensitive") is True
    }
    return {
        name: Output(
            output["value"],
            output["sensitive"] or hidden or name in declared,
            paths.get(name, (stack.name, name)),
        )
        for name, output in printed.items()
        if not is_plumbing(name)
    }
