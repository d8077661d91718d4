"""`cloudres state forget`."""

from __future__ import annotations

from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import DepartedStack
from cloudres_cdktf.workflow.state.deployments import Deployments


def forget(context: CommandContext, stack: str) -> list[DepartedStack]:
    records = Deployments(context).everything()
    named = [each for each in records if each.stack == stack]
    if not named:
        known = ", ".join(sorted({each.stack for each in records})) or "none"
        raise WorkflowError(f"There is no record of a stack {stack!r}. The recorded ones are: {known}.")
    for each in named:
        each.forget()
    return [each.as_departed for each in named]
