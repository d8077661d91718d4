"""An asset's hash. It is part of a path in deployed configurations, so each format here is fixed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Sequence

from cloudres_cdktf.tree.elements.assets.listing import Entry

CANONICAL_FLAG = "canonicalAssetHashes"


def is_folder_name(given: object) -> bool:
    """Whether a hash that the user gives stays below the asset's folder. One in base64 may have slashes."""
    return isinstance(given, str) and bool(given.strip("./")) and ".." not in given.split("/")


def digest(parts: Iterable[bytes]) -> str:
    md5 = hashlib.md5(usedforsecurity=False)
    for part in parts:
        md5.update(part)
    return md5.hexdigest().upper()


def legacy_hash(entries: Sequence[Entry]) -> str:
    """The files' bytes, and nothing of their names. Links count as they do in cdktn."""
    of_files = digest(entry.content() for entry in entries if entry.kind == "file")
    links = [
        b"%s\0%s\0" % (os.fsencode(link.name), link.content()) for link in entries if link.kind == "link"
    ]
    if not links:
        return of_files
    return digest([f"cdktn/asset-hash/symlinks/v1\0{of_files.lower()}{digest(links).lower()}".encode()])


def canonical_hash(entries: Iterable[Entry], *, local_modes: bool) -> str:
    """cdktn's hash of names, permissions and bytes. With `local_modes` it depends on the umask, as there."""

    def record(entry: Entry) -> bytes:
        name = os.fsencode(entry.name)
        if entry.kind == "folder":
            return b"D %s\0" % name
        content, mode = entry.content(), entry.mode if local_modes else entry.portable_mode
        return b"%s %o %s\0%d\0%s" % (
            b"F" if entry.kind == "file" else b"L",
            mode,
            name,
            len(content),
            content,
        )

    return digest(map(record, sorted(entries, key=_javascript_order)))


def _javascript_order(entry: Entry) -> list[bytes]:
    return [part.encode("utf-16-be", "surrogatepass") for part in entry.name.split("/")]
