"""The folder of saved plans: a record, one archive, and the files of `--backend-config`.

An archive, since CI artifacts lose hidden files, links and permissions.
"""

from __future__ import annotations

import filecmp
import json
import os
import shutil
import tarfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import attrs

from cloudres_cdktf.common.digests import checksum
from cloudres_cdktf.common.files import from_here, private_folder, replace_text
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.manifest import configuration_files
from cloudres_cdktf.config.outdir import SAVED_PLANS
from cloudres_cdktf.terraform.lock_file import LOCK_FILE
from cloudres_cdktf.workflow.actions.saved_plans.stamps import StatePlace, StateStamp
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Progress, Status
from cloudres_cdktf.workflow.state.data_folder import DataFolder
from cloudres_cdktf.workflow.state.journal import new_id

PLAN_FILE = "plan"

_RECORD = "plans.json"
_IGNORE = ".gitignore"
_FORMAT = 1


@attrs.frozen
class SavedStack:
    status: Status = "untargeted"
    """As the diff gave it."""
    stamp: StateStamp | None = None
    """Only with a plan that can be applied."""
    waits_for: tuple[str, ...] = ()


@attrs.frozen(kw_only=True)
class PlanRecord:
    project: str
    """The folder in which the plans were made."""
    output: str
    """The output folder, from there."""
    terraform: str
    """Its version."""
    workspace: str | None
    backend_config: tuple[str, ...] = attrs.field(repr=False)
    refresh_only: bool
    stacks: Mapping[str, SavedStack]
    places: Mapping[str, StatePlace]
    """Of the app's stacks."""
    environment: EnvironmentId | None = None


def clear(folder: Path) -> None:
    """Earlier plans go first, so that nobody takes them for the result of a diff that failed."""
    present = {entry.name for entry in folder.iterdir()} if folder.exists() else set()
    ours: set[str] = set()
    with suppress(OSError, ValueError, LookupError, TypeError):
        document = json.loads((folder / _RECORD).read_bytes())
        ours = {_RECORD, _IGNORE, *document["checksums"]} if SAVED_PLANS in document["checksums"] else set()
    if present and not ours:
        raise WorkflowError(f"{folder} holds other files than saved plans. Name an empty or a new folder.")
    for name in sorted(present & ours, key=lambda name: name == _RECORD):
        (folder / name).unlink()


def write(folder: Path, record: PlanRecord, output: Path, files: Iterable[Path]) -> None:
    """`files` lie in the output folder."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    sources, written = [], []

    def create(name: str) -> BinaryIO:
        descriptor = os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        written.append(name)
        return open(descriptor, "wb")

    try:
        with create(SAVED_PLANS) as stream, tarfile.open(fileobj=stream, mode="w:gz", compresslevel=1) as tar:
            for file in files:
                tar.add(file, file.relative_to(output).as_posix(), recursive=False)
        for index, source in enumerate(record.backend_config):
            if "=" not in source:
                copy = f"backend-{index}{'.json' if source.endswith('.json') else '.hcl'}"
                with create(copy) as stream:
                    stream.write(Path(source).read_bytes())
            sources.append(source if "=" in source else copy)
        document = attrs.asdict(attrs.evolve(record, backend_config=tuple(sources)))
        checksums = {name: checksum(folder / name) for name in written}
        with create(_IGNORE) as stream:
            stream.write(b"*\n")
        text = json.dumps({"format": _FORMAT, **document, "checksums": checksums}, indent=2)
        replace_text(folder / _RECORD, text, secret=True)
    except BaseException:
        for name in written:
            (folder / name).unlink()
        raise


def read(folder: Path) -> PlanRecord:
    if not (folder / _RECORD).is_file():
        raise WorkflowError(
            f"There are no saved plans in {folder}. `cloudres diff --save FOLDER` makes them."
        )
    try:
        document = json.loads((folder / _RECORD).read_bytes())
        if document["format"] != _FORMAT:
            raise WorkflowError(f"Another release of cloudres saved the plans in {folder}. Use that one.")
        for name in {SAVED_PLANS, *document["checksums"]}:
            if not (folder / name).is_file() or checksum(folder / name) != document["checksums"][name]:
                raise WorkflowError(f"{folder / name} is missing, or is not the file that was saved.")
        fields = {name: document[name] for name in attrs.fields_dict(PlanRecord) if name in document}
        fields["environment"] = fields.get("environment") and EnvironmentId(*fields["environment"])
        fields["places"] = {name: StatePlace(**place) for name, place in fields["places"].items()}
        fields["stacks"] = {
            name: SavedStack(
                stack["status"], stack["stamp"] and StateStamp(**stack["stamp"]), tuple(stack["waits_for"])
            )
            for name, stack in fields["stacks"].items()
        }
        fields["backend_config"] = tuple(s if "=" in s else str(folder / s) for s in fields["backend_config"])
        return PlanRecord(**fields)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise WorkflowError(f"{folder / _RECORD} is damaged. Save the plans again.") from None


def restore(folder: Path, context: CommandContext) -> dict[str, bytes]:
    """Put the saved files into the output folder, as a synthesis would. Gives each stack's plan."""
    plans, output, env = {}, context.project.output, context.env
    with outdir.staging(output) as staging:
        _extract(folder / SAVED_PLANS, staging)
        caches = []
        in_the_way: list[Path] = []
        for name, configuration in configuration_files(staging).items():
            saved, present = staging / configuration.parent, output / configuration.parent
            with suppress(FileNotFoundError):
                plans[name] = (saved / PLAN_FILE).read_bytes()
                (saved / PLAN_FILE).unlink()
            modules = installed_modules(present, env)
            if modules and (staging / modules.relative_to(output)).exists():
                caches.append(modules)
            copied = outdir.copied_files(present)
            ours = [
                configuration.name,
                *outdir.HCL_COMPANIONS,
                outdir.LOCATIONS,
                outdir.ASSETS,
                outdir.RECORD_FILE,
                LOCK_FILE,
            ]
            in_the_way += _in_the_way(saved, present, {*(present / each for each in ours), *copied, *caches})
        _set_aside(in_the_way, context)
        for modules in caches:
            shutil.rmtree(modules, ignore_errors=True)
        outdir.publish(staging, output)
    return plans


