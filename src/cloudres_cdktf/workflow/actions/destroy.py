"""`cloudres destroy`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Plan, Report


def destroy(context: CommandContext, patterns: Sequence[str], approve: Callable[[Plan], bool]) -> Report:
    with open_engine(context, patterns, departed="by name") as engine:
        return engine.destroy(approve)
