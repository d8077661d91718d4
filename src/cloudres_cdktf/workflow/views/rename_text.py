"""The hint for a plan that looks like a rename, or like a move between stacks."""

from __future__ import annotations

from collections.abc import Iterator

from cloudres_cdktf.workflow.model.results import Plan
from cloudres_cdktf.workflow.views.values import Style, plain, printable


def hint_lines(plan: Plan | None, style: Style = plain) -> Iterator[str]:
    if plan and plan.renames:
        for rename in plan.renames:
            question = f"Was {plan.stack}/{rename.old_path} renamed to {rename.path}?"
            yield style(printable(question), fg="yellow", bold=True)
        yield "This plan deletes objects and creates the same ones again. To keep them, import"
        yield "moved_from from cloudres_cdktf, and add this just before app.synth():"
        yield from (f"    {printable(rename.code)}" for rename in plan.renames)
    if plan and plan.relocations:
        for each in plan.relocations:
            yield style(printable(f"Did {each.source} move to {each.destination}?"), fg="yellow", bold=True)
        yield (
            "A deploy would delete its objects in one stack, and create them in the other. To keep them, run:"
        )
        yield from (f"    {printable(each.command)}" for each in plan.relocations)
