"""Locks on files, which hold between threads and processes and end with their process."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import locket


def take_lock(file: Path, holder: ExitStack, seconds: float = 0) -> bool:
    """Whether the lock came free within that time. It is then held until `holder` closes."""
    try:
        holder.enter_context(locket.lock_file(file, timeout=seconds))
    except locket.LockError:
        return False
    return True
