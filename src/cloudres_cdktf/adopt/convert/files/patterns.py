"""Relative paths as `SourceFolder` takes them, in which `*` stands for any text."""

from __future__ import annotations

import glob
import os
import posixpath
import re
from pathlib import Path

from cloudres_cdktf.config.files.carried_files import levels_up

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


def exists(folder: Path, pattern: str) -> bool:
    """Whether anything matches, or the pattern starts with a folder that exists."""
    start = re.split(r"[*\[]", pattern)[0]
    if start == pattern or start.endswith("/"):
        return os.path.exists(folder / start)
    return not start or any(glob.iglob(pattern, root_dir=folder))


def outermost(patterns: set[str]) -> set[str]:
    """Without those that lie in a folder which another one includes."""
    folders = {pattern: "" if pattern == ANY else f"{pattern.removesuffix('/*')}/" for pattern in patterns}
    return {
        path
        for path in patterns
        if not any(
            path != other and path.startswith(folder) and levels_up(path) == levels_up(other)
            for other, folder in folders.items()
        )
    }
