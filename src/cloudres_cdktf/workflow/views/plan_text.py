"""A plan as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.model.results import Change, Hidden, Plan
from cloudres_cdktf.workflow.views.values import Style, plain, printable, value_lines

# What loses data comes last, where the eye lands, and in capitals, which survive a log without colour.
_ACTIONS = {
    "read": ("<=", "read", "cyan"),
    "import": ("<-", "import", "cyan"),
    "move": ("->", "move", "cyan"),
    "create": ("+", "create", "green"),
    "update": ("~", "update", "yellow"),
    "changed": ("~", "changed", "yellow"),
    "invoke": ("!", "invoke", "yellow"),
    "forget": (".", "forget", "yellow"),
    "replace": ("-/+", "REPLACE", "red"),
    "delete": ("-", "DELETE", "red"),
    "deleted": ("-", "DELETED", "red"),
}
_MOST_FOLDED_NAMES = 6


def lines(plan: Plan, style: Style = plain, *, show_unknown: bool = False) -> Iterator[str]:
    for change in in_order(plan):
        yield from change_lines(change, style, show_unknown=show_unknown)
    yield from map(printable, plan.text.splitlines())
    yield from changed_outputs(plan, style)
    kind = "Drift" if plan.is_drift else "Preview" if plan.waits_for else "Plan"
    yield style(f"{kind}{in_workspace(plan.workspace)}: {tally(plan)}", bold=True)


def change_lines(change: Change, style: Style = plain, *, show_unknown: bool = False) -> Iterator[str]:
    yield headline(change, style) + (style(f"  {change.address}", dim=True) if change.path else "")
    folds = change.action in ("create", "replace") and not show_unknown
    if change.action == "update" and not change.values:
        yield style("      no value changes, as when one only becomes sensitive", dim=True)
    folded = []
    for value in change.values:
        if folds and value.after is Hidden.UNKNOWN and not value.forces_replacement:
            folded.append(value.name)
        # Of a deleted object, only what tells which one it is.
        elif change.action not in ("delete", "deleted") or value.name in ("id", "name"):
            yield from (f"      {line}" for line in value_lines(value, style))
    if folded:
        more = f" and {len(folded) - _MOST_FOLDED_NAMES} more" if folded[_MOST_FOLDED_NAMES:] else ""
        yield style(f"      known after apply: {', '.join(folded[:_MOST_FOLDED_NAMES])}{more}", dim=True)


def changed_outputs(plan: Plan, style: Style = plain) -> Iterator[str]:
    for output in plan.outputs:
        if not output.name.startswith(CROSS_STACK_OUTPUT):
            first, *rest = value_lines(output, style)
            yield f"    output  {first}"
            yield from (f"      {line}" for line in rest)
    if shared := sum(output.name.startswith(CROSS_STACK_OUTPUT) for output in plan.outputs):
        yield f"    output  {counted(shared, 'value')} for other stacks"


def in_workspace(name: str) -> str:
    return "" if name == DEFAULT_WORKSPACE else f" in workspace {name}"


def in_order(plan: Plan) -> list[Change]:
    return sorted(plan.changes, key=lambda change: (_rank(change.action), change.path or change.address))


def _rank(action: str) -> tuple[int, str]:
    return list(_ACTIONS).index(action) if action in _ACTIONS else len(_ACTIONS), action


def _look(action: str) -> tuple[str, str, str]:
    """An action that we do not know may lose data too."""
    return _ACTIONS.get(action, ("?", action.upper(), "red"))


def loses_data(change: Change) -> bool:
    return _look(change.action)[1].isupper()


def headline(change: Change, style: Style = plain) -> str:
    symbol, word, color = _look(change.action)
    forcing = ", ".join(value.name for value in change.values if value.forces_replacement)
    notes = [
        forcing and f"because of {forcing}",
        change.reason,
        change.import_id and f"imported from {change.import_id}",
        change.moved_from and f"was {change.moved_from}",
    ]
    note = "; ".join(filter(None, notes))
    head = style(f"{symbol:>3} {word:<7} {change.path or change.address}", fg=color, bold=word.isupper())
    return f"{head} ({note})" if note else head


def tally(plan: Plan) -> str:
    counts: Counter[str] = Counter(change.action for change in plan.changes if change.action != "read")
    if plan.is_drift:
        return f"{counted(counts.total(), 'object')} changed outside Terraform" if counts else "none"
    if plan.text and not counts:
        return "changes, as Terraform's text shows them"
    if plan.refresh_only and counts:
        return f"record what changed in {counted(counts.total(), 'object')}; nothing is touched"
    counts["import"] = sum(change.import_id is not None for change in plan.changes)
    parts = [f"{counts[action]} to {_look(action)[1]}" for action in sorted(+counts, key=_rank)]
    return ", ".join(parts) or (
        f"{counted(len(plan.outputs), 'output')} to change" if plan.outputs else "no changes"
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
