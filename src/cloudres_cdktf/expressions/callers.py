"""Finds the user's line behind a call into this package."""

from __future__ import annotations

import os
import sys
import warnings
from functools import lru_cache
from types import CodeType, FrameType

from cloudres_cdktf.common.own_code import is_own

SourceLines = tuple[tuple[str, int], ...]

_FRAMES_ABOVE = range(6)
_SITES_KEPT = 1024
_lines: dict[tuple[int, int], tuple[int, CodeType]] = {}
_OURS = {"cloudres_cdktf", "jsii", "attr", "typeguard", "constructs", "cdktf", "cdktn", "contextlib"}


def caller() -> tuple[str, int]:
    frame, _ = _users_frame()
    return frame.f_code.co_filename, frame.f_lineno


def source_line() -> tuple[str, int]:
    """As `caller`, with an absolute path."""
    frame, _ = _users_frame()
    file = frame.f_code.co_filename
    return _if_absolute(file) or os.path.abspath(file), frame.f_lineno


def source_lines() -> SourceLines:
    """The user's line, and then those of the project's own code that led to it."""
    return _lines_from(_users_frame()[0])


def _lines_from(frame: FrameType) -> SourceLines:
    code = frame.f_code
    file = code.co_filename
    lines: SourceLines = ((_if_absolute(file) or os.path.abspath(file), _line_of(frame)),)
    above = frame.f_back
    for _ in _FRAMES_ABOVE:
        if above is None or code.co_name == "<module>":
            break
        code = above.f_code
        if own := _own_file(code.co_filename):
            line = own, _line_of(above)
            lines += (line,) if line != lines[-1] else ()  # A comprehension has a frame before Python 3.12.
        above = above.f_back
    return lines


def _line_of(frame: FrameType) -> int:
    """Python finds it by reading the function's table of lines from the start, so loops keep the answer."""
    site = id(frame.f_code), frame.f_lasti
    if (known := _lines.get(site)) is None:
        if len(_lines) >= _SITES_KEPT:
            _lines.clear()
        known = _lines[site] = frame.f_lineno, frame.f_code  # Holding the code keeps its id in use.
    return known[0]


@lru_cache(maxsize=256)
def _own_file(file: str) -> str | None:
    return os.path.abspath(file) if is_own(file) else None


def lines_above_bindings() -> SourceLines:
    """As `source_lines`, from inside a prebuilt provider or another library that jsii generated."""
    frame, _ = _users_frame()
    while frame.f_back and (not is_users(frame) or "__jsii_assembly__" in frame.f_globals):
        frame = frame.f_back
    return _lines_from(frame)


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