def installed_modules(stack_folder: Path, env: Mapping[str, str]) -> Path | None:
    """Another `init` could fetch other versions, and a plan may write files beside a module's own."""
    data = DataFolder(stack_folder, env)
    inside = data.path.is_relative_to(absolute := os.path.abspath(stack_folder))
    return stack_folder / data.path.relative_to(absolute) / "modules" if inside else None


def files_below(folder: Path, left_out: Collection[Path], patterns: Sequence[str] = ()) -> Iterator[Path]:
    """Files, links and empty folders. `patterns` are for more names to leave out."""
    for entry in sorted(folder.iterdir()):
        if entry in left_out or any(map(entry.match, patterns)):
            continue
        if entry.is_dir() and not entry.is_symlink() and any(entry.iterdir()):
            yield from files_below(entry, left_out, patterns)
        elif entry.is_symlink() or entry.is_file() or entry.is_dir():
            yield entry


def _in_the_way(saved: Path, present: Path, ours: Collection[Path]) -> Iterator[Path]:
    for file in files_below(
        saved, {saved / each.relative_to(present) for each in ours if present in each.parents}
    ):
        target = present / file.relative_to(saved)
        if os.path.lexists(target) and not _same(file, target):
            yield target


def _set_aside(files: Sequence[Path], context: CommandContext) -> None:
    """Most are an earlier plan's, such as an `archive_file`. One could be the user's, so all are kept."""
    root = context.project.directory / ".cloudres" / "replaced"
    folder = root / new_id()
    for file in files:
        private_folder(root)
        target = folder / file.relative_to(context.project.output)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
        context.emit(
            Progress(
                None,
                f"{from_here(file)} is not the file that was planned with, and is now in {from_here(folder)}",
            )
        )


def _same(first: Path, second: Path) -> bool:
    if first.is_symlink() or second.is_symlink():
        return first.is_symlink() and second.is_symlink() and first.readlink() == second.readlink()
    return second.is_dir() if first.is_dir() else filecmp.cmp(first, second, shallow=False)


def _extract(archive: Path, target: Path) -> None:
    """Keeps every file inside the target, which `extractall` can do only from Python 3.11.4 on."""
    with tarfile.open(archive) as tar:
        for member in tar:
            file = target / member.name
            if not file.resolve().is_relative_to(target.resolve()):
                raise WorkflowError(f"{archive} holds {member.name!r}, which is outside the output folder.")
            (file if member.isdir() else file.parent).mkdir(parents=True, exist_ok=True)
            if member.issym():
                file.symlink_to(member.linkname)
            elif content := tar.extractfile(member):
                with file.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                file.chmod(member.mode & 0o755)
                os.utime(file, (member.mtime, member.mtime))
