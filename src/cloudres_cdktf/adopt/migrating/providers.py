"""The bindings of the new program, generated outside the project."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import indent
from typing import Any

import attrs

from cloudres_cdktf.adopt.migrating.writing import FileEdit, FolderCopy, edit_towards
from cloudres_cdktf.config.project import PIN_FILE, Project, ProviderEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import cdktf_output
from cloudres_cdktf.fetch.packages import provider_package
from cloudres_cdktf.fetch.prebuilt import read_prebuilt
from cloudres_cdktf.fetch.provider_list import with_constraint
from cloudres_cdktf.fetch.records import RECORD_FOLDER, package_folder
from cloudres_cdktf.fetch.targets import ProviderTarget
from cloudres_cdktf.fetch.update import FetchOptions, update_bindings
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source
from cloudres_cdktf.terraform.runner import TerraformNotFoundError
from cloudres_cdktf.terraform.schemas import load_schema
from cloudres_cdktf.terraform.scratch import FetchError

_USUAL_FOLDER = "imports"


@attrs.frozen
class StagedBindings:
    settings: Mapping[str, Any] = attrs.Factory(dict)
    """What changes in cdktf.json."""
    packages: Mapping[str, str] = attrs.Factory(dict)
    """For each prebuilt package, the dotted name of its bindings."""
    generated: list[str] = attrs.Factory(list)
    folders: Mapping[Path, Path] = attrs.Factory(dict)
    """The project's bindings folder, and the one that has the new bindings."""
    edits: list[FileEdit] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)


def stage_bindings(
    project: Project,
    mentioned: Collection[str],
    search_path: Sequence[str],
    scratch: Path,
    progress: Callable[[str], object],
) -> StagedBindings:
    """`mentioned` has the prebuilt packages that the code names, and `search_path` is the app's."""
    prebuilt, notes = _installed(mentioned, search_path)
    entries, packages, versions = _with_prebuilt(project, prebuilt)
    if not (entries or project.modules):
        return StagedBindings(notes=notes)
    settings: dict[str, Any] = {"terraformProviders": entries} if prebuilt else {}
    prefix = _import_prefix(project.bindings, search_path)
    if prefix is None and prebuilt:
        settings["codeMakerOutput"], prefix = _importable_folder(project, search_path), f"{_USUAL_FOLDER}."
    new = project.overridden(settings)

    copy, pins = scratch / "bindings" / new.bindings.name, Pins.of(project)
    changes = FolderCopy(new.bindings, copy)
    staged, pins.file = new.overridden({"codeMakerOutput": str(copy)}), scratch / PIN_FILE
    try:
        _read_installed_providers(staged, versions, pins)
        outcome = update_bindings(staged, pins, FetchOptions(versions=versions), progress)
    except (FetchError, TerraformNotFoundError) as error:
        kept = "The project keeps CDKTF's bindings and packages, which work here too. To replace them, "
        reason = indent(str(error), "    ")
        return StagedBindings(notes=[*notes, f"{kept}run this again when the following is mended.\n{reason}"])
    if outcome.backup:
        # The migration keeps every original in one place of its own.
        shutil.rmtree(outcome.backup)
        if not (new.bindings / RECORD_FOLDER / outcome.backup.parent.name).exists():
            shutil.rmtree(outcome.backup.parent)
    return StagedBindings(
        settings,
        {old: f"{prefix}{package}" for old, package in packages.items()},
        [f"{source} {record.version}".strip() for source, record in outcome.generated],
        {new.bindings: copy},
        changes.edits() + ([edit_towards(project.directory / PIN_FILE, pins.file)] if outcome.pinned else []),
        notes,
    )


def _installed(
    mentioned: Collection[str], search_path: Sequence[str]
) -> tuple[dict[str, ProviderEntry], list[str]]:
    found, notes = {}, []
    for package in sorted(mentioned):
        try:
            if entry := read_prebuilt(package, search_path):
                found[package] = entry
            else:
                notes.append(f"{package} is not installed, so its version is unknown and its imports stay.")
        except CloudresError as error:
            notes.append(f"{error} Its imports stay.")
    return found, notes


def _with_prebuilt(
    project: Project, prebuilt: Mapping[str, ProviderEntry]
) -> tuple[list[Any], dict[str, str], dict[str, str]]:
    """The entries of cdktf.json, our package for each prebuilt one, and the version of each of those."""
    listed, packages, versions = project.providers, {}, {}
    for old, entry in prebuilt.items():
        version = entry.version or ""
        same = [each for each in listed if canonical_source(each.source) == entry.source]
        if not same:
            listed.append(entry)
        elif not ProviderTarget(same[0]).requirement.allows(version):
            listed[listed.index(same[0])] = ProviderEntry.parse(with_constraint(same[0].entry, version))
        packages[old] = provider_package((same[0] if same else entry).name)
        versions[packages[old]] = version
    return [each.entry for each in listed], packages, versions


def _import_prefix(bindings: Path, search_path: Sequence[str]) -> str | None:
    """What stands before a package's name in the app's imports, if the app can import from the folder."""
    inside = [bindings.relative_to(entry).parts for entry in search_path if bindings.is_relative_to(entry)]
    usable = [parts for parts in inside if all(map(str.isidentifier, parts))]
    return "".join(f"{part}." for part in max(usable, key=len)) if usable else None


def _importable_folder(project: Project, search_path: Sequence[str]) -> str:
    roots = [Path(entry) for entry in search_path if Path(entry).is_relative_to(project.directory)]
    roots = [root for root in roots if "site-packages" not in root.parts]
    if not roots or any(project.bindings.glob("*/__init__.py")):
        raise CloudresError(
            f"The app cannot import from {project.bindings}, where its bindings would be. "
            f'Set "codeMakerOutput" in {project.file} to a folder beside the app, such as "imports".'
        )
    return (roots[0] / _USUAL_FOLDER).relative_to(project.directory).as_posix()


def _read_installed_providers(project: Project, versions: Mapping[str, str], pins: Pins) -> None:
    """Caches the schemas of the providers in the stacks' folders, so that none need be downloaded."""
    folders = sorted(project.output.glob("stacks/*/.terraform/providers"))
    for target in map(ProviderTarget, project.providers):
        source, package = target.requirement.canonical_source, target.package
        version = versions.get(package) or cdktf_output.pinned_version(
            project.bindings, package_folder(project.bindings, package), source
        )
        holding = [folder for folder in folders if version and any(folder.glob(f"**/{source}/{version}/*"))]
        if holding:
            flag = shlex.quote(f"-plugin-dir={holding[0]}")
            terraform = Terraform.find().adding({"TF_CLI_ARGS_init": flag})
            # It may be another platform's or another registry's copy. Then Terraform looks as it always does.
            with suppress(FetchError):
                wanted = Requirement(target.entry.source, version)
                load_schema(wanted, terraform=terraform, cwd=project.directory, pins=pins)
