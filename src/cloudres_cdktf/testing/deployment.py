"""`deployed`: real stacks for the length of an integration test."""

from __future__ import annotations

import json
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.files import private_folder
from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.config.project import ENVIRONMENT, FILE_NAME, PIN_FILE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Event, Options, Report, WorkflowError, Workspace
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.state.private_states import make_private, refuse_imports, state_file
from cloudres_cdktf.workflow.workspace import context_of

# Each can lead Terraform or a command to a real state.
_REDIRECTING = ("TF_CLI_ARGS", "TF_DATA_DIR", "TF_WORKSPACE", "TF_CLOUD_", ENVIRONMENT)


@contextmanager
def deployed(
    *stacks: str,
    directory: Path | str = ".",
    app: str | None = None,
    environment: str | None = None,
    context: Mapping[str, object] | None = None,
    variables: Mapping[str, str] | None = None,
    env: Mapping[str, str | None] | None = None,
    on_event: Callable[[Event], None] | None = None,
) -> Iterator[dict[str, dict[str, Any]]]:
    """Deploys these stacks and their dependencies, gives their outputs by stack, and then destroys them.

    The state is the test's own, whatever backends the app has, and nothing in it is protected. The objects
    are real, so give them names that no other deployment has, through `context` or `variables`. Of a
    named `environment`, only the context and the variable files apply.

    `directory` is the project, and `app` a command in place of its own. Of a named `environment`, only the
    context and the variable files apply, and `CLOUDRES_ENV` is ignored. `env` has process variables for the
    app and Terraform. `TF_WORKSPACE`, `TF_DATA_DIR` and `TF_CLI_ARGS*` are never passed on. `on_event`,
    such as `print`, gets each event of the deploy and the destroy.
    """
    given = {**os.environ, **(env or {})}
    env = {**(env or {}), **{name: None for name in given if name.startswith(_REDIRECTING)}}
    source = Workspace.open(
        directory, app=app, environment=environment, context=context, env=env, on_event=on_event
    )
    var_files = context_of(source, Options()).environment.var_files
    options = Options(variables=variables or {}, var_files=var_files, ignore_missing_dependencies=True)
    # Beside the output folder, so that a path which leaves a stack's folder leads to the same file.
    home = source.project.output.with_name(f".cloudres-test-{os.urandom(4).hex()}")
    private_folder(home)
    try:
        names = _prepare(source, home, stacks)
        workspace = attrs.evolve(
            Workspace.open(home, env=env, skip_synth=True, on_event=on_event), disposable=True
        )
    except BaseException:
        shutil.rmtree(home)
        raise
    with _stopping_gently():
        try:
            report = _checked(workspace.deploy(*names, approve=lambda _: True, options=options), "deploy")
            yield {
                stack: {
                    name: output.value
                    for name, output in result.outputs.items()
                    if not name.startswith(CROSS_STACK_OUTPUT)
                }
                for stack, result in report.stacks.items()
            }
        finally:
            _destroy(workspace, names, options)
            shutil.rmtree(home)


def _prepare(source: Workspace, home: Path, patterns: Sequence[str]) -> list[str]:
    """Makes `home` a project that shares no record with the real one. Gives the stacks to deploy."""
    stacks = attrs.evolve(source, project=source.project.overridden({"output": str(home)})).synth()
    before = selection.prerequisites(selection.dependencies(stacks))
    wanted = {name for each in selection.select(stacks, patterns) for name in (*before[each.name], each.name)}
    chosen = [stack for stack in stacks if stack.name in wanted]
    for stack in chosen:
        refuse_imports(stack)
    make_private(stacks, home)
    (home / FILE_NAME).write_text(json.dumps({"output": "."}), encoding="utf-8")
    if (pins := source.project.directory / PIN_FILE).exists():
        shutil.copy(pins, home)
    return [stack.name for stack in chosen]


def _destroy(workspace: Workspace, names: Sequence[str], options: Options) -> None:
    home = workspace.project.directory
    # A stack that was never applied may not even plan.
    applied = [name for name in names if state_file(home, name).exists()]
    try:
        if applied:
            _checked(workspace.destroy(*applied, approve=lambda _: True, options=options), "destroy")
    except (CloudresError, OSError, KeyboardInterrupt) as error:
        kind = KeyboardInterrupt if isinstance(error, KeyboardInterrupt) else WorkflowError
        folders = "".join(f"\n  {home / 'stacks' / name}" for name in reversed(applied))
        raise kind(
            f"{error}\n\nThe test's objects may still exist. Their state is kept in {home}. "
            f"Run `terraform destroy` in these folders, in this order:{folders}".lstrip()
        ) from error


def _checked(report: Report, verb: str) -> Report:
    if not report.ok:
        failed = [result for result in report.stacks.values() if not result.ok]
        errors = [str(each) for result in failed for each in result.problems if each.severity == "error"]
        raise WorkflowError(
            "\n\n".join(
                [f"The test could not {verb} {', '.join(result.stack for result in failed)}.", *errors]
            )
        )
    return report


@contextmanager
def _stopping_gently() -> Iterator[None]:
    """A cancelled CI job sends SIGTERM, on which Python would end without running any `finally`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
