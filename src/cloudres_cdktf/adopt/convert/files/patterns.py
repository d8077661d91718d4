"""Relative paths as `SourceFolder` takes them, in which `*` stands for any text."""

from __future__ import annotations

import glob
import os
import posixpath
import re
from pathlib import Path

from cloudres_cdktf.config.carried_files import can_lie_beside

ANY = "*"
READS_A_PATH = re.compile(r"file\w*|templatefile")
NAMES_A_PATH = re.compile(
    r"(^|_)(source|files?|filename|paths?|dir|directory|scripts?|chart|credentials|context|dockerfile)$"
)
WRITERS = (("local_file",), ("local_sensitive_file",))


def escape(text: str) -> str:
    """A pattern that matches only this text, or more if it has a `*`."""
    return re.sub(r"[\[?]", r"[\g<0>]", text)


def listing_pattern(text: str) -> str:
    """A pattern that matches at least what `fileset` does."""
    return re.sub(r"(\*\*/|\{.*\}|\[.*\]|[*?])+", ANY, text)


def join(root: str, pattern: str) -> str:
    path = posixpath.normpath(posixpath.join(root, pattern))
    return ANY if path == "." else path


def is_relative(path: str) -> bool:
    return re.match(r"[/~\\]|\w+:|$", path) is None and "\n" not in path


def leaves(path: str) -> bool:
    return path == ".." or path.startswith("../")


def is_out_of_reach(path: str, *, beside: bool) -> bool:
    """Whether no copy can have this path. With `beside`, one may lie outside the stack's folder."""
    return leaves(path) and not (beside and can_lie_beside(path))


def exists(folder: Path, pattern: str) -> bool:
    """Whether anything matches, or the pattern starts with a folder that exists."""
    start = re.split(r"[*\[]", pattern)[0]
    if start == pattern or start.endswith("/"):
        return os.path.exists(folder / start)
    return not start or any(glob.iglob(pattern, root_dir=folder))


def outermost(patterns: set[str]) -> set[str]:
    """Without those that lie in a folder which another one includes."""
    if ANY in patterns:
        return {ANY}
    folders = {pattern: f"{pattern.removesuffix('/*')}/" for pattern in patterns}
    return {p for p in patterns if not any(p != other and p.startswith(f) for other, f in folders.items())}
