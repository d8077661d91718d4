"""Commands side by side in one output folder.

A command holds the gate while it synthesizes and reads the result. It then takes a lock for each stack that
it will run Terraform in, and opens the gate. A synthesis waits until no stack is locked.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from contextvars import ContextVar
from math import inf
from pathlib import Path

from cloudres_cdktf.common.locking import take_lock
from cloudres_cdktf.workflow.model.errors import WorkflowError

_FOLDER = ".locks"
_PATIENCE = "CLOUDRES_LOCK_TIMEOUT"
_HELD_FOR = "CLOUDRES_HOLDS_OUTPUT"

_held: ContextVar[tuple[str, ...]] = ContextVar("held", default=())


def has_been_locked(outdir: Path) -> bool:
    return (outdir / _FOLDER).is_dir()


def held_for(outdir: Path) -> dict[str, str]:
    """The variable that tells a process that its caller holds the lock."""
    return {_HELD_FOR: f"{os.getpid()}:{os.path.realpath(outdir)}"}


class OutputLock:
    """A command that a callback or a provisioner runs takes no lock: it would wait for its own caller."""

    def __init__(self, outdir: Path, env: Mapping[str, str], notify: Callable[[str], object]) -> None:
        self._outdir = os.path.realpath(outdir)
        self._folder = Path(self._outdir, _FOLDER)
        self._notify, self._patience = notify, env.get(_PATIENCE)
        self._gate, self._rest = ExitStack(), ExitStack()
        self._stacks: set[Path] = set()
        holder, _, held = env.get(_HELD_FOR, "").partition(":")
        self._active = self._outdir not in _held.get() and (
            held != self._outdir or holder == str(os.getpid())
        )
        self.env = held_for(outdir)
        """For the processes that the command starts."""

    def __enter__(self) -> OutputLock:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._take(self._folder / "gate", self._gate)
        except OSError:  # Where we cannot write, we cannot disturb another command either.
            self._active = False
        self._rest.callback(_held.reset, _held.set((*_held.get(), self._outdir)))
        return self

    def __exit__(self, *_: object) -> None:
        with self._rest, self._gate:
            pass

    def wait_until_unused(self) -> None:
        for file in set(self._folder.glob("*.stack")) - self._stacks:
            with ExitStack() as briefly:
                self._take(file, briefly)

    def keep_only(self, stack_folders: Iterable[Path]) -> None:
        for file in (self._folder / f"{folder.name}.stack" for folder in stack_folders):
            if file not in self._stacks:
                self._take(file, self._rest)
                self._stacks.add(file)
        self._gate.close()

    def also_keep(self, stack_folder: Path) -> bool:
        """False if another command is at work there. Waiting for it could leave both waiting."""
        file = self._folder / f"{stack_folder.name}.stack"
        if file not in self._stacks and self._active and not take_lock(file, self._rest):
            return False
        self._stacks.add(file)
        return True

    def _take(self, file: Path, holder: ExitStack) -> None:
        if not self._active or take_lock(file, holder):
            return
        seconds = _seconds(self._patience)
        self._notify(f"Waiting for another cloudres command that is using {self._outdir}")
        if not take_lock(file, holder, seconds if seconds >= 0 else inf):
            raise WorkflowError(
                f"Another cloudres command is still using {self._outdir} after {seconds:g} s. Try again "
                f"when it has finished, use another --output, or set {_PATIENCE} to more seconds."
            )


def _seconds(text: str | None) -> float:
    try:
        return float(text or 600)
    except ValueError:
        raise WorkflowError(f"{_PATIENCE} must be a number of seconds.") from None
