"""`TerraformAsset`, and the construct that ships a stack's local modules."""

from __future__ import annotations

import os
import posixpath
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.context import MODULE_HASH
from cloudres_cdktf.config.naming import logical_id
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError, InputError, SynthError
from cloudres_cdktf.expressions import literal
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import context, path_for, place_of, stack_of
from cloudres_cdktf.tree.base.standins import StandIn
from cloudres_cdktf.tree.elements.assets.contents import AssetContents
from cloudres_cdktf.tree.elements.assets.exclusions import Exclusions
from cloudres_cdktf.tree.elements.assets.hashes import is_folder_name
from cloudres_cdktf.tree.elements.assets.listing import copy_entries
from cloudres_cdktf.tree.elements.assets.sharing import WrittenAsset, share, with_folder
from cloudres_cdktf.tree.elements.assets.writers import FileWriter, stack_folder_in

AssetType = core.AssetType


class TerraformAsset(StandIn, core.TerraformAsset, stands_for="TerraformAsset"):
    """A file, a folder or a zip of a folder, which each synthesis puts into the stack's folder.

    A relative `path` starts at the folder of `cdktf.json`. `exclude` has gitignore patterns.

    Without a `cdktf.json`, the path starts at the working directory. `type` is `AssetType.FILE` or
    `DIRECTORY` by default, whichever the path is, and `ARCHIVE` zips a folder. `asset_hash` is a text to
    use in place of the computed hash. A folder is put at `assets/ID/HASH`, and a file or `archive.zip`
    inside that.

    A folder's asset never holds these:

    - State with its backups, lock files and workspace folders: names that match `*.tfstate*` (except `.tf`,
      `.tofu` and `.py` files) or `.*.lock.info`, and any file that starts as state does.
    - Saved plans under any name, also as JSON, the folders of `diff --save`, and the output folder of any
      app.
    - `.git`, `.terraform`, the project's `.cloudres`, `cloudres.lock` and `cloudres.lookups.json`.

    These files of a folder are an error until a pattern names them, and one that takes in everything, such
    as `!src/**`, does not count:

    - `.env`, `*.env`, `.envrc`, and `.env.*` unless it ends in `.example`, `.sample`, `.template` or
      `.dist`.
    - `*.tfvars`, `*.tfvars.json`, `*.tfbackend`, `.terraformrc`, `terraform.rc` and
      `credentials.tfrc.json`.
    - `.netrc`, `.pypirc`, `.git-credentials`, `id_rsa`, `id_ecdsa` and `id_ed25519`.

    The same files give the same archive on any machine. Entries are sorted and have one date, and their
    permissions are 755 or 644. One pinned version of libdeflate compresses them, because the output of zlib
    depends on how Python was built. Names must be UTF-8, and an archive and each file in it must be smaller
    than 4 GiB.

    A symbolic link is replaced by a copy of what it leads to, so you can link shared code into a function's
    folder. An archive keeps a relative link that stays inside it. A link that would lead nowhere is an
    error.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        path: str | os.PathLike[str],
        asset_hash: str | None = None,
        type: AssetType | None = None,
        exclude: Iterable[str] = (),
    ) -> None:
        where = path_for(self, scope, id)
        self._owner = stack_of(scope)
        with reporting(InputError, f"{where}: exclude"):
            is_excluded = Exclusions(checked_patterns(exclude))
        with reporting(InputError, f"{where}: path"):
            source = located(path, scope)
        self._contents = AssetContents(source, is_excluded, output_folders(scope))
        self._type = self._checked_type(type, where)
        if asset_hash:
            self._hash = _checked_hash(asset_hash, where)
        else:
            with reporting(InputError, f"{where}: path"):
                self._hash = self._contents.hash(archived=self._type is AssetType.ARCHIVE)
        self._join_tree(scope, id)

    @property
    def path(self) -> str:
        """Where Terraform finds the asset, relative to the stack's folder."""
        return literal(self._written_path())

    @property
    def file_name(self) -> str:
        return "archive.zip" if self._type is AssetType.ARCHIVE else self._contents.source.name

    @property
    def asset_hash(self) -> str:
        return self._hash

    @asset_hash.setter
    def asset_hash(self, value: str) -> None:
        self._hash = _checked_hash(value, place_of(self).path)

    @property
    def type(self) -> AssetType:
        return self._type

    @type.setter
    def type(self, value: AssetType) -> None:
        self._type = self._checked_type(value, place_of(self).path)

    def _checked_type(self, given: object, where: str) -> AssetType:
        source = self._contents.source
        is_file = source.is_file()
        if given is None:
            return AssetType.FILE if is_file else AssetType.DIRECTORY
        if not isinstance(given, AssetType):
            raise InputError(
                f"{where}: type: expected an AssetType, such as AssetType.ARCHIVE, got {given!r}."
            )
        if is_file != (given is AssetType.FILE):
            found, fitting = ("file", "FILE") if is_file else ("folder", "DIRECTORY or AssetType.ARCHIVE")
            raise InputError(f"{where}: type: {source} is a {found}, so its type is AssetType.{fitting}.")
        return given

    def _logical_id(self) -> str:
        return str(self._owner.get_logical_id(self.node))

    def _written_path(self) -> str:
        name = "" if self._type is AssetType.DIRECTORY else self.file_name
        return posixpath.normpath(f"assets/{self._logical_id()}/{self._hash}/{name}")

    def _write_files(self, stack_folder: Path) -> None:
        with reporting(SynthError, place_of(self).path):
            self._contents.write(
                stack_folder / self._written_path(), archived=self._type is AssetType.ARCHIVE
            )

    def _keep_oldest_path(self, stack_folder: Path, text: str) -> str:
        """The stack's JSON with the path from before `moved_from`, which may come after `path` is read."""
        place = self._tree_place
        oldest = place.record.history.oldest(place.ids)
        if logical_id(oldest) == self._logical_id() or self._logical_id() != logical_id(place.ids):
            return text
        folder, earlier = (
            posixpath.normpath(f"assets/{name}/{self._hash}")
            for name in (self._logical_id(), logical_id(oldest))
        )
        # The new folder stays for other stacks, and for text that was made from the path.
        shutil.copytree(stack_folder / folder, stack_folder / earlier, symlinks=True, dirs_exist_ok=True)
        return with_folder(text, folder, earlier)

    def _write_into_output(self, outdir: str) -> None:
        """A stock App calls this, and leaves it to each asset to remove its earlier versions."""
        stack_folder = stack_folder_in(Path(outdir), self)
        # An id with no ASCII in it gives no folder of its own.
        shutil.rmtree(
            stack_folder / "assets" / (self._logical_id() or self._hash.strip("/")), ignore_errors=True
        )
        self._write_files(stack_folder)


