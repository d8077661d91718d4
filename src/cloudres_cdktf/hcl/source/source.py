"""Source files, places in them, and errors that name a place."""

from __future__ import annotations

from bisect import bisect_left

import attrs

from cloudres_cdktf.errors import CloudresError


@attrs.define(eq=False, repr=False)
class Source:
    name: str
    data: bytes
    numbered: bool = True
    """False for text derived from the named file, whose line numbers would mislead."""
    comments: list[Span] = attrs.Factory(list)
    """In order."""


@attrs.frozen
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.data[self.start : self.end].decode()

    @property
    def place(self) -> str:
        line = self.source.data.count(b"\n", 0, self.start) + 1
        return f"{self.source.name}:{line}" if self.source.numbered else self.source.name

    @property
    def comments(self) -> list[Span]:
        comments = self.source.comments
        first, last = (bisect_left(comments, at, key=lambda c: c.start) for at in (self.start, self.end))
        return comments[first:last]


class SourceError(CloudresError):
    def __init__(self, span: Span, problem: str) -> None:
        super().__init__(f"{span.place}: {problem}")
