"""Folders in the user's cache, each built once for its inputs."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.common.cache import cache_folder

_FORMAT = 1
_KEPT_SECONDS = 7 * 24 * 60 * 60


def built(inputs: object, build: Callable[[Path], None]) -> Path:
    """The folder that `build` has filled. It appears whole or not at all, so processes can share it."""
    top = cache_folder() / "functions"
    folder = top / hashlib.sha256(repr((_FORMAT, inputs)).encode()).hexdigest()[:32]
    if not folder.exists():
        top.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=top) as scratch:
            _remove_unused(top, Path(scratch))
            (draft := Path(scratch, "draft")).mkdir()
            build(draft)
            with suppress(OSError):  # Another process was first.
                draft.rename(folder)
    os.utime(folder)
    return folder


def _remove_unused(top: Path, bin: Path) -> None:
    """Each edit of a function makes an archive. A move is atomic, so nobody finds half a folder."""
    for folder in top.iterdir():
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder.rename(bin / folder.name))
