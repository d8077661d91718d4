"""Where a stack's state is, and what follows from that. It works on final Terraform JSON alone."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from cloudres_cdktf.config.blocks import COMMENT, blocks, objects
from cloudres_cdktf.config.context import FOLDER_DEPTH, SHARED_STATE, read_setting
from cloudres_cdktf.config.links import linked_sources
from cloudres_cdktf.config.state_names import DEFAULT_WORKSPACE as DEFAULT_WORKSPACE
from cloudres_cdktf.config.state_names import NAMERS, state_name
from cloudres_cdktf.errors import SynthError

COMPLETED_LATER = "CLOUDRES_PARTIAL_BACKENDS"
"""Set for an app by a command that has `--backend-config`, and so judges the backends itself."""

STATE_FILE = "terraform.tfstate"


class StateLocation(NamedTuple):
    backend: str
    """The backend's type, or `cloud`."""
    settings: Mapping[str, Any]
    directory: Path
    """Where Terraform runs, which is where relative paths start."""
    workspace: str = DEFAULT_WORKSPACE
    env: Mapping[str, str] = MappingProxyType({})
    """Terraform's variables, from which a backend takes the settings that it is not given."""

    def __repr__(self) -> str:
        return f"<StateLocation {self.name}>"

    @classmethod
    def of(cls, configuration: Mapping[str, Any], directory: Path, env: Mapping[str, str]) -> StateLocation:
        backend, settings = declared_backend(configuration) or ("local", {})
        return cls(backend, settings, directory, env=env)

    @property
    def name(self) -> str | None:
        """Equal for two locations that are one state. None while the settings are partial."""
        if self.backend != "local":
            return state_name(self.backend, self.settings, self.workspace, self.env)
        return None if "${" in str(self.file) else os.path.normcase(os.path.realpath(self.file))

    @property
    def is_understood(self) -> bool:
        """Whether another name is sure to mean another state."""
        return (self.backend == "local" or self.backend in NAMERS) and self.name is not None

    @property
    def is_hcp(self) -> bool:
        return self.backend in ("cloud", "remote")

    @property
    def file(self) -> Path:
        """Of the local backend."""
        if self.workspace != DEFAULT_WORKSPACE:
            return self.workspaces_folder / self.workspace / STATE_FILE
        return self.directory / str(self.settings.get("path") or STATE_FILE)

    @property
    def workspaces_setting(self) -> str:
        """Of the local backend. Commands put workspaces beside the state file, out of the output folder."""
        return str(self.settings.get("workspace_dir") or f"{self.settings.get('path') or STATE_FILE}.d")

    @property
    def workspaces_folder(self) -> Path:
        return self.directory / self.workspaces_setting

    @property
    def has_workspaces(self) -> bool:
        """Whether the selected workspace has any say in which state is meant."""
        named = any(item.get("name") for item in objects(self.settings.get("workspaces")))
        return self.backend not in ("http", "artifactory", "etcd") and not named

    def in_workspace(self, workspace: str) -> StateLocation:
        return self._replace(workspace=workspace)

    def same_states(self, other: StateLocation) -> bool:
        """Whether both lead to the same state in every workspace, as when only credentials differ."""
        pairs = [(self.in_workspace(name).name, other.in_workspace(name).name) for name in ("default", "any")]
        is_alike = self.backend == other.backend or (self.is_hcp and other.is_hcp)
        return is_alike and all(a == b for a, b in pairs) and pairs[1][0] is not None


