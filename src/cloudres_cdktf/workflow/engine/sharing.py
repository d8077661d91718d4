"""That each stack of a command has a state of its own."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress

from cloudres_cdktf.config import state
from cloudres_cdktf.config.addresses import element_of
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def refuse_unsupported_workspace(backend: StackBackend) -> None:
    if backend.asked_workspace not in (None, backend.location.workspace) and not backend.is_hcp:
        raise WorkflowError(
            f"{backend.stack.name} has the {backend.location.backend} backend, which has no workspaces, "
            f"so it cannot use {backend.asked_workspace}. "
            "Give each environment an address with --backend-config."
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
        held = {element_of(address) for address in runner.addresses()} if suspects else set()
        for other in suspects:
            if not (held - runner.stack.constructs.keys()).isdisjoint(other.stack.constructs):
                place = runner.backend.location.name
                raise WorkflowError(state.sharing_advice(runner.stack.name, other.stack.name, place))
