"""What `get` wrote for each package, and from what. Records are committed with the bindings."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.files import replace_text

RECORD_FOLDER = ".cloudres"


@attrs.frozen
class Record:
    package: str
    inputs: Mapping[str, Any] = attrs.Factory(dict)
    """What cdktf.json and a local module's files said."""
    version: str = ""
    only: list[str] = attrs.Factory(list)
    """The `--only` patterns of the run."""
    matched: list[str] = attrs.Factory(list)
    """Those of them that selected something here."""
    dump: str = ""
    """The digest of the `--schema` file that gave the schema."""
    listed: bool = True
    """False for a provider that only a `--schema` file named."""
    complete: bool = True
    """False while the files are being replaced."""
    files: Mapping[str, str] = attrs.Factory(dict)
    """Digests, by file name."""

    def write(self, bindings: Path) -> None:
        path = record_path(bindings, self.package)
        path.parent.mkdir(parents=True, exist_ok=True)
        content = attrs.asdict(self, recurse=False)
        del content["package"]
        replace_text(path, json.dumps(content, indent=1) + "\n")


def read_records(bindings: Path) -> dict[str, Record]:
    """By package. A record that a merge has broken counts as absent, and the next run writes it again."""
    records = {}
    for path in sorted((bindings / RECORD_FOLDER).glob("*.json")):
        try:
            content = json.loads(path.read_bytes())
            record = Record(path.stem, **{key: content[key] for key in list(attrs.fields_dict(Record))[1:]})
        except (ValueError, KeyError, TypeError):
            continue
        if _is_sound(record):
            records[record.package] = record
    return records


def record_path(bindings: Path, package: str) -> Path:
    return bindings / RECORD_FOLDER / f"{package}.json"


def package_folder(bindings: Path, package: str) -> Path:
    return bindings.joinpath(*package.split("."))


def digest(content: bytes) -> str:
    """The same for a checkout with CRLF line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _is_sound(record: Record) -> bool:
    """It has the right types, and names nothing outside its package's folder."""
    return (
        isinstance(record.inputs, dict)
        and isinstance(record.version, str)
        and isinstance(record.files, dict)
        and all(map(str.isidentifier, record.package.split(".")))
        and all(name.replace(".", "_").isidentifier() and name.strip(".") for name in record.files)
    )