def declared_backend(configuration: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The type and the settings of the `backend` or `cloud` block."""
    for block in blocks(configuration, "terraform"):
        declared = [("cloud", block.body.get("cloud"))]
        declared += [pair for item in objects(block.body.get("backend")) for pair in item.items()]
        for backend, bodies in declared:
            for body in objects(bodies) if backend != COMMENT else ():
                return backend, {k: v for k, v in body.items() if k != COMMENT and v is not None}
    return None


def default_backend(stack_id: str, folder: Path | str) -> dict[str, Any]:
    """The settings of the `local` backend of a stack that declares none, or one without a path.

    The state lies in `folder`. These are CDKTF's settings to the letter, since
    any other would make Terraform ask for a migration. Commands add `workspace_dir` when they run `init`.
    """
    return {"path": os.path.join(folder, f"terraform.{stack_id}.tfstate")}


def remote_state(producer_configuration: Mapping[str, Any], producer_directory: Path | str) -> dict[str, Any]:
    """The body of the `terraform_remote_state` data source by which another stack reads this one.

    Of the configuration, only the final `terraform` section is read. Of the directory, such as
    `stacks/NAME`, only the last part is: the reader's folder lies beside it.
    """
    return reading(StateLocation.of(producer_configuration, Path(producer_directory), {}))


def reading(location: StateLocation) -> dict[str, Any]:
    """`remote_state` for a location that may have been completed since synthesis."""
    backend, config = location.backend, dict(location.settings)
    if backend == "local":
        config.setdefault("path", STATE_FILE)
        for key in config.keys() & {"path", "workspace_dir"}:
            config[key] = _from_sibling(str(config[key]), location.directory.name)
    if "workspaces" in config:
        # A block in the backend, and an object in the data source.
        config["workspaces"] = {k: v for item in objects(config["workspaces"]) for k, v in item.items()}
    if backend == "cloud":
        if location.has_workspaces and location.workspace == DEFAULT_WORKSPACE:
            raise SynthError(
                f"Other stacks read {location.directory.name}, so its cloud backend must name one workspace. "
                "Use NamedCloudWorkspace in place of TaggedCloudWorkspaces."
            )
        backend, config["workspaces"] = (
            "remote",
            {"name": config.get("workspaces", {}).get("name") or location.workspace},
        )
        # Only a `cloud` block takes these from the environment.
        for key in ("hostname", "organization"):
            if value := location.env.get(f"TF_CLOUD_{key.upper()}"):
                config.setdefault(key, value)
    workspace = {"workspace": "${terraform.workspace}"} if location.has_workspaces else {}
    return {"backend": backend, "config": config, **workspace}


def _is_relative(path: str) -> bool:
    return not (os.path.isabs(path) or path.startswith("${"))


def _from_sibling(path: str, folder: str) -> str:
    if not _is_relative(path):
        return path
    moved = posixpath.normpath(f"../{folder}/{path}")
    return path if moved == posixpath.normpath(path) else moved


def refuse_relative_states(stack: str, configuration: Mapping[str, Any]) -> None:
    """For a stack whose folder lies deeper than the others', where such a path would mean another state."""
    links = linked_sources(configuration)
    read = (block.body for block in blocks(configuration, "data") if block.labels[1] in links)
    places = [declared_backend(configuration), *((body["backend"], body["config"]) for body in read)]
    for backend, settings in filter(None, places):
        for key in ("path", "workspace_dir") if backend == "local" else ():
            if key in settings and _is_relative(path := str(settings[key])):
                raise SynthError(
                    f'{stack} has "{FOLDER_DEPTH}" in its context, so it cannot use a state at the relative '
                    f"{key} {path}. Give that LocalBackend the absolute path of the state."
                )


def refuse_shared_state(
    configurations: Mapping[str, Mapping[str, Any]], outdir: Path | str, context: Mapping[str, Any]
) -> None:
    """Raise `SynthError` if two stacks would keep their state in one place.

    `configurations` is by stack name, and only each `terraform` section is read. `outdir` is the real output
    folder, not a staging one. Of the app's `context`, only the key `SHARED_STATE` is read.
    """
    if os.environ.get(COMPLETED_LATER) or "-backend-config" in os.environ.get("TF_CLI_ARGS_init", ""):  # noqa: SIM112
        return
    workspace = os.environ.get("TF_WORKSPACE") or DEFAULT_WORKSPACE
    names = {
        stack: StateLocation.of(configuration, Path(outdir, "stacks", stack), os.environ)
        .in_workspace(workspace)
        .name
        for stack, configuration in configurations.items()
    }
    refuse_shared_names(names, context)


def refuse_shared_names(names: Mapping[str, str | None], context: Mapping[str, Any]) -> None:
    """`names` has each stack's `StateLocation.name`."""
    users: dict[str, list[str]] = {}
    for stack, name in names.items():
        if name is not None:
            users.setdefault(name, []).append(stack)
    for name, (first, *others) in users.items():
        for other in others:
            if not may_share(first, other, context):
                raise SynthError(sharing_advice(first, other, name))


def may_share(first: str, second: str, context: Mapping[str, Any]) -> bool:
    allowed = read_setting(SHARED_STATE, context.get(SHARED_STATE)) or []
    return allowed if isinstance(allowed, bool) else first in allowed and second in allowed


def sharing_advice(first: str, second: str, name: str | None) -> str:
    return (
        f"The stacks {first} and {second} both keep their state in {name}, so deploying one would delete "
        "the other's resources. Give each backend its own path, key or schema. If they share it on purpose, "
        f'add "{SHARED_STATE}": ["{first}", "{second}"] to "context" in cdktf.json.'
    )
