"""Puts the guard's runner into an app's command."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from re import Match

from cloudres_cdktf.common.patterns import lazy_pattern

RUNNER = "-m cloudres_cdktf"

_START = r"(?:^|&&|;)\s*(?:\w+=\S*\s+)*"
_WRAPPER = r"(?:(?:uv|pipenv|poetry|pdm|hatch|pixi)\s+run\s+(?:[^\s;&|]+\s+)*?)?"
_NAME = r"(?:python[\d.]*|py)(?:\.exe)?"
_PYTHON = rf"""(?:"[^"]*[/\\]{_NAME}"|'[^']*/{_NAME}'|(?:\S*[/\\])?{_NAME})"""
_OPTIONS = r"(?:\s+-(?:[BbEIOPqsu]+|[WX]\s*\S+))*"
_BEFORE_PROGRAM = lazy_pattern(
    rf"{_START}{_WRAPPER}{_PYTHON}{_OPTIONS}(?=\s+(?:-m\s+(?!cloudres_cdktf\s)|[^-\s<]))"
    rf"|{_START}uv\s+run(?=\s+(?P<script>[\w./-]+\.py)(?:\s|$))"
)


def with_runner(command: str, folder: Path, runner: str = RUNNER) -> str:
    """A command that does not start Python by name, such as a shell script, stays as it is."""

    def insert(match: Match[str]) -> str:
        if not match["script"]:
            return f"{match[0]} {runner}"
        with suppress(OSError):
            # uv reads a script's own list of dependencies only if it is given the script itself.
            if b"# /// script" not in (folder / match["script"]).read_bytes():
                return f"{match[0]} python {runner}"
        return match[0]

    return _BEFORE_PROGRAM.sub(insert, command)
