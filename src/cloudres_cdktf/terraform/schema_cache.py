"""Provider schemas on disk: one archive to a provider version, with one member to a type."""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cloudres_cdktf.common.cache import cache_folder
from cloudres_cdktf.schema.dump import SECTIONS

_INDEX = "index.json"


class SchemaCache:
    """The schemas that one Terraform binary gave for one provider. Newer binaries report more."""

    def __init__(self, binary: str | Path, canonical_source: str) -> None:
        status = os.stat(binary)
        identity = f"{Path(binary).name} {status.st_size} {status.st_mtime_ns}"
        tool = hashlib.sha256(identity.encode()).hexdigest()[:12]
        self._folder = Path(cache_folder(), "schemas", tool, quote(canonical_source, safe=""))

    def versions(self) -> list[str]:
        return [path.stem for path in self._folder.glob("*.zip")]

    def read(self, version: str) -> tuple[str, Mapping[str, Any]] | None:
        """The provider's full address, and its schema, whose types are parsed when asked for."""
        try:
            # Held in memory, so that no file stays open and a refresh cannot pull it away.
            archive = zipfile.ZipFile(io.BytesIO((self._folder / f"{version}.zip").read_bytes()))
            index = json.loads(archive.read(_INDEX))
        except (OSError, zipfile.BadZipFile):
            return None
        sections = {section: _Section(archive, section, names) for section, names in index["types"].items()}
        return index["address"], index["rest"] | sections

    def write(self, version: str, address: str, schema: Mapping[str, Any]) -> None:
        """A cache that cannot be written only costs time."""
        types = {section: list(schema[section]) for section in SECTIONS.values() if section in schema}
        rest = {section: content for section, content in schema.items() if section not in types}
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                partial = Path(scratch, "partial")
                with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                    archive.writestr(_INDEX, json.dumps({"address": address, "types": types, "rest": rest}))
                    for section in types:
                        for number, entry in enumerate(schema[section].values()):
                            archive.writestr(f"{section}/{number}", json.dumps(entry, check_circular=False))
                partial.replace(self._folder / f"{version}.zip")


class _Section(Mapping[str, Any]):
    def __init__(self, archive: zipfile.ZipFile, section: str, names: list[str]) -> None:
        self._archive = archive
        self._members = {name: f"{section}/{number}" for number, name in enumerate(names)}

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._archive.read(self._members[name]))

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)
