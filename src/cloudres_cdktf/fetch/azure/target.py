"""The package of one Azure namespace, with a module for each type that cdktf.json lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from cloudres_cdktf.codegen import read_declaration
from cloudres_cdktf.codegen.azure.modules import generate_resource
from cloudres_cdktf.codegen.azure.names import package_of
from cloudres_cdktf.codegen.azure.resources import ResourceModel, Tailoring
from cloudres_cdktf.codegen.packages import File
from cloudres_cdktf.codegen.source import package_source
from cloudres_cdktf.config.project import AzureEntry
from cloudres_cdktf.fetch.azure.definitions import DefinitionFiles
from cloudres_cdktf.fetch.azure.index import DefinitionPlace, TypeIndex
from cloudres_cdktf.fetch.records import Record, package_folder

if TYPE_CHECKING:
    from cloudres_cdktf.fetch.targets import Generate, Generated, ProviderTarget, Run

_SHIPPED_AZAPI = Path(__file__).parents[2] / "providers" / "azapi" / "provider.py"
_NAME_FORM = re.compile(rb'"default_name": (\(.*\))')


class AzureSource:
    """The definitions of a project's azapi, which all its Azure packages share."""

    def __init__(self, providers: Sequence[ProviderTarget]) -> None:
        self._azapi = next((each for each in providers if _is_azapi(each)), None)
        self._loaded: tuple[str, TypeIndex] | None = None

    @property
    def constraint(self) -> str:
        return self._azapi.requirement.constraint if self._azapi else _shipped_version()

    def known_version(self, run: Run) -> str:
        """Empty if only Terraform can tell."""
        if self._azapi is None:
            return _shipped_version()
        return self._azapi.requirement.exact_version or ("" if run.force else self._azapi.version_in_use(run))

    def load(self, run: Run) -> tuple[str, TypeIndex]:
        if self._loaded is None:
            version = self.known_version(run)
            if self._azapi and not version:
                version = self._azapi.fetch(run)()[0].version or _shipped_version()
            self._loaded = version, TypeIndex(DefinitionFiles(version, run.progress, refresh=run.force))
        return self._loaded


@attrs.frozen
class AzureTarget:
    namespace: str
    entries: Sequence[AzureEntry]
    source: AzureSource
    generator: str

    @property
    def package(self) -> str:
        return f"azure.{self.namespace}"

    @property
    def label(self) -> str:
        return self.entries[0].type.partition("/")[0]

    @property
    def inputs(self) -> dict[str, Any]:
        types = sorted(str(entry).lower() for entry in self.entries)
        return {"generator": self.generator, "azapi": self.source.constraint, "types": types}

    def has_options_of(self, record: Record, run: Run) -> bool:
        return self.source.known_version(run) in ("", record.version)

    def fetch(self, run: Run) -> Generate:
        """The downloads wait for the main thread, where they show their progress and can be interrupted."""
        return lambda: self._generate(run)

    def _generate(self, run: Run) -> Generated:
        version, index = self.source.load(run)
        modules = index.modules(self.namespace)
        by_file: dict[str, dict[str, DefinitionPlace]] = {}
        for entry in self.entries:
            ((indexed, api_version),) = index.select(str(entry))
            place = indexed.versions[api_version]
            by_file.setdefault(place.file, {})[modules[entry.type.lower()]] = place
        files = list(_files(index.files.reading, by_file))
        run.warnings.extend(_renamings(package_folder(run.project.bindings, self.package), files))
        return Record(self.package, self.inputs, version), files


def azure_targets(
    entries: Sequence[AzureEntry], providers: Sequence[ProviderTarget], generator: Callable[[], str]
) -> list[AzureTarget]:
    by_package: dict[str, list[AzureEntry]] = {}
    for entry in entries:
        by_package.setdefault(package_of(entry.type), []).append(entry)
    source = AzureSource(providers)
    return [AzureTarget(name, listed, source, generator()) for name, listed in sorted(by_package.items())]


def _files(reading: Callable[[str], Any], by_file: dict[str, dict[str, DefinitionPlace]]) -> Iterator[File]:
    for file, places in by_file.items():
        generated: list[File] = []
        with reading(file) as definitions:
            for module, place in places.items():
                model = ResourceModel(definitions, place.position, Tailoring())
                if model.type.lower() != place.spelling.lower():
                    raise ValueError(f"the index expects {place.spelling} at {place.position}")
                generated += generate_resource(module, [model], Tailoring())
        yield from generated
    yield "__init__.py", package_source(module for places in by_file.values() for module in places)


def _renamings(folder: Path, files: Sequence[File]) -> Iterator[str]:
    for name, text in files:
        if name.endswith(".py") and (folder / name).is_file():
            old, new = (_NAME_FORM.search(each) for each in ((folder / name).read_bytes(), text.encode()))
            if old and new and old[1] != new[1]:
                yield (
                    f"The default name in {folder / name} has another form now. Give each resource with a "
                    "default name its current one as `name`, or the next deploy replaces it."
                )


def _is_azapi(provider: ProviderTarget) -> bool:
    return provider.requirement.canonical_source.lower().split("/")[-2:] == ["azure", "azapi"]


@cache
def _shipped_version() -> str:
    return read_declaration(_SHIPPED_AZAPI).provider["version"]
