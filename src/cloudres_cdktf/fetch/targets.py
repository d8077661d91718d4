"""The packages that a project asks for. Each knows its inputs, and how to fetch and generate itself."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.codegen import ProviderBindings, generate_module
from cloudres_cdktf.config.project import ModuleEntry, Project, ProviderEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import cdktf_output, packages
from cloudres_cdktf.fetch.azure.target import AzureTarget, azure_targets
from cloudres_cdktf.fetch.installed import InstalledBindings
from cloudres_cdktf.fetch.modules import downloaded, required_files
from cloudres_cdktf.fetch.pinning import pinned_version
from cloudres_cdktf.fetch.records import Record, digest, package_folder
from cloudres_cdktf.schema.declaration import FORMAT
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import Requirement
from cloudres_cdktf.terraform.schemas import ProviderSchema, load_schema
from cloudres_cdktf.terraform.scratch import FetchError, without_secrets

Generated = tuple[Record, Iterable[tuple[str, str]]]
Generate = Callable[[], Generated]
"""Fetching waits for Terraform, so it runs in threads. It gives the computation that is left."""


@attrs.frozen
class Run:
    project: Project
    records: Mapping[str, Record]
    terraform: Callable[[], Terraform]
    """Called only by what needs the binary."""
    force: bool
    only: list[str]
    versions: Mapping[str, str]
    pins: Pins
    progress: Callable[[str], object] = lambda _: None
    warnings: list[str] = attrs.Factory(list)


@attrs.frozen(slots=False)
class ProviderTarget:
    entry: ProviderEntry
    dump: ProviderSchema | None = None
    dump_digest: str = ""
    listed: bool = True
    installed: InstalledBindings | None = None
    """What the package leads to, in place of a copy of its own."""

    @property
    def package(self) -> str:
        return packages.provider_package(self.entry.name)

    @property
    def label(self) -> str:
        return self.entry.source

    @cached_property
    def requirement(self) -> Requirement:
        return Requirement(self.entry.source, "" if self.entry.version == "*" else self.entry.version or "")

    @cached_property
    def subset(self) -> list[str]:
        only = None if isinstance(self.entry.entry, str) else self.entry.entry.get("only")
        if only is not None and not (
            only and isinstance(only, list) and all(isinstance(glob, str) for glob in only)
        ):
            raise CloudresError(
                f'"only" for {self.label} in cdktf.json must be a list of patterns, such as '
                f'["{self.entry.name}_storage_*"], not {json.dumps(only)}.'
            )
        return only or []

    @property
    def inputs(self) -> dict[str, Any]:
        return {
            "generator": _generator(),
            "name": self.entry.name,
            "source": self.entry.source,
            "constraint": self.requirement.constraint,
            "only": self.subset,
            **({"installed": self.installed.identity} if self.installed else {}),
        }

    def candidates(self, installed: Iterable[InstalledBindings]) -> list[InstalledBindings]:
        wanted = self.entry.name.lower(), self.requirement.canonical_source
        return [each for each in installed if (each.name, each.source) == wanted and not self.dump]

    def using(self, installed: Iterable[InstalledBindings], run: Run) -> ProviderTarget:
        """Installing a distribution never moves a project to another version."""
        kept = "" if run.force else self.version_in_use(run)
        wanted = Requirement(self.entry.source, kept) if self.requirement.allows(kept) else self.requirement
        fitting = (each for each in self.candidates(installed) if wanted.allows(each.version))
        return attrs.evolve(self, installed=next(fitting, None))

    def has_options_of(self, record: Record, run: Run) -> bool:
        same_subset = record.only == run.only or not (run.only or record.matched)
        return same_subset and self.dump_digest in ("", record.dump)

    def fetch(self, run: Run) -> Generate:
        if installed := self.installed:
            record = Record(self.package, self.inputs, installed.version, run.only, run.only)
            return lambda: (record, installed.forwarders())
        schema = self.dump or self._load(run)
        return lambda: self._generate(schema, run)

    def _load(self, run: Run) -> ProviderSchema:
        kept = "" if run.force or self.requirement.exact_version else self.version_in_use(run)
        wanted = Requirement(self.entry.source, kept) if self.requirement.allows(kept) else self.requirement
        try:
            return load_schema(
                wanted,
                terraform=run.terraform(),
                cwd=run.project.directory,
                newest=True,
                refresh=run.force,
                pins=run.pins,
            )
        except FetchError as error:
            raise error if wanted is self.requirement else _while_keeping(error, kept) from None

    def version_in_use(self, run: Run) -> str:
        if self.package in run.versions:
            return run.versions[self.package]
        if self.package in run.records or self.package in run.pins.bindings:
            return _kept_version(self, run)
        folder, source = package_folder(run.project.bindings, self.package), self.requirement.canonical_source
        in_stacks = run.pins.versions_for("", {source: self.requirement.constraint}).get(source, "")
        return cdktf_output.pinned_version(run.project.bindings, folder, source) or in_stacks

    def _generate(self, schema: ProviderSchema, run: Run) -> Generated:
        version = schema.version or self.requirement.exact_version or ""
        if version and not self.requirement.allows(version):
            raise CloudresError(
                f"The schema is of {self.label} {version}, and cdktf.json asks for {self.entry.version}."
            )
        try:
            provider = attrs.evolve(schema, version=version).provider(
                name=self.entry.name.lower(), source=self.entry.source
            )
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            problem = (
                "is nested too deeply" if isinstance(error, RecursionError) else f"is malformed ({error!r})"
            )
            raise CloudresError(
                f"The schema of {self.label} {problem}. "
                "It must be as `terraform providers schema -json` prints it."
            ) from None
        bindings = ProviderBindings(provider, constraint=version or self.requirement.constraint)
        for glob in self.subset:
            if not bindings.matching([glob]):
                raise CloudresError(
                    f'"only" in cdktf.json has {glob!r}, which matches no type of {self.label}.'
                )
        matched = [glob for glob in run.only if bindings.matching([glob])]
        record = Record(self.package, self.inputs, version, run.only, matched, self.dump_digest, self.listed)
        return record, bindings.files(matched or self.subset or None)


@attrs.frozen(slots=False)
class ModuleTarget:
    entry: ModuleEntry
    project_folder: Path

    @property
    def package(self) -> str:
        return packages.module_package(self.entry)

    @property
    def label(self) -> str:
        return without_secrets(self.entry.source)

    @cached_property
    def local_files(self) -> list[Path]:
        path = Path(self.entry.source)
        if self.entry.local or (path.is_absolute() and path.is_dir()):
            return required_files(self.project_folder / path, self.entry.source)
        meant = self.entry.source.replace("\\", "/")
        if (self.project_folder / meant).is_dir():
            meant = meant if meant.startswith(("./", "../")) else f"./{meant}"
            raise CloudresError(
                f"Terraform would not take {self.label} for the folder of that name. "
                f'Write "{meant}" in cdktf.json.'
            )
        return []

    @cached_property
    def inputs(self) -> dict[str, Any]:
        if self.entry.version and self.local_files:
            raise CloudresError(
                f"The module {self.label} is a folder, so it has no version. Remove that from cdktf.json."
            )
        return {
            "generator": _generator(),
            "name": packages.module_name(self.entry),
            # A digest, as an address may hold credentials.
            "source": digest(self.entry.source.encode()),
            "constraint": "" if self.entry.version == "*" else self.entry.version or "",
            "files": {file.name: digest(file.read_bytes()) for file in self.local_files},
        }

    def has_options_of(self, record: Record, run: Run) -> bool:
        return True

    def fetch(self, run: Run) -> Generate:
        if self.local_files:
            return self._read(self.local_files, "")
        kept = "" if run.force else _kept_version(self, run)
        constraint = kept or self.inputs["constraint"]
        try:
            with downloaded(run.terraform(), self.entry.source, constraint, self.project_folder) as (
                folder,
                version,
            ):
                return self._read(required_files(folder, self.entry.source), version)
        except FetchError as error:
            raise _while_keeping(error, kept) if kept else error from None

    def _read(self, files: list[Path], version: str) -> Generate:
        # The HCL parser is slow to import, and most runs have no module to read.
        from cloudres_cdktf.fetch.module_interface import read_interface

        try:
            interface = read_interface(files)
        except CloudresError as error:
            raise CloudresError(f"Cannot read the module {self.label}: {error}") from None
        return lambda: (
            Record(self.package, self.inputs, version),
            generate_module(
                self.inputs["name"],
                source=self.entry.source,
                version=version or None,
                inputs=interface.variables,
                outputs=interface.outputs,
            ),
        )


Target = ProviderTarget | ModuleTarget | AzureTarget


def project_targets(project: Project, providers: Sequence[ProviderTarget] | None = None) -> list[Target]:
    targets: list[Target] = [
        *(map(ProviderTarget, project.providers) if providers is None else providers),
        *(ModuleTarget(entry, project.directory) for entry in project.modules),
    ]
    targets += azure_targets(
        project.azure_types, [ProviderTarget(each) for each in project.providers], _generator
    )
    by_package: dict[str, Target] = {}
    for target in targets:
        # Without case, as macOS and Windows would give them one folder.
        other = by_package.setdefault(target.package.casefold(), target)
        if other.inputs != target.inputs:
            raise CloudresError(
                f"Two entries of cdktf.json, {other.label} and {target.label}, would both be the package "
                f"{target.package}. Remove one, or give it a name: "
                f'{{"name": "NAME", "source": "{target.label}"}}.'
            )
    return list(by_package.values())


def _kept_version(target: Target, run: Run) -> str:
    """Only `--force`, an upgrade or a changed entry moves a project to another version."""
    record, inputs = run.records.get(target.package), target.inputs
    unchanged = record and all(record.inputs.get(key) == inputs[key] for key in ("source", "constraint"))
    return pinned_version(run.pins, target.package, inputs) or (
        record.version if record and unchanged else ""
    )


def _while_keeping(error: FetchError, version: str) -> FetchError:
    return FetchError(
        f"{error}\n\nThe bindings are at {version}. "
        "`cloudres get --force` moves to the newest allowed version."
    )


@cache
def _generator() -> str:
    return f"cloudres-cdktf {installed_version('cloudres-cdktf')}, format {FORMAT}"
