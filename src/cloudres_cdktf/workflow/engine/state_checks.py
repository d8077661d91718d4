"""Between the stacks of one command: that each has a state of its own, and reads the others' real ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from cloudres_cdktf.config import state
from cloudres_cdktf.config.blocks import blocks, objects
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import inputs, split_address
from cloudres_cdktf.workflow.state.deployments import Deployments


def refuse_unsupported_workspace(runner: StackRunner) -> None:
    backend = runner.backend
    if backend.asked_workspace not in (None, backend.location.workspace) and not backend.is_hcp:
        raise WorkflowError(
            f"{runner.stack.name} has the {backend.location.backend} backend, which has no workspaces, so it "
            f"cannot use {backend.asked_workspace}. Give each environment an address with --backend-config."
        )


class StateSharing:
    """Refuses, now that the backends are complete, stacks that would be planned against another's state."""

    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Collection[str],
        needed: Collection[str],
        deployments: Deployments,
    ) -> None:
        """`needed` has the chosen stacks and those that they read."""
        context = deployments.project.context
        state.refuse_shared_names({name: runners[name].backend.location.name for name in needed}, context)
        self._suspects: dict[str, list[StackRunner]] = {name: [] for name in chosen}
        users = {runners[name].backend.location.name: name for name in chosen}
        users.pop(None, None)
        for other, runner in runners.items():
            backend, completed, declared = runner.backend, None, None
            with suppress(CloudresError):  # Its backend file may be there only when it is its turn.
                completed = backend.location.name
                declared = backend.block.in_workspace(backend.location.workspace).name
            used = [
                each.state for each in deployments.of(runner.stack.directory.name) if each.may_hold_objects
            ]
            for place in {completed, *used} & users.keys():
                name = users[place]
                if name == other or state.may_share(name, other, context):
                    continue
                if place == completed == declared:
                    raise WorkflowError(state.sharing_advice(name, other, place))
                if place in used:
                    raise WorkflowError(
                        f"{other} was deployed to {place}, so deploying {name} there would delete its "
                        f"resources. Give {name} a state of its own. If it is to take that one over, "
                        f"run `cloudres state forget {other}`."
                    )
                # The other may get settings of its own, in a command of its own.
                self._suspects[name].append(runner)

    def check(self, runner: StackRunner) -> None:
        """Where the settings left a doubt, what the state holds decides."""
        suspects = [] if runner.workspace_is_missing else self._suspects.get(runner.stack.name, [])
        held = {split_address(address)[0] for address in runner.addresses()} if suspects else set()
        for other in suspects:
            if not (held - runner.stack.constructs.keys()).isdisjoint(other.stack.constructs):
                place = runner.backend.location.name
                raise WorkflowError(state.sharing_advice(runner.stack.name, other.stack.name, place))


def remote_states(reader: StackRunner, runners: Mapping[str, StackRunner]) -> dict[str, Any]:
    """New arguments for the data sources by which `reader` would miss another stack's state.

    The app cannot know `--backend-config`, nor where the local backend's workspaces are.
    """
    stacks = {name: runner.stack for name, runner in runners.items()}
    producers = {each.data_source: runners[each.producer] for each in inputs(reader.stack, stacks)}
    changed = {}
    for block in blocks(reader.stack.configuration, "data") if producers else ():
        producer = producers.get(block.labels[1]) if block.labels[0] == "terraform_remote_state" else None
        if producer is None or not producer.backend.location.is_understood or producer.backend.is_hcp:
            continue
        location, workspace = producer.backend.location, reader.backend.location.workspace
        if (
            location.has_workspaces
            and location.workspace != workspace
            and reader.backend.location.has_workspaces
        ):
            raise WorkflowError(
                f"{reader.stack.name} has the workspace {workspace} selected, and reads "
                f"{producer.stack.name}, which has {location.workspace}. Name one for both with --workspace."
            )
        given = {
            **producer.backend.given,
            **({} if workspace == DEFAULT_WORKSPACE else producer.backend.added),
        }
        wanted = state.reading(location._replace(settings={**location.settings, **given}))
        written = next(iter(objects(block.body.get("config"))), {})
        read = StateLocation(
            block.body.get("backend", ""), written, reader.stack.directory, location.workspace
        )
        if read.name == producer.backend.block.in_workspace(location.workspace).name and read.name:
            # The user may have given the reader credentials of its own.
            wanted["config"] = written | {key: wanted["config"][key] for key in given}
        same_workspace = workspace == DEFAULT_WORKSPACE or wanted.get("workspace") == block.body.get(
            "workspace"
        )
        if (wanted["backend"], wanted["config"]) != (read.backend, written) or not same_workspace:
            changed[block.labels[1]] = wanted
    return changed
