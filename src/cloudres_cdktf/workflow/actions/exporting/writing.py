"""The files of an exported module."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.files.written_files import WRITTEN_RECORD
from cloudres_cdktf.hcl.renderer import render_with
from cloudres_cdktf.hcl.stacks import read_exactly, schemas_from_terraform
from cloudres_cdktf.workflow.actions.exporting.interface import as_module
from cloudres_cdktf.workflow.actions.exporting.paths import ModulePaths
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import ExportedModule
from cloudres_cdktf.workflow.model.stacks import Stack

_MAIN = "main.tf"
_OWN_FILES = {"variable": "variables.tf", "output": "outputs.tf", "terraform": "versions.tf"}


def export(context: CommandContext, name: str, folder: Path, *, force: bool) -> ExportedModule:
    with open_session(context) as session:
        stack = selection.only(selection.select(session.stacks, [name]))
        return _write(context, stack, {each.name: each for each in session.stacks}, folder, force=force)


def _write(
    context: CommandContext, stack: Stack, stacks: Mapping[str, Stack], folder: Path, *, force: bool
) -> ExportedModule:
    """Nothing is written unless all of it can be."""
    project = context.project
    if folder.resolve().is_relative_to(project.output.resolve()):
        raise WorkflowError(f"{folder} is in the output folder, which each synthesis rewrites. Name another.")
    for file in stack.neighbours:
        raise WorkflowError(
            f"Terraform loads {file} with the stack, and it cannot be exported. Move it away."
        )
    source = stack.directory / outdir.HCL_AS_JSON if stack.is_hcl else stack.configuration_file
    schemas = schemas_from_terraform(stack.configuration, stack.directory, context.env, project.directory)
    module, notes = as_module(dict(read_exactly(source)), stack, stacks)
    copies = {file.relative_to(stack.directory).as_posix(): file for file in _accessories(stack.directory)}
    here = (project.directory, project.directory.resolve(), project.output.resolve())
    paths = ModulePaths(copies, [spelling for path in here for spelling in (str(path), path.as_posix())])
    paths.rewrite(module)

    texts = {
        name: render_with(
            {section: value for section, value in module.items() if _OWN_FILES.get(section, _MAIN) == name},
            [lambda *_: None, schemas],
        )
        for name in (_MAIN, *_OWN_FILES.values())
    }
    _refuse_to_overwrite([folder / name for name in (*texts, *copies)], force=force)
    for name in (*texts, *copies):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        if name in texts:
            replace_text(folder / name, texts[name])
        else:
            shutil.copy(copies[name], folder / name, follow_symlinks=False)
    return ExportedModule(folder, (*texts, *copies), tuple(dict.fromkeys([*notes, *paths.notes])))


def _accessories(folder: Path) -> list[Path]:
    """A module loads no file of variables, and one may hold secrets."""
    assets = [file for file in outdir.synthesized_files(folder) if file.parent != folder]
    unwanted = (outdir.COPIED_RECORD.format("*"), WRITTEN_RECORD.format("*"), "*.tfvars", "*.tfvars.json")
    return [file for file in (*assets, *outdir.copied_files(folder)) if not any(map(file.match, unwanted))]


def _refuse_to_overwrite(files: list[Path], *, force: bool) -> None:
    for path in {parent for file in files for parent in file.parents}:
        if os.path.lexists(path) and not path.is_dir():
            raise WorkflowError(f"{path} is not a folder, so nothing was written.")
    for file in filter(os.path.lexists, files):
        if file.is_dir() and not file.is_symlink():
            raise WorkflowError(f"{file} is a folder, so nothing was written.")
        if not force:
            raise WorkflowError(f"{file} exists, so nothing was written. Add --force to replace the module.")
