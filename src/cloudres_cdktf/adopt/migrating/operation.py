"""A migration from start to end: run the old program, draft the new one, run that, compare, and write."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import attrs

from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.migrating import causes
from cloudres_cdktf.adopt.migrating.addresses import changed_names, moves_between, readdressed, with_moves
from cloudres_cdktf.adopt.migrating.assets import digest_of
from cloudres_cdktf.adopt.migrating.comparing import folded
from cloudres_cdktf.adopt.migrating.differences import OutputComparison
from cloudres_cdktf.adopt.migrating.draft import ProjectDraft, draft_project
from cloudres_cdktf.adopt.migrating.results import MigrationReport, RefusedInput, ValueDifference, source_line
from cloudres_cdktf.adopt.migrating.trials import Program, ProgramRun, manifest_version
from cloudres_cdktf.adopt.migrating.writing import write_all
from cloudres_cdktf.common.extras import require_extra
from cloudres_cdktf.common.process import process_variables
from cloudres_cdktf.config.core_choice import JSII_CORES
from cloudres_cdktf.config.project import ENVIRONMENT, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.app.locks import OutputLock, has_been_locked

_MOST_NAMED = 5
_RUN_THE_SOURCE = (
    "So the new program cannot be compared. Install the project with `pip install -e .`, or give --app a "
    "command that runs its source."
)
_ALWAYS_LOADED = {*JSII_CORES, "constructs"}


def migrate(
    folder: Path | str = ".",
    *,
    write: bool = False,
    force: bool = False,
    app: str | None = None,
    old_app: str | None = None,
    environment: str | None = None,
    context: Mapping[str, object] | None = None,
    progress: Callable[[str], object] = lambda _: None,
) -> MigrationReport:
    """Compares the project at or above `folder` with what it would be after the migration.

    `write` makes the changes if both mean the same, and with `force` even if not. `app` takes the place of
    the command in cdktf.json, and `old_app` does so for the old program alone. Both run in one `environment`.
    """
    require_extra("migrate", "libcst", "cloudres migrate")
    environment = os.environ.get(ENVIRONMENT) if environment is None else environment
    project = (
        Project.find(folder)
        .in_environment(environment)
        .with_context(context or {})
        .overridden({"app": app} if app else {})
    )
    if (language := project.settings.get("language") or "python") != "python":
        raise CloudresError(f'Only Python can be migrated, and {project.file} has "language": "{language}".')
    with ExitStack() as held:
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="cloudres-"))).resolve()
        env = {ENVIRONMENT: environment or ""}
        # Locking leaves files behind, and where no command of ours has run, none is running.
        if has_been_locked(project.output):
            lock = held.enter_context(OutputLock(project.output, process_variables(), progress))
            lock.wait_until_unused()
            env |= lock.env
        current = Program(project, scratch, env)
        old = attrs.evolve(current, project=project.overridden({"app": old_app} if old_app else {}))
        progress("Synthesizing the old program")
        before = old.run()
        if before.failure:
            raise CloudresError(
                f"The old program must run, to be compared. {before.failure}\n\nIf it needs another version "
                'of cdktf, give it an environment of its own: --old-app "OLD/bin/python main.py".'
            )
        draft = draft_project(current, before, progress)
        progress("Synthesizing the new program")
        after = draft.program.run(core=draft.core)
        _refuse_old_code(draft, after)
        if moves := moves_between(before, after):
            progress("Synthesizing it with moved blocks")
            draft = draft.with_moves(moves)
            after = draft.program.run(core=draft.core)
        edits = draft.edits()
        report = attrs.evolve(
            _judge(old, before, after, draft, progress), changed_files=len(edits), moves=moves
        )
        if write and edits and (report.same or force):
            report = attrs.evolve(report, backup=write_all(project.directory, edits))
    return report


def _judge(
    old: Program,
    before: ProgramRun,
    after: ProgramRun,
    draft: ProjectDraft,
    progress: Callable[[str], object],
) -> MigrationReport:
    root, new = old.project.directory, draft.program
    if re.search(r"No module named '?cloudres_cdktf(?![.\w])", after.failure):
        raise CloudresError(
            f"Install cloudres-cdktf in the environment of `{new.project.app}`, and try again."
        )
    failure = after.failure
    if failure:
        progress("Listing what is refused")
        after = new.run(core=draft.core, lenient=True)
        # A statement that was left out may be why the rest failed.
        failure = failure if not after.refusals else "" if after.skipped else after.failure
    refusals = [
        RefusedInput(source_line(root, each["file"], each["line"]), each["message"], each["remedy"])
        for each in after.refusals
    ]

    staged = new.folders.get(new.project.bindings, new.project.bindings)
    bindings = Bindings(new.project.overridden({"codeMakerOutput": str(staged)}))
    comparison = OutputComparison(root, bindings, {digest_of(edit.old or b"") for edit in draft.rewritten})
    compared = not (after.failure or after.skipped)
    expected = with_moves(readdressed(before, after), draft.moves)
    differences = comparison.differences(expected, after) if compared else []
    differences = [each for each in differences if not _follows_from_a_refusal(each, after)]
    plain, unstable = OutputComparison(root, bindings), set()
    if differences:
        progress("Checking that the old program gives the same values again")
        first, second = (readdressed(run, after) for run in (before, old.run()))
        unstable = set(map(_place, plain.differences(first, second)))
        differences = [_as_unstable(each) if _place(each) in unstable else each for each in differences]
    differences += changed_names(before, after) if compared else []

    obstacle = _needs_node(draft, after) or ("its problems come first" if refusals or failure else None)
    if not obstacle and draft.core != "python":
        progress("Trying the Python core")
        trial = new.run(core="python")
        if trial.failure:
            obstacle = f"the app fails there with `{trial.failure.splitlines()[-1].strip()}`"
        elif changed := [each for each in plain.differences(after, trial) if _place(each) not in unstable]:
            obstacle = f"{changed[0].path} gets another value there"
    return MigrationReport(
        draft.core,
        [edit.path.relative_to(root).as_posix() for edit in draft.rewritten],
        draft.bindings.packages,
        draft.bindings.generated,
        draft.settings,
        draft.file_name_uses,
        sorted(refusals, key=lambda refusal: refusal.source),
        compared,
        differences,
        obstacle,
        [*draft.notes, *_notes(old.project, before, after, draft)],
        failure,
    )


def _refuse_old_code(draft: ProjectDraft, run: ProgramRun) -> None:
    """An installed copy of the project is not rewritten, and would only be compared with itself."""
    from cloudres_cdktf.adopt.migrating.imports import rewrite  # It needs the extra.

    project = draft.program.project
    idle = _idle_files(draft, run)
    for file in idle:
        parts = file.relative_to(project.directory).with_suffix("").parts
        names = (".".join(parts[start:]).removesuffix(".__init__") for start in range(len(parts)))
        for name in names:
            copy = run.modules.get(name)
            if not copy or name in run.libraries or Path(copy).resolve() in draft.program.sources:
                continue
            content = Path(copy).read_bytes() if copy.endswith(".py") else b""
            if rewrite(content, draft.bindings.packages).content != content:
                raise CloudresError(f"`{project.app}` runs {copy} in place of {file}. {_RUN_THE_SOURCE}")
    if idle and not run.failure and "cloudres_cdktf.hosts" not in run.modules:
        raise CloudresError(
            f"`{project.app}` runs none of the files that would be rewritten. {_RUN_THE_SOURCE}"
        )


def _idle_files(draft: ProjectDraft, run: ProgramRun) -> list[Path]:
    return [edit.path for edit in draft.rewritten if draft.program.sources[edit.path] not in run.sources]


def _follows_from_a_refusal(difference: ValueDifference, run: ProgramRun) -> bool:
    """The run left out the arguments that it refused."""
    refused = {folded(refusal["key"]) for refusal in run.refusals if not refusal["remedy"]}
    return difference.new is None and folded(difference.attribute.rpartition(".")[2]) in refused - {""}


def _place(difference: ValueDifference) -> tuple[str, str, str]:
    return difference.path, difference.address, difference.attribute


def _as_unstable(difference: ValueDifference) -> ValueDifference:
    """An archive's bytes have their own cause, though they may change with each run too."""
    if difference.cause == causes.ARCHIVE_BYTES.text:
        return difference
    return attrs.evolve(difference, cause=causes.UNSTABLE.text, remedy=causes.UNSTABLE.remedy)


