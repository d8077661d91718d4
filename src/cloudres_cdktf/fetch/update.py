"""`cloudres get`: finds the packages that are out of date, generates them all, then puts them in place."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs

from cloudres_cdktf.config.project import PIN_FILE, Project, ProviderEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import cdktf_output
from cloudres_cdktf.fetch.installed import installed_bindings
from cloudres_cdktf.fetch.pinning import pin_records, pinned_version
from cloudres_cdktf.fetch.placement import Backup, Placement
from cloudres_cdktf.fetch.records import Record, digest, package_folder, read_records
from cloudres_cdktf.fetch.targets import Generate, ProviderTarget, Run, Target, project_targets
from cloudres_cdktf.terraform import Interruption, Terraform
from cloudres_cdktf.terraform.lock_file import locked_versions
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import canonical_source
from cloudres_cdktf.terraform.schemas import read_dump

_CHANGES = {
    "source": "its source in cdktf.json has changed",
    "constraint": "its version in cdktf.json has changed",
    "only": 'its "only" in cdktf.json has changed',
    "name": "its name in cdktf.json has changed",
    "files": "the module's files have changed",
    "installed": "a distribution of its bindings was installed, changed or removed",
    "types": 'its "azureTypes" in cdktf.json have changed',
    "azapi": "the version of azapi has changed",
    "generator": "another release of cloudres wrote them",
}


@attrs.frozen
class FetchOptions:
    """What the flags of `cloudres get` ask for."""

    force: bool = False
    only: Sequence[str] = ()
    schema: Path | None = None
    parallelism: int = 4
    """How many Terraform processes may run at once."""
    versions: Mapping[str, str] = attrs.Factory(dict)
    """Provider versions that were just resolved, by package, so that none is downloaded twice."""


@attrs.frozen
class Outcome:
    """The packages of bindings that a run generated or removed, and its warnings."""

    generated: list[tuple[str, Record]] = attrs.Factory(list)
    """Each provider's or module's source, with what was written for it."""
    removed: list[str] = attrs.Factory(list)
    """Packages that cdktf.json no longer lists."""
    from_cdktf: list[str] = attrs.Factory(list)
    """Packages that took the place of CDKTF's."""
    edited: list[Path] = attrs.Factory(list)
    backup: Path | None = None
    """Holds CDKTF's files and the edited ones."""
    pinned: bool = False
    """Whether cloudres.lock has changed."""
    passed_over: list[str] = attrs.Factory(list)
    """A sentence for each installed distribution of bindings that is at another version than the project."""
    warnings: list[str] = attrs.Factory(list)


def get_bindings(
    project: Project, options: FetchOptions | None = None, progress: Callable[[str], object] = lambda _: None
) -> Outcome:
    """Writes nothing unless every package could be generated."""
    return update_bindings(project, Pins.of(project), options or FetchOptions(), progress)


def update_bindings(
    project: Project,
    pins: Pins,
    options: FetchOptions,
    progress: Callable[[str], object],
    terraform: Terraform | None = None,
) -> Outcome:
    """Saves `pins` with the bindings."""
    bindings, interruption = project.bindings, Interruption()
    records = read_records(bindings)
    run = Run(
        project,
        records,
        lambda: attrs.evolve(terraform or Terraform.find(), interruption=interruption),
        options.force,
        sorted(set(options.only)),
        options.versions,
        pins,
        progress,
    )
    targets = project_targets(project, _with_dump(project, options.schema) if options.schema else None)
    targets, passed_over = _with_installed(targets, run)
    due = [
        target
        for target in targets
        if options.force
        or staleness(target, records, bindings, pins)
        or options.versions.get(target.package) not in (None, records[target.package].version)
        or not target.has_options_of(records[target.package], run)
    ]

    if due:
        progress(f"Reading {', '.join(target.label for target in due[:12])}{' and more' * (len(due) > 12)}")
    generators = _fetch(due, run, interruption, options.parallelism)

    placements: list[Placement] = []
    generated = []
    for target, generate in zip(due, generators, strict=True):
        progress(f"Generating {target.package}")
        record, files = generate()
        contents = {name: text.encode() for name, text in files}
        placements.append(Placement(bindings, record, contents, records.get(target.package)))
        generated.append((target.label, placements[-1].record))
    current = {target.package: records.get(target.package) for target in targets}
    current |= {each.record.package: each.record for each in placements}
    _refuse_idle_patterns(run.only, current)
    pin_records(pins, current)
    unwanted = _unwanted(targets, records)
    removals = [Placement(bindings, Record(package), {}, records[package]) for package in unwanted]

    backup = Backup(bindings)
    with interruption.catching_signals():
        # If the run ends after this, the bindings are stale and the next one finishes it.
        pinned = project.file.exists() and pins.save()
        # Removals go first: on some file systems a renamed package has its old folder.
        for placement in removals + placements:
            placement.apply(backup)
    if interruption.requested:
        raise KeyboardInterrupt
    from_cdktf = [placement.record.package for placement in placements if placement.from_cdktf]
    edited = [path for placement in removals + placements for path in placement.edited]
    kept = backup.folder if from_cdktf or edited else None
    return Outcome(generated, unwanted, from_cdktf, edited, kept, pinned, passed_over, run.warnings)


