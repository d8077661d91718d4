"""The files of a stack's assets, as far as a comparison needs them."""

from __future__ import annotations

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class AssetFile(NamedTuple):
    digest: str
    members: Mapping[str, str] | None
    """The digests of what an archive holds, by name."""


def read_assets(stack_folder: Path) -> dict[str, dict[str, AssetFile]]:
    """By `assets/NAME/HASH`, and by the path inside that."""
    return {
        folder.relative_to(stack_folder).as_posix(): {
            file.relative_to(folder).as_posix(): AssetFile(digest_of(file.read_bytes()), _members(file))
            for file in sorted(folder.rglob("*"))
            if file.is_file()
        }
        for folder in sorted(stack_folder.glob("assets/*/*"))
    }


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _members(file: Path) -> dict[str, str] | None:
    if file.name != "archive.zip":
        return None
    try:
        with zipfile.ZipFile(file) as archive:
            files = (member for member in archive.infolist() if not member.is_dir())
            return {member.filename: digest_of(archive.read(member)) for member in files}
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError):
        return None
