"""The last lines of an operation: what became of each stack, by construct path."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.workflow.model.results import Hidden, Output, Report, StackResult
from cloudres_cdktf.workflow.views import plan_text
from cloudres_cdktf.workflow.views.values import Style, plain, value_text

_DONE = {
    "import": "imported",
    "move": "moved",
    "create": "created",
    "update": "updated",
    "invoke": "invoked",
    "forget": "forgotten",
    "delete": "deleted",
}
_PHRASES = {
    "unchanged": "no changes",
    "undeployed": "not deployed",
    "omitted": "left out, since nothing that it is made from has changed",
    "untargeted": "holds no target",
    "departed": "left the app, and is still deployed",
    "declined": "not approved; nothing was applied",
}


def lines(report: Report, style: Style = plain) -> Iterator[str]:
    yield ""
    yield style("Summary", bold=True)
    for name, result in report.stacks.items():
        words = style(outcome(result), fg=None if result.ok else "red")
        yield f"{style(name, bold=True)}{plan_text.in_workspace(result.workspace)}: {words}"
        yield from (f"  {line}" for line in details(result, style))
    if outputs := list(output_lines(report)):
        yield from ("", style("Outputs", bold=True), *outputs)


def output_lines(report: Report) -> Iterator[str]:
    for path, (_, output) in named_outputs(report).items():
        yield f"{path} = {value_text(Hidden.SENSITIVE if output.sensitive else output.value)}"


def named_outputs(report: Report) -> dict[str, tuple[str, Output]]:
    """The app's own, by construct path, each with Terraform's name."""
    return {
        "/".join(output.path): (name, output)
        for result in report.stacks.values()
        for name, output in result.outputs.items()
        if not name.startswith(CROSS_STACK_OUTPUT)
    }


def outcome(result: StackResult, quote: Callable[[str], str] = str) -> str:
    """`quote` marks up the names of other stacks."""
    plan = result.plan
    counts = Counter(
        _DONE.get(step.action, step.action) for step in result.completed if step.action != "read"
    )
    done = ", ".join(
        f"{counts[word]} {word}" for word in dict.fromkeys([*_DONE.values(), *counts]) if counts[word]
    )
    match result.status:
        case "planned" | "drifted" if plan:
            return plan_text.tally(plan)
        case "unchanged" if plan and plan.is_drift:
            return "no drift"
        case "waiting" if plan:
            expected = f"; then probably {plan_text.tally(plan)}" if plan.has_changes else ""
            return f"waits for {', '.join(map(quote, plan.waits_for))} to be deployed{expected}"
        case "applied" | "destroyed" | "failed" | "interrupted":
            return f"{result.status} ({done})" if done else result.status
        case "unplanned":
            return f"has no saved plan, since it waited for {', '.join(map(quote, result.blocked_by))}"
        case "skipped":
            causes = ", ".join(map(quote, result.blocked_by))
            return f"skipped because of {causes}" if causes else "not started"
    return _PHRASES.get(result.status, result.status)


def details(result: StackResult, style: Style = plain) -> Iterator[str]:
    plan = result.plan
    if plan and result.status in ("planned", "waiting", "drifted"):
        yield from (
            plan_text.headline(change, style)
            for change in plan_text.in_order(plan)
            if change.action != "read"
        )
        if plan.unwritten_imports:
            yield f"To write the imported objects as Python, run `cloudres import {plan.stack} --out FILE`."
    if result.status == "unplanned":
        yield "Run `cloudres diff --save` again, review the new plans, and deploy those."
    if result.status == "departed":
        yield from (f"{'remains':<10} {each.path or each.address}" for each in result.resources)
    if result.status in ("failed", "interrupted"):
        for step in result.completed:
            if step.action != "read":
                yield f"{_DONE.get(step.action, step.action):<10} {step.path or step.address}"
        yield from (f"unfinished {step.path or step.address}" for step in result.unfinished)
        for problem in result.problems:
            if problem.severity == "error":
                yield f"{'error':<10} {problem.path + ': ' if problem.path else ''}{problem.summary}"
