"""`cloudres list`."""

from __future__ import annotations

from contextlib import suppress

from cloudres_cdktf.terraform.runner import TerraformNotFoundError
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Listing


def list_stacks(context: CommandContext) -> Listing:
    with open_session(context) as session:
        departed = [each.as_departed for each in session.departed]
        # Without Terraform, only what this checkout has deployed is known.
        with suppress(TerraformNotFoundError), Engine(session, session.stacks, ()) as engine:
            departed = engine.all_departed()
        return Listing(tuple(session.stacks), tuple(departed))
