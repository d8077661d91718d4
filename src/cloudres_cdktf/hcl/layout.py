"""Breaks expressions over lines, and aligns assignments, so that `terraform fmt` has nothing to change."""

from __future__ import annotations

from collections.abc import Iterable

from cloudres_cdktf.hcl.parser import Code
from cloudres_cdktf.hcl.strings import has_known_width, heredoc

INDENT = "  "
_LINE_LENGTH = 100


def lay_out(code: Code, indent: str, taken: int, *, functions: bool) -> str:
    """The right side of an assignment whose name takes `taken` columns. `functions` permits `chomp`."""
    if code.kind == "string":
        return _text(code, indent, functions) if "\\n" in code.text else code.text
    if code.kind == "object" or (code.kind == "tuple" and any(item.kind == "object" for item in code.items)):
        return _broken(code, indent, functions)
    return _fitted(code, indent, taken + len(" = "), functions)


def assignments(pairs: Iterable[tuple[str, str]], indent: str) -> list[str]:
    """A line for each name and laid-out value, with the equals signs of neighbours in one column."""
    lines: list[str] = []
    run: list[tuple[str, str]] = []

    def end_run() -> None:
        if run:
            width = max([len(name) for name, _ in run])
            lines.extend([f"{indent}{name.ljust(width)} = {value}" for name, value in run])
            run.clear()

    set_apart = False
    for name, value in pairs:
        # Where it is unsure which column `fmt` would pick, blank lines leave it nothing to align.
        unsure = ("=" in name and "(" in name) or not has_known_width(name)
        if set_apart or (unsure and (lines or run)):
            end_run()
            lines.append("")
        set_apart = unsure
        if "\n" in value and not value.startswith("<<"):
            end_run()
            lines.append(f"{indent}{name} = {value}")
        else:
            run.append((name, value))
    end_run()
    return lines


def _text(code: Code, indent: str, functions: bool) -> str:
    template = code.strings
    if sum(text.count("\n") for text in template) < 2:
        return code.text
    if template[-1].endswith("\n"):
        return heredoc(template, indent) or code.text
    # Around an interpolation, `chomp` could eat a newline of its value, or hide a known prefix from the plan.
    if functions and len(template) == 1 and (text := heredoc([template[0] + "\n"], indent)):
        return f"chomp({text}\n{indent})"
    return code.text


def _fitted(code: Code, indent: str, taken: int, functions: bool) -> str:
    if len(indent) + taken + len(code.text) <= _LINE_LENGTH:
        return code.text
    return _broken(code, indent, functions)


def _broken(code: Code, indent: str, functions: bool) -> str:
    if not code.items:
        return code.text
    inner = indent + INDENT
    if code.kind == "object":
        pairs = [
            (key, lay_out(item, inner, len(key), functions=functions))
            for key, item in zip(code.strings, code.items, strict=True)
        ]
        return "\n".join(["{", *assignments(pairs, inner), indent + "}"])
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
