"""`cloudres invoke`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs

from cloudres_cdktf.config.addresses import Address, split_key
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.applying import Apply
from cloudres_cdktf.workflow.engine.arguments import refuse_other_kinds_of_plan
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.results import Plan, Report, StackResult, Status
from cloudres_cdktf.workflow.model.stacks import Stack


def invoke(context: CommandContext, path: str, approve: Callable[[Plan], bool]) -> Report:
    """It is no deploy: Terraform changes no resource, and nothing is recorded as deployed."""
    options = context.options
    if options.targets or options.replace or options.refresh_only:
        raise WorkflowError("An action is run with none of targets, replace and refresh_only.")
    refuse_other_kinds_of_plan(context, destroy=False)
    with open_session(context) as session:
        stack, address = _action_at(path, session.stacks)
        with Engine(session, session.stacks, [stack]) as engine:
            return engine.inspect(lambda runner: _run(engine, runner, address, approve))


def _run(engine: Engine, runner: StackRunner, address: str, approve: Callable[[Plan], bool]) -> StackResult:
    name = runner.stack.name
    StackLinks(engine.runners).follow_secrets(name)
    with planning.private_plan_file() as file:
        plan = planning.save_plan(runner, [f"-invoke={address}"], file).plan
        plan = attrs.evolve(plan, workspace=runner.workspace)
        runner.context.emit(plan)
        if not plan.has_changes:
            return StackResult(name, "unchanged", plan)
        if not engine.asking(approve)(plan):
            return StackResult(
                name, "interrupted" if runner.context.interruption.requested else "declined", plan
            )
        apply = Apply(runner)
        try:
            apply.run(file, plan)
            status: Status = "applied"
        except StackError:  # It has been reported, but Terraform's error does not say which action failed.
            status = "interrupted" if runner.context.interruption.requested else "failed"
    return StackResult(
        name, status, plan, completed=tuple(apply.completed), unfinished=tuple(apply.unfinished)
    )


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
