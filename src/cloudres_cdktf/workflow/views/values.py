"""A value, and a change of one, as lines of text."""

from __future__ import annotations

import difflib
import json
from collections.abc import Callable, Iterator
from typing import Any

from cloudres_cdktf.workflow.model.results import Hidden, ValueChange, value_name
from cloudres_cdktf.workflow.views.json_text import ABSENT, JsonNumber, differences, document

Style = Callable[..., str]
"""Colours a piece of text, and takes the keywords of `click.style`."""

_WIDEST_INLINE = 80
_COLORS = {"+": "green", "-": "red"}


def plain(text: str, **_: object) -> str:
    return text


def value_lines(change: ValueChange, style: Style) -> list[str]:
    before, after = change.before, change.after
    first, *rest = _lines(change.name, ABSENT if before is None else before, after, style)
    if all(isinstance(side, str) and Hidden.SENSITIVE.value in side for side in (before, after)):
        rest.append(style("  # a sensitive part may change too", dim=True))
    return [first + (style("  # forces replacement", fg="red") if change.forces_replacement else ""), *rest]


def _lines(name: str, before: Any, after: Any, style: Style) -> list[str]:
    if isinstance(before, str) and isinstance(after, str) and before != after:
        if (old := document(before)) is not None and type(new := document(after)) is type(old):
            inner = list(_json_lines(old, new, style)) or ["# only white space, escapes or the order of keys"]
            return [f"{name} (JSON):", *(f"  {line}" for line in inner)]
        if "\n" in before + after:
            return [f"{name}:", *(f"  {line}" for line in _text_lines(before, after, style))]
    sides = (value_text(side, opens_json=True) for side in (before, after) if side is not ABSENT)
    return f"{name} = {' -> '.join(sides)}".split("\n")


def _json_lines(old: Any, new: Any, style: Style) -> Iterator[str]:
    for path, before, after, item_name in differences(old, new):
        sign = "+" if before is ABSENT else "-" if after is ABSENT else "~"
        first, *rest = _lines(value_name(path), before, after, style)
        where = style(f"  # in {value_text(item_name)}", dim=True) if item_name else ""
        yield style(f"{sign} {first}", fg=_COLORS.get(sign)) + where
        yield from (style(f"  {line}", fg=_COLORS.get(sign)) for line in rest)


def _text_lines(before: str, after: str, style: Style) -> Iterator[str]:
    old, new = (text.split("\n") for text in (before, after))
    for line in list(difflib.unified_diff(old, new, lineterm="", n=2))[3:]:
        yield "..." if line.startswith("@@") else style(printable(line), fg=_COLORS.get(line[0]))


def printable(line: str) -> str:
    """A value cannot move the cursor, and a changed line ending shows."""
    if line.isprintable():
        return line
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in line)


def value_text(value: Any, *, opens_json: bool = False) -> str:
    if isinstance(value, Hidden):
        return value.value
    if isinstance(value, JsonNumber):
        return value.text
    if opens_json and (inner := document(value)):
        return f"jsonencode({value_text(inner, opens_json=True)})"
    if isinstance(value, dict):
        pairs = value.items()
        items = [f"{value_text(key)}: {value_text(item, opens_json=opens_json)}" for key, item in pairs]
    elif isinstance(value, list):
        items = [value_text(item, opens_json=opens_json) for item in value]
    else:
        return printable(json.dumps(value, ensure_ascii=False))
    inline = ", ".join(items)
    if len(inline) > _WIDEST_INLINE or "\n" in inline:
        inline = "\n  " + ",\n".join(items).replace("\n", "\n  ") + "\n"
    return f"{{{inline}}}" if isinstance(value, dict) else f"[{inline}]"
