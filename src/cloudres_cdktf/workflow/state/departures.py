"""Stacks that have left the app while their state may still hold objects."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.outdir import CDKTF_FILE
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import Environment
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.model.results import DepartedStack
from cloudres_cdktf.workflow.model.selection import matches
from cloudres_cdktf.workflow.model.stacks import Annotation, Stack, in_dependency_order
from cloudres_cdktf.workflow.plans.recording import provider_digest
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.backend_config import InitRequest
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments
from cloudres_cdktf.workflow.state.local_states import outside_the_output
from cloudres_cdktf.workflow.state.recorded import record_in
from cloudres_cdktf.workflow.state.snapshots import output_values
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def makes_objects(stack: Stack) -> bool:
    return any(blocks(stack.configuration, "resource", "module"))


def record_strays(files: Sequence[Path], deployments: Deployments, context: CommandContext) -> None:
    """Stacks that another tool deployed are known only by their folders, and their environment is not."""
    known = deployments.stacks()
    for file in (file for file in files if file.parent.name not in known):
        with suppress(CloudresError):
            backend = StackBackend(Stack(file.parent.name, file.parent.name, file.parent, file), context)
            location = backend.location
            if location.backend == "local":
                backend.bring_out_strays()
                for each in local_states.in_every_workspace(location):
                    state = local_states.read_state(each.file)
                    if local_states.holds_objects(state):
                        record = record_in(output_values(state.get("outputs")), backend.stack.name, context)
                        deployments.add(backend, each.workspace, environment=record and record.environment)
            # An `init` of ours without a record was for a diff.
            elif (
                backend.remembered()
                and not backend.last_init()
                and location.name
                and makes_objects(backend.stack)
            ):
                deployments.add(backend, environment=None)


def record_from_state(
    record: StateRecord,
    location: StateLocation,
    live: Sequence[Stack],
    deployments: Deployments,
    context: CommandContext,
) -> None:
    """For a stack that another checkout deployed. All that it needs is its backend and its providers.

    A record holds only a digest of a provider's settings, so they are taken from a stack that has the same.
    """
    alike = {
        provider_digest(block): block for stack in live for block in blocks(stack.configuration, "provider")
    }
    found = {
        address: alike[shape]
        for address, shape in record.providers.items()
        if shape in alike and "${" not in json.dumps(alike[shape].body)
    }
    required = {
        name: {"source": source, **({"version": version} if version else {})}
        for name, (source, version) in record.requirements.items()
    }
    configuration: dict[str, Any] = {
        "terraform": {"backend": {location.backend: location.settings}, "required_providers": required}
    }
    if found:
        configuration["provider"] = [{block.labels[0]: block.body} for block in found.values()]
    with tempfile.TemporaryDirectory(prefix="cloudres-") as folder:
        file = Path(folder, record.stack, CDKTF_FILE)
        file.parent.mkdir()
        file.write_text(json.dumps(configuration))
        backend = StackBackend(Stack(record.stack, record.stack, file.parent, file, record.after), context)
        deployments.add(
            backend, location.workspace, lost_providers=sorted(record.providers.keys() - found.keys())
        )


def departed(
    stacks: Sequence[Stack],
    deployments: Deployments,
    context: CommandContext,
    *,
    named: Collection[str] = (),
    even_if_empty: bool = False,
) -> list[Deployment]:
    """This environment's, without those whose state a stack of the app has taken over, as after a rename.

    One whose environment is not known counts where no flag could tell, or where it is `named`.
    """
    live, here = {stack.directory.name for stack in stacks}, context.environment.id
    records = [
        each
        for name in deployments.stacks()
        if name not in live
        for each in deployments.of(name)
        if each.environment == here or (each.environment is None and (not here.inputs or each.stack in named))
    ]
    records = [
        each for each in records if (even_if_empty or each.may_hold_objects) and _is_reached(each, context)
    ]
    taken = {location.name for location in locations(stacks, context)} if records else set()
    return [each for each in records if each.state not in taken]


def locations(stacks: Sequence[Stack], context: CommandContext) -> Iterator[StateLocation]:
    for stack in stacks:
        with suppress(CloudresError):  # It is reported if the stack is used.
            yield StackBackend(stack, context).location


def warning(departure: DepartedStack, environment: Environment) -> Annotation:
    name, command = departure.name, environment.command
    return Annotation(
        "warn",
        name,
        f"This stack has left the app, and what it deployed is still in {departure.state}. "
        f"Delete that with `{command('destroy', name)}`, "
        f"give it to a renamed stack with `{command('state', 'move', name, 'NEW')}`, "
        f"or leave it for good with `{command('state', 'forget', name)}`.",
    )


def choose(records: Sequence[Deployment], patterns: Sequence[str], *, by_glob: bool) -> list[Deployment]:
    """The newest for each stack that is asked for."""
    wanted = (each for each in reversed(records) if is_asked_for(each.stack, patterns, by_glob=by_glob))
    return list({each.stack: each for each in wanted}.values())


def is_asked_for(stack: str, patterns: Sequence[str], *, by_glob: bool) -> bool:
    return stack in patterns or (by_glob and any(matches(stack, glob) for glob in patterns or ["*"]))


def _is_reached(record: Deployment, context: CommandContext) -> bool:
    request, block = InitRequest.of(context), record.block
    if block.has_workspaces and record.workspace != (context.environment.workspace or DEFAULT_WORKSPACE):
        return False
    given = request.settings(block.directory)
    written = block._replace(settings={**block.settings, **given})
    kept = written._replace(
        settings={**written.settings, **outside_the_output(written, context.project, given)}
    )
    if written.name is None:
        return record.needs_backend_config == bool(request.sources)
    return record.state in (written.name, kept.name)


def restore(records: Sequence[Deployment], live: Sequence[Stack], until: ExitStack) -> list[Stack]:
    """All stacks in dependency order, with these back among them."""
    stacks = {stack.name: stack for stack in live}
    restored = {each.stack: until.enter_context(each.restored()) for each in records}
    for name, stack in restored.items():
        present = tuple(other for other in stack.dependencies if other in stacks or other in restored)
        stacks[name] = attrs.evolve(stack, dependencies=present)
    return in_dependency_order(stacks) if restored else list(live)
