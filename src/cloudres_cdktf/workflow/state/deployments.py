"""What has been deployed from this project, and where to. It outlives the output folder and the app's stacks.

`.cloudres/deployed/OUTPUT/STACK/ID/` holds a record of one state, and the files last deployed to it.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import attrs

from cloudres_cdktf.common.files import private_folder, replace_text
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.state import StateLocation
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.state.data_folder import remembered_location
from cloudres_cdktf.workflow.state.local_states import (
    holds_objects,
    output_name,
    outside_the_output,
    read_state,
)

if TYPE_CHECKING:
    from cloudres_cdktf.workflow.model.results import DepartedStack
    from cloudres_cdktf.workflow.state.stack_backend import StackBackend

_RECORD = "record.json"
_FILES = "files"
_CONFIGURATION = "cdk.tf.json"


@attrs.frozen
class Deployment:
    """One state of one stack, which may still hold objects."""

    stack: str
    workspace: str
    state: str
    """Where the state is, in words that hold no credentials."""
    needs_backend_config: bool
    _folder: Path = attrs.field(repr=False)
    _record: Mapping[str, Any] = attrs.field(repr=False, eq=False)
    _directory: Path = attrs.field(repr=False)
    _env: Mapping[str, str] = attrs.field(repr=False, eq=False)

    @property
    def as_departed(self) -> DepartedStack:
        from cloudres_cdktf.workflow.model.results import DepartedStack  # A synthesis does without it.

        return DepartedStack(self.stack, self.workspace, self.state)

    @property
    def block(self) -> StateLocation:
        """The backend as the app declared it."""
        return StateLocation(
            self._record["backend"], self._record["block"], self._directory, self.workspace, self._env
        )

    @property
    def remembered(self) -> Mapping[str, Any] | None:
        """What Terraform needs in its data folder to migrate from this state."""
        record: Mapping[str, Any] | None = self._record["remembered"]
        return record

    @property
    def environment(self) -> EnvironmentId | None:
        """None if it is not known."""
        found = self._record.get("environment")
        return EnvironmentId(*found) if found else None

    @property
    def location(self) -> StateLocation | None:
        """With all the settings that `init` was given."""
        found = remembered_location(self.remembered, self._directory, self._env)
        return found and found.in_workspace(self.workspace)

    @property
    def lost_providers(self) -> Sequence[str]:
        """The provider blocks that the stack was deployed with, and that its files here lack."""
        return list(self._record.get("lost_providers", ()))

    @property
    def may_hold_objects(self) -> bool:
        return self.block.backend != "local" or holds_objects(read_state(Path(self.state)))

    @property
    def as_deployed(self) -> Stack:
        """To be read. Terraform runs in `restored`."""
        files = self._folder / _FILES
        return Stack(
            self.stack,
            self._record["path"],
            files,
            files / _CONFIGURATION,
            tuple(self._record["dependencies"]),
        )

    @contextmanager
    def restored(self) -> Iterator[Stack]:
        """The stack as it was last deployed, back in its folder for a while."""
        directory, files = self._directory, self._folder / _FILES
        configuration = json.loads((files / _CONFIGURATION).read_bytes())
        for block in blocks(configuration, "terraform"):
            for key in block.body.keys() & {"backend", "cloud"}:
                del block.body[key]
                kind, settings = self.block[:2]
                block.body.update({"cloud": settings} if kind == "cloud" else {"backend": {kind: settings}})
        was_there = outdir.configuration_in(directory) is not None
        outdir.remove_stack(directory.parent, Path(directory.name), {})
        _copy(files, outdir.synthesized_files(files) + list(files.glob(".terraform.lock.hcl")), directory)
        replace_text(directory / _CONFIGURATION, json.dumps(configuration, indent=2), secret=True)
        try:
            dependencies = tuple(self._record["dependencies"])
            yield Stack(self.stack, self._record["path"], directory, directory / _CONFIGURATION, dependencies)
        finally:
            if not was_there:
                outdir.remove_stack(directory.parent, Path(directory.name), {})

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def follow(self, backend: StackBackend, project: Path) -> None:
        """Note that the state has been migrated to this backend."""
        record = {**self._record, **_place(backend, self.workspace, project)}
        replace_text(self._folder / _RECORD, json.dumps(record, indent=2), secret=True)


class Deployments:
    def __init__(self, context: CommandContext) -> None:
        project = self.project = context.project
        self._env = context.env
        self._root = project.directory / ".cloudres" / "deployed"
        self._folder = self._root / output_name(project)

    @classmethod
    def of_every_output(cls, context: CommandContext) -> Iterator[Deployment]:
        for folder in sorted(cls(context)._root.glob("*/")):
            project = context.project.overridden({"output": unquote(folder.name)})
            yield from cls(attrs.evolve(context, project=project)).everything()

    def stacks(self) -> list[str]:
        """The folder names of all that have ever had a record."""
        return sorted(folder.name for folder in self._folder.glob("*"))

    def of(self, folder_name: str) -> list[Deployment]:
        """The newest first."""
        files = (self._folder / folder_name).glob(f"*/{_RECORD}")
        return [self._read(file) for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns)]

    def everything(self) -> list[Deployment]:
        return [each for name in self.stacks() for each in self.of(name)]

    def at(self, backend: StackBackend, workspace: str | None = None) -> list[Deployment]:
        """The stack's own records of this state."""
        state = _state(backend.location.in_workspace(workspace or backend.location.workspace))
        return [each for each in self.of(backend.stack.directory.name) if each.state == state]

    def add(
        self,
        backend: StackBackend,
        workspace: str | None = None,
        *,
        keep: Collection[str] | None = None,
        **facts: object,
    ) -> None:
        """With `keep`, the state is taken over from any stack whose folder is not among these."""
        stack, workspace = backend.stack, workspace or backend.location.workspace
        earlier, state = self.at(backend, workspace), backend.location.in_workspace(workspace).name
        folder = self.note_stack(stack.directory.name) / os.urandom(6).hex()
        files = outdir.synthesized_files(stack.directory) + list(stack.directory.glob(".terraform.lock.hcl"))
        written = {stack.configuration_file, *(stack.directory / name for name in outdir.HCL_COMPANIONS)}
        _copy(stack.directory, [file for file in files if file not in written], folder / _FILES)
        replace_text(folder / _FILES / _CONFIGURATION, json.dumps(stack.configuration))
        record = {"format": 1, "stack": stack.name, "path": stack.path, "dependencies": stack.dependencies}
        record |= {"environment": backend.context.environment.id, **facts}
        record["folder"] = Path(os.path.relpath(stack.directory, self.project.output)).as_posix()
        record |= _place(backend, workspace, self.project.directory)
        replace_text(folder / _RECORD, json.dumps(record, indent=2), secret=True)
        # Also those of a stack that had this state under another name.
        others = (
            each for name in self.stacks() if keep is not None and name not in keep for each in self.of(name)
        )
        for each in (
            *earlier,
            *(each for each in others if each.state == state and each.stack != stack.name),
        ):
            each.forget()

    def forget(self, backend: StackBackend) -> None:
        for each in self.at(backend):
            each.forget()
        with suppress(OSError):
            self.note_stack(backend.stack.directory.name)

    def note_stack(self, folder_name: str) -> Path:
        """Its folder stays even without records, to tell a destroyed stack from one that we never saw."""
        private_folder(self._root)  # Configurations may hold secrets.
        (self._folder / folder_name).mkdir(parents=True, exist_ok=True)
        return self._folder / folder_name

    def _local_state(self, written: StateLocation) -> str | None:
        """It may have been brought out of the output folder since."""
        places = [
            written._replace(
                settings={**written.settings, **outside_the_output(written, self.project, given)}
            )
            for given in ((), written.settings)
        ]
        return next((each for each in (written, *places) if each.file.exists()), written).name

    def _read(self, file: Path) -> Deployment:
        with suppress(ValueError, LookupError, TypeError):
            record = json.loads(file.read_bytes())
            directory = self.project.output / record.get("folder", outdir.stack_folder(file.parents[1].name))
            state = record["state"]
            if record["backend"] == "local":
                record = _moved(record, record["project"] + os.sep, f"{self.project.directory}{os.sep}")
                state = (
                    self._local_state(StateLocation("local", record["local"], directory, record["workspace"]))
                    or state
                )
            elif "environment" not in record:
                # Its writer named a state without the partition of AWS, and without the cluster's variables.
                location = remembered_location(record["remembered"], directory, self._env)
                name = location.in_workspace(record["workspace"]).name if location else None
                state = (
                    name
                    if name and (record["backend"] == "kubernetes" or name.startswith(f"{state} in "))
                    else state
                )
            facts = (record["stack"], record["workspace"], state, record["needs_backend_config"])
            return Deployment(*facts, file.parent, record, directory, self._env)
        raise WorkflowError(f"{file} is damaged. It holds no state, so you can delete its folder.")


def _state(location: StateLocation) -> str:
    return location.name or f"the {location.backend} backend, workspace {location.workspace}"


def _place(backend: StackBackend, workspace: str, project: Path) -> dict[str, Any]:
    location = backend.location.in_workspace(workspace)
    return {
        "project": str(project),
        "workspace": workspace,
        "state": _state(location),
        "backend": location.backend,
        "block": backend.block.settings,
        "local": location.settings if location.backend == "local" else None,
        "needs_backend_config": bool(backend.request.sources),
        "remembered": backend.data.remembered(),
    }


def _moved(value: Any, old: str, new: str) -> Any:
    """Local state within the project goes with it, when that is moved or copied."""
    if isinstance(value, dict):
        return {key: _moved(item, old, new) for key, item in value.items()}
    return new + value.removeprefix(old) if isinstance(value, str) and value.startswith(old) else value


def _copy(source: Path, files: list[Path], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for file in files:
        copy = target / file.relative_to(source)
        if not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy, follow_symlinks=False)
