"""The Azure types in cdktf.json: adding to them, and finding those that there are."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs

from cloudres_cdktf.codegen.azure.names import package_of
from cloudres_cdktf.config.project import AzureEntry, Project
from cloudres_cdktf.fetch.azure.index import IndexedType, TypeIndex
from cloudres_cdktf.fetch.azure.target import AzureSource
from cloudres_cdktf.fetch.records import read_records
from cloudres_cdktf.fetch.targets import ProviderTarget, Run
from cloudres_cdktf.fetch.update import FetchOptions, Outcome, get_bindings
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.pins import Pins

Progress = Callable[[str], object]


@attrs.frozen
class AzureTypeStatus:
    """An Azure resource type, with its API versions and the one that the project has added."""

    type: str
    module: str
    """Below the bindings folder."""
    default_version: str
    versions: list[str]
    """The newest first."""
    added: str
    """The version in cdktf.json, or nothing."""


def add_azure_types(
    project: Project, wanted: Sequence[str], progress: Progress = lambda _: None
) -> tuple[list[AzureTypeStatus], Outcome]:
    """Takes `GLOB[@API_VERSION]`. cdktf.json changes only once the bindings are there."""
    index = _index(project, progress)
    entries = {entry.type.lower(): entry for entry in project.azure_types}
    chosen = [each for request in wanted for each in index.select(request)]
    for indexed, version in chosen:
        if version or indexed.name.lower() not in entries:
            version = version or indexed.default_version
            entries[indexed.name.lower()] = AzureEntry(indexed.versions[version].spelling, version)
    changes = {"azureTypes": [str(entries[key]) for key in sorted(entries)]}
    changed = project.overridden(changes)
    outcome = get_bindings(changed, FetchOptions(), progress)
    if changes["azureTypes"] != project.settings.get("azureTypes"):
        project.update(changes)
    return _statuses(changed, index, list({each.name: each for each, _ in chosen}.values())), outcome


def list_azure_types(
    project: Project, glob: str = "*", progress: Progress = lambda _: None
) -> list[AzureTypeStatus]:
    """A glob that matches no whole name may match a part of some."""
    index = _index(project, progress)
    found = index.matching(glob) or index.matching(f"*{glob}*") or [each for each, _ in index.select(glob)]
    return _statuses(project, index, found)


def _index(project: Project, progress: Progress) -> TypeIndex:
    source = AzureSource([ProviderTarget(entry) for entry in project.providers])
    run = Run(
        project, read_records(project.bindings), Terraform.find, False, [], {}, Pins.of(project), progress
    )
    return source.load(run)[1]


def _statuses(project: Project, index: TypeIndex, types: Sequence[IndexedType]) -> list[AzureTypeStatus]:
    added = {entry.type.lower(): entry.version for entry in project.azure_types}
    modules = {package: index.modules(package) for package in {package_of(each.name) for each in types}}
    return [
        AzureTypeStatus(
            name,
            f"azure.{package_of(name)}.{modules[package_of(name)][name.lower()]}",
            each.default_version,
            sorted(each.versions, reverse=True),
            added.get(name.lower(), ""),
        )
        for each in types
        for name in [each.name]
    ]
