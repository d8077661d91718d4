"""Breaks expressions over lines, and aligns assignments, so that `terraform fmt` has nothing to change."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping

from cloudres_cdktf.hcl.printer import Printed
from cloudres_cdktf.hcl.strings import has_known_width, heredoc

INDENT = "  "
_LINE_LENGTH = 100


def lay_out(code: Printed, indent: str, taken: int, *, functions: bool) -> str:
    """The right side of an assignment whose name takes `taken` columns. `functions` permits `chomp`."""
    if code.kind == "string":
        return _text(code, indent, functions) if "\\n" in code.text else code.text
    if code.kind == "object" or (code.kind == "tuple" and any(item.kind == "object" for item in code.items)):
        return _broken(code, indent, functions)
    return _fitted(code, indent, taken + len(" = "), functions)


def assignments(values: Mapping[str, str], indent: str) -> str:
    """A line for each name and its one-line value, with the equals signs in one column."""
    return _form(tuple(values), (True,) * len(values), indent) % tuple(values.values())


@functools.lru_cache(maxsize=4096)
def _form(names: tuple[str, ...], aligned: tuple[bool, ...], indent: str) -> str:
    """The lines with `%s` for each value. Resources of one type tend to set the same names."""
    paragraphs = []
    for sure, rows in itertools.groupby(
        zip(names, aligned, strict=True), lambda row: _has_sure_column(row[0])
    ):
        lines = []
        for in_column, neighbours in itertools.groupby(rows, lambda row: row[1]):
            run = [name for name, _ in neighbours]
            width = max(map(len, run)) if sure and in_column else 0
            lines += [f"{indent}{name.ljust(width).replace('%', '%%')} = %s" for name in run]
        # Where it is unsure which column `fmt` would pick, blank lines leave it nothing to align.
        paragraphs += ["\n".join(lines)] if sure else lines
    return "\n\n".join(paragraphs)


def _has_sure_column(name: str) -> bool:
    return has_known_width(name) and not ("=" in name and ("(" in name or "{" in name))


def _text(code: Printed, indent: str, functions: bool) -> str:
    template = code.strings
    if sum(text.count("\n") for text in template) < 2:
        return code.text
    if template[-1].endswith("\n"):
        return heredoc(template, indent) or code.text
    # Around an interpolation, `chomp` could eat a newline of its value, or hide a known prefix from the plan.
    if functions and len(template) == 1 and (text := heredoc([template[0] + "\n"], indent)):
        return f"chomp({text}\n{indent})"
    return code.text


def _fitted(code: Printed, indent: str, taken: int, functions: bool) -> str:
    if len(indent) + taken + len(code.text) <= _LINE_LENGTH:
        return code.text
    return _broken(code, indent, functions)


def _broken(code: Printed, indent: str, functions: bool) -> str:
    if not code.items:
        return code.text
    inner = indent + INDENT
    if code.kind == "object":
        values = [
            lay_out(item, inner, len(key), functions=functions)
            for key, item in zip(code.strings, code.items, strict=True)
        ]
        aligned = tuple(["\n" not in value or value.startswith("<<") for value in values])
        return f"{{\n{_form(tuple(code.strings), aligned, inner) % tuple(values)}\n{indent}}}"
    if code.kind == "call" and len(code.items) == 1:
        return f"{code.strings[0]}({_broken(code.items[0], indent, functions)})"
    lines = [
        inner + _broken(item, inner, functions)
        if item.kind == "object" and code.kind == "tuple"
        else inner + _fitted(item, inner, len(","), functions)
        for item in code.items
    ]
    opener, closer = (f"{code.strings[0]}(", ")") if code.kind == "call" else ("[", "]")
    return "\n".join([opener, *(f"{line}," for line in lines), indent + closer])
