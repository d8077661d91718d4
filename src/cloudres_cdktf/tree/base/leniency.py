"""Lets a program go on past what we refuse, so that `cloudres migrate` can list all of it in one run.

Compiling a file this way turns checks off for the whole process. Only a migration's trial does that.
"""

from __future__ import annotations

import ast
import builtins
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from types import CodeType
from typing import Any

from cloudres_cdktf.bindings import checks
from cloudres_cdktf.errors import CloudresError, UnknownValueError
from cloudres_cdktf.expressions.callers import is_users, source_line
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.references import Reference
from cloudres_cdktf.guard import loading
from cloudres_cdktf.guard.rewriting import rewrite
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.tree.base.places import path_for

refusals: dict[tuple[str, int, str], dict[str, Any]] = {}
"""A line in a loop or in a class counts once."""
skipped: Counter[tuple[str, int]] = Counter()
"""The statements that did not finish."""

_HANDLER = "__cloudres_go_on__"
_MOST_SKIPS = 10_000
# These must stay where they are, or cannot fail for our reasons.
_UNGUARDED = (ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Pass, ast.Break, ast.Continue)
_DROPPED_KEY = (
    "CDKTF dropped this key. Remove it to keep the plan as it is: a key that is spelt right would set a "
    "value that was never deployed."
)
_files: set[str] = set()


def compile_leniently(source: bytes, file: str) -> CodeType:
    if not _files:
        _relax_checks()
    _files.add(file)
    tree = ast.parse(source, file)
    tree = rewrite(tree) if loading.is_installed() and loading.is_wanted(source) else tree
    tree = ast.fix_missing_locations(_StatementGuard().visit(tree))
    code: CodeType = compile(tree, file, "exec", dont_inherit=True)
    return code


class _StatementGuard(ast.NodeTransformer):
    """Turns each statement into `try: STATEMENT`, `except Exception: HANDLER()`."""

    def visit(self, node: ast.AST) -> Any:
        # The program's own handlers must see what they saw.
        if isinstance(node, ast.Try) and node.handlers:
            return node
        self.generic_visit(node)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not isinstance(node, ast.stmt) or isinstance(node, _UNGUARDED) or is_docstring:
            return node
        call = ast.Expr(ast.Call(ast.Name(_HANDLER, ast.Load()), [], []))
        handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [call])
        return ast.copy_location(ast.Try([node], [handler], [], []), node)


def _go_on() -> None:
    """Once a statement is left out, any other error may be its consequence."""
    error = sys.exc_info()[1]
    frames = list(traceback.walk_tb(error.__traceback__ if error else None))
    frame, line = [found for found in frames if found[0].f_code.co_filename in _files][-1]
    place = frame.f_code.co_filename, line
    is_from_us = isinstance(error, TypeError | AttributeError) and not is_users(frames[-1][0])
    if isinstance(error, CloudresError):
        _record(place, "", str(error))
    elif is_from_us and not skipped:
        _record(place, "", f"{type(error).__name__}: {error}")
    elif not skipped or skipped[place] > _MOST_SKIPS:
        raise
    skipped[place] += 1


def _record(place: tuple[str, int], key: str, message: str, remedy: str = "") -> None:
    file, line = os.path.realpath(place[0]), place[1]
    refusal = {"file": file, "line": line, "key": key, "message": message, "remedy": remedy}
    refusals.setdefault((file, line, key), refusal)


def _leave_out(problem: Problem) -> None:
    key = problem.path.removeprefix(".").split(".")[0].split("[")[0]
    if problem.message.startswith("unknown key"):
        _record(source_line(), key, f"{_owner()}: unknown key `{key}`.", _DROPPED_KEY)
    else:
        _record(source_line(), key, str(problem.at(_owner())))


def _owner() -> str:
    """The construct or the struct whose arguments are being checked."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if is_users(frame):
            break
        owner, given = frame.f_locals.get("self"), frame.f_locals
        if frame.f_code.co_name == "__init__" and hasattr(type(owner), "_schema_body"):
            is_construct = isinstance(owner, Construct) and "scope" in given
            return path_for(owner, given["scope"], given["id"]) if is_construct else type(owner).__name__
    return "An argument"


def _answering(method: Callable[..., bool], answer: bool) -> Callable[..., bool]:
    """As the placeholder did in CDKTF."""
    remedy = f"In CDKTF this was always {answer}. Write that in its place to keep the plan as it is."

    def lenient(*arguments: Any) -> bool:
        try:
            return method(*arguments)
        except UnknownValueError as error:
            _record(source_line(), method.__name__, str(error), remedy)
            return answer

    return lenient


def _relax_checks() -> None:
    setattr(builtins, _HANDLER, _go_on)
    checks.on_refusal = _leave_out
    for name, answer in (("__bool__", True), ("__eq__", False)):
        setattr(Reference, name, _answering(getattr(Reference, name), answer))
