"""The providers in cdktf.json: adding to them, and what is generated for each."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from cloudres_cdktf.config.project import Project, ProviderEntry
from cloudres_cdktf.fetch.installed import app_import_path, installed_bindings
from cloudres_cdktf.fetch.prebuilt import refuse_other_namespace
from cloudres_cdktf.fetch.records import read_records
from cloudres_cdktf.fetch.targets import ProviderTarget
from cloudres_cdktf.fetch.update import FetchOptions, Outcome, stale_reasons, update_bindings
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import canonical_source
from cloudres_cdktf.terraform.schemas import load_schema


@attrs.frozen
class ProviderStatus:
    """A provider of cdktf.json, with the version of its bindings and whether they are out of date."""

    name: str
    source: str
    constraint: str
    version: str
    """Of the generated bindings, if there are any."""
    package: str
    stale: str
    """Why `get` would generate them, or nothing."""


def add_providers(
    project: Project, wanted: Sequence[str], progress: Callable[[str], object] = lambda _: None
) -> Outcome:
    """Takes `SOURCE[@CONSTRAINT]`. cdktf.json changes only once the bindings are there."""
    entries: list[Any] = [provider.entry for provider in project.providers]
    versions, pins = {}, Pins.of(project)
    for new in map(ProviderEntry.parse, wanted):
        requirement = ProviderTarget(new).requirement
        same = [
            index
            for index, entry in enumerate(entries)
            if canonical_source(ProviderEntry.parse(entry).source) == requirement.canonical_source
        ]
        if not same:
            refuse_other_namespace(str(new.entry), app_import_path(project.directory))
        constraint = new.version
        if not constraint and not same:
            if installed := ProviderTarget(new).candidates(installed_bindings(project.directory)):
                version = installed[0].version
            else:
                progress(f"Finding the newest {new.source}")
                version = load_schema(requirement, cwd=project.directory, newest=True, pins=pins).version
            versions[ProviderTarget(new).package] = version
            constraint = "~> " + ".".join(version.split(".")[:2]) if version else "*"
        if not same:
            entries.append(f"{new.source}@{constraint}")
        elif constraint:
            entries[same[0]] = with_constraint(entries[same[0]], constraint)
    changes = {"terraformProviders": entries}
    outcome = update_bindings(project.overridden(changes), pins, FetchOptions(versions=versions), progress)
    if entries != project.settings.get("terraformProviders"):
        project.update(changes)
    return outcome


def with_constraint(entry: str | Mapping[str, Any], constraint: str) -> str | Mapping[str, Any]:
    """An entry of cdktf.json, in the form that it has."""
    return (
        f"{entry.partition('@')[0]}@{constraint}"
        if isinstance(entry, str)
        else {**entry, "version": constraint}
    )


def list_providers(project: Project) -> list[ProviderStatus]:
    """The providers in cdktf.json, each with the state of its bindings."""
    records = read_records(project.bindings)
    # A module that cannot be read is no reason not to list the providers.
    reasons = stale_reasons(project.overridden({"terraformModules": []}))
    return [
        ProviderStatus(
            target.entry.name,
            target.entry.source,
            target.requirement.constraint,
            records[target.package].version if target.package in records else "",
            target.package,
            reasons.get(target.package, ""),
        )
        for target in map(ProviderTarget, project.providers)
    ]