def _needs_node(draft: ProjectDraft, run: ProgramRun) -> str | None:
    uses = [f"{file} imports {library}" for library, file in sorted(draft.imports_left.items())]
    uses += [
        f"the app loads {name}" for name in sorted(run.libraries - _ALWAYS_LOADED - {*draft.imports_left})
    ]
    return f"{uses[0]}, which needs Node.js" if uses else None


def _notes(project: Project, before: ProgramRun, after: ProgramRun, draft: ProjectDraft) -> Iterator[str]:
    last, ran = (re.findall(r"\d+", version)[:2] for version in (manifest_version(project), before.version))
    if last and last != ran and draft.rewritten:
        yield (
            f"{project.output.name} was written by version {'.'.join(last)} of the core, but the old program "
            f"ran on {'.'.join(ran)}. To compare with what was deployed, give its environment with --old-app."
        )
    if not after.stacks and ran and [*map(int, ran)] < [0, 17]:
        yield "Do not use --force yet: addresses may change, and their moved blocks need a program that runs."
    if draft.moves_edit:
        yield (
            f"{draft.moves_edit.path.name} covers only the blocks that the app made in this run. If another "
            "context makes others, migrate with that one too before you deploy it, or they will be replaced."
        )
    if after.skipped:
        yield "What depends on a refused statement did not run, and may hold more that is refused."
    idle = _idle_files(draft, after)
    if idle and not after.failure:
        names = ", ".join(path.relative_to(project.directory).as_posix() for path in idle[:_MOST_NAMED])
        more = f" and {len(idle) - _MOST_NAMED:,} more" if idle[_MOST_NAMED:] else ""
        yield f"The app does not run {names}{more}, so the comparison does not cover that code."
    for package in sorted(after.libraries & {*draft.bindings.packages}):
        yield f"Keep {package} installed: code outside the project still imports it."
