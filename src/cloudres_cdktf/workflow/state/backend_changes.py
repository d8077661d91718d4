"""What `init` is to do when the state is not where it was the last time."""

from __future__ import annotations

from typing import Literal, NamedTuple

from cloudres_cdktf.config.state import StateLocation
from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments
from cloudres_cdktf.workflow.state.local_states import TERRAFORMS_WORKSPACES, in_every_workspace, superseded
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


class BackendChange(NamedTuple):
    kind: Literal["unknown", "harmless", "chosen", "moved"]
    """Terraform judges an `unknown` one. `chosen` is another environment's. `moved` leaves a state behind."""
    previous: StateLocation | None = None
    deployment: Deployment | None = None
    """Where the state that is left behind is known from its record, and not from the data folder."""
    ambiguous: bool = False
    """The previous state may be another environment's, so it must not be copied."""


def backend_change(backend: StackBackend, deployments: Deployments) -> BackendChange:
    location, previous, request = backend.location, backend.remembered(), backend.request
    if backend.completed_by_hand or "cloud" in (location.backend, previous and previous.backend):
        return BackendChange("unknown", previous)
    if request.reconfigure:
        return BackendChange("chosen", previous)
    last, this = backend.last_init(), backend.this_init()
    other_sources = last is not None and last.sources != this.sources
    other_block = last is None or last.block != this.block
    stays = previous is not None and location.is_understood and previous.same_states(location)
    if not stays and (left := _left_behind(backend, deployments)):
        return BackendChange("moved", backend.completing(left.block), left)
    if previous and _loses_nothing(previous, backend):
        return BackendChange("harmless", previous)
    if previous is None:
        return BackendChange("unknown")
    if other_sources and not other_block and not request.migrate:
        return BackendChange("chosen", previous)
    ambiguous = bool(last and last.sources and this.sources and other_sources and other_block)
    known = location.is_understood and previous.is_understood
    return BackendChange("moved" if known or ambiguous else "unknown", previous, ambiguous=ambiguous)


def _left_behind(backend: StackBackend, deployments: Deployments) -> Deployment | None:
    """A deployment that this very command would have reached with the backend that the app had then."""
    location = backend.location
    if not location.is_understood:
        return None
    records = deployments.of(backend.stack.directory.name)
    if any(each.state == location.in_workspace(each.workspace).name for each in records):
        return None
    for each in records:
        then = backend.completing(each.block).in_workspace(each.workspace)
        reached = then.name == each.state and each.needs_backend_config == bool(backend.request.sources)
        if reached and each.remembered and each.may_hold_objects and not _loses_nothing(then, backend):
            return each
    return None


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
