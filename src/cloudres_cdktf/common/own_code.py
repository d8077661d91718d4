"""Tells the files of the user's project from Python's and from those of installed packages."""

from __future__ import annotations

import os

_STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_INSTALLED = tuple(f"{os.sep}{name}-packages{os.sep}" for name in ("site", "dist"))


def is_standard(file: str) -> bool:
    return file.startswith(_STANDARD) and not _is_installed(file)


def is_own(file: str) -> bool:
    """A package that is installed as editable counts, wherever it lies."""
    return file.endswith(".py") and not (file.startswith((*_STANDARD, _PACKAGE)) or _is_installed(file))


def _is_installed(file: str) -> bool:
    return any(folder in file for folder in _INSTALLED)
