"""One command's hold on the output folder, and the stacks that it finds there."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.common.files import private_folder, replace_text
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.links import complete_links
from cloudres_cdktf.config.manifest import configuration_files, read_manifest, read_object
from cloudres_cdktf.config.state import COMPLETED_LATER
from cloudres_cdktf.workflow.app.locks import OutputLock
from cloudres_cdktf.workflow.app.synthesis import run_app
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.stacks import Stack, read_stacks
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments


class Session(NamedTuple):
    context: CommandContext
    stacks: list[Stack]
    """In dependency order."""
    departed: list[Deployment]
    deployments: Deployments
    lock: OutputLock
    restored: bool
    """Whether the stacks come from saved plans, and not from the app."""


@contextmanager
def open_session(
    context: CommandContext, *, hcl: bool = False, restore: Callable[[], list[Stack]] | None = None
) -> Iterator[Session]:
    """`restore` fills the output folder in place of the app."""
    emit, output = context.emit, context.project.output
    if context.skip_synth and not output.exists():
        read_manifest(output)
    if context.environment.id.name:
        private_folder(output)  # No .gitignore of the user's knows it.
    with OutputLock(output, context.env, context.note) as lock:
        context = context.adding(lock.env)
        if not context.skip_synth:
            lock.wait_until_unused()
        previous = configuration_files(output)
        before = _configurations(output, previous)
        stacks = restore() if restore else _stacks(context, hcl=hcl)
        live = {stack.directory.name for stack in stacks}
        # One that has just been written, and is not listed, is another App's in the same program.
        strays = [
            file for file, _ in before & _configurations(output, previous) if file.parent.name not in live
        ]
        for annotation in (note for stack in stacks for note in stack.annotations):
            emit(annotation)
        deployments, departed = Deployments(context), []
        if strays or not live.issuperset(deployments.stacks()):
            from cloudres_cdktf.workflow.state import departures  # Most syntheses do without it.

            departures.record_strays(strays, deployments, context)
            departed = departures.departed(stacks, deployments, context)
            for each in departed:
                emit(departures.warning(each.as_departed, context.environment))
        if not context.skip_synth:
            outdir.remove_stale(output, previous, configuration_files(output))
        yield Session(context, stacks, departed, deployments, lock, restore is not None)


def _stacks(context: CommandContext, *, hcl: bool) -> list[Stack]:
    if context.skip_synth:
        return _linked(read_stacks(context.project.output))
    environment = context.environment
    told = {
        "TF_WORKSPACE": environment.workspace,
        COMPLETED_LATER: "1" if environment.backend_config else None,
    }
    env = {**context.env, **{name: value for name, value in told.items() if value}}
    return run_app(context.project, env, hcl=hcl, app_output=context.app_output, finish=_linked)


def _configurations(output: Path, listed: Mapping[str, Path]) -> set[tuple[Path, int]]:
    files = map(outdir.configuration_in, outdir.stack_folders(output, listed))
    return {(file, file.stat().st_mtime_ns) for file in files if file}


def _linked(stacks: list[Stack]) -> list[Stack]:
    """Another App than ours lets neither nulls nor the marks on secrets cross between its stacks."""
    if not any(stack.dependencies for stack in stacks) or any(
        stack.is_hcl or (stack.directory / outdir.LOCATIONS).exists() for stack in stacks
    ):
        return stacks
    configurations = {stack.path: read_object(stack.configuration_file, stack.text) for stack in stacks}
    complete_links(configurations)
    for stack in stacks:
        if configurations[stack.path] != stack.configuration:
            replace_text(stack.configuration_file, json.dumps(configurations[stack.path], indent=2))
    return [stack.read_again(stack.configuration_file) for stack in stacks]
