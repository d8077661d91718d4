"""Runs the old or the new program in the project's folder, and puts the output folder back as it was."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt.migrating import probe
from cloudres_cdktf.adopt.migrating.assets import AssetFile, read_assets
from cloudres_cdktf.common.process import process_variables
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.assumptions import drop_assumptions
from cloudres_cdktf.config.manifest import MANIFEST, read_object
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError, SynthError
from cloudres_cdktf.workflow.app.synthesis import run_app
from cloudres_cdktf.workflow.model.stacks import Stack, StackConstruct


@attrs.frozen
class StackSnapshot:
    path: str
    configuration: Mapping[str, Any]
    constructs: Mapping[str, StackConstruct]
    dependencies: tuple[str, ...]
    assets: Mapping[str, Mapping[str, AssetFile]]
    """By the asset's folder, and by the path inside it."""


@attrs.frozen
class ProgramRun:
    stacks: Mapping[str, StackSnapshot]
    failure: str
    version: str
    """Of the core, as the manifest has it."""
    libraries: frozenset[str]
    """The loaded packages that jsii generated."""
    search_path: list[str]
    sources: frozenset[Path]
    """Those of `Program.sources` that ran, as the files that have their text."""
    modules: Mapping[str, str]
    """The file of each module that was loaded."""
    refusals: list[dict[str, Any]]
    skipped: int


@attrs.frozen
class Program:
    project: Project
    scratch: Path
    env: Mapping[str, str] = attrs.Factory(dict)
    sources: Mapping[Path, Path] = attrs.Factory(dict)
    """For each Python file of the project, the file that has its text."""
    folders: Mapping[Path, Path] = attrs.Factory(dict)
    """The folders whose packages are imported from another."""

    def run(self, *, core: str | None = None, lenient: bool = False) -> ProgramRun:
        folder = self._probe_folder(lenient)
        env = {
            **self.env,
            "PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")])),
            "PYTHONDONTWRITEBYTECODE": "1",
            **({"CLOUDRES_CORE": core} if core else {}),
        }
        stacks, failure, version = {}, "", ""
        with suppress(_UndoError), outdir.preserved(self.project.output):
            try:
                written = run_app(self.project, process_variables() | env)
                stacks = {stack.name: _snapshot(stack) for stack in written}
                version = manifest_version(self.project)
            except SynthError as error:
                failure = str(error)
            raise _UndoError
        reports = [json.loads(file.read_bytes()) for file in sorted(folder.glob(f"{probe.REPORT_PREFIX}*"))]
        if not (reports or failure):
            raise CloudresError(
                f"`{self.project.app}` ran no Python program that could be watched. It must keep PYTHONPATH, "
                "so it cannot use `python -I`, `python -E` or a container. Give another command with --app."
            )
        return ProgramRun(
            stacks,
            failure,
            version,
            frozenset(name for report in reports for name in report["libraries"]),
            [entry for report in reports for entry in report["search_path"]],
            frozenset(Path(file) for report in reports for file in report["sources"]),
            {name: file for report in reports for name, file in report["modules"].items()},
            [refusal for report in reports for refusal in report["refusals"]],
            sum(report["skipped"] for report in reports),
        )

    def _probe_folder(self, lenient: bool) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copyfile(probe.__file__, folder / "sitecustomize.py")
        plan = {"sources": _by_real_path(self.sources), "folders": _by_real_path(self.folders)}
        (folder / probe.PLAN).write_text(json.dumps({**plan, "lenient": lenient}), "ascii")
        return folder


class _UndoError(Exception):
    """Has the output folder restored after a synthesis that succeeded."""


def manifest_version(project: Project) -> str:
    with suppress(SynthError):
        return str(read_object(project.output / MANIFEST).get("version", ""))
    return ""


def _by_real_path(paths: Mapping[Path, Path]) -> dict[str, str]:
    return {os.path.realpath(path): str(other) for path, other in paths.items()}


def _snapshot(stack: Stack) -> StackSnapshot:
    if stack.is_hcl:
        raise CloudresError(
            f"The app writes {stack.configuration_file.name}, and only JSON can be compared. Take "
            "`hcl_output=True` out of it while you migrate; `cloudres synth --hcl` writes HCL too."
        )
    assets = read_assets(stack.directory)
    configuration = json.loads(json.dumps(stack.configuration))
    drop_assumptions(configuration)
    return StackSnapshot(stack.path, configuration, stack.constructs, stack.dependencies, assets)
