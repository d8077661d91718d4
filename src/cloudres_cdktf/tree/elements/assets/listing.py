"""What a folder holds, as a list of entries in one fixed order, and the copying of such a list."""

from __future__ import annotations

import os
import posixpath
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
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
    root: Path, *, keep_inner_links: bool = False, is_left_out: Callable[[Entry], bool] = lambda entry: False
) -> list[Entry]:
    """Each folder comes before its content, and names are in the order of their bytes.

    A link stands for what it leads to, unless it loops or leads nowhere, or `keep_inner_links` keeps it. A
    folder whose whole content is left out is left out too.
    """

    def walk(folder: Entry, real_folders: tuple[Path, ...]) -> Iterator[Entry]:
        names = sorted(os.listdir(folder.source), key=os.fsencode)
        inside: list[Entry] = []
        for name in names:
            path, inner_name = folder.source / name, f"{folder.name}/{name}".lstrip("/")
            real, status = real_folders[-1] / name, path.lstat()
            if stat.S_ISLNK(status.st_mode) and os.path.exists(path):
                real, target = path.resolve(), _target(inner_name, path)
                is_kept = keep_inner_links and target is not None and (root / target).resolve() == real
                if not (is_kept or any(visited.is_relative_to(real) for visited in real_folders)):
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


def refuse_broken_links(entries: Sequence[Entry], *, keep_inner_links: bool = False) -> None:
    """Refuses what is still a link, unless it may stay one and leads to something that is shipped."""
    links = [entry for entry in entries if entry.kind == "link"]
    shipped = {".", *(entry.name for entry in entries)} if links and keep_inner_links else set()
    passages = {link.name for link in links} & shipped
    for entry in links:
        target = _target(entry.name, entry.source)
        is_shipped = target is not None and (
            target in shipped or any(str(above) in passages for above in PurePosixPath(target).parents)
        )
        if not (is_shipped and os.path.exists(entry.source)):
            raise CloudresError(
                f"the symbolic link {entry.source} -> {os.readlink(entry.source)} loops, leads nowhere or "
                "leads to what is left out. Remove it, or leave it out."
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


def _target(name: str, link: Path) -> str | None:
    """The name in the asset that a link spells out, or None if it leaves the asset."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(name), Path(os.readlink(link)).as_posix()))
    return None if os.path.isabs(target) or target.split("/")[0] == ".." else target


def _entry(name: str, path: Path, status: os.stat_result) -> Entry | None:
    """Sockets, pipes and devices are no entries."""
    kind = _KINDS.get(stat.S_IFMT(status.st_mode))
    return Entry(name, kind, path, stat.S_IMODE(status.st_mode)) if kind else None


_KINDS: dict[int, Literal["file", "folder", "link"]] = {
    stat.S_IFREG: "file",
    stat.S_IFDIR: "folder",
    stat.S_IFLNK: "link",
}
