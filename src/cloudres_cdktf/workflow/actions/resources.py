"""`cloudres state list`."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Report, StackResult, StateEntry
from cloudres_cdktf.workflow.model.stacks import instance_path


def resources(context: CommandContext, patterns: Sequence[str]) -> Report:
    with open_engine(context, patterns or ["*"], departed="by glob") as engine:
        return engine.inspect(_read)


def _read(runner: StackRunner) -> StackResult:
    runner.tell_if_workspace_is_missing()
    entries = tuple(
        StateEntry(address, instance_path(runner.stack, address)) for address in runner.addresses()
    )
    return StackResult(runner.stack.name, "read", resources=entries)
