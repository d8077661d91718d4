"""Takes a function apart into JSON: its source, and the imports, constants and functions that it uses.

Everything is read from the source, since a tool may have rewritten the function's bytecode.
"""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import linecache
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from cloudres_cdktf.computing.program import define
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.expressions import NESTING_LIMIT, Symbolic
from cloudres_cdktf.hosts import tokens

Definition = ast.FunctionDef | ast.Lambda

_SCALARS = (str, bytes, int, float, bool, type(None))
_WHAT_GOES = (
    "A function takes along only plain data, other plain functions and the standard library. "
    "Pass what it needs as an argument, define it inside the function, or import a plain function by name."
)


class _LeftBehindError(Exception):
    """Says what a value is, and why it cannot go along."""


class Luggage:
    """The parts that `program.rebuild` takes. A value that two functions share stays one value."""

    def __init__(self, function: FunctionType, project: Path) -> None:
        self._project = project
        self._positions: dict[int, int] = {}
        self.parts: list[dict[str, Any]] = []
        self._add(function)

    def _add(self, value: object) -> int:
        is_shared = type(value) in (FunctionType, list, dict, set)
        if is_shared and id(value) in self._positions:
            return self._positions[id(value)]
        position = self._positions[id(value)] = len(self.parts)
        part: dict[str, Any] = {}
        self.parts.append(part)
        if isinstance(value, FunctionType):
            self._fill(part, value)
        else:
            part["value"] = _literal(value, 0)
        return position

    def _fill(self, part: dict[str, Any], function: FunctionType) -> None:
        file, name = function.__code__.co_filename, function.__code__.co_name
        linecache.checkcache(file)
        text = "".join(linecache.getlines(file, function.__globals__))
        node = _definition(function, text)
        # The same on every machine.
        is_own = Path(file).resolve().is_relative_to(self._project)
        shown = (
            Path(file).resolve().relative_to(self._project).as_posix() if is_own else os.path.basename(file)
        )
        # Before Python 3.12, a lambda in an f-string may have wrong columns.
        source = ast.unparse(node) if isinstance(node, ast.Lambda) else ast.get_source_segment(text, node)
        part.update(name=name, file=shown, line=node.lineno, source=source)

        def refusal(at: ast.AST, what: str) -> Problem:
            return Problem(f"{shown}:{getattr(at, 'lineno', node.lineno)}: `{name}` {what}")

        def add(value: object, at: ast.AST, what: str) -> int:
            try:
                return self._add(value)
            except _LeftBehindError as error:
                raise refusal(at, f"{what}, {error}") from None

        for statement, problem in _unfit_statements(node):
            raise refusal(statement, problem)
        visible = _visible(function)
        imports, names = [], {}
        for used in sorted(set(_outer_names(define(part, {}).__code__))):
            at = next((each for each in ast.walk(node) if getattr(each, "id", None) == used), node)
            if used not in visible:
                if not hasattr(builtins, used):
                    raise refusal(at, f"uses `{used}`, which has no value yet. Define it before `compute`.")
            elif statements := _imports_of(used, visible[used], _parsed(text)):
                imports += statements
            else:
                names[used] = add(visible[used], at, f"uses `{used}`")
        defaults, keywords = function.__defaults__ or (), function.__kwdefaults__ or {}
        part.update(
            imports="\n".join(imports),
            names=names,
            defaults=[add(value, node, "has a default") for value in defaults],
            keywords={key: add(value, node, "has a default") for key, value in keywords.items()},
        )


_parsed = lru_cache(maxsize=16)(ast.parse)


def _definition(function: FunctionType, text: str) -> Definition:
    code = function.__code__
    found = [
        node
        for node in ast.walk(_parsed(text))
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) == code.co_firstlineno
        and [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
        == list(code.co_varnames[: code.co_argcount])
    ]
    place = f"{code.co_filename}:{code.co_firstlineno}"
    if inspect.iscoroutinefunction(function) or not found:
        raise Problem(f"{place}: found no source of `{code.co_name}`. Write it with a plain `def` in a file.")
    if len(found) > 1:
        raise Problem(f"{place}: this line has several lambdas alike. Give each a line, or use `def`.")
    return found[0]


def _unfit_statements(definition: Definition) -> Iterator[tuple[ast.AST, str]]:
    for node in ast.walk(definition):
        is_outer = isinstance(node, ast.Nonlocal) and node in _own_nodes(definition)
        if isinstance(node, ast.Global) or is_outer:
            yield (
                node,
                "assigns to a name outside itself, which the program would never see. Return the value.",
            )
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if not _is_standard(module := _module_of(node, alias)):
                    yield node, f"imports `{module}`, and only the standard library is there when it runs."


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _own_nodes(child)


def _visible(function: FunctionType) -> dict[str, object]:
    values = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        values.pop(name, None)
        with suppress(ValueError):  # It is assigned later.
            values[name] = cell.cell_contents
    return values


def _outer_names(code: CodeType) -> Iterator[str]:
    instructions = list(dis.get_instructions(code))
    own = {
        "__name__",
        "__annotations__",
        *(each.argval for each in instructions if each.opname == "STORE_NAME"),
    }
    for each in instructions:
        # A class's body loads by name, from itself first.
        if each.opname == "LOAD_GLOBAL" or (each.opname == "LOAD_NAME" and each.argval not in own):
            yield each.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _outer_names(constant)


def _module_of(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    if isinstance(statement, ast.Import):
        return alias.name
    return "." * statement.level + (statement.module or "")


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _imports_of(name: str, value: object, file: ast.AST) -> list[str]:
    """The file's own imports from the standard library that gave the name this value."""
    found = []
    for node in ast.walk(file):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            assert isinstance(node, ast.Import | ast.ImportFrom)
            module = _module_of(node, alias)
            top = alias.name.partition(".")[0]
            if not (_is_standard(module) and module in sys.modules and (alias.asname or top) in (name, "*")):
                continue
            if isinstance(node, ast.Import):
                if sys.modules[module if alias.asname else top] is value:
                    found.append(ast.unparse(ast.Import([alias])))
            elif getattr(sys.modules[module], original := name if top == "*" else top, found) is value:
                found.append(f"from {module} import {original} as {name}")
    return sorted(set(found))


def _literal(value: Any, depth: int) -> str:
    kind = type(value)
    if isinstance(value, Symbolic) or (kind in (str, float) and tokens.is_mangled(str(value))):
        raise _LeftBehindError("which holds a reference. Pass that to `compute` as an argument.")
    if depth > NESTING_LIMIT:
        raise _LeftBehindError(f"which contains itself, or is nested more than {NESTING_LIMIT} levels deep.")
    if kind in _SCALARS:
        return f"float('{value}')" if kind is float else repr(value)
    if kind is re.Pattern:
        return f"__import__('re').compile({_literal(value.pattern, depth)}, {value.flags})"
    if kind is dict:
        pairs = (f"{_literal(key, depth + 1)}: {_literal(item, depth + 1)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if kind in (list, tuple, set, frozenset):
        items = [_literal(item, depth + 1) for item in value]
        return f"{kind.__name__}([{', '.join(items if kind in (list, tuple) else sorted(items))}])"
    what = "a class" if isinstance(value, type) else f"of the type {kind.__name__}"
    what = f"the module {value.__name__}" if isinstance(value, ModuleType) else what
    raise _LeftBehindError(f"which {'holds something' if depth else 'is'} {what}. {_WHAT_GOES}")
