"""How generated bindings stand to the versions in cloudres.lock."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.config.project import PIN_FILE, Project
from cloudres_cdktf.fetch.records import Record, read_records
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import canonical_source


def pinned_version(pins: Pins, package: str, inputs: Mapping[str, Any]) -> str:
    return pins.binding_version(package, _source(inputs), inputs.get("constraint", ""))


def pin_records(pins: Pins, records: Mapping[str, Record | None]) -> None:
    """Local modules, Git modules and most saved schemas have no version, and Azure's types have azapi's."""
    pins.pin_bindings(
        {
            package: {
                "source": _source(record.inputs),
                "constraint": record.inputs["constraint"],
                "version": record.version,
            }
            for package, record in records.items()
            if record and record.version and record.listed and "constraint" in record.inputs
        }
    )


def off_their_pins(project: Project, pins: Pins) -> list[str]:
    """A sentence for each package that is at another version than its pin, as after `git pull`."""
    records = read_records(project.bindings) if pins.bindings else {}
    stale = []
    for package, pin in pins.bindings.items():
        record = records.get(package) or Record(package)
        wanted = record.inputs.get("installed")
        if record.version not in ("", pin["version"]):
            stale.append(
                f"The bindings of {package} are at {record.version}, and {PIN_FILE} has {pin['version']}."
            )
        elif wanted and not _is_installed(wanted, project):
            stale.append(f"The bindings of {package} lead to {wanted}, which is no longer installed.")
    return stale


def _is_installed(identity: str, project: Project) -> bool:
    from cloudres_cdktf.fetch.installed import installed_bindings  # Most plans do without its import time.

    return any(each.identity == identity for each in installed_bindings(project.directory))


def _source(inputs: Mapping[str, Any]) -> str:
    """A provider's in its one spelling. A module's is a digest already."""
    source = str(inputs.get("source"))
    return canonical_source(source) if "/" in source else source
