"""Stopping Terraform safely. One interrupt makes it save its state; a second makes it quit without."""

from __future__ import annotations

import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

if sys.platform == "win32":
    _STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
    _INTERRUPT = signal.CTRL_BREAK_EVENT
else:
    _STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    _INTERRUPT = signal.SIGINT


class Interruption:
    """A request to stop, which reaches each running Terraform exactly once."""

    def __init__(self) -> None:
        self.requested = False
        # No lock, since a signal handler may run while its own thread holds one. `pop` is atomic.
        self._not_yet_told: set[subprocess.Popen[Any]] = set()
        self._catching = False

    def request(self) -> None:
        """Safe to call from any thread, from a signal handler, and more than once."""
        self.requested = True
        with suppress(KeyError):
            while True:
                self._not_yet_told.pop().send_signal(_INTERRUPT)

    @contextmanager
    def covering(self, process: subprocess.Popen[Any]) -> Iterator[None]:
        self._not_yet_told.add(process)
        if self.requested:
            self.request()
        try:
            yield
        finally:
            self._not_yet_told.discard(process)

    @contextmanager
    def catching_signals(self, notify: Callable[[], None] | None = None) -> Iterator[None]:
        """Turn Ctrl-C, SIGTERM and a closed terminal into a request. Only the main thread can."""
        if self._catching or threading.current_thread() is not threading.main_thread():
            yield
            return

        def handle(_number: int, _frame: object) -> None:
            self.request()
            if notify:
                notify()

        # Under nohup, a closed terminal is no reason to stop.
        ignored = {number for number in _STOP_SIGNALS[2:] if signal.getsignal(number) == signal.SIG_IGN}
        previous = {number: signal.signal(number, handle) for number in set(_STOP_SIGNALS) - ignored}
        self._catching = True
        try:
            yield
        finally:
            self._catching = False
            for number, handler in previous.items():
                signal.signal(number, handler)
