"""Terraform's own `.terraform.lock.hcl`, and what `init` says when it cannot follow one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.hcl_syntax import SourceError, constant, parse_file
from cloudres_cdktf.terraform.requirements import canonical_source

LOCK_FILE = ".terraform.lock.hcl"
_PROPOSED = "# Written by cloudres for `init`, which drops the providers that it does not need.\n"

_CONFLICT = re.compile(
    r"locked\s+provider\s+(\S+)\s+\S+\s+does\s+not\s+match\s+configured\s+version\s+constraint\s+([^;]+);"
)
_UNPACKED = re.compile(r"(?:local\s+package\s+for|has\s+a\s+copy\s+of)\s+(\S+)")
_MISMATCH = re.compile(r"match\s+any\s+of\s+the\s+checksums")


class LockedProvider(NamedTuple):
    address: str
    """With its host."""
    version: str
    hashes: frozenset[str] = frozenset()
    constraints: str = ""

    @property
    def source(self) -> str:
        return canonical_source(self.address)


def read_locks(folder: Path) -> list[LockedProvider]:
    file = folder / LOCK_FILE
    locks = []
    for block in parse_file(file).blocks("provider") if file.is_file() else ():
        settings = {name: constant(argument.value) for name, argument in block.attributes.items()}
        match block.labels, {"hashes": [], "constraints": "", **settings}:
            case [address], {"version": str(version), "hashes": [*hashes], "constraints": str(constraints)}:
                locks.append(LockedProvider(address, version, frozenset(map(str, hashes)), constraints))
            case _:
                raise SourceError(block.span, "This locks no version of a provider. Remove the block.")
    return locks


def locked_versions(folder: Path) -> dict[str, str]:
    """The versions in a folder's lock file, by `canonical_source`."""
    return {lock.source: lock.version for lock in read_locks(folder)}


def write_locks(folder: Path, locks: Iterable[LockedProvider]) -> None:
    blocks = []
    for lock in sorted(locks):
        settings = {"version": lock.version, "constraints": lock.constraints, "hashes": sorted(lock.hashes)}
        lines = "".join(f"  {name} = {json.dumps(value)}\n" for name, value in settings.items() if value)
        blocks.append(f"provider {json.dumps(lock.address)} {{\n{lines}}}\n")
    replace_text(folder / LOCK_FILE, "\n".join([_PROPOSED, *blocks]))


def is_proposed(folder: Path) -> bool:
    """Whether the lock file is one of `write_locks`, and so tells nothing of what was installed."""
    with suppress(OSError):
        return (folder / LOCK_FILE).read_bytes().startswith(_PROPOSED.encode())
    return False


def conflicting_constraints(errors: str) -> dict[str, str]:
    """By source, the constraints that rule out the locked version. Those of modules are among them."""
    return {canonical_source(address): " ".join(text.split()) for address, text in _CONFLICT.findall(errors)}


def refused_unpacked(errors: str) -> set[str]:
    """The sources of which a mirror or the plugin cache has an unpacked copy that no checksum matches."""
    return set(map(canonical_source, _UNPACKED.findall(errors))) if has_mismatch(errors) else set()


def has_mismatch(errors: str) -> bool:
    return bool(_MISMATCH.search(errors))
