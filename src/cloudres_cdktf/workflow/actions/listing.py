"""`cloudres list`."""

from __future__ import annotations

from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Listing


def list_stacks(context: CommandContext) -> Listing:
    with open_session(context) as session:
        return Listing(tuple(session.stacks), tuple(each.as_departed for each in session.departed))
