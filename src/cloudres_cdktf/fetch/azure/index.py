"""The index of Azure's resource types: their versions, and where each is defined."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cached_property
from typing import NamedTuple

import attrs

from cloudres_cdktf.codegen.azure.names import module_names, package_of
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.project import AZURE_ENTRY
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.azure.definitions import DefinitionFiles

_REFERENCE = re.compile(r"((?:\w[^/\\:#]*/)*\w[^/\\:#]*)#/(\d+)", re.ASCII)
_STABLE = re.compile(r"[\d.-]+")
# azapi 2.9.0 has their definitions, and refuses them because Azure does not serve them.
_REFUSED_VERSIONS = dict.fromkeys(
    ("microsoft.keyvault/vaults/keys", "microsoft.keyvault/vaults/secrets"),
    ("2026-02-01", "2026-03-01-preview"),
)


class DefinitionPlace(NamedTuple):
    spelling: str
    file: str
    position: int


@attrs.frozen
class IndexedType:
    versions: dict[str, DefinitionPlace] = attrs.Factory(dict)

    @property
    def name(self) -> str:
        """The spelling that shows the most words, so that a module has one name at every version."""
        return max((place.spelling for place in self.versions.values()), key=_readability)

    @property
    def default_version(self) -> str:
        """The newest stable one, if there is any."""
        refused = _REFUSED_VERSIONS.get(self.name.lower(), ())
        return max(self.versions, key=lambda each: (each not in refused, bool(_STABLE.fullmatch(each)), each))


class TypeIndex:
    def __init__(self, files: DefinitionFiles) -> None:
        self.files = files
        self._types: dict[str, IndexedType] = {}
        with files.reading("index.json") as index:
            for key, reference in index["resources"].items():
                if AZURE_ENTRY.fullmatch(key):
                    self._note(key, reference["$ref"])

    def _note(self, key: str, reference: str) -> None:
        type_, _, version = key.partition("@")
        if not (place := _REFERENCE.fullmatch(reference)):
            raise ValueError(f"{reference[:200]!r} is no place in a file below it")
        if type_.lower() not in self._types:
            self._types[type_.lower()] = IndexedType()
        self._types[type_.lower()].versions[version] = DefinitionPlace(type_, place[1], int(place[2]))

    def matching(self, glob: str) -> list[IndexedType]:
        pattern = re.compile(translate(glob.lower()))
        return [self._types[key] for key in sorted(filter(pattern.match, self._types))]

    def select(self, request: str) -> list[tuple[IndexedType, str]]:
        """The types for `GLOB[@VERSION]`, each with that version or none."""
        glob, _, version = (part.strip() for part in request.partition("@"))
        exact = self._types.get(glob.lower())
        found = [exact] if exact else self.matching(glob)
        if not found:
            raise CloudresError(f"Azure has no resource type {glob[:200]!r}. {self._advice(glob[:200])}")
        if not version:
            return [(indexed, "") for indexed in found]
        chosen = [(each, own) for each in found for own in each.versions if own.lower() == version.lower()]
        if not chosen:
            known = sorted({own for each in found for own in each.versions}, reverse=True)
            raise CloudresError(
                f"{glob} has no API version {version[:80]!r} in these definitions. "
                f"It has {', '.join(known[:12])}{', ...' * (len(known) > 12)}."
            )
        return chosen

    def modules(self, package: str) -> dict[str, str]:
        """The module of each type of a package, by the type's name in lower case."""
        names = (indexed.name for indexed in self._packages.get(package, ()))
        return {name.lower(): module for name, module in module_names(names).items()}

    @cached_property
    def _packages(self) -> dict[str, list[IndexedType]]:
        packages: dict[str, list[IndexedType]] = {}
        for key, indexed in self._types.items():
            packages.setdefault(package_of(key), []).append(indexed)
        return packages

    def _advice(self, glob: str) -> str:
        wanted = glob.lower()
        endings = (key for key in self._types if key.endswith((f"/{wanted}", f".{wanted}")))
        close = min(endings, key=len, default=None) or closest(wanted, self._types, 0.7)
        guess = f"Did you mean {self._types[close].name}? " if close else ""
        return f"{guess}`cloudres azure list WORD` finds types."


def _readability(spelling: str) -> tuple[int, str]:
    return len(re.findall("[a-z0-9][A-Z]", spelling)), spelling
