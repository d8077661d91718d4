"""Carries comments from HCL to the Python that stands for the same item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.hcl_syntax.source import Span
from cloudres_cdktf.hcl_syntax.syntax import Item


def commented(item: Item, code: py.Code, others: Iterable[py.Code] = ()) -> py.Code:
    """Adds the item's comments to its code, except those which that code or `others` already hold."""
    comments = item.extent.comments
    if not comments:
        return code
    held = held_lines([code, *others])
    above: list[str] = []
    beside: str | None = None
    below: list[str] = []
    for comment in comments:
        lines = lines_of(comment)
        if comment.start < item.span.start:
            above += lines
        elif comment.start < item.span.end:
            above += missing(lines, held)
        elif len(lines) == 1 and not (beside or below or _breaks_line(item.span, comment)):
            beside = lines[0]
        else:
            below += lines
    return py.Commented(code, above, beside, below) if above or below or beside is not None else code


def held_lines(codes: Iterable[py.Code]) -> Counter[str]:
    held: Counter[str] = Counter()
    for code in codes:
        for node in py.walk(code):
            if isinstance(node, py.Commented):
                held.update([*node.above, *node.below, *([] if node.beside is None else [node.beside])])
    return held


def missing(lines: Iterable[str], held: Counter[str]) -> list[str]:
    """The lines that are not held. Each held line is used up by one match."""
    result = []
    for line in lines:
        if held[line]:
            held[line] -= 1
        else:
            result.append(line)
    return result


def lines_of(comment: Span) -> list[str]:
    """A comment's text, without the signs that make it one."""
    text = comment.text.strip()
    if not text.startswith("/*"):
        return [text[1:] if text.startswith("#") else text[2:]]
    return [
        f" {line.strip().removeprefix('*').strip()}" for line in text[2:-2].strip("*").strip().split("\n")
    ]


def _breaks_line(first: Span, second: Span) -> bool:
    return "\n" in first.source.text[first.end : second.start]
