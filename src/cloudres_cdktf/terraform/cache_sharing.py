"""Sharing the plugin cache between processes.

`init` writes a cached provider anew unless its lock file vouches for it, and that fails or breaks a run
that is using the provider. So each `init` has the cache's turn to itself, and other commands take the turn
only to sign in. An `init` that finds one signed in takes cached providers as they are, and need not wait.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cloudres_cdktf.common.interruption import Interruption
from cloudres_cdktf.common.locking import take_lock
from cloudres_cdktf.terraform.cli_config import configured_cache, default_cache

KEEP_CACHED = {"TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE": "true"}
_RUNNING_PROVIDERS = (
    *("plan", "apply", "destroy", "refresh", "import", "test"),
    *("validate", "show", "providers", "console"),
)


@contextmanager
def sharing_cache(
    command: str, env: Mapping[str, str], interruption: Interruption
) -> Iterator[dict[str, str]]:
    """Around one command. Gives the environment variables to add."""
    with ExitStack() as held:
        added = {}
        # A cache that we cannot write in is not written by our `init` either.
        with suppress(OSError, RuntimeError):
            cache = configured_cache(env) or default_cache(env)
            if cache and cache.is_dir() and command in ("init", *_RUNNING_PROVIDERS):
                folder = cache / ".cloudres"
                folder.mkdir(exist_ok=True)
                if command == "init":
                    held.enter_context(_turn(folder, interruption))
                    added = KEEP_CACHED if _in_use(folder) else {}
                else:
                    with _turn(folder, interruption):
                        file = folder / f"{os.urandom(8).hex()}.run"
                        held.callback(_remove, file)
                        take_lock(file, held)
        yield added


@contextmanager
def _turn(folder: Path, interruption: Interruption) -> Iterator[None]:
    with ExitStack() as held:
        while not take_lock(folder / "turn", held, 0.2):
            if interruption.requested:
                raise KeyboardInterrupt
        yield


def _in_use(folder: Path) -> bool:
    for file in folder.glob("*.run"):
        try:
            with ExitStack() as briefly:
                if not take_lock(file, briefly):
                    return True
        except PermissionError:
            return True
        _remove(file)  # Its process was killed.
    return False


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
