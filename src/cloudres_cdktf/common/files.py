"""Writing a file so that a reader, or a crash, never meets half of it."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


def replace_text(path: Path, text: str, *, secret: bool = False) -> None:
    replace_bytes(path, text.encode(), secret=secret)


def replace_bytes(path: Path, content: bytes, *, secret: bool = False) -> None:
    """A secret file is readable by its owner alone from its first byte. Any other keeps its mode."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if secret else 0o666)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        if path.exists() and not secret:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def private_folder(path: Path) -> None:
    """Make a folder for secrets, which neither other users nor git look into."""
    if not path.exists():
        path.mkdir(0o700, parents=True, exist_ok=True)
        (path / ".gitignore").write_text("*\n")


def from_here(path: Path) -> Path:
    """As a message should name it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
