"""`cloudres.lock`: the committed versions of a project's providers and modules, and their checksums."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.files.committed_files import read_committed
from cloudres_cdktf.config.manifest import configuration_files
from cloudres_cdktf.config.outdir import stack_folders
from cloudres_cdktf.config.project import PIN_FILE, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.lock_file import LockedProvider, is_proposed, read_locks
from cloudres_cdktf.terraform.requirements import PUBLIC_REGISTRIES, Requirement, version_order

_FORMAT = 1
_VERSION = re.compile(r"v?\d+(\.\d+)*[\w.+-]*", re.ASCII)
_ANY_NAME = "*"
# What each section holds. A pattern stands for a string that it matches.
_TEXT = re.compile(".*")
_LAYOUT: Mapping[str, Any] = {
    "bindings": {_ANY_NAME: {"source": _TEXT, "constraint": _TEXT, "version": _VERSION}},
    "providers": {_ANY_NAME: {_ANY_NAME: _VERSION}},
    "modules": {_ANY_NAME: {_ANY_NAME: _VERSION}},
    "checksums": {_ANY_NAME: {_ANY_NAME: {"platforms": [_TEXT], "hashes": [re.compile(r"\w+:[\w+/=]+")]}}},
}
MISMATCH_ADVICE = (
    f"The checksums are those in {PIN_FILE}. If you know why this copy of the provider is another build, "
    'delete its entry under "checksums" there.'
)


@attrs.define
class Pins:
    """The file's content. Changes stay in memory until `save`."""

    file: Path
    bindings: dict[str, dict[str, str]] = attrs.Factory(dict)
    """By package: the `source` and `constraint` of an entry in cdktf.json, and the `version` they led to."""
    providers: dict[str, dict[str, str]] = attrs.Factory(dict)
    """By stack and source, the version."""
    modules: dict[str, dict[str, str]] = attrs.Factory(dict)
    """By stack and `SOURCE@CONSTRAINT`, the version of each registry module that is called with a range."""
    checksums: dict[str, dict[str, dict[str, list[str]]]] = attrs.Factory(dict)
    """By `SOURCE@VERSION` and registry: the `hashes`, and the `platforms` that have installed it."""
    _chosen: set[tuple[str, str]] = attrs.field(init=False, factory=set)
    _saved: str = attrs.field(init=False, default=attrs.Factory(lambda self: self._text(), takes_self=True))

    @classmethod
    def read(cls, project: Project) -> Pins:
        file = project.directory / PIN_FILE
        if not file.exists():
            return cls(file)
        advice = "After a merge, keep one side of each conflict. Deleting the file gives up its versions."
        content = read_committed(file, _FORMAT, advice)
        sections = {name: content.get(name, {}) for name in _LAYOUT}
        for place in _faults(sections, _LAYOUT, ()):
            raise CloudresError(f"{file} has a wrong or missing value at {json.dumps(place)}. {advice}")
        return cls(file, **sections)

    @classmethod
    def of(cls, project: Project) -> Pins:
        """A stack that has no pins yet keeps the versions that Terraform has locked in its folder."""
        pins = cls.read(project)
        for folder in sorted(stack_folders(project.output, configuration_files(project.output))):
            if folder.name in pins.providers or is_proposed(folder):
                continue
            for lock in read_locks(folder):
                pins.providers.setdefault(folder.name, {})[lock.source] = lock.version
                if not pins.hashes(lock):
                    pins.add_checksums(
                        lock, [path.name for path in _installed(folder, lock) if path.is_dir()]
                    )
        return pins

    def save(self) -> bool:
        """Whether there was anything new to write. Checksums go when their version does."""
        if self._text() == self._saved:
            return False
        used = {f"{source}@{version}" for source, version in self._provider_versions()}
        self.checksums = {key: entry for key, entry in self.checksums.items() if key in used}
        before, self._saved = self._saved, self._text()
        if self._saved != before:
            replace_text(self.file, self._saved)
        return self._saved != before

    def binding_version(self, package: str, source: str, constraint: str) -> str:
        """Nothing if the entry has changed since it was pinned."""
        pin = self.bindings.get(package)
        return pin["version"] if pin and (pin["source"], pin["constraint"]) == (source, constraint) else ""

    def pin_stack(self, stack: str, source: str, version: str) -> None:
        self.providers.setdefault(stack, {})[source] = version
        self._chosen.add((stack, source))

    def pin_bindings(self, bindings: dict[str, dict[str, str]]) -> None:
        """A stack at the version of a provider's bindings moves with them, unless it was just pinned."""
        for package, new in bindings.items():
            old = self.bindings.get(package, new)
            source = old["source"]
            for stack, versions in self.providers.items() if source == new["source"] else ():
                if versions.get(source) == old["version"] and (stack, source) not in self._chosen:
                    versions[source] = new["version"]
        self.bindings = bindings

    def versions_for(
        self, stack: str, constraints: Mapping[str, str], existing: Iterable[LockedProvider] = ()
    ) -> dict[str, str]:
        """By source, the first that is allowed of: the stack's pin, its lock file's, the newest other pin."""
        elsewhere = sorted(self._provider_versions(), key=lambda pin: (version_order(pin[1]), pin))
        locked = [(lock.source, lock.version) for lock in existing]
        return {
            source: version
            for source, version in [*elsewhere, *locked, *self.providers.get(stack, {}).items()]
            if not constraints.get(source) or Requirement(source, constraints[source]).allows(version)
        }

    def module_version(self, stack: str, call: str) -> str:
        pinned = [versions[call] for versions in self.modules.values() if call in versions]
        return self.modules.get(stack, {}).get(call) or max(pinned, key=version_order, default="")

    def locks(
        self,
        versions: Mapping[str, str],
        platform: str,
        *,
        existing: Collection[LockedProvider] = (),
        unpacked: Collection[str] = (),
    ) -> Iterator[LockedProvider]:
        """What makes `init` install these versions from either public registry. It drops what is unused.

        The hashes must be able to match on this platform. Signed `zh:` hashes are of the archives of every
        platform, so they say nothing of the `unpacked` sources. An `h1:` hash is of one platform's files.
        """
        for source, version in versions.items():
            private = source.count("/") > 1
            for address in [source] if private else [f"{host}/{source}" for host in PUBLIC_REGISTRIES]:
                lock = LockedProvider(address, version)
                known = self._checksums_of(lock)
                hashes = frozenset(known.get("hashes", ()))
                signed = source not in unpacked and any(each.startswith("zh:") for each in hashes)
                if not (signed or platform in known.get("platforms", ())):
                    hashes = frozenset()
                for old in existing:
                    # A lock file that shares a hash with the pin is of the same build, and may know more.
                    if old[:2] == lock[:2] and (not hashes or hashes & old.hashes):
                        lock = old
                yield lock._replace(hashes=hashes | lock.hashes)

    def hashes(self, lock: LockedProvider) -> list[str]:
        return self._checksums_of(lock).get("hashes", [])

    def has_checksums(self, lock: LockedProvider, platform: str) -> bool:
        return platform in self._checksums_of(lock).get("platforms", ())

    def add_checksums(self, lock: LockedProvider, platforms: Iterable[str]) -> None:
        if lock.hashes:
            known = self._checksums_of(lock)
            self.checksums.setdefault(f"{lock.source}@{lock.version}", {})[_registry(lock)] = {
                "platforms": sorted({*known.get("platforms", ()), *platforms}),
                "hashes": sorted(lock.hashes.union(known.get("hashes", ()))),
            }

    def _checksums_of(self, lock: LockedProvider) -> dict[str, list[str]]:
        return self.checksums.get(f"{lock.source}@{lock.version}", {}).get(_registry(lock), {})

    def _provider_versions(self) -> set[tuple[str, str]]:
        # A module's source stands in `bindings` as a digest, which has no slash.
        bound = {(pin["source"], pin["version"]) for pin in self.bindings.values() if "/" in pin["source"]}
        return bound.union(*(versions.items() for versions in self.providers.values()))

    def _text(self) -> str:
        sections = {name: getattr(self, name) for name in _LAYOUT}
        content = {name: _sorted(section) for name, section in sections.items() if section}
        comment = "cloudres keeps the versions of providers and modules here. Commit this file."
        return json.dumps({"//": comment, "format": _FORMAT, **content}, indent=2, ensure_ascii=False) + "\n"


def _registry(lock: LockedProvider) -> str:
    """OpenTofu's registry has builds of its own, so one version has other checksums there."""
    return PUBLIC_REGISTRIES.get(lock.address.partition("/")[0], "private")


def _installed(folder: Path, lock: LockedProvider) -> Iterator[Path]:
    return (folder / ".terraform" / "providers" / lock.address / lock.version).glob("*")


def _sorted(value: Any) -> Any:
    return {key: _sorted(value[key]) for key in sorted(value)} if isinstance(value, dict) else value


def _faults(value: Any, layout: Any, place: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(layout, re.Pattern):
        if not (isinstance(value, str) and layout.fullmatch(value)):
            yield place
    elif not isinstance(value, type(layout)):
        yield place
    elif isinstance(value, list):
        for item in value:
            yield from _faults(item, layout[0], place)
    else:
        for key in value if _ANY_NAME in layout else layout:
            yield from _faults(value.get(key), layout.get(_ANY_NAME) or layout[key], (*place, key))
