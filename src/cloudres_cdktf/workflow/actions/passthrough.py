"""Any command of Terraform's, in one stack and on the user's own terminal."""

from __future__ import annotations

import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack

from cloudres_cdktf.terraform.cache_sharing import sharing_cache
from cloudres_cdktf.terraform.cli_arguments import COMMAND_GROUPS
from cloudres_cdktf.workflow.engine.opening import one_stack
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, DamagedRecordError
from cloudres_cdktf.workflow.state.journal import refuse_unfinished
from cloudres_cdktf.workflow.state.recorded import declare_record, record_in

_READING_VARIABLES = ("plan", "apply", "destroy", "import", "refresh", "console", "test", "query")

_MAKING_OBJECTS = ("apply", "import")


def run_terraform(context: CommandContext, stack: str | None, arguments: Sequence[str]) -> int:
    """Gives Terraform's exit status."""
    with one_stack(context, stack, departed="by name") as (runner, _):
        return _run(runner, arguments)


def _run(runner: StackRunner, arguments: Sequence[str]) -> int:
    backend, deployments = runner.backend, runner.deployments
    start = next((index for index, word in enumerate(arguments) if not word.startswith("-")), len(arguments))
    command = "".join(arguments[start : start + 1])
    env = {**runner.terraform.env, **backend.env}
    if command in ("apply", "destroy"):
        refuse_unfinished(deployments.project, [backend])
    if command == "init":
        env |= backend.init_env()
    else:
        runner.init()
    if command == "workspace" and not backend.asked_workspace:
        env.pop("TF_WORKSPACE", None)  # Terraform would refuse to select another.
    if runner.workspace_is_missing and command not in ("workspace", "plan", *_MAKING_OBJECTS):
        raise WorkflowError(f"{runner.stack.name} has no workspace {backend.location.workspace}.")
    if command in _READING_VARIABLES:
        declare_record(backend, _stored_record(runner))
    if command in _MAKING_OBJECTS:
        deployments.add(backend)
    if command != "plan":
        runner.keep_workspace()

    end = (
        start
        + 1
        + (command in COMMAND_GROUPS and not "".join(arguments[start + 1 : start + 2]).startswith("-"))
    )
    variables = runner.variable_arguments if command in _READING_VARIABLES else runner.early_arguments
    words = [runner.terraform.binary, *arguments[:end], *(variables if command else ()), *arguments[end:]]
    is_new = backend.location.backend == "local" and not backend.location.file.exists()
    with runner.reading_the_right_states(runner.stack), ExitStack() as handlers:
        if command != "init":  # It may ask a question, and would keep every other run waiting meanwhile.
            handlers.enter_context(sharing_cache(command, env, runner.terraform.interruption))
        started = time.monotonic()
        process = subprocess.Popen(words, cwd=runner.stack.directory, env=env)
        if threading.current_thread() is threading.main_thread():
            # Ctrl-C reaches Terraform from the terminal, and a second one would make it quit unsaved.
            for number, act in (
                (signal.SIGINT, lambda *_: None),
                (signal.SIGTERM, lambda *_: process.terminate()),
            ):
                handlers.callback(signal.signal, number, signal.signal(number, act))
        status = process.wait()
    runner.terraform.tell_of(words[1:], status, started)
    if is_new and backend.location.file.exists():
        backend.location.file.chmod(0o600)
    return status if status >= 0 else 128 - status


def _stored_record(runner: StackRunner) -> object:
    """Terraform keeps it only while it is declared. Leaving out a damaged one is the way to drop it."""
    outputs = {} if runner.workspace_is_missing else runner.pull().outputs
    try:
        record_in(outputs, runner.stack.name, runner.context)
    except DamagedRecordError:
        return None
    return outputs.get(RECORD_OUTPUT)
