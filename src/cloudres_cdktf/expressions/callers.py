"""Finds the user's line behind a call into this package."""

from __future__ import annotations

import os
import sys
import warnings
from functools import lru_cache
from types import FrameType

_OURS = {"cloudres_cdktf", "jsii", "attr", "typeguard", "constructs", "cdktf", "cdktn", "contextlib"}


def caller() -> tuple[str, int]:
    frame, _ = _users_frame()
    return frame.f_code.co_filename, frame.f_lineno


def source_line() -> tuple[str, int]:
    """As `caller`, with an absolute path."""
    frame, _ = _users_frame()
    file = frame.f_code.co_filename
    return _if_absolute(file) or os.path.abspath(file), frame.f_lineno


def line_above_bindings() -> tuple[str, int]:
    """As `source_line`, from inside a prebuilt provider or another library that jsii generated."""
    frame, _ = _users_frame()
    while frame.f_back and (not is_users(frame) or "__jsii_assembly__" in frame.f_globals):
        frame = frame.f_back
    return os.path.abspath(frame.f_code.co_filename), frame.f_lineno


@lru_cache(maxsize=256)
def _if_absolute(file: str) -> str | None:
    return os.path.normpath(file) if os.path.isabs(file) else None


def is_users(frame: FrameType) -> bool:
    return _is_users_module(frame.f_globals.get("__name__", ""))


@lru_cache(maxsize=256)
def _is_users_module(name: str) -> bool:
    return name.partition(".")[0] not in _OURS


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    warnings.warn(message, category, stacklevel=_users_frame()[1])


def warn_deprecated(what: str) -> None:
    # Python hides a DeprecationWarning unless it comes from the main script.
    warn(f"The provider has deprecated {what}.", FutureWarning)


def _users_frame() -> tuple[FrameType, int]:
    frame, level = sys._getframe(2), 2
    while not _is_users_module(frame.f_globals.get("__name__", "")) and (outer := frame.f_back):
        frame, level = outer, level + 1
    return frame, level
