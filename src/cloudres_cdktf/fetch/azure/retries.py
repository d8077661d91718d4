"""Waits for a server that is busy or limits its rate."""

from __future__ import annotations

from collections.abc import Callable
from urllib.error import HTTPError

import tenacity

_PASSING = (429, 500, 502, 503, 504)
_ATTEMPTS = 7
_LONGEST_WAIT_SECONDS = 120


def patiently(progress: Callable[[str], object]) -> tenacity.Retrying:
    def tell(state: tenacity.RetryCallState) -> None:
        progress(f"The server is busy. Waiting {state.upcoming_sleep:.0f} s")

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, HTTPError) and error.code in _PASSING
        ),
        wait=_wait,
        stop=tenacity.stop_after_attempt(_ATTEMPTS),
        before_sleep=tell,
        reraise=True,
    )


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    return min(int(asked) if asked.isdecimal() else 2**state.attempt_number, _LONGEST_WAIT_SECONDS)
