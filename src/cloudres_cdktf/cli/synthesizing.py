"""The work of `cloudres synth`, apart from its flags. It imports no click, for the sake of `program.py`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from cloudres_cdktf.config.project import Project
from cloudres_cdktf.workflow.app.session import open_session

if TYPE_CHECKING:
    from cloudres_cdktf.workflow import Event, Options


def synthesize(project: Project, options: Options | None, show: Callable[[Event], None], *, hcl: bool) -> str:
    """Gives the line to print."""
    with open_session(project, options, on_event=show, hcl=hcl, app_output=sys.stdout) as session:
        names = ", ".join(stack.name for stack in session.stacks) or "no stacks"
    return f"Synthesized {names} into {project.settings.get('output') or 'cdktf.out'}"
