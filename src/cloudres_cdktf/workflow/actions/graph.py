"""`cloudres graph`."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.views.graph import Format, draw


def graph(context: CommandContext, patterns: Sequence[str], format: Format, *, stacks_only: bool) -> str:
    with open_session(context) as session:
        chosen = selection.select(session.stacks, patterns or ["*"])
        return draw(chosen, session.stacks, format, stacks_only=stacks_only)
