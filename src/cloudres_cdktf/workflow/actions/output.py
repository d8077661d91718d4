"""`cloudres output`."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.workflow.engine.applying import read_outputs
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Report, StackResult


def outputs(context: CommandContext, patterns: Sequence[str]) -> Report:
    with open_engine(context, patterns, departed="by name") as engine:
        return engine.inspect(_read)


def _read(runner: StackRunner) -> StackResult:
    name = runner.stack.name
    if runner.tell_if_workspace_is_missing():
        return StackResult(name, "read")
    return StackResult(name, "read", outputs=read_outputs(runner, runner.context.options.terraform_arguments))
