"""Copies of the local modules that a project lists, which keep their places relative to each other."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.config.files.module_files import local_calls
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.exclusions import is_output, is_state, may_hold_secrets
from cloudres_cdktf.tree.elements.assets.hashes import digest, hash_of, is_folder_name
from cloudres_cdktf.tree.elements.assets.listing import Entry, entries_of, refuse_broken_links

# The logical id that CDKTF gives to this asset in every stack.
_FOLDER = "assets/__cdktf_module_asset_26CE565C"


class Bundle(NamedTuple):
    root: Path
    """The folder that the copy stands for."""
    path: str
    """Where the copy lies in the stack's folder."""
    entries: list[Entry]

    def source_of(self, module: Path) -> str:
        return f"./{Path(self.path, module.relative_to(self.root)).as_posix()}"


class Bundler:
    """Gives each module the bundle of all listed ones, in the layout that CDKTF gives it.

    A module that needs more than that bundle holds gets a wider one, so that the others' paths stay.
    All paths given to it are absolute and free of `..`.
    """

    def __init__(
        self, listed: Sequence[Path], project: Path, outdirs: frozenset[Path], static_hash: str | None
    ) -> None:
        if static_hash is not None and not is_folder_name(static_hash):
            raise CloudresError(f"cdktfStaticModuleAssetHash is {static_hash!r}, which cannot name a folder.")
        self._project, self._outdirs, self._static_hash = project, outdirs, static_hash
        for folder in listed:
            if not folder.is_dir():
                raise CloudresError(f"{folder} is in terraformModules in cdktf.json, but is not a folder.")
        self._listed = {folder: folder for folder in listed}
        # CDKTF compares text, so that it takes `net` for the folder that holds both `net` and `net2`.
        tops = (listed[0], *listed[0].parents)
        self._root = next(top for top in tops if all(str(folder).startswith(str(top)) for folder in listed))
        self._usual = {folder: folder for folder in listed if folder.is_relative_to(self._root)}
        self._by_module: dict[Path, Bundle] = {}
        self._by_folders: dict[frozenset[Path], Bundle] = {}

    @property
    def bundles(self) -> Iterable[Bundle]:
        return self._by_folders.values()

    def bundle_for(self, module: Path) -> Bundle:
        if module not in self._by_module:
            needed = _with_callees(module)
            is_usual = all(_is_below(folder, self._usual) for folder in needed)
            folders = _outermost(self._usual if is_usual else needed | self._listed)
            key = frozenset(folders)
            if key not in self._by_folders:
                self._by_folders[key] = (
                    self._usual_bundle(folders) if is_usual else self._wide_bundle(folders)
                )
            self._by_module[module] = self._by_folders[key]
        return self._by_module[module]

    def _usual_bundle(self, folders: Mapping[Path, Path]) -> Bundle:
        entries = self._entries(self._root, folders)
        return Bundle(self._root, f"{_FOLDER}/{self._static_hash or hash_of(entries)}", entries)

    def _wide_bundle(self, folders: Mapping[Path, Path]) -> Bundle:
        root = Path(os.path.commonpath(list(folders)))
        entries = self._entries(root, folders)
        if self._static_hash is None:
            return Bundle(root, f"{_FOLDER}/{hash_of(entries)}", entries)
        names = sorted(os.fsencode(folder.relative_to(root).as_posix()) + b"\0" for folder in folders)
        return Bundle(root, f"{_FOLDER}/{self._static_hash}-{digest(names)[:8]}", entries)

    def _holds_state(self, folder: Path) -> bool:
        """Such a folder changes with every deploy."""
        changing = (self._project.resolve(), *self._outdirs)
        return any(path.is_relative_to(folder.resolve()) for path in changing)

    def _entries(self, root: Path, folders: Mapping[Path, Path]) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for folder, source in folders.items():
            place = folder.relative_to(root)
            for above in [*reversed(place.parents), place][1:]:
                entries[above.as_posix()] = Entry(above.as_posix(), "folder", root / above, 0o755)
            for entry in self._entries_of_module(source):
                name = (place / entry.name).as_posix()
                entries[name] = entry._replace(name=name)
        return list(entries.values())

    def _entries_of_module(self, folder: Path) -> list[Entry]:
        # Whatever a module brings along is its data, unless the module is the project's own folder.
        holds_state = self._holds_state(folder)
        entries = entries_of(
            folder,
            is_left_out=lambda entry: (
                is_output(entry, self._outdirs)
                or (holds_state and (is_state(entry) or may_hold_secrets(entry)))
            ),
        )
        refuse_broken_links(entries)
        return entries


def _with_callees(module: Path) -> dict[Path, Path]:
    """A module and all that it calls, each by its place in a copy, with the folder that has its files.

    The two differ behind a symbolic link, since Terraform takes `..` from the folder that a link leads to.
    """
    found: dict[Path, Path] = {}

    def visit(place: Path, folder: Path, callers: tuple[Path, ...]) -> None:
        if place in found or folder in callers:
            return
        found[place] = folder
        # Terraform has the better message for a module that is missing or cannot be read.
        with suppress(CloudresError, OSError):
            for call in local_calls(folder):
                callee = Path(os.path.realpath(folder / call))
                if callee.is_dir():
                    visit(Path(os.path.normpath(place / call)), callee, (*callers, folder))

    visit(module, module.resolve(), ())
    return found


def _is_below(folder: Path, tops: Iterable[Path]) -> bool:
    return any(folder.is_relative_to(top) for top in tops)


def _outermost(folders: Mapping[Path, Path]) -> dict[Path, Path]:
    return {
        folder: source
        for folder, source in folders.items()
        if not any(parent in folders for parent in folder.parents)
    }
