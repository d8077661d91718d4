"""Stacks that have left the app while their state may still hold objects."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import attrs

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.selection import matches
from cloudres_cdktf.workflow.model.stacks import Annotation, Stack, in_dependency_order
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.backend_config import InitRequest
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def makes_objects(stack: Stack) -> bool:
    return any(blocks(stack.configuration, "resource", "module"))


def record_strays(files: Sequence[Path], deployments: Deployments, context: CommandContext) -> None:
    """Stacks that another tool or an earlier release deployed are known only by their folders."""
    known = deployments.stacks()
    for file in (file for file in files if file.parent.name not in known):
        with suppress(CloudresError):
            backend = StackBackend(Stack(file.parent.name, file.parent.name, file.parent, file), context)
            location = backend.location
            if location.backend == "local":
                if backend.added:
                    local_states.move_out_of_stack_folder(location)
                for each in local_states.in_every_workspace(location):
                    if local_states.holds_objects(local_states.read_state(each.file)):
                        deployments.add(backend, each.workspace)
            elif backend.remembered() and location.name and makes_objects(backend.stack):
                deployments.add(backend)


def departed(stacks: Sequence[Stack], deployments: Deployments, context: CommandContext) -> list[Deployment]:
    """Without those whose state a stack of the app has taken over, as when it is renamed but not its key."""
    live = {stack.directory.name for stack in stacks}
    records = [each for name in deployments.stacks() if name not in live for each in deployments.of(name)]
    records = [each for each in records if each.may_hold_objects]
    locations = list(_locations(stacks, context)) if records else []
    return [
        each
        for each in records
        if all(location.in_workspace(each.workspace).name != each.state for location in locations)
    ]


def _locations(stacks: Sequence[Stack], context: CommandContext) -> Iterator[StateLocation]:
    for stack in stacks:
        with suppress(CloudresError):  # It is reported if the stack is used.
            yield StackBackend(stack, context).location


def warnings(records: Sequence[Deployment]) -> Iterator[Annotation]:
    for each in records:
        yield Annotation(
            "warn",
            each.stack,
            f"This stack has left the app, and what it deployed is still in {each.state}. "
            f"Delete that with `{_command('destroy', each)}`, "
            f"give it to a renamed stack with `{_command('state move', each, 'NEW')}`, "
            f"or leave it for good with `cloudres state forget {shlex.quote(each.stack)}`.",
        )


def _command(name: str, record: Deployment, *more: str) -> str:
    words = ["cloudres", *name.split(), record.stack, *more]
    words += ["--workspace", record.workspace] if record.workspace != DEFAULT_WORKSPACE else []
    return shlex.join(words + (["--backend-config", "..."] if record.needs_backend_config else []))


def choose(
    records: Sequence[Deployment], patterns: Sequence[str], context: CommandContext, *, by_glob: bool
) -> list[Deployment]:
    """For each stack that is asked for, the state that the workspace and backend settings lead to."""
    wanted = [
        each
        for each in records
        if each.stack in patterns
        or (by_glob and any(matches(each.stack, glob) for glob in patterns or ["*"]))
    ]
    reached = {each.stack: each for each in reversed(wanted) if _is_reached(each, context)}
    for each in wanted:
        if each.stack in patterns and each.stack not in reached:
            raise WorkflowError(
                f"{each.stack} has left the app, and its state is in {each.state}. Give the workspace and "
                f"backend settings that it was deployed with, as in `{_command('diff', each)}`."
            )
    return list(reached.values())


def _is_reached(record: Deployment, context: CommandContext) -> bool:
    request, block = InitRequest.of(context), record.block
    if block.has_workspaces and record.workspace != (context.environment.workspace or DEFAULT_WORKSPACE):
        return False
    name = block._replace(settings={**block.settings, **request.settings(block.directory)}).name
    return name == record.state if name else record.needs_backend_config == bool(request.sources)


def restore(records: Sequence[Deployment], live: Sequence[Stack], until: ExitStack) -> list[Stack]:
    """All stacks in dependency order, with these back among them."""
    stacks = {stack.name: stack for stack in live}
    restored = {each.stack: until.enter_context(each.restored()) for each in records}
    for name, stack in restored.items():
        present = tuple(other for other in stack.dependencies if other in stacks or other in restored)
        stacks[name] = attrs.evolve(stack, dependencies=present)
    return in_dependency_order(stacks) if restored else list(live)
