"""Prints a user's mistake as their own frames and one message."""

from __future__ import annotations

import sys
from types import TracebackType

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.expressions.callers import is_users

_earlier_hook = sys.excepthook


def _show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, ModuleNotFoundError):
        from cloudres_cdktf.common.missing_modules import add_advice

        add_advice(error)
    if not isinstance(error, CloudresError):
        _earlier_hook(kind, error, trace)
        return
    import traceback  # An app that makes no mistake does without it.

    frames = [(frame, line) for frame, line in traceback.walk_tb(trace) if is_users(frame)]
    lines = traceback.StackSummary.extract(iter(frames)).format()
    print(
        "Traceback (most recent call last):\n", *lines, f"{kind.__name__}: {error}", sep="", file=sys.stderr
    )


if _earlier_hook is sys.__excepthook__:
    sys.excepthook = _show
