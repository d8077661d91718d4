"""A report as a comment on a pull request.

Names and values stand only in code, where GitHub reads no markup, mention or link.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.model.results import Change, Plan, Report, StackResult
from cloudres_cdktf.workflow.views import plan_text, summary
from cloudres_cdktf.workflow.views.rename_text import hint_lines
from cloudres_cdktf.workflow.views.values import printable

# GitHub takes 65,536 characters. We count bytes, and leave room for a few lines of the user's.
_LIMIT = 64_000
_LONGEST_LINE = 400
_SMALLEST_DETAILS = 1_000
_INCOMPLETE = (
    "> [!WARNING]\n"
    "> **This comment does not show every changed value in full.** "
    "Read the whole plan in the log before you approve."
)


def to_markdown(report: Report, *, summary_only: bool = False, show_unknown: bool = False) -> str:
    """With secrets masked, and short enough for GitHub. It says so wherever it leaves something out."""
    results = sorted(report.stacks.values(), key=_urgency)
    losses = [_headline(change, result.stack) for result in results for change in _losses(result)]
    remains = [line for result in results if result.status == "departed" for line in _remains(result)]
    hints = [f"  {line}" for result in results for line in hint_lines(result.plan)]
    parts = [
        _stack_list(results),
        _section("**What loses data**", losses, _LIMIT // 4),
        _section("**What looks like a rename**", hints, _LIMIT // 16),
        _section("**What is still deployed of stacks that have left the app**", remains, _LIMIT // 16),
        _section("**Errors**", list(_errors(results)), _LIMIT // 8),
        _section("**Warnings**", list(dict.fromkeys(_warnings(results))), _LIMIT // 16),
    ]
    title, text = f"### {_title(report)}", "\n\n".join(filter(None, parts))
    plans = [result.plan for result in results if result.plan and result.plan.has_changes]
    details: list[str] = []
    if summary_only:
        top = "The changed values are left out." if plans else ""
    else:
        details, whole = _all_details(plans, _LIMIT - _size(title + _INCOMPLETE + text), show_unknown)
        top = "" if whole else _INCOMPLETE
    return "\n\n".join(filter(None, [title, top, text, *details])) + "\n"


def _losses(result: StackResult) -> list[Change]:
    """A refresh only records what has happened."""
    plan = result.plan
    changes = _losses_first(plan) if plan and not (plan.refresh_only or plan.is_drift) else []
    return list(filter(plan_text.loses_data, changes))


def _losses_first(plan: Plan) -> list[Change]:
    return sorted(plan_text.in_order(plan), key=lambda change: not plan_text.loses_data(change))


def _urgency(result: StackResult) -> tuple[bool, ...]:
    return (
        not _losses(result),
        result.ok,
        result.status in ("unchanged", "untargeted", "undeployed", "omitted"),
    )


def _title(report: Report) -> str:
    plans = [result.plan for result in report.stacks.values() if result.plan]
    is_drift = any(plan.is_drift for plan in plans)
    everything = Plan(
        "",
        tuple(change for plan in plans for change in plan.changes),
        tuple(output for plan in plans for output in plan.outputs),
        refresh_only=any(plan.refresh_only for plan in plans),
        is_drift=is_drift,
    )
    statuses = [result.status for result in report.stacks.values()]
    counts = {
        "with no result": sum(not result.ok for result in report.stacks.values()),
        "waiting for another": statuses.count("waiting"),
        "left behind": statuses.count("departed"),
        "with changes in Terraform's own text": sum(bool(plan.text) for plan in plans),
    }
    others = [f"{plan_text.counted(count, 'stack')} {what}" for what, count in counts.items() if count]
    tally = [plan_text.tally(everything)] if everything.has_changes or not others else []
    kind = ("Drift", "Drift check failed") if is_drift else ("Plan", "Plan failed")
    return f"{kind[not report.ok]}: {'; '.join(tally + others)}"


def _stack_list(results: Sequence[StackResult]) -> str:
    def item(result: StackResult) -> str:
        where = "" if result.workspace == DEFAULT_WORKSPACE else f" in workspace {_code(result.workspace)}"
        return f"- {_code(result.stack)}{where}: {summary.outcome(result, _code)}"

    return "\n".join(_fitted([item(result) for result in results], _LIMIT // 4, "- and {} more"))


def _headline(change: Change, stack: str) -> str:
    """A resource that has left the app has no path to tell its stack by."""
    return _colored(plan_text.headline(change)) + ("" if change.path else f"  in {stack}")


def _remains(result: StackResult) -> Iterator[str]:
    return (f"  {result.stack}: {each.path or each.address}" for each in result.resources)


def _errors(results: Sequence[StackResult]) -> Iterator[str]:
    for problem in (problem for result in results for problem in result.problems):
        if problem.severity == "error":
            yield from (f"  [{problem.stack}] {line}".rstrip() for line in str(problem).split("\n"))


def _warnings(results: Sequence[StackResult]) -> Iterator[str]:
    for result in results:
        yield from (f"  {note.path}: {note.message}" for note in result.annotations if note.level == "warn")
        for problem in result.problems:
            if problem.severity != "error":
                yield f"  {problem.path or problem.stack}: {problem.summary}"


def _all_details(plans: Sequence[Plan], room: int, show_unknown: bool) -> tuple[list[str], bool]:
    """Short plans are shown whole, and the others share what room is left. Tells whether all are."""
    shown, left_out = plans[: room // _SMALLEST_DETAILS - 1], plans[room // _SMALLEST_DETAILS - 1 :]
    room -= _SMALLEST_DETAILS
    lines = {plan.stack: list(_detail_lines(plan, show_unknown)) for plan in shown}
    texts, all_whole = {}, not left_out
    for done, plan in enumerate(sorted(shown, key=lambda plan: sum(map(_size, lines[plan.stack])))):
        texts[plan.stack], whole = _details(plan, lines[plan.stack], room // (len(shown) - done) - 2)
        room -= _size(texts[plan.stack]) + 2
        all_whole &= whole
    details = [texts[plan.stack] for plan in shown if texts[plan.stack]]
    if missing := len(plans) - len(details):
        details.append(f"There is no room for the details of {plan_text.counted(missing, 'more stack')}.")
    return details, all_whole


def _detail_lines(plan: Plan, show_unknown: bool) -> Iterator[str]:
    for change in _losses_first(plan):
        first, *rest = plan_text.change_lines(change, show_unknown=show_unknown)
        yield from (_colored(first), *rest)
    yield from plan.text.splitlines()
    yield from plan_text.changed_outputs(plan)


def _details(plan: Plan, lines: Sequence[str], room: int) -> tuple[str, bool]:
    preview = " (a preview)" if plan.waits_for else ""
    name = html.escape(_one_line(plan.stack))
    start = f"<details><summary><code>{name}</code>: {plan_text.tally(plan)}{preview}</summary>\n\n"
    end = "\n\n</details>"
    room -= _size(start + end)
    if _size(block := _fenced([printable(line) for line in lines])) <= room:
        return start + block + end, True
    if sum(_size(_one_line(line)) + 1 for line in lines) > room:
        # Every object by name tells more than the values of the first few.
        headlines = [_colored(plan_text.headline(change)) for change in _losses_first(plan)]
        if len(headlines) > 1:
            lines = ["# There is no room for the values.", *headlines]
    block = _block(lines, room)
    return (start + block + end if _size(block) <= room else ""), False


def _colored(headline: str) -> str:
    """GitHub colours a line of a diff by its first character."""
    return headline.lstrip() if headline.lstrip().startswith(("+", "- ", "-/+")) else headline


def _section(heading: str, lines: Sequence[str], room: int) -> str:
    return f"{heading}\n\n{_block(lines, room)}" if lines else ""


def _block(lines: Sequence[str], room: int) -> str:
    lines = [_one_line(line) for line in lines]
    room -= 2 * len(_fence(lines)) + len("diff\n\n")
    return _fenced(_fitted(lines, room, "# There is no room for {} more lines."))


def _fenced(lines: Sequence[str]) -> str:
    fence = _fence(lines)
    return "\n".join([f"{fence}diff", *lines, fence])


def _fence(lines: Sequence[str]) -> str:
    return "`" * max(3, _most_backticks("\n".join(lines)) + 1)


def _fitted(lines: Sequence[str], room: int, note: str) -> Sequence[str]:
    """As many as there is room for, and then a note with the count of the rest."""
    if sum(_size(line) + 1 for line in lines) <= room:
        return lines
    room -= len(note.format(len(lines)))
    for count, line in enumerate(lines):
        room -= _size(line) + 1
        if room < 0:
            return [*lines[:count], note.format(len(lines) - count)]
    return lines


def _code(name: str) -> str:
    name = _one_line(name)
    ticks = "`" * (_most_backticks(name) + 1)
    return f"{ticks} {name} {ticks}" if "`" in name else f"`{name}`"


def _one_line(text: str) -> str:
    cut = len(text) - _LONGEST_LINE
    return printable(text[:_LONGEST_LINE]) + (f"... ({cut} more characters)" if cut > 0 else "")


def _most_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _size(text: str) -> int:
    return len(text.encode(errors="backslashreplace"))