def stale_bindings(project: Project) -> list[str]:
    """One sentence for each package that `cloudres get` would change. Starts no other program."""
    return [f"{package}: {reason}" for package, reason in stale_reasons(project).items() if reason]


def stale_reasons(project: Project) -> dict[str, str]:
    """By package. One that is up to date has an empty reason."""
    records, pins = read_records(project.bindings), Pins.of(project)
    targets, _ = _with_installed(
        project_targets(project), Run(project, records, Terraform.find, False, [], {}, pins)
    )
    reasons = {target.package: staleness(target, records, project.bindings, pins) for target in targets}
    return reasons | dict.fromkeys(_unwanted(targets, records), "cdktf.json no longer lists it")


def staleness(target: Target, records: Mapping[str, Record], bindings: Path, pins: Pins) -> str:
    """Why a package must be generated, or nothing."""
    record, folder = records.get(target.package), package_folder(bindings, target.package)
    if cdktf_output.is_jsii_package(folder):
        return "CDKTF generated its bindings"
    if record is None:
        return "its bindings have not been generated"
    if not record.complete:
        return "the last `cloudres get` did not finish"
    for key, reason in _CHANGES.items():
        if record.inputs.get(key) != target.inputs.get(key):
            return reason
    if (pinned := pinned_version(pins, target.package, target.inputs)) not in ("", record.version):
        return f"{PIN_FILE} has version {pinned}"
    present = os.listdir(folder) if folder.is_dir() else ()
    return "some of its files are missing" if record.files.keys() - present else ""


def _with_installed(targets: Sequence[Target], run: Run) -> tuple[list[Target], list[str]]:
    installed = installed_bindings(run.project.directory) if run.project.providers else []
    chosen = [each.using(installed, run) if isinstance(each, ProviderTarget) else each for each in targets]
    passed_over = [
        f"{each.identity} is installed, but the project is at another version of {target.label}, so it has "
        f"bindings of its own. `cloudres provider upgrade {target.entry.name}@{each.version}` moves it."
        for target in chosen
        if isinstance(target, ProviderTarget) and not target.installed
        for each in target.candidates(installed)
    ]
    return chosen, passed_over


def _fetch(due: Sequence[Target], run: Run, interruption: Interruption, parallelism: int) -> list[Generate]:
    with interruption.catching_signals(), ThreadPoolExecutor(parallelism) as pool:
        try:
            generators = list(pool.map(lambda target: target.fetch(run), due))
        except BaseException:
            interruption.request()
            raise
    if interruption.requested:
        raise KeyboardInterrupt
    return generators


def _with_dump(project: Project, path: Path) -> list[ProviderTarget]:
    """A dump serves the listed providers that it holds. If it holds none, it names its own."""
    versions = locked_versions(path.parent)
    dump = {
        source: attrs.evolve(schema, version=schema.version or versions.get(source, ""))
        for source, schema in read_dump(path).items()
        if not source.startswith("terraform.io/builtin/")
    }
    dump_digest = digest(path.read_bytes())
    listed = [
        ProviderTarget(entry, schema, dump_digest if schema else "")
        for entry in project.providers
        for schema in [dump.get(canonical_source(entry.source))]
    ]
    if any(target.dump for target in listed):
        return listed
    return listed + [
        ProviderTarget(ProviderEntry.parse(source), schema, dump_digest, listed=False)
        for source, schema in dump.items()
    ]


def _unwanted(targets: Sequence[Target], records: Mapping[str, Record]) -> list[str]:
    wanted = {target.package for target in targets}
    return [package for package, record in records.items() if record.listed and package not in wanted]


def _refuse_idle_patterns(only: Sequence[str], records: Mapping[str, Record | None]) -> None:
    for glob in only:
        if not any(record and glob in record.matched for record in records.values()):
            raise CloudresError(
                f"--only {glob!r} matches no resource or data source of these providers. "
                "Give Terraform's type or the module's name, such as 'google_storage_*' or 'storage_bucket'."
            )
