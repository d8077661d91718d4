"""`cloudres state forget`."""

from __future__ import annotations

import attrs

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import DepartedStack, Progress
from cloudres_cdktf.workflow.state.deployments import Deployments
from cloudres_cdktf.workflow.state.recorded import state_of


def forget(context: CommandContext, stack: str) -> list[DepartedStack]:
    here, workspace = context.environment.id, context.environment.workspace or DEFAULT_WORKSPACE
    try:
        listed = _forget_in_the_states(context, stack)
    except SynthError as error:
        context.emit(
            Progress(None, f"Only this checkout forgets {stack}, since the app does not run: {error}")
        )
        listed = []
    records = [
        each
        for each in Deployments(context).of(stack)
        if each.environment in (None, here) and each.workspace == workspace
    ]
    if not (listed or records):
        raise WorkflowError(
            f"This environment has no record of a stack {stack!r}. `cloudres list` shows those that have "
            "left."
        )
    for each in records:
        each.forget()
    return list(dict.fromkeys([*(each.as_departed for each in records), *listed]))


def _forget_in_the_states(context: CommandContext, stack: str) -> list[DepartedStack]:
    """Other checkouts learn of it from the records of the stacks that remain."""
    with open_session(context) as session, Engine(session, session.stacks, ()) as engine:
        entries = [
            attrs.evolve(each.entry, forgotten=True)
            for each in engine.survey.elsewhere
            if each.entry.name == stack
        ]
        written = [
            engine.books.list_in(name, entries)
            for name in engine.runners
            if entries and engine.survey.stored(name)
        ]
        if entries and not any(written):
            raise WorkflowError(f"No state could be written, so {stack} is not forgotten.")
        return [DepartedStack(stack, each.workspace, state_of(each, context)) for each in entries]
