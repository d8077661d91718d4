"""`cloudres validate`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.results import Report, StackResult
from cloudres_cdktf.workflow.model.stacks import imports_without_resource
from cloudres_cdktf.workflow.plans.preview import preview


def validate(context: CommandContext, patterns: Sequence[str]) -> Report:
    with open_engine(context, patterns or ["*"], uses_state=False) as engine:
        return engine.inspect(_validate)


def _validate(runner: StackRunner) -> StackResult:
    runner.progress("Validating", transient=True)
    imports = imports_without_resource(runner.stack)
    with preview(runner.stack, (), imports) if imports else nullcontext(runner.stack) as stack:
        runner.run(["validate", "-json", *runner.context.options.terraform_arguments], stack=stack)
    return StackResult(runner.stack.name, "valid")
