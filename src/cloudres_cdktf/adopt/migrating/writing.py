"""Changes all of a project's files or none, and keeps the originals."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.common.files import replace_bytes
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Interruption

_BACKUPS = ".cloudres/before-migration"


class FileEdit(NamedTuple):
    path: Path
    old: bytes | None
    """Like `new`, None where there is no such file."""
    new: bytes | None


def edit_towards(real: Path, copy: Path) -> FileEdit:
    return FileEdit(real, _content(real), _content(copy))


class FolderCopy:
    """A copy of a folder, which tells what was changed in it."""

    def __init__(self, real: Path, copy: Path) -> None:
        self._real, self._copy = real, copy
        if real.is_dir():
            shutil.copytree(real, copy, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
        self._as_copied = self._stamps()

    def edits(self) -> list[FileEdit]:
        touched = sorted({name for name, _ in self._as_copied.items() ^ self._stamps().items()})
        edits = (edit_towards(self._real / name, self._copy / name) for name in touched)
        return [edit for edit in edits if edit.old != edit.new]

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        files = ((path, path.lstat()) for path in self._copy.rglob("*") if path.is_file())
        return {path.relative_to(self._copy): (status.st_ino, status.st_mtime_ns) for path, status in files}


def write_all(root: Path, edits: Sequence[FileEdit]) -> Path:
    """Gives the folder of the originals."""
    for edit in edits:
        if _content(edit.path) != edit.old:
            raise CloudresError(f"{edit.path} changed meanwhile. Nothing was written; run this again.")
    parent = root / _BACKUPS
    backup = next(path for number in itertools.count(1) if not (path := parent / str(number)).exists())
    done: list[FileEdit] = []
    # Ctrl-C waits until the project is whole.
    with Interruption().catching_signals():
        try:
            backup.mkdir(parents=True)
            (backup / ".gitignore").write_bytes(b"*\n")
            for edit in edits:
                if edit.old is not None:
                    _kept(root, backup, edit).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(edit.path, _kept(root, backup, edit))
            # Removals go last, so that a run that is killed leaves both kinds of bindings and not neither.
            for edit in sorted(edits, key=lambda edit: edit.new is None):
                done.append(edit)
                _put(root, edit.path, edit.new)
        except OSError as error:
            _restore(root, backup, done)
            raise CloudresError(
                f"Cannot write {done[-1].path if done else backup}: {error.strerror}. Nothing was changed."
            ) from None
    return backup


def _restore(root: Path, backup: Path, done: Sequence[FileEdit]) -> None:
    """By renaming, which needs no room on a disk that is full."""
    try:
        for edit in reversed(done):
            if edit.old is None:
                _put(root, edit.path, None)
            elif _content(edit.path) != edit.old:
                edit.path.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(_kept(root, backup, edit), edit.path)
    except OSError as error:
        raise CloudresError(
            f"Writing failed, and so did undoing it ({error}). The remaining originals are in {backup}."
        ) from None
    shutil.rmtree(backup, ignore_errors=True)
    _remove_empty(root, backup.parent)


def _kept(root: Path, backup: Path, edit: FileEdit) -> Path:
    parts = Path(os.path.relpath(edit.path, root)).parts
    return backup.joinpath(*("outside" if part == ".." else part for part in parts))


def _put(root: Path, path: Path, content: bytes | None) -> None:
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_bytes(path, content)
    elif path.is_file():
        path.unlink()
    # Python would trust stale bytecode of the same size and second, and take its folder for a package.
    for compiled in (path.parent / "__pycache__").glob("*.pyc") if path.suffix == ".py" else ():
        if compiled.name.partition(".")[0] == path.stem:
            with suppress(OSError):
                compiled.unlink()
                compiled.parent.rmdir()
    _remove_empty(root, path.parent)


def _remove_empty(root: Path, folder: Path) -> None:
    with suppress(OSError):
        while folder != root:
            folder.rmdir()
            folder = folder.parent


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
