"""`cloudres drift`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import attrs

from cloudres_cdktf.workflow.engine import planning
from cloudres_cdktf.workflow.engine.links import StackLinks
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.engine.state_reader import NO_STATE
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Plan, Report, StackResult
from cloudres_cdktf.workflow.plans.changes import read_plan
from cloudres_cdktf.workflow.plans.drift import findings

_PAST = {"update": "changed", "delete": "deleted"}


def find_drift(context: CommandContext, patterns: Sequence[str]) -> Report:
    options = context.options
    if options.targets or options.replace or options.migrate_state:
        raise WorkflowError("drift only reads whole stacks. Leave out targets, replace and migrate_state.")
    context = attrs.evolve(context, options=attrs.evolve(options, refresh_only=True))
    with open_engine(context, patterns or ["*"]) as engine:
        links = StackLinks({stack.name: stack for stack in engine.stacks}, engine.survey)
        return engine.inspect(partial(_refresh, engine.survey, links))


def _refresh(survey: StateSurvey, links: StackLinks, runner: StackRunner) -> StackResult:
    name = runner.stack.name
    if runner.workspace_is_missing or survey.state(name) == NO_STATE:
        return StackResult(name, "undeployed", Plan(name, workspace=runner.workspace, is_drift=True))
    runner.secrets.add(list(links.secrets(name)))
    with planning.private_plan_file() as file:
        shown = planning.look(runner, [], links.pending(name), file).shown
    if shown is None:
        raise WorkflowError(
            f"Terraform gave no plan of {name} that can be read, so its drift is not known. "
            f"`{runner.context.environment.command('diff', name)}` shows why."
        )
    found = attrs.evolve(shown, drift=tuple(findings(shown)), invocations=())
    changes = tuple(
        attrs.evolve(change, action=_PAST.get(change.action, change.action), reason=None)
        for change in read_plan(found, runner.stack, runner.secrets, refresh_only=True).changes
    )
    plan = Plan(name, changes, workspace=runner.workspace, is_drift=True)
    runner.context.emit(plan)
    return StackResult(name, "drifted" if changes else "unchanged", plan)
