"""Lookups and their values, by construct path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cloudres_cdktf.config.files.lookup_file import LookupEntry
from cloudres_cdktf.workflow.model.results import RefreshedLookup
from cloudres_cdktf.workflow.views.values import printable, value_text

_PHRASES = {"unchanged": "no changes", "unused": "not used by the app; --prune removes it"}
_NONE = "There are no lookups."


def entry_lines(entries: Sequence[LookupEntry]) -> Iterator[str]:
    yield from () if entries else [_NONE]
    for entry in entries:
        yield printable(f"{entry.path}  {entry.type}{entry.environment and f'  (in {entry.environment})'}")
        yield from (_line(name, value) for name, value in entry.values.items())


def refresh_lines(results: Sequence[RefreshedLookup]) -> Iterator[str]:
    yield from () if results else [_NONE]
    for result in results:
        yield f"{printable(result.path)}: {_PHRASES.get(result.status, result.status)}"
        for name, value in result.after.items():
            if name not in result.before:
                yield _line(name, value)
            elif result.before[name] != value:
                yield _line(name, result.before[name], value)
        if result.status == "changed":
            yield from (
                f"  {printable(name)} is no longer read" for name in result.before if name not in result.after
            )


def _line(name: str, *values: object) -> str:
    return f"  {printable(name)} = {' -> '.join(map(value_text, values))}".replace("\n", "\n  ")
