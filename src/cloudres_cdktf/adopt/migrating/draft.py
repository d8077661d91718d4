"""The migrated project, made outside the project's folder."""

from __future__ import annotations

import itertools
import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt.migrating.providers import StagedBindings, stage_bindings
from cloudres_cdktf.adopt.migrating.results import SourceLine
from cloudres_cdktf.adopt.migrating.sources import file_name_uses, own_files
from cloudres_cdktf.adopt.migrating.trials import Program, ProgramRun
from cloudres_cdktf.adopt.migrating.writing import FileEdit, edit_towards
from cloudres_cdktf.config.app_command import with_runner
from cloudres_cdktf.config.context import KEEP_FILE_NAME, MOVED_FILE
from cloudres_cdktf.config.files.moved_file import MovesByStack, read_moves
from cloudres_cdktf.config.project import FILE_NAME, Project
from cloudres_cdktf.errors import CloudresError


@attrs.frozen
class ProjectDraft:
    core: str
    settings: Mapping[str, Any]
    """What changes in cdktf.json."""
    bindings: StagedBindings
    rewritten: list[FileEdit]
    file_name_uses: list[SourceLine]
    imports_left: Mapping[str, str]
    """For each library that needs Node, a file that still imports it."""
    notes: list[str]
    program: Program
    moves: MovesByStack
    """All that the file of moves will hold."""
    moves_edit: FileEdit | None = None

    def edits(self) -> list[FileEdit]:
        found = [*self.bindings.edits, *filter(None, [self.moves_edit])]
        if self.settings:
            file, scratch = self.program.project.file, self.program.scratch
            shutil.copyfile(file, scratch / FILE_NAME)
            found.append(edit_towards(file, Project.read(scratch).update(self.settings).file))
        return [*found, *self.rewritten]

    def with_moves(self, added: MovesByStack) -> ProjectDraft:
        project, copy = self.program.project, self.program.scratch / "moved.json"
        moves = self.moves | {name: self.moves.get(name, {}) | more for name, more in added.items()}
        copy.write_bytes(json.dumps(moves, indent=2).encode() + b"\n")
        names = (f"moved{number or ''}.json" for number in itertools.count())
        name = project.context.get(MOVED_FILE) or next(
            n for n in names if not (project.directory / n).exists()
        )
        context = (
            self.settings.get("context") or Project.read(project.directory).settings.get("context") or {}
        )
        return attrs.evolve(
            self,
            settings={**self.settings, "context": {**context, MOVED_FILE: name}},
            program=attrs.evolve(self.program, project=project.with_context({MOVED_FILE: str(copy)})),
            moves=moves,
            moves_edit=edit_towards(project.directory / name, copy),
        )


def draft_project(old: Program, run: ProgramRun, progress: Callable[[str], object]) -> ProjectDraft:
    from cloudres_cdktf.adopt.migrating import imports  # It needs the extra.

    scratch, root = old.scratch, old.project.directory
    # CDKTF's default folder, which the app has put on its path.
    has_gen = not old.project.settings.get("codeMakerOutput") and (root / ".gen").is_dir()
    kept = {"codeMakerOutput": ".gen"} if has_gen else {}
    project = old.project.overridden(kept)
    files = own_files(project)
    sources = {file: file.read_bytes() for file in files if file.suffix in (".py", ".pyi")}
    mentioned = {package for content in sources.values() for package in imports.prebuilt_mentions(content)}
    bindings = stage_bindings(project, mentioned, run.search_path, scratch, progress)

    rewritten, left, notes = [], dict[str, str](), list(bindings.notes)
    for file, content in sources.items():
        name = file.relative_to(root).as_posix()
        try:
            result = imports.rewrite(content, bindings.packages)
        except CloudresError as error:
            notes.append(f"{name} stays as it is, because {error}. Change its imports by hand.")
            continue
        left = {**dict.fromkeys(result.left, name), **left}
        if result.content != content:
            rewritten.append(FileEdit(file, content, result.content))

    core = next((name for name in ("cdktn", "cdktf") if name in run.libraries), "python")
    uses = list(file_name_uses(root, files))
    wanted = {**kept, **bindings.settings, "core": core}
    # Context that was given for this run alone stays out of the file.
    context = Project.read(root).settings.get("context") or {}
    flags = {KEEP_FILE_NAME: True} if uses and KEEP_FILE_NAME not in context else {}
    settings = {key: value for key, value in wanted.items() if old.project.settings.get(key) != value}
    migrated = project.overridden(settings | {"app": with_runner(project.app or "", root)}).with_context(
        flags
    )
    command = Project.read(root).app or ""
    settings |= {"app": guarded} if (guarded := with_runner(command, root)) != command else {}
    settings |= {"context": context | flags} if flags else {}

    shown = _shown_sources(list(sources), rewritten, bindings.folders, scratch)
    program = Program(migrated, scratch, old.env, shown, bindings.folders)
    moves = read_moves(root / moved) if (moved := project.context.get(MOVED_FILE)) else {}
    return ProjectDraft(core, settings, bindings, rewritten, uses, left, notes, program, moves)


def _shown_sources(
    files: list[Path], rewritten: list[FileEdit], folders: Mapping[Path, Path], scratch: Path
) -> dict[Path, Path]:
    shown = {file: file for file in files}
    for number, edit in enumerate(rewritten):
        shown[edit.path] = scratch / f"source-{number}"
        shown[edit.path].write_bytes(edit.new or b"")
    # The user's own modules among the bindings are imported from the folder's copy.
    for real, copy in folders.items():
        shown |= {copy / file.relative_to(real): shown[file] for file in files if file.is_relative_to(real)}
    return shown
