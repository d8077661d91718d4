"""`if reference:` is true in Python. This finds where a program relies on that, for Terraform to check."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FrameType

from cloudres_cdktf.common.own_code import is_own, is_standard
from cloudres_cdktf.expressions.callers import is_users
from cloudres_cdktf.expressions.expressions import (
    Expression,
    FormattedCollection,
    Interpolation,
    Misread,
    Value,
)
from cloudres_cdktf.hosts import tokens

checkers: list[Callable[[Expression, str, int], None]] = []
"""Each is given the expression, and the file and the line that took it to be true."""

_GUARD = "cloudres_cdktf.guard.operands"
_BOOKKEEPING = ("COPY", "TO_BOOL", "POP_TOP", "NOT_TAKEN", "EXTENDED_ARG")


def assume_true(expression: Expression) -> None:
    """To be called by `__bool__`."""
    asker = sys._getframe(2)
    # The guard may run through an iterator in the program's stead, which must not change the output.
    while asker.f_back and asker.f_globals.get("__name__") == _GUARD:
        asker = asker.f_back
    if not is_users(asker) or is_standard(asker.f_code.co_filename) or _needs_no_check(expression):
        return
    if asker.f_lasti not in _harmless_tests(asker.f_code):
        frame = _own_frame(asker)
        for checker in checkers:
            checker(expression, frame.f_code.co_filename, frame.f_lineno)


def _needs_no_check(expression: Expression) -> bool:
    if isinstance(expression, Value) and isinstance(text := expression.arguments[0], str):
        fixed = tokens.STRING.sub("", text)
        if fixed and not tokens.TEMPLATE_START.match(fixed):
            return True
    is_unusable = any(isinstance(use, Misread) for use in expression.uses)
    return is_unusable or isinstance(expression, Interpolation | FormattedCollection)


def _own_frame(asker: FrameType) -> FrameType:
    frame: FrameType | None = asker
    while frame and not is_own(frame.f_code.co_filename):
        frame = frame.f_back
    return frame or asker


@lru_cache(maxsize=256)
def _harmless_tests(code: CodeType) -> frozenset[int]:
    """The offsets of `x or {}`, `x or []` and `x or ""`, which give an empty value either way."""
    import dis  # Most apps do without its import time.

    steps = list(dis.get_instructions(code))
    by_offset = {step.offset: step for step in steps}
    found: set[int] = set()
    for index, jump in enumerate(steps):
        before = steps[max(index - 3, 0) : index]
        keeps_value = jump.opname == "JUMP_IF_TRUE_OR_POP" or any(step.opname == "COPY" for step in before)
        if not ("IF_TRUE" in jump.opname and keeps_value):
            continue
        following = [step for step in steps[index + 1 : index + 8] if step.opname not in _BOOKKEEPING]
        fallback, after, target = following[0], following[:2][-1], by_offset[jump.argval]
        is_empty = (
            fallback.argval in ("", ())
            if fallback.opname in ("LOAD_CONST", "RETURN_CONST")
            else fallback.opname in ("BUILD_MAP", "BUILD_LIST") and fallback.arg == 0
        )
        # The compiler may repeat the instructions that the two ways have in common.
        is_last = fallback.opname == "RETURN_CONST" or (after.opname, after.arg) == (
            target.opname,
            target.arg,
        )
        if is_empty and is_last:
            start = next((step.offset for step in before if step.opname == "TO_BOOL"), jump.offset)
            found.update(range(start, steps[index + 1].offset))
    return frozenset(found)
