"""Any command of Terraform's, in one stack and on the user's own terminal."""

from __future__ import annotations

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import ExitStack

from cloudres_cdktf.terraform.cache_sharing import sharing_cache
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.journal import refuse_unfinished

_READING_VARIABLES = ("plan", "apply", "destroy", "import", "refresh", "console", "test", "query")
_GROUPS = ("state", "workspace", "providers", "metadata")
_MAKING_OBJECTS = ("apply", "import")


def run_terraform(runner: StackRunner, arguments: Sequence[str], deployments: Deployments) -> int:
    """Gives Terraform's exit status."""
    backend = runner.backend
    start = next((index for index, word in enumerate(arguments) if not word.startswith("-")), len(arguments))
    command = "".join(arguments[start : start + 1])
    env = {**os.environ, **runner.terraform.env, **backend.env}
    if command in ("apply", "destroy"):
        refuse_unfinished(deployments.project, [runner])
    if command == "init":
        env |= backend.init_env()
    else:
        runner.init()
    if command == "workspace" and not backend.asked_workspace:
        env.pop("TF_WORKSPACE", None)  # Terraform would refuse to select another.
    if runner.workspace_is_missing and command not in ("workspace", "plan", *_MAKING_OBJECTS):
        raise WorkflowError(f"{runner.stack.name} has no workspace {backend.location.workspace}.")
    if command in _MAKING_OBJECTS:
        deployments.add(backend)
    runner.workspace_is_missing &= command == "plan"

    end = start + 1 + (command in _GROUPS and not "".join(arguments[start + 1 : start + 2]).startswith("-"))
    variables = runner.variable_arguments if command in _READING_VARIABLES else runner.early_arguments
    words = [runner.terraform.binary, *arguments[:end], *(variables if command else ()), *arguments[end:]]
    is_new = backend.location.backend == "local" and not backend.location.file.exists()
    with runner.reading_the_right_states(runner.stack), ExitStack() as handlers:
        if command != "init":  # It may ask a question, and would keep every other run waiting meanwhile.
            handlers.enter_context(sharing_cache(command, env, runner.terraform.interruption))
        process = subprocess.Popen(words, cwd=runner.stack.directory, env=env)
        if threading.current_thread() is threading.main_thread():
            # Ctrl-C reaches Terraform from the terminal, and a second one would make it quit unsaved.
            for number, act in (
                (signal.SIGINT, lambda *_: None),
                (signal.SIGTERM, lambda *_: process.terminate()),
            ):
                handlers.callback(signal.signal, number, signal.signal(number, act))
        status = process.wait()
    if is_new and backend.location.file.exists():
        backend.location.file.chmod(0o600)
    return status if status >= 0 else 128 - status
