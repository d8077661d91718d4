"""`cloudres synth`."""

from __future__ import annotations

from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.stacks import Stack


def synth(context: CommandContext, *, hcl: bool = False) -> list[Stack]:
    with open_session(context, hcl=hcl) as session:
        return session.stacks