class LocalModules(FileWriter):
    """One to a stack, made when it first calls a listed module."""

    ID = "__local_modules"

    def __init__(self, stack: Construct, listed: Sequence[Path], project: Path) -> None:
        # The bundler reads HCL, which most apps never load.
        from cloudres_cdktf.tree.elements.assets.bundles import Bundler

        self.bundler = Bundler(listed, project, output_folders(stack), context(stack, MODULE_HASH))
        super().__init__(stack, self.ID)

    def _write_files(self, stack_folder: Path) -> None:
        with reporting(SynthError, f"{place_of(place_of(self).stack).path}: local modules"):
            for bundle in self.bundler.bundles:
                shutil.rmtree(stack_folder / bundle.path, ignore_errors=True)
                copy_entries(bundle.entries, stack_folder / bundle.path)


def local_module_source(module: Construct, source: str, project: Path) -> str:
    """The `source` that reaches a local module from the stack's folder. The given one starts at `project`.

    A module that cdktf.json lists is copied, if the app runs beside that file. Others are used in place.
    """
    place = place_of(module)
    folder = Path(os.path.abspath(project / source))
    listed = [
        Path(os.path.abspath(entry["source"] if isinstance(entry, Mapping) else entry))
        for entry in context(place.stack, "cdktfRelativeModules") or ()
    ]
    if project != Path.cwd() or not any(folder.is_relative_to(top) for top in listed):
        stack_folder = stack_folder_in(Path(place.app.outdir), module)
        relative = Path(os.path.relpath(folder, stack_folder)).as_posix()
        return relative if relative.startswith("../") else f"./{relative}"
    with reporting(InputError, f"{place.path}: source"):
        holder: Any = place.stack.node.try_find_child(LocalModules.ID)
        bundler = (holder or LocalModules(place.stack, listed, project)).bundler
        return bundler.bundle_for(folder).source_of(folder)


def share_assets(assets: Iterable[Any], staging: Path, texts: Mapping[Path, str]) -> None:
    """Copies written assets to the other stacks that name them. `texts` has each stack's JSON by folder."""

    def written(asset: Any) -> WrittenAsset:
        path = asset._written_path() if is_ours(asset) else asset.path
        folder = path if asset.type is AssetType.DIRECTORY else posixpath.dirname(path)
        return WrittenAsset(place_of(asset).path, stack_folder_in(staging, asset), folder)

    share(map(written, assets), texts)


def output_folders(scope: Construct) -> frozenset[Path]:
    outdirs = {Path(place_of(scope).app.outdir)}
    # A test synthesizes somewhere else, and the project's output is still there.
    if project := Project.locate():
        outdirs.add(Project.read(project).output)
    return frozenset(folder.resolve() for folder in outdirs)


def located(path: object, scope: Construct) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise CloudresError(f"expected a string or a Path, got {type(path).__name__}.")
    source = Path(path)
    if not source.is_absolute():
        project_file = context(scope, "cdktfJsonPath")
        top = Path(project_file).parent if project_file else Project.locate() or Path.cwd()
        source = Path(os.path.abspath(top / source))
    source.stat()
    return source


def checked_patterns(exclude: object) -> list[str]:
    patterns: list[Any] = (
        list(exclude) if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [None]
    )
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise CloudresError('expected a list of strings, such as ["*.pyc", "/tests"].')
    return patterns


def _checked_hash(value: object, where: str) -> str:
    if not isinstance(value, str) or "${" in value:
        raise InputError(f"{where}: asset_hash: expected plain text, since it names a folder at synthesis.")
    if not is_folder_name(value):
        raise InputError(f"{where}: asset_hash: {value!r} cannot name a folder.")
    return value


@contextmanager
def reporting(kind: type[CloudresError], where: str) -> Iterator[None]:
    try:
        yield
    except CloudresError as error:
        raise kind(f"{where}: {error}") from None
    except OSError as error:
        raise kind(f"{where}: {error.filename}: {error.strerror}.") from None
