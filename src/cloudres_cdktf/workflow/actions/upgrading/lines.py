"""Narrows the line at which a construct was made to the line that names one of its attributes."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.codegen.case import python_name
from cloudres_cdktf.workflow.actions.upgrading.differences import Keys


class CallFinder:
    def __init__(self) -> None:
        self._calls: dict[str, dict[int, list[ast.Call]]] = {}

    def line_of(self, file: str, line: int, keys: Keys, *, is_read: bool) -> int:
        """The construct's own line, if its call does not name the attribute."""
        scope: list[ast.AST] = [*self._calls_in(file).get(line, ())]
        for key in keys[-1:] if is_read else keys:
            spellings = {key, python_name(key)}
            mentions = (each for node in scope for each in _mentions(node, is_read))
            found = next(((at, inner) for name, at, inner in mentions if name in spellings), None)
            if found is None:
                break
            line, scope = found[0], [found[1]]
        return line

    def _calls_in(self, file: str) -> dict[int, list[ast.Call]]:
        if file not in self._calls:
            calls = self._calls[file] = {}
            with suppress(OSError, SyntaxError, ValueError):
                for node in ast.walk(ast.parse(Path(file).read_bytes())):
                    if isinstance(node, ast.Call):
                        calls.setdefault(node.lineno, []).append(node)
        return self._calls[file]


def _mentions(scope: ast.AST, is_read: bool) -> Iterator[tuple[object, int, ast.AST]]:
    """Each name with its line and its value, the outermost first."""
    for node in ast.walk(scope):
        if is_read and isinstance(node, ast.Attribute):
            yield node.attr, node.end_lineno or node.lineno, node
        elif not is_read and isinstance(node, ast.keyword):
            yield node.arg, node.lineno, node.value
        elif not is_read and isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant):
                    yield key.value, key.lineno, value
