"""What a function depends on: a requirements file or a uv project, each of which fixes every version."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.errors import CloudresError

_COMMENT = re.compile(r"(^|\s)#.*")
_NESTED = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(.+)")
_LOCAL = re.compile(
    r"(?:(?P<links>-f|--find-links)[\s=]*|-e\s*|--editable[\s=]+|[\w.-]+\s*@\s*)?(?P<path>[^;]+)"
)
_PIN = re.compile(r"([\w.-]+)\s*(?:\[[^\]]*\])?\s*===?\s*([\w.!+-]+)(?![\w.!+*-])")


class Dependencies(NamedTuple):
    source: Path
    """The requirements file, or the project's folder."""
    lock: Path | None
    """A project's `uv.lock`."""
    lines: tuple[str, ...]
    """Of the requirements file, and of the files that it names."""
    fingerprint: object

    @classmethod
    def read(cls, source: Path) -> Dependencies:
        if source.is_dir() or source.name in ("pyproject.toml", "uv.lock"):
            return cls._of_project(source if source.is_dir() else source.parent)
        lines = tuple(_lines(source, ()))
        wheels = []
        for line in lines:
            path = local_path(line, source.parent)
            if path and path.is_dir() and not line.startswith(("-f", "--find-links")):
                raise CloudresError(
                    f"{source} names the folder {path}, and only wheels are installed. "
                    "Remove that line, and ship its package with include=."
                )
            wheels += sorted(path.glob("*.whl")) if path and path.is_dir() else [path] if path else []
        stamps = [(str(wheel), wheel.stat().st_size, wheel.stat().st_mtime_ns) for wheel in wheels]
        return cls(source, None, lines, (lines, stamps))

    @classmethod
    def _of_project(cls, folder: Path) -> Dependencies:
        # A member of a workspace has its lock above it.
        lock = next((file for top in (folder, *folder.parents) if (file := top / "uv.lock").exists()), None)
        if lock is None or not (folder / "pyproject.toml").exists():
            raise CloudresError(
                f"{folder} is no uv project with a pyproject.toml and a uv.lock. "
                "Run `uv lock` there, or name a requirements file."
            )
        return cls(folder, lock, (), (lock.read_bytes(), (folder / "pyproject.toml").read_bytes()))

    def fixes(self, name: str, version: str) -> bool:
        pins = (_release(*match.groups()) for line in self.lines if (match := _PIN.match(line)))
        return _release(name, version) in pins


def _release(name: str, version: str) -> tuple[str, str]:
    """One spelling for `A_b==1.0.0` and `a-b==1`."""
    return re.sub(r"[-_.]+", "-", name).lower(), re.sub(r"(\.0)*(\+.*)?$", "", version, count=1)


def local_path(line: str, folder: Path) -> Path | None:
    """The wheel or the folder on this machine that a line names. A bare word names a package."""
    match = _LOCAL.match(line)
    text = match["path"].partition(" --hash")[0].strip() if match else ""
    text = re.sub(r"^file:(//)?|\[.*\]$", "", text)
    is_path = match and (match["links"] or text.startswith(".") or text.endswith(".whl") or "/" in text)
    return (folder / text).resolve() if is_path and (folder / text).exists() else None


def logical_lines(text: str) -> list[str]:
    lines = (_COMMENT.sub("", line).strip() for line in text.replace("\\\n", " ").splitlines())
    return [line for line in lines if line]


def _lines(file: Path, outer: tuple[Path, ...]) -> Iterator[str]:
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise CloudresError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    for line in logical_lines(text):
        if nested := _NESTED.fullmatch(line):
            inner = (file.parent / nested[1]).resolve()
            yield from () if inner in outer else _lines(inner, (*outer, inner))
        yield line
