"""Finds the environments that a folder's variable and backend files describe, as cdktf.json lists them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt.convert.files.origin import STATE_FILE, WORKSPACES, Origin
from cloudres_cdktf.config.files.carried_files import is_never_searched
from cloudres_cdktf.config.files.module_files import configuration_files
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import constant, parse_file, syntax

_DEEPEST = 2
_SETTINGS = re.compile(r".+\.(tfvars|tfvars\.json|tfbackend|hcl|conf)")
_LOADED_ANYWAY = re.compile(r"(terraform|.*\.auto)\.tfvars(\.json)?")
# These say what a file is, and not whose.
_GENERIC = re.compile(
    r"terraform|auto|json|hcl|conf(igs?)?|(tf)?(vars?|backends?)|variables|values|settings|secrets?"
    r"|env(ironment)?s?|stages|workspaces|common|shared|global"
)
_SAMPLES = {"example", "examples", "sample", "template", "test-fixtures"}


@attrs.define
class _Files:
    variables: list[Path] = attrs.Factory(list)
    backend: list[Path] = attrs.Factory(list)


@attrs.frozen
class Environments:
    origin: Origin
    backend: syntax.Block | None
    reads_workspace: bool
    project: Path
    """The folder that the paths start at."""

    def entries(self) -> dict[str, dict[str, Any]]:
        found: dict[str, _Files] = {}
        for file in self._candidates():
            name, is_backend = self._owner(file)
            if name is not None:
                files = found.setdefault(name, _Files())
                (files.backend if is_backend else files.variables).append(file)
        shared = found.pop("", None)
        if shared and not found:
            found["default"] = _Files()
        shared = shared or _Files()
        by_workspace = self.reads_workspace or self.origin.workspace in found.keys() - {DEFAULT_WORKSPACE}
        return {
            name: self._entry(name, shared, own, by_workspace=by_workspace)
            for name, own in sorted(found.items())
        }

    def _entry(self, name: str, shared: _Files, own: _Files, *, by_workspace: bool) -> dict[str, Any]:
        files = [*shared.backend, *own.backend]
        settings = [self._relative(file) for file in files]
        if self._backend_type == "local":
            has_workspace = (self.origin.folder / WORKSPACES / name).is_dir()
            settings += self._local_path(files)
        else:
            has_workspace = by_workspace and not own.backend
        other = DEFAULT_WORKSPACE if self.origin.workspace != DEFAULT_WORKSPACE else ""
        entry = {
            "workspace": name if has_workspace else other,
            "backendConfig": settings,
            "varFiles": [self._relative(file) for file in (*shared.variables, *own.variables)],
        }
        return {key: value for key, value in entry.items() if value}

    def _local_path(self, files: list[Path]) -> list[str]:
        """A state's path started at the configuration's folder, and would now start at the project's."""
        bodies = [*filter(None, [self.backend]), *map(parse_file, files)]
        paths = [str(constant(body.attributes["path"].value)) for body in bodies if "path" in body.attributes]
        if not (files or self.origin.initialized_state):
            return []
        path = paths[-1] if paths else STATE_FILE
        return [f"path={path if os.path.isabs(path) else self._relative(self.origin.folder / path)}"]

    @property
    def _backend_type(self) -> str:
        return "".join(self.backend.labels) if self.backend else "local"

    def _candidates(self) -> Iterator[Path]:
        """Outside folders that are modules of their own."""
        folders = [self.origin.folder]
        for _ in range(_DEEPEST + 1):
            entries = sorted(entry for folder in folders for entry in folder.glob("[!.]*"))
            yield from (entry for entry in entries if _SETTINGS.fullmatch(entry.name) and entry.is_file())
            folders = [
                e for e in entries if e.is_dir() and not (is_never_searched(e) or configuration_files(e))
            ]

    def _owner(self, file: Path) -> tuple[str | None, bool]:
        """The environment's name (empty for all, None for none), and whether the file sets the backend."""
        path = file.relative_to(self.origin.folder).as_posix()
        parts = re.split(r"[/.]", re.sub(r"(?<![a-z])backend[-_]|[-_]backend(?![a-z])", ".backend.", path))
        is_backend = "backend" in path or file.suffix in (".hcl", ".conf")
        if _LOADED_ANYWAY.fullmatch(path) or _SAMPLES.intersection(parts):
            return None, False
        if is_backend and not (self.backend and _has_backend_settings(file)):
            return None, False
        if parts[2:] and parts[-2:] == [self._backend_type, "tfbackend"]:
            del parts[-2]  # As in prod.s3.tfbackend.
        words = [part for part in parts if part and not _GENERIC.fullmatch(part)]
        return re.sub(r"[^\w-]", "-", "-".join(dict.fromkeys(words)), flags=re.ASCII), is_backend

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.project.resolve())).as_posix()


def shared_states(entries: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """A note for each group of environments that nothing here tells apart."""
    groups: dict[object, list[str]] = {}
    for name, entry in entries.items():
        place = (entry.get("workspace", DEFAULT_WORKSPACE), *entry.get("backendConfig", ()))
        groups.setdefault(place, []).append(name)
    for *names, last in groups.values():
        if names:
            yield (
                f"The environments {', '.join(names)} and {last} share a state, so a deploy of one would "
                "change the other's objects. Give each its own workspace or backendConfig."
            )


def _has_backend_settings(file: Path) -> bool:
    """Other tools keep files with the same endings, but none in `.tfbackend`, whose errors are raised."""
    if file.suffix == ".tfbackend":
        return bool(parse_file(file).items)
    with suppress(CloudresError):
        body = parse_file(file)
        values = [constant(argument.value) for argument in body.attributes.values()]
        return 0 < len(values) + len(body.blocks("workspaces")) == len(body.items)
    return False
