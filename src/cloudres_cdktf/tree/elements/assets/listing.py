"""What a folder holds, as a list of entries in one fixed order, and the copying of such a list."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from cloudres_cdktf.errors import CloudresError


class Entry(NamedTuple):
    name: str
    """The path inside the asset, with `/`. It is empty for an asset that is one file."""
    kind: Literal["file", "folder", "link"]
    source: Path
    mode: int
    """The permissions on this machine."""

    @property
    def portable_mode(self) -> int:
        """What git records of the permissions. The rest depends on who checked the files out."""
        if self.kind == "link":
            return 0o777
        return 0o755 if self.kind == "folder" or self.mode & stat.S_IXUSR else 0o644

    def content(self) -> bytes:
        if self.kind == "link":
            return os.fsencode(os.readlink(self.source))
        return self.source.read_bytes() if self.kind == "file" else b""


def entries_of(
    root: Path, *, follow_links: bool, is_left_out: Callable[[Entry], bool] = lambda entry: False
) -> list[Entry]:
    """Each folder comes before its content, and names are in the order of their bytes.

    A link that loops or leads nowhere stays a link. A folder whose whole content is left out is left out too.
    """

    def walk(folder: Entry, real_folders: tuple[Path, ...]) -> Iterator[Entry]:
        names = sorted(os.listdir(folder.source), key=os.fsencode)
        inside: list[Entry] = []
        for name in names:
            path, inner_name = folder.source / name, f"{folder.name}/{name}".lstrip("/")
            real, status = real_folders[-1] / name, path.lstat()
            if follow_links and stat.S_ISLNK(status.st_mode) and os.path.exists(path):
                real = path.resolve()
                if not any(visited.is_relative_to(real) for visited in real_folders):
                    status = path.stat()
            entry = _entry(inner_name, path, status)
            if entry and not is_left_out(entry):
                inside += walk(entry, (*real_folders, real)) if entry.kind == "folder" else [entry]
        if folder.name and (inside or not names):
            yield folder
        yield from inside

    top = _entry("", root, root.stat())
    if top is None:
        raise CloudresError(f"{root} is neither a file nor a folder.")
    return [top] if top.kind == "file" else list(walk(top, (root.resolve(),)))


def refuse_links(followed: Iterable[Entry]) -> None:
    """What is still a link after links were followed has no content to copy."""
    for entry in followed:
        if entry.kind == "link":
            raise CloudresError(
                f"the symbolic link {entry.source} -> {os.readlink(entry.source)} loops or leads nowhere. "
                "Remove it, or leave it out."
            )


def copy_entries(entries: Iterable[Entry], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for entry in entries:
        copy = target / entry.name
        if entry.kind == "folder":
            copy.mkdir(exist_ok=True)
        else:
            copy.unlink(missing_ok=True)
            shutil.copy(entry.source, copy, follow_symlinks=entry.kind == "file")


def _entry(name: str, path: Path, status: os.stat_result) -> Entry | None:
    """Sockets, pipes and devices are no entries."""
    kind = _KINDS.get(stat.S_IFMT(status.st_mode))
    return Entry(name, kind, path, stat.S_IMODE(status.st_mode)) if kind else None


_KINDS: dict[int, Literal["file", "folder", "link"]] = {
    stat.S_IFREG: "file",
    stat.S_IFDIR: "folder",
    stat.S_IFLNK: "link",
}
