"""Files that a stack reaches by relative paths, such as templates, local modules and variable files."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cloudres_cdktf.config.context import FOLDER_DEPTH
from cloudres_cdktf.config.files.carried_files import (
    SELECTED_WORKSPACE,
    is_never_searched,
    is_reserved,
    levels_up,
    matches,
    start_of,
)
from cloudres_cdktf.config.files.written_files import WRITTEN_RECORD
from cloudres_cdktf.config.outdir import COPIED_RECORD, recorded_copies
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions import StringRef, derive, literal
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.schema.model import STRING
from cloudres_cdktf.tree.base.places import path_for, place_of
from cloudres_cdktf.tree.elements.assets.exclusions import is_output, is_plan, is_state
from cloudres_cdktf.tree.elements.assets.listing import Entry, entries_of
from cloudres_cdktf.tree.elements.assets.writers import FileWriter, folder_depth, stack_folder_in


class SourceFolder(FileWriter):
    """Copies files from `path` into the stack's folder at each synthesis, under the same relative paths.

    `include` has paths of files and folders, in which `*` matches any text, `/` too. `written` has those of
    files that Terraform writes, which the commands copy back after an apply.

    A path may reach as many folders up as `stackFolderDepth` in the stack's context makes room for.
    Top-level configuration, state, `.git`, `.terraform`, virtual environments and the output folder are left
    out. A `written` file is copied in when the original is the newer, and `cloudres destroy` deletes it in
    both places.

    A run on another machine, such as on HCP Terraform, receives the copies in the stack's folder, but not
    those above it, nor what `origin` and `path_to` lead to. To use `path_to` as a module's source, also give
    the module `skip_asset_creation_from_local_modules=True`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        path: str | os.PathLike[str],
        include: Sequence[str] = (),
        written: Sequence[str] = (),
    ) -> None:
        where = path_for(self, scope, id)
        self._path = Path(path).resolve()
        if not self._path.is_dir():
            raise InputError(f"{where}: path: {self._path} is not a folder.")
        self._include = _checked(include, folder_depth(scope), f"{where}: include")
        self._written = _checked(written, folder_depth(scope), f"{where}: written")
        self._outdir = Path(place_of(scope).app.outdir).resolve()
        self._published = stack_folder_in(self._outdir, scope)
        super().__init__(scope, id)

    @property
    def origin(self) -> StringRef:
        """The absolute path of the folder, for what is used where it is."""
        origin: StringRef = derive(STRING, "{0}", literal(self._path.as_posix()))
        return origin

    def path_to(self, path: str) -> str:
        """A path in the folder as Terraform reaches it from the stack's, which suits a module's source."""
        relative = Path(os.path.relpath(self._path / path, self._published)).as_posix()
        return relative if relative.startswith("../") else f"./{relative}"

    def _write_files(self, stack_folder: Path) -> None:
        try:
            self._copy(stack_folder)
        except OSError as error:
            raise SynthError(f"{place_of(self).path}: {error.filename}: {error.strerror}.") from None

    def _copy(self, stack_folder: Path) -> None:
        written = set(self._matches(self._written))
        copied = set(self._matches(self._include)) - written
        stack_folder.mkdir(parents=True, exist_ok=True)
        folder = self._published.relative_to(self._outdir)
        # What was a plain copy until now is about to be removed.
        earlier = recorded_copies(self._outdir, folder)
        lacking = {name for name in written if folder / name in earlier or self._is_newer(name)}
        for name in copied | lacking:
            (stack_folder / name).parent.mkdir(parents=True, exist_ok=True)
            (stack_folder / name).unlink(missing_ok=True)
            shutil.copy2(self._path / name, stack_folder / name)
        if self._written:
            note = WRITTEN_RECORD.format(self.node.addr[-8:])
            content = {"origin": os.path.relpath(self._path, self._published), "patterns": self._written}
            (stack_folder / note).write_text(json.dumps(content), encoding="utf-8")
            copied.add(note)
        (stack_folder / self._record).write_text(json.dumps(sorted(copied)), encoding="utf-8")

    @property
    def _record(self) -> str:
        return COPIED_RECORD.format(self.node.addr[-8:])

    def _is_newer(self, name: str) -> bool:
        copy = Path(os.path.normpath(self._published / name))
        return not copy.exists() or copy.stat().st_mtime_ns < (self._path / name).stat().st_mtime_ns

    def _write_into_output(self, outdir: str) -> None:
        """A stock App removes nothing."""
        record = self._published / self._record
        for name in json.loads(record.read_bytes()) if record.exists() else ():
            (self._published / name).unlink(missing_ok=True)
        super()._write_into_output(outdir)

    def _matches(self, patterns: Iterable[str]) -> Iterator[str]:
        for pattern in patterns:
            for file in self._files(self._path / start_of(pattern)):
                name = file.relative_to(self._path).as_posix()
                if matches(name, pattern):
                    name = self._shortest(name)
                    if not is_reserved(name) or pattern == SELECTED_WORKSPACE:
                        yield name

    def _shortest(self, name: str) -> str:
        """A path that leaves the stack's folder may lead back into it."""
        copy = Path(os.path.normpath(self._published / name))
        if not (name.startswith("../") and copy.is_relative_to(self._published)):
            return name
        inside = copy.relative_to(self._published).as_posix()
        if os.path.normpath(self._path / name) != os.path.normpath(self._path / inside):
            raise SynthError(
                f"{place_of(self).path}: include: the stack's own folder is in the place of {name}. "
                "Give the stack another id."
            )
        return inside

    def _files(self, start: Path) -> list[Path]:
        entries = entries_of(start, is_left_out=self._is_skipped) if start.exists() else []
        return [entry.source for entry in entries if entry.kind == "file"]

    def _is_skipped(self, entry: Entry) -> bool:
        if entry.kind != "folder":
            # A folder above may hold any other configuration.
            is_above = ".." in entry.source.relative_to(self._path).parts
            return is_above and (is_state(entry) or is_plan(entry))
        if not os.access(entry.source, os.R_OK | os.X_OK):
            return True
        return is_never_searched(entry.source) or is_output(entry, [self._outdir])


def _checked(patterns: Sequence[str], depth: int, where: str) -> list[str]:
    if isinstance(patterns, str) or not all(isinstance(pattern, str) for pattern in patterns):
        raise InputError(f"{where}: expected a list of strings.")
    for pattern in patterns:
        path = Path(pattern)
        is_beside = levels_up(path.as_posix()) <= depth and os.path.normpath(path) == str(path)
        if path.is_absolute() or (".." in path.parts and not is_beside):
            raise InputError(
                f'{where}: {pattern} is outside the folder. Use path_to or origin, or set "{FOLDER_DEPTH}" '
                "in the context of the stack, under cloudres_cdktf.App."
            )
    return [Path(pattern).as_posix() for pattern in patterns]
