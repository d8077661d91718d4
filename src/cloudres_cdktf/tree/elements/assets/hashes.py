"""An asset's hash. It is part of a path in deployed configurations, so its format is fixed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable

from cloudres_cdktf.tree.elements.assets.listing import Entry


def is_folder_name(given: object) -> bool:
    """Whether a hash that the user gives stays below the asset's folder. One in base64 may have slashes."""
    return isinstance(given, str) and bool(given.strip("./")) and ".." not in given.split("/")


def digest(parts: Iterable[bytes]) -> str:
    md5 = hashlib.md5(usedforsecurity=False)
    for part in parts:
        md5.update(part)
    return md5.hexdigest().upper()


def hash_of(entries: Iterable[Entry]) -> str:
    """It covers names, bytes and the executable bit, in the format of cdktn's canonical hash."""

    def record(entry: Entry) -> bytes:
        name = os.fsencode(entry.name)
        if entry.kind == "folder":
            return b"D %s\0" % name
        kind, content = b"F" if entry.kind == "file" else b"L", entry.content()
        return b"%s %o %s\0%d\0%s" % (kind, entry.portable_mode, name, len(content), content)

    return digest(map(record, sorted(entries, key=_javascript_order)))


def _javascript_order(entry: Entry) -> list[bytes]:
    return [part.encode("utf-16-be", "surrogatepass") for part in entry.name.split("/")]
