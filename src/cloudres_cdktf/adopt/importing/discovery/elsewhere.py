"""The app's states outside the chosen environment. An object that one holds must not be imported again."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Options, Workspace
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.state_reader import opened_backend
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot
from cloudres_cdktf.workflow.state.stack_backend import StackBackend
from cloudres_cdktf.workflow.workspace import context_of


class _OwnedState(NamedTuple):
    stack: str
    environment: str
    """Its name, or else its workspace's."""
    location: StateLocation


class OtherEnvironments:
    def __init__(self, workspace: Workspace, ignored: Collection[str]) -> None:
        """Runs the app for each. No command may hold an output folder meanwhile, or two could deadlock."""
        named = workspace.project.environments
        workspaces = {named[name].get("workspace") for name in ignored if name in named}
        self._ignored = {*ignored, *workspaces - {DEFAULT_WORKSPACE}}
        self._places: list[_OwnedState] = []
        self.imports: list[tuple[str, Mapping[str, Any]]] = []
        """Each block, with the place of its stack."""
        for name in named:
            if name != workspace.environment and name not in ignored:
                with _reading(name):
                    self._add(workspace, name)
        if workspace.environment and DEFAULT_WORKSPACE not in ignored:
            with suppress(CloudresError):  # Many apps with named environments do not run without one.
                self._add(workspace, "")

    def _add(self, chosen: Workspace, name: str) -> None:
        project, env = chosen.project, {**chosen.env, "TF_WORKSPACE": None}
        other = Workspace.open(project.directory, app=project.app, environment=name, env=env)
        with open_session(context_of(other, Options())) as session:
            for stack in session.stacks:
                location = StackBackend(stack, session.context).location
                if name or location.is_understood:
                    self._places.append(_OwnedState(stack.name, name or location.workspace, location))
                if name:
                    found = blocks(stack.configuration, "import")
                    self.imports += [(f"{stack.name} of {name}", block.body) for block in found]

    def states(self, engine: Engine, context: CommandContext) -> Iterator[tuple[str, StateSnapshot]]:
        """Those that the engine's own stacks do not have, each with the place of its stack."""
        own = {name: runner.backend.location for name, runner in engine.runners.items()}
        here = context.environment.id.name
        places = [
            *(
                _OwnedState(name, here or each.workspace, each)
                for name, each in own.items()
                if each.is_understood
            ),
            *self._places,
            *_recorded(engine, context),
        ]
        owners = {place.location.name: place for place in reversed(places)}
        seen = {location.name for location in own.values()} - {None}
        opened: list[StateLocation] = []
        for stack, environment, backend in places:
            is_read = backend.name in seen and not backend.has_workspaces
            if is_read or environment in self._ignored or any(map(backend.same_states, opened)):
                continue
            opened.append(backend)
            with ExitStack() as closing:
                with _reading(environment):
                    pulls = closing.enter_context(opened_backend(backend, context))
                for workspace, pull in pulls.items():
                    name = backend.in_workspace(workspace).name
                    owner = (owners.get(name) if name else None) or _OwnedState(stack, workspace, backend)
                    if name not in seen and owner.environment not in self._ignored:
                        with _reading(owner.environment):
                            state = pull()
                        yield f"{owner.stack} of {owner.environment}", state


def _recorded(engine: Engine, context: CommandContext) -> Iterator[_OwnedState]:
    """Stacks that have left the app, and environments that flags have made."""
    for entry, location, _ in engine.survey.elsewhere:
        if location:
            yield _OwnedState(entry.name, entry.environment.name or location.workspace, location)
    for each in Deployments.of_every_output(context):
        if each.location:
            name = each.environment.name if each.environment else ""
            yield _OwnedState(each.stack, name or each.workspace, each.location)


@contextmanager
def _reading(environment: str) -> Iterator[None]:
    try:
        yield
    except CloudresError as error:
        raise CloudresError(
            f"{error}\n\nSo it is not known what the environment {environment} manages, and an object "
            f"could be imported twice. If it has no objects in this account, add --ignore-env {environment}."
        ) from None
