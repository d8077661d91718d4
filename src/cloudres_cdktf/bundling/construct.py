"""`PythonAsset`, and the archive that it builds."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from cloudres_cdktf.bundling.builds import built
from cloudres_cdktf.bundling.requirements import Dependencies
from cloudres_cdktf.config.context import SKIP_BUNDLING
from cloudres_cdktf.config.files.carried_files import is_never_searched
from cloudres_cdktf.errors import CloudresError, InputError, SynthError
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.tree.base.places import context, path_for, stack_of
from cloudres_cdktf.tree.elements.assets.archives import write_archive
from cloudres_cdktf.tree.elements.assets.constructs import (
    AssetType,
    TerraformAsset,
    checked_patterns,
    located,
    output_folders,
    reporting,
)
from cloudres_cdktf.tree.elements.assets.contents import AssetContents
from cloudres_cdktf.tree.elements.assets.exclusions import Exclusions
from cloudres_cdktf.tree.elements.assets.hashes import hash_of
from cloudres_cdktf.tree.elements.assets.listing import Entry

StrPath = str | os.PathLike[str]

# They differ from one checkout to the next.
_LOCAL_FILES = ("*.pyc", ".DS_Store", ".pytest_cache", ".mypy_cache", ".ruff_cache", "*.egg-info")
_PYTHON = re.compile(r"(?:python)?3\.(\d+)")
_PROCESSORS = {"x86_64": "x86_64", "arm64": "aarch64"}
_SKIPPED = "bundling-skipped"


class PythonAsset(TerraformAsset):
    """A zip of a function's code, its shared folders, and its dependencies for the machine that runs it.

    The content of `path` lies at the top. Each path in `include` keeps its name, or a dict gives it another.
    `requirements` is a requirements file or a uv project, and needs `python`, such as `"3.13"`. `platform` is
    `"x86_64"` or `"arm64"` for Linux, or any that uv knows. `exclude` has gitignore patterns.

    Virtual environments, Python's caches, a uv project's dependency groups and the commands that packages
    install into `bin/` are left out. A local package is not built, so ship it with `include`. Two sources
    for one path are an error. With `skipBundling` in the context, the hash and the checksum are
    `bundling-skipped`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        path: StrPath,
        requirements: StrPath | None = None,
        include: Iterable[StrPath] | Mapping[str, StrPath] = (),
        exclude: Iterable[str] = (),
        python: str | None = None,
        platform: str = "x86_64",
    ) -> None:
        where = path_for(self, scope, id)
        self._owner, self._type = stack_of(scope), AssetType.ARCHIVE
        with reporting(InputError, f"{where}: exclude"):
            is_excluded = _FunctionExclusions([*_LOCAL_FILES, *checked_patterns(exclude)])
        with reporting(InputError, f"{where}: path"):
            top = located(path, scope)
            sources = [("" if top.is_dir() else top.name, top)]
        with reporting(InputError, f"{where}: include"):
            sources += _included(include, scope)
        with reporting(InputError, f"{where}: requirements"):
            dependencies = None if requirements is None else Dependencies.read(located(requirements, scope))
        with reporting(InputError, where):
            target = _target(python, platform) if dependencies else None
            outdirs = output_folders(scope)
            code = [
                (entry._replace(name=f"{name}/{entry.name}".strip("/")), str(entry.source))
                for name, source in sources
                for entry in AssetContents(source, is_excluded, outdirs).entries(archived=False)
                if entry.kind == "file"
            ]
            _merged(code)
            is_skipped = context(scope, SKIP_BUNDLING)
            shipped = [source for _, source in sources]
            self._archive = None if is_skipped else _archive(code, dependencies, target, shipped)
        self._hash = self._archive.stem[:32].upper() if self._archive else _SKIPPED
        self._join_tree(scope, id)

    @property
    def checksum(self) -> str:
        """The archive's SHA-256 in base64, which is what Lambda's `source_code_hash` takes."""
        return base64.b64encode(bytes.fromhex(self._archive.stem)).decode() if self._archive else _SKIPPED

    def _checked_type(self, given: object, where: str) -> AssetType:
        if given is not AssetType.ARCHIVE:
            raise InputError(f"{where}: type: a PythonAsset is always an archive.")
        return AssetType.ARCHIVE

    def _write_files(self, stack_folder: Path) -> None:
        target = stack_folder / self._written_path()
        with reporting(SynthError, self._place()):
            target.parent.mkdir(parents=True, exist_ok=True)
            # Without the file, a deploy fails, where an archive without its dependencies would not.
            if self._archive:
                shutil.copyfile(self._archive, target)


class _FunctionExclusions(Exclusions):
    def __call__(self, entry: Entry) -> bool:
        return super().__call__(entry) or (entry.kind == "folder" and is_never_searched(entry.source))


def _included(include: object, scope: Construct) -> Iterator[tuple[str, Path]]:
    if isinstance(include, str) or not isinstance(include, Iterable):
        raise CloudresError('expected a list of paths, or a dict such as {"shared": "../libs/shared"}.')
    for given in include:
        source = located(include[given] if isinstance(include, Mapping) else given, scope)
        name = PurePosixPath(given if isinstance(include, Mapping) else source.name)
        if name.is_absolute() or ".." in name.parts or not (name.parts or source.is_dir()):
            raise CloudresError(f"{given!r} is no place inside the archive.")
        yield "/".join(name.parts), source


def _target(python: object, platform: object) -> tuple[str, str]:
    if not (version := isinstance(python, str) and _PYTHON.fullmatch(python)):
        raise CloudresError('python: give the version that runs the function as text, such as "3.13".')
    if not isinstance(platform, str):
        raise CloudresError('platform: expected text, such as "x86_64" or "arm64".')
    if processor := _PROCESSORS.get(platform):
        # Lambda's runtimes have glibc 2.34 since Python 3.12, and 2.26 before.
        platform = f"{processor}-manylinux_{'2_28' if int(version[1]) >= 12 else '2_17'}"
    return f"3.{version[1]}", platform


def _archive(
    code: list[tuple[Entry, str]],
    dependencies: Dependencies | None,
    target: tuple[str, str] | None,
    shipped: list[Path],
) -> Path:
    """In the cache, under the name of its SHA-256."""
    # Only a project has local packages, which must be among what is shipped.
    needs = dependencies and (dependencies.fingerprint, target, dependencies.lock and shipped)

    def build(folder: Path) -> None:
        files = list(code)
        if dependencies and target:
            from cloudres_cdktf.bundling import wheels  # An unchanged asset does without its imports.

            installed = built(needs, lambda into: wheels.install(dependencies, *target, shipped, into))
            files += wheels.installed_files(installed)
        write_archive(_merged(files), draft := folder / "draft")
        draft.rename(folder / f"{hashlib.sha256(draft.read_bytes()).hexdigest()}.zip")

    [archive] = built((hash_of(entry for entry, _ in code), needs), build).glob("*.zip")
    return archive


def _merged(files: Iterable[tuple[Entry, str]]) -> list[Entry]:
    """The files, each given with its origin, and the folders above them."""
    found: dict[str, tuple[Entry, str]] = {}
    for file, origin in files:
        parents = [str(parent) for parent in PurePosixPath(file.name).parents][:-1]
        for entry in (*(Entry(name, "folder", file.source, 0o755) for name in parents), file):
            if entry.name in found and "file" in (entry.kind, found[entry.name][0].kind):
                raise CloudresError(
                    f"{entry.name} would come from both {found[entry.name][1]} and {origin}. "
                    "Rename one of them, or leave it out."
                )
            found[entry.name] = entry, origin
    return [found[name][0] for name in sorted(found)]
