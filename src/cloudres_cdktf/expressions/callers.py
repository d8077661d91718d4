"""Finds the user's line behind a call into this package."""

from __future__ import annotations

import sys
import warnings
from types import FrameType

_OURS = {"cloudres_cdktf", "jsii", "attr"}


def caller() -> tuple[str, int]:
    frame, _ = _users_frame()
    return frame.f_code.co_filename, frame.f_lineno


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    warnings.warn(message, category, stacklevel=_users_frame()[1])


def warn_deprecated(what: str) -> None:
    # Python hides a DeprecationWarning unless it comes from the main script.
    warn(f"The provider has deprecated {what}.", FutureWarning)


def _users_frame() -> tuple[FrameType, int]:
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _OURS:
        frame, level = frame.f_back, level + 1
    return frame, level
