"""A plan as lines of text."""

from __future__ import annotations

import difflib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.model.results import Change, Hidden, Plan, ValueChange

Style = Callable[..., str]
"""Colours a piece of text, and takes the keywords of `click.style`."""

# What loses data comes last, where the eye lands, and in capitals, which survive a log without colour.
_ACTIONS = {
    "read": ("<=", "read", "cyan"),
    "import": ("<-", "import", "cyan"),
    "move": ("->", "move", "cyan"),
    "create": ("+", "create", "green"),
    "update": ("~", "update", "yellow"),
    "invoke": ("!", "invoke", "yellow"),
    "forget": (".", "forget", "yellow"),
    "replace": ("-/+", "REPLACE", "red"),
    "delete": ("-", "DELETE", "red"),
}
_WIDEST_INLINE = 80
_MOST_FOLDED_NAMES = 6


def plain(text: str, **_: object) -> str:
    return text


def lines(plan: Plan, style: Style = plain, *, show_unknown: bool = False) -> Iterator[str]:
    for change in in_order(plan):
        yield from change_lines(change, style, show_unknown=show_unknown)
    yield from changed_outputs(plan, style)
    yield style(
        f"{'Preview' if plan.waits_for else 'Plan'}{in_workspace(plan.workspace)}: {tally(plan)}", bold=True
    )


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
        elif change.action != "delete" or value.name in ("id", "name"):
            yield from (f"      {line}" for line in _value_lines(value, style))
    if folded:
        more = f" and {len(folded) - _MOST_FOLDED_NAMES} more" if folded[_MOST_FOLDED_NAMES:] else ""
        yield style(f"      known after apply: {', '.join(folded[:_MOST_FOLDED_NAMES])}{more}", dim=True)


def changed_outputs(plan: Plan, style: Style = plain) -> Iterator[str]:
    for output in plan.outputs:
        if not output.name.startswith(CROSS_STACK_OUTPUT):
            first, *rest = _value_lines(output, style)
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
    if plan.refresh_only and counts:
        return f"record what changed in {counted(counts.total(), 'object')}; nothing is touched"
    counts["import"] = sum(change.import_id is not None for change in plan.changes)
    parts = [f"{counts[action]} to {_look(action)[1]}" for action in sorted(+counts, key=_rank)]
    return ", ".join(parts) or (
        f"{counted(len(plan.outputs), 'output')} to change" if plan.outputs else "no changes"
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _value_lines(change: ValueChange, style: Style) -> list[str]:
    forces = style("  # forces replacement", fg="red") if change.forces_replacement else ""
    before, after = change.before, change.after
    if isinstance(before, str) and isinstance(after, str) and "\n" in before + after and before != after:
        differences = list(
            difflib.unified_diff(_escaped_lines(before), _escaped_lines(after), lineterm="", n=2)
        )
        colors = {"+": "green", "-": "red"}
        shown = ("..." if line.startswith("@@") else line for line in differences[3:])
        return [
            f"{change.name}:{forces}",
            *(style(f"  {line}", fg=colors.get(line[0])) for line in shown),
        ]
    text = value_text(after) if before is None else f"{value_text(before)} -> {value_text(after)}"
    first, *rest = text.split("\n")
    return [f"{change.name} = {first}{forces}", *rest]


def _escaped_lines(text: str) -> list[str]:
    """A value cannot move the cursor, and a changed line ending shows."""
    return [printable(line) for line in text.split("\n")]


def printable(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in line)


def value_text(value: Any) -> str:
    if isinstance(value, Hidden):
        return value.value
    if isinstance(value, dict):
        items, brackets = [f"{value_text(key)}: {value_text(item)}" for key, item in value.items()], "{}"
    elif isinstance(value, list):
        items, brackets = [value_text(item) for item in value], "[]"
    else:
        return printable(json.dumps(value, ensure_ascii=False))
    inline = ", ".join(items)
    if len(inline) > _WIDEST_INLINE or "\n" in inline:
        inline = "\n  " + ",\n".join(items).replace("\n", "\n  ") + "\n"
    return brackets[0] + inline + brackets[1]
