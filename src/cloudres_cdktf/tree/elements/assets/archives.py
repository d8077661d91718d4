"""Zip files whose bytes depend only on names, content and the executable bit.

`zipfile` compresses with the zlib that Python was built with, and zlib-ng gives other bytes than zlib. So
one fixed version of libdeflate compresses, and the few records of the format are written here.
"""

from __future__ import annotations

import os
import stat
import struct
from collections.abc import Iterable
from pathlib import Path

import deflate

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.listing import Entry

_LEVEL = 6
_STORED, _DEFLATED = 0, 8
_VERSION, _ZIP64_VERSION, _MADE_ON_UNIX = 20, 45, 3 << 8
_UTF8_NAMES = 1 << 11
# Noon on 1980-01-02, which is inside the format's range in every time zone.
_TIME, _DATE = 12 << 11, 1 << 5 | 2
_FILE_TYPES = {"file": stat.S_IFREG, "folder": stat.S_IFDIR, "link": stat.S_IFLNK}
_DOS_FOLDER = 0x10
_MAX_COUNT, _MAX_SIZE = 0xFFFF, 0xFFFFFFFF


def write_archive(entries: Iterable[Entry], target: Path) -> None:
    index: list[bytes] = []
    with target.open("wb") as archive:
        for entry in entries:
            offset, name = archive.tell(), _name_of(entry)
            _refuse_size(entry.source.stat().st_size if entry.kind == "file" else 0, entry)
            content = entry.content()
            packed = deflate.deflate_compress(content, _LEVEL) if entry.kind == "file" else content
            method, data = (_DEFLATED, packed) if len(packed) < len(content) else (_STORED, content)
            sizes = (deflate.crc32(content), len(data), len(content), len(name), 0)
            header = struct.pack("<5H3L2H", _VERSION, _UTF8_NAMES, method, _TIME, _DATE, *sizes)
            archive.writelines([b"PK\3\4", header, name, data])
            _refuse_size(archive.tell(), entry)
            mode = (_FILE_TYPES[entry.kind] | entry.portable_mode) << 16
            where = struct.pack("<3H2L", 0, 0, 0, mode | _DOS_FOLDER * (entry.kind == "folder"), offset)
            index.append(struct.pack("<4sH", b"PK\1\2", _MADE_ON_UNIX | _VERSION) + header + where + name)
        start = archive.tell()
        archive.writelines(index)
        archive.write(_ending(len(index), start, archive.tell()))


def _ending(count: int, start: int, end: int) -> bytes:
    """The records that lead a reader to the index, which lies from `start` to `end`."""
    short = min(count, _MAX_COUNT)
    ending = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, short, short, end - start, start, 0)
    if count < _MAX_COUNT:
        return ending
    versions = (_MADE_ON_UNIX | _ZIP64_VERSION, _ZIP64_VERSION)
    zip64 = struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, *versions, 0, 0, count, count, end - start, start)
    return zip64 + struct.pack("<4sLQL", b"PK\6\7", 0, end, 1) + ending


def _name_of(entry: Entry) -> bytes:
    name = os.fsencode(entry.name)
    try:
        name.decode()
    except UnicodeDecodeError:
        raise CloudresError(f"the name {name!r} is not UTF-8. Rename the file, or leave it out.") from None
    return name + b"/" if entry.kind == "folder" else name


def _refuse_size(size: int, entry: Entry) -> None:
    if size >= _MAX_SIZE:
        raise CloudresError(
            f"an archive holds less than 4 GiB, and {entry.source} passes that. Leave it out."
        )
