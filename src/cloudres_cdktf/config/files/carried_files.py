"""Which files of a folder cannot be copied into a stack's folder."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from pathlib import Path

SELECTED_WORKSPACE = ".terraform/environment"
"""Where `terraform workspace select` keeps its choice."""

# At the top of the stack's folder these belong to the synthesis or to Terraform.
_RESERVED = re.compile(
    r"[^/]*\.(tf|tofu)(\.json)?|[^/]*\.tfstate.*|\.terraform.*|plan|(locations|configuration|metadata)\.json"
)
_NEVER_SEARCHED = (".git", "__pycache__")


def is_reserved(path: str) -> bool:
    return _RESERVED.fullmatch(path) is not None


def start_of(pattern: str) -> str:
    """The file that a pattern names, or the folder that holds all that it matches."""
    fixed = re.split(r"[*?\[]", pattern)[0]
    return pattern if fixed == pattern else fixed.rpartition("/")[0]


def matches(path: str, pattern: str) -> bool:
    return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")


def is_never_searched(folder: Path) -> bool:
    return folder.name in _NEVER_SEARCHED or (folder / "pyvenv.cfg").exists()


def levels_up(path: str) -> int:
    return path.split("/").count("..")
