"""Provider schemas, from real Terraform or OpenTofu or from a saved dump."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

import attrs

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import SECTIONS, read_body, read_provider
from cloudres_cdktf.schema.model import Body, ElementKind, ProviderModel
from cloudres_cdktf.terraform.lock_file import (
    LockedProvider,
    has_mismatch,
    locked_versions,
    read_locks,
    refused_unpacked,
    write_locks,
)
from cloudres_cdktf.terraform.pins import MISMATCH_ADVICE, Pins
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source, version_order
from cloudres_cdktf.terraform.runner import Terraform
from cloudres_cdktf.terraform.schema_cache import SchemaCache
from cloudres_cdktf.terraform.scratch import FetchError, Scratch, scratch_configuration

__all__ = ["ProviderSchema", "Requirement", "load_schema", "locked_versions", "read_dump"]

_INIT = ("init", "-backend=false", "-input=false", "-lockfile=")


@attrs.frozen(eq=False)
class ProviderSchema:
    address: str
    """With its host, such as `registry.terraform.io/hashicorp/google`."""
    version: str
    """Empty where it is not known: the built-in provider, a development override, most dumps."""
    raw: Mapping[str, Any]
    """The provider's entry in `provider_schemas`. Its sections may be lazy mappings."""
    _bodies: dict[tuple[str, str], Body | None] = attrs.field(factory=dict, init=False)

    def types(self, kind: ElementKind) -> Collection[str]:
        section: Mapping[str, Any] = self.raw.get(SECTIONS[kind], {})
        return section.keys()

    def body(self, kind: ElementKind | Literal["list"], type_: str = "") -> Body | None:
        """One type's schema, or the provider's own block, without reading the others."""
        if (kind, type_) not in self._bodies:
            self._bodies[kind, type_] = read_body(self.raw, kind, type_)
        return self._bodies[kind, type_]

    def provider(self, *, name: str, source: str) -> ProviderModel:
        """Every type's schema."""
        return read_provider(self.raw, name=name, source=source, version=self.version)


def load_schema(
    requirement: Requirement,
    *,
    terraform: Terraform | None = None,
    cwd: Path | None = None,
    newest: bool = False,
    refresh: bool = False,
    pins: Pins | None = None,
) -> ProviderSchema:
    """The schema of a version that meets the requirement. Terraform runs only if none is cached.

    `newest` has Terraform pick the version even so, and `refresh` has it read the schema again too.
    `cwd` is the project's folder, where version managers and relative settings look. It also runs if
    `pins` have no checksums for the version.
    """
    terraform = terraform or Terraform.find()
    cache = SchemaCache(terraform.binary, requirement.canonical_source)
    if not refresh and (requirement.exact_version or not newest):
        for version in sorted(filter(requirement.allows, cache.versions()), key=version_order, reverse=True):
            cached = cache.read(version)
            if cached and (pins is None or pins.hashes(LockedProvider(cached[0], version))):
                return ProviderSchema(cached[0], version, cached[1])

    entry = {"source": requirement.source} | (
        {"version": requirement.constraint} if requirement.constraint else {}
    )
    configuration = {"terraform": {"required_providers": {"wanted": entry}}}
    with scratch_configuration(terraform, configuration, f"the provider {requirement}", cwd) as scratch:
        log = install_provider(scratch, requirement, pins)
        version = locked_versions(scratch.folder).get(requirement.canonical_source, "")
        # A development build is not the release whose number the lock file holds.
        overridden = re.search(rf"- (\S+/)?{re.escape(requirement.canonical_source)} in ", log, re.IGNORECASE)
        cacheable = bool(version) and not overridden
        if cacheable and not refresh and (cached := cache.read(version)):
            return ProviderSchema(cached[0], version, cached[1])
        dump = json.loads(scratch.run("providers", "schema", "-json"))
    [(address, raw)] = dump["provider_schemas"].items()
    if cacheable:
        cache.write(version, address, raw)
    return ProviderSchema(address, version, raw)


def install_provider(scratch: Scratch, requirement: Requirement, pins: Pins | None) -> str:
    """Gives the log. With `pins`, the provider must match their checksums, and adds its own to them."""
    if pins is None:
        return scratch.run(*_INIT)
    scratch, platform = attrs.evolve(scratch, wants_checksums=True), scratch.terraform.platform()
    exact = {requirement.canonical_source: requirement.exact_version} if requirement.exact_version else {}

    def init(unpacked: Collection[str] = ()) -> str:
        locks = pins.locks(exact, platform, unpacked=unpacked)
        write_locks(scratch.folder, [lock for lock in locks if lock.hashes])
        return scratch.run(*_INIT)

    try:
        try:
            log = init()
        except FetchError as error:
            if not (unpacked := refused_unpacked(str(error))):
                raise
            log = init(unpacked)
    except FetchError as error:
        raise CloudresError(f"{error}\n\n{MISMATCH_ADVICE}") if has_mismatch(str(error)) else error from None
    for lock in read_locks(scratch.folder):
        if pins.has_checksums(lock, platform) and lock.hashes.isdisjoint(pins.hashes(lock)):
            raise CloudresError(
                f"{lock.source} {lock.version} matches none of its checksums. {MISMATCH_ADVICE}"
            )
        pins.add_checksums(lock, [platform])
    return log


def read_dump(path: Path) -> dict[str, ProviderSchema]:
    """The schemas in a file saved from `terraform providers schema -json`, by `canonical_source`."""
    advice = "Save one with `terraform providers schema -json`."
    try:
        dump = json.loads(path.read_bytes(), object_hook=partial(_checked, path))
    except OSError as error:
        raise CloudresError(f"Cannot read the schema file {path}: {error.strerror}.") from None
    except ValueError as error:
        raise CloudresError(f"{path} is not valid JSON: {error}. {advice}") from None
    except RecursionError:
        raise CloudresError(f"{path} is nested too deeply to be a provider schema. {advice}") from None
    schemas = dump.get("provider_schemas") if isinstance(dump, dict) else None
    if not (schemas and isinstance(schemas, dict) and all(isinstance(raw, dict) for raw in schemas.values())):
        raise CloudresError(f"{path} holds no provider schemas. {advice}")
    # CDKTF's schema cache adds this key to Terraform's output.
    versions = dump["provider_versions"] if isinstance(dump.get("provider_versions"), dict) else {}
    return {
        canonical_source(address): ProviderSchema(address, str(versions.get(address, "")), raw)
        for address, raw in schemas.items()
    }


def _checked(path: Path, entry: dict[str, Any]) -> dict[str, Any]:
    """A dump may have passed through other tools. Null is absent, and limits go into generated code."""
    if entry.get("nesting_mode") in ("list", "set", "map", "single", "group"):
        for limit in ("min_items", "max_items"):
            if not isinstance(entry.get(limit), int | None):
                raise CloudresError(
                    f'{path}: "{limit}" must be a whole number, not {json.dumps(entry[limit])}.'
                )
    return {key: value for key, value in entry.items() if value is not None}
