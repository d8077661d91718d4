"""Puts a package's files in place. What we did not write, or what was edited since, is never lost."""

from __future__ import annotations

import glob
import itertools
import os
import shutil
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from importlib.util import cache_from_source
from pathlib import Path

import attrs

from cloudres_cdktf.codegen import HEADER
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import cdktf_output
from cloudres_cdktf.fetch.records import RECORD_FOLDER, Record, digest, package_folder, record_path


class Backup:
    """Where one run keeps the files that it displaced. Git ignores it."""

    def __init__(self, bindings: Path) -> None:
        self._bindings = bindings

    @cached_property
    def folder(self) -> Path:
        parent = self._bindings / RECORD_FOLDER / "replaced"
        parent.mkdir(parents=True, exist_ok=True)
        (parent / ".gitignore").write_text("*\n", encoding="utf-8")
        return next(path for number in itertools.count(1) if not (path := parent / str(number)).exists())

    def keep(self, path: Path) -> None:
        copy = self.folder / path.relative_to(self._bindings)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)


class Placement:
    """The changes that take a package from its old files to new ones. Creating it changes nothing."""

    def __init__(
        self, bindings: Path, record: Record, files: Mapping[str, bytes], old: Record | None
    ) -> None:
        self._bindings = bindings
        self._folder = package_folder(bindings, record.package)
        self.record = attrs.evolve(record, files={name: digest(files[name]) for name in sorted(files)})
        self._old_digests = old.files if old else {}
        self.from_cdktf = cdktf_output.generated_files(self._folder) if files else []
        self.edited: list[Path] = []
        self._writes: dict[str, bytes] = {}
        self._removals: list[Path] = []

        if files:
            self._refuse_shadowing(files)
        for name, content in files.items():
            if not os.path.lexists(self._folder / name) or self._may_replace(name):
                self._writes[name] = content
        for name in sorted(self._old_digests.keys() - files.keys()):
            if self._may_remove(name):
                self._removals.append(self._folder / name)

    def apply(self, backup: Backup) -> None:
        """Each module stands alone and is replaced whole, so the package imports at every moment."""
        pending = attrs.evolve(self.record, complete=False, files={**self.record.files, **self._old_digests})
        pending.write(self._bindings)
        for path in [*self.edited, *self.from_cdktf]:
            backup.keep(path)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._drop_bytecode()
        # CDKTF's modules need their own `__init__.py` for as long as they are there.
        for name in sorted(self._writes.keys() - {"__init__.py"}):
            self._write(name)
        for path in self.from_cdktf:
            if path.parent != self._folder or path.name not in self.record.files:
                _remove(path, self._bindings)
            elif path.name in self._writes:
                self._write(path.name)
        if "__init__.py" in self._writes:
            self._write("__init__.py")
        for path in self._removals:
            _remove(path, self._bindings)
        if self.record.files:
            self.record.write(self._bindings)
        else:
            _remove(record_path(self._bindings, self.record.package), self._bindings)
            _remove_empty_folders(self._folder, self._bindings)

    def _write(self, name: str) -> None:
        draft = self._folder / f".cloudres-{os.getpid()}"
        try:
            draft.write_bytes(self._writes[name])
            draft.replace(self._folder / name)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def _drop_bytecode(self) -> None:
        """Python would trust it for a file of the same size that was written in the same second."""
        for compiled in self._folder.glob("__pycache__/*.pyc"):
            if f"{compiled.name.partition('.')[0]}.py" in self._writes:
                compiled.unlink(missing_ok=True)
        for name in self._writes if sys.pycache_prefix else ():
            Path(cache_from_source(self._folder / name)).unlink(missing_ok=True)

    def _may_replace(self, name: str) -> bool:
        """False if the file is already right."""
        path = self._folder / name
        content = path.read_bytes() if path.is_file() else None
        found = None if content is None else digest(content)
        if found == self.record.files[name]:
            return False
        if content is None or path.is_symlink():
            raise _in_the_way(path, self.record)
        if found != self._old_digests.get(name) and path not in self.from_cdktf:
            if not _is_generated(content):
                raise _in_the_way(path, self.record)
            self.edited.append(path)
        return True

    def _may_remove(self, name: str) -> bool:
        path = self._folder / name
        if path.is_symlink() or not path.is_file():
            return False
        content = path.read_bytes()
        if digest(content) == self._old_digests[name]:
            return True
        if _is_generated(content):
            self.edited.append(path)
        return _is_generated(content)

    def _refuse_shadowing(self, names: Collection[str]) -> None:
        """Python imports only one of `x.py` and `x/`."""
        folder = self._folder
        while folder != self._bindings:
            for path in (folder, folder.with_name(f"{folder.name}.py")):
                if path.is_file():
                    raise _in_the_way(path, self.record)
            folder = folder.parent
        replaced = set(self.from_cdktf)
        for package in sorted(self._folder.glob("*/__init__.py")):
            if f"{package.parent.name}.py" in names and package not in replaced:
                raise _in_the_way(package, self.record)


def _is_generated(content: bytes) -> bool:
    return HEADER.strip().encode() in content[:500]


def _in_the_way(path: Path, record: Record) -> CloudresError:
    return CloudresError(
        f"{path} is in the way of the bindings for {record.package}, and `cloudres get` did not write it. "
        "Move or rename it. Nothing was changed."
    )


def _remove(path: Path, bindings: Path) -> None:
    path.unlink(missing_ok=True)
    if path.suffix == ".py":
        for compiled in path.parent.glob(f"__pycache__/{glob.escape(path.stem)}.*.pyc"):
            compiled.unlink(missing_ok=True)
    _remove_empty_folders(path.parent, bindings)


def _remove_empty_folders(folder: Path, bindings: Path) -> None:
    with suppress(OSError):
        (folder / "__pycache__").rmdir()
    with suppress(OSError):
        while folder != bindings:
            folder.rmdir()
            folder = folder.parent
