"""`cloudres.lookups.json`: the committed values that a program has read from data sources."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.files.committed_files import read_committed
from cloudres_cdktf.errors import CloudresError

LOOKUP_FILE = "cloudres.lookups.json"
DRAFT_VARIABLE = "CLOUDRES_LOOKUPS_DRAFT"
"""During a refresh it names the file that the app uses in place of the project's."""
TERRAFORM_ENV_VARIABLE = "CLOUDRES_LOOKUPS_TERRAFORM_ENV"
"""During a refresh it has, as JSON, the process variables that give Terraform the values of its own."""

_FORMAT = 1
_LOCK_SECONDS = 30
_COMMENT = "cloudres keeps what `lookup` has read here. Commit this file."
_ADVICE = "After a merge, keep one side of each conflict. An entry that you delete is read again."


class LookupEntry(NamedTuple):
    environment: str
    """Empty if it has no name."""
    path: str
    """Of the data source when it was read. It is there for people, and is no part of the key."""
    type: str
    key: str
    """A digest, since arguments and settings may be secret."""
    values: Mapping[str, Any]
    """The attributes that the program has read, under Terraform's names."""


_FIELD_TYPES = {**dict.fromkeys(LookupEntry._fields, str), "values": dict}


def read_lookups(file: Path) -> dict[str, LookupEntry]:
    """The entries by their keys."""
    if not file.exists():
        return {}
    content = read_committed(file, _FORMAT, _ADVICE)
    entries: dict[str, LookupEntry] = {}
    listed = content.get("lookups")
    for given in listed if isinstance(listed, list) else [None]:
        if not isinstance(given, dict) or {name: type(part) for name, part in given.items()} != _FIELD_TYPES:
            raise CloudresError(f'{file} has a damaged entry under "lookups". {_ADVICE}')
        entry = LookupEntry(**given)
        if entries.setdefault(entry.key, entry).values != entry.values:
            raise CloudresError(f"{file} has two results for {entry.path}. {_ADVICE}")
    return entries


def write_lookups(file: Path, entries: Iterable[LookupEntry]) -> None:
    listed = [
        entry._replace(values=dict(sorted(entry.values.items())))._asdict()
        for entry in sorted(entries, key=lambda entry: entry[:4])
    ]
    content = {"//": _COMMENT, "format": _FORMAT, "lookups": listed}
    replace_text(file, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


@contextmanager
def changing_lookups(file: Path) -> Iterator[dict[str, LookupEntry]]:
    """Saves what the block changes, unless it raises. Apps of two environments may run at once."""
    # An app that finds its entries does without these.
    from cloudres_cdktf.common.cache import cache_folder
    from cloudres_cdktf.common.locking import take_lock

    (folder := cache_folder()).mkdir(parents=True, exist_ok=True)
    with ExitStack() as holder:
        if not take_lock(folder / "lookups.lock", holder, _LOCK_SECONDS):
            raise CloudresError(f"Another process is changing {file}. Try again when it has ended.")
        before = read_lookups(file)
        entries = dict(before)
        yield entries
        if entries != before:
            write_lookups(file, entries.values())
