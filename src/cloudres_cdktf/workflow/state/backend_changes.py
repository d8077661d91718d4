"""What `init` is to do when the state is not where it was the last time."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments
from cloudres_cdktf.workflow.state.local_states import TERRAFORMS_WORKSPACES, in_every_workspace, superseded
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


class BackendChange(NamedTuple):
    kind: Literal["unknown", "harmless", "chosen", "moved"]
    """Terraform judges an `unknown` one. `chosen` is another environment's. `moved` leaves a state behind."""
    previous: StateLocation | None = None
    ambiguous: bool = False
    """The previous state may be another environment's, so it must not be copied."""


def backend_change(backend: StackBackend, deployments: Deployments) -> BackendChange:
    location, previous, request = backend.location, backend.remembered(), backend.request
    if backend.completed_by_hand:
        return BackendChange("unknown", previous)
    if request.reconfigure:
        return BackendChange("chosen", previous)
    records = deployments.of(backend.stack.directory.name) if location.is_understood else []
    is_known = any(each.state == location.in_workspace(each.workspace).name for each in records)
    stays = previous is not None and location.is_understood and previous.same_states(location)
    if not (stays or is_known) and (left := _left_behind(backend, records)):
        return left
    if previous is None:
        return BackendChange("unknown")
    if _loses_nothing(previous, backend):
        return BackendChange("harmless", previous)
    last, this = backend.last_init(), backend.this_init()
    then = EnvironmentId(*last.environment) if last and last.environment else None
    here = backend.context.environment.id
    other_sources = (
        last is not None and last.sources != this.sources and (then is None or then[:2] != here[:2])
    )
    other_block = last is None or last.block != this.block
    if (other_sources and not other_block) or (
        then and then != here and (is_known or _is_another(then, previous, backend))
    ):
        return BackendChange("chosen", previous)
    several = len({each.environment.backend for each in records if each.environment}) > 1
    ambiguous = bool(last and last.sources and other_sources and (this.sources or several))
    ambiguous |= then.inputs != here.inputs if then else _follows_context(here.inputs, previous, backend)
    known = location.is_understood and previous.is_understood
    return BackendChange("moved" if known or ambiguous else "unknown", previous, ambiguous)


def _left_behind(backend: StackBackend, records: Sequence[Deployment]) -> BackendChange | None:
    """Where this environment was deployed to, or one that cannot be told from it."""
    here, doubtful = backend.context.environment.id, None
    for each in records:
        then, previous = each.environment, each.location
        if previous is None or not each.may_hold_objects or _loses_nothing(previous, backend):
            continue
        if then == here:
            return BackendChange("moved", previous)
        if then is None:
            written = backend.as_written(each.block).in_workspace(each.workspace)
            if written.name == each.state and each.needs_backend_config == bool(backend.request.sources):
                return BackendChange("moved", previous, _follows_context(here.inputs, previous, backend))
        elif then[:2] == here[:2] and not _is_another(then, previous, backend):
            doubtful = doubtful or BackendChange("moved", previous, ambiguous=True)
    return doubtful


def _is_another(then: EnvironmentId, previous: StateLocation, backend: StackBackend) -> bool:
    """Context alone does not tell: a flag such as `-c release=7` may change along with the backend."""
    here = backend.context.environment.id
    keys = {key for key in (*then.inputs, *here.inputs) if then.inputs.get(key) != here.inputs.get(key)}
    return then.name != here.name or _follows_context(keys, previous, backend)


def _follows_context(keys: Collection[str], previous: StateLocation, backend: StackBackend) -> bool:
    """Whether the value of one of these keys is a word of the new place's name, and not of the old one's."""
    old, new = (str(each.in_workspace(DEFAULT_WORKSPACE).name) for each in (previous, backend.location))
    values = (backend.context.project.context.get(key) for key in keys)
    words = (
        rf"(?<![^\W_]){re.escape(value)}(?![^\W_])" for value in values if value and isinstance(value, str)
    )
    return any(len(re.findall(word, new)) > len(re.findall(word, old)) for word in words)


def _loses_nothing(previous: StateLocation, backend: StackBackend) -> bool:
    location = backend.location
    if previous.backend != "local":
        return location.is_understood and previous.same_states(location)
    olds = in_every_workspace(previous)
    if location.backend != "local":
        return all(superseded(old.file, None) for old in olds)
    if backend.added and previous.settings.get("workspace_dir") == TERRAFORMS_WORKSPACES:
        olds = olds[:1]  # The others are brought out of the stack's folder for `init`.
    news = [location.in_workspace(old.workspace) for old in olds]
    return all(
        old.name == new.name or superseded(old.file, new.file) for old, new in zip(olds, news, strict=True)
    )
