"""Which state a plan was made from, so that it is applied to that one alone, and only while it is unchanged.

Terraform checks one stack when it applies, and takes the backend from the plan without a word.
"""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

import attrs

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.config.links import NULL_FLAG
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.model.stacks import inputs


@attrs.frozen
class StatePlace:
    name: str | None
    """In words that hold no credentials. None where only Terraform can tell."""
    workspace: str
    is_local: bool

    @classmethod
    def of(cls, runner: StackRunner) -> StatePlace:
        """Where the settings do not tell, the last `init` does."""
        location = runner.backend.location
        remembered = runner.backend.remembered() if location.name is None else None
        known = remembered.in_workspace(location.workspace) if remembered else location
        workspace = runner.backend.asked_workspace or location.workspace
        return cls(known.name, workspace, known.backend == "local")

    def __str__(self) -> str:
        return self.name or f"the workspace {self.workspace} of a backend whose settings are not complete"


@attrs.frozen
class StateStamp:
    lineage: str
    serial: int
    inputs: Mapping[str, str | None]
    """By stack, a digest of the values that are read from it. None if its state could not be read."""


class StateStamps:
    """Reads each state once."""

    def __init__(self, runners: Mapping[str, StackRunner]) -> None:
        self._runners = runners
        self._states: dict[str, Mapping[str, Any]] = {}
        self._turns = {name: threading.Lock() for name in runners}

    def of(self, name: str) -> StateStamp:
        state = self._pull(name, check=True) or {}
        read: dict[str, list[str]] = {}
        for each in inputs(self._runners[name].stack, {n: r.stack for n, r in self._runners.items()}):
            read.setdefault(each.producer, []).extend((each.output, each.output + NULL_FLAG))
        digests = {producer: self._digest(producer, outputs) for producer, outputs in read.items()}
        return StateStamp(state.get("lineage") or "", state.get("serial") or 0, digests)

    def _digest(self, name: str, outputs: list[str]) -> str | None:
        state = self._pull(name, check=False) if self._runners[name].init(tentative=True) else None
        if state is None:
            return None
        return digest({output: (state.get("outputs") or {}).get(output) for output in outputs})

    def _pull(self, name: str, *, check: bool) -> Mapping[str, Any] | None:
        runner = self._runners[name]
        with self._turns[name]:
            if name not in self._states:
                try:
                    self._states[name] = runner.pull().document
                except StackError:
                    if check:
                        raise
                    return None
            return self._states[name]


def why_stale(then: StateStamp, now: StateStamp) -> str | None:
    if then.lineage and then.lineage != now.lineage:
        return "the state that it was planned from is gone, or another has taken its place"
    if (then.lineage, then.serial) != (now.lineage, now.serial):
        return "its state has changed"
    for producer, values in then.inputs.items():
        if values not in (None, now.inputs.get(producer)):
            what = "have changed" if now.inputs.get(producer) else "cannot be read now"
            return f"the values that it takes from {producer} {what}"
    return None
