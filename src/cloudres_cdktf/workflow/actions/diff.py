"""`cloudres diff`."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Report


def diff(context: CommandContext, patterns: Sequence[str]) -> Report:
    with open_engine(context, patterns, departed="by glob") as engine:
        return engine.plan()
