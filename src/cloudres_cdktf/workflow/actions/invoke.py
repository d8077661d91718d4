"""`cloudres invoke`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cloudres_cdktf.config.addresses import Address, split_key
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.results import Plan, Report
from cloudres_cdktf.workflow.model.stacks import Stack


def invoke(context: CommandContext, path: str, approve: Callable[[Plan], bool]) -> Report:
    options = context.options
    if options.targets or options.replace or options.refresh_only:
        raise WorkflowError("An action is run with none of targets, replace and refresh_only.")
    with open_session(context) as session:
        stack, address = _action_at(path, session.stacks)
        with Engine(session, session.stacks, [stack]) as engine:
            return engine.invoke(address, approve)


def _action_at(path: str, stacks: Sequence[Stack]) -> tuple[Stack, str]:
    """The path may leave out its stack, or be an address, where that names one action."""
    wanted, key = split_key(path)
    actions = [
        (stack, construct)
        for stack in stacks
        for construct in stack.constructs.values()
        if Address.parse(construct.address).section == "action"
    ]
    found = [(stack, each) for stack, each in actions if each.path == wanted] or [
        (stack, each)
        for stack, each in actions
        if wanted == each.address or each.path == f"{stack.path}/{wanted}"
    ]
    if len(found) == 1:
        return found[0][0], found[0][1].address + key
    paths = [each.path for _, each in found or actions]
    if found:
        raise WorkflowError(f"{wanted} names several actions. Give one of {', '.join(paths)}.")
    known = f"{suggestion(wanted, paths)} Its actions are: {', '.join(paths)}." if paths else ""
    raise WorkflowError(f"The app has no action {wanted}.{known}")
