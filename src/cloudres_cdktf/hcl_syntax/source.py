"""Source text, places in it, and errors that name a place."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from cloudres_cdktf.errors import CloudresError


class Source:
    """`numbered` is False for text derived from the named file, whose line numbers would mislead."""

    __slots__ = ("comments", "name", "numbered", "text")

    def __init__(self, name: str, text: str, *, numbered: bool = False) -> None:
        self.name = name
        self.text = text
        self.numbered = numbered
        self.comments: list[Span] = []


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> str:
        line = self.source.text.count("\n", 0, self.start) + 1
        return f"{self.source.name}:{line}" if self.source.numbered else self.source.name

    @property
    def comments(self) -> list[Span]:
        comments = self.source.comments
        first, last = (bisect_left(comments, at, key=lambda c: c.start) for at in (self.start, self.end))
        return comments[first:last]


class SourceError(CloudresError):
    def __init__(self, span: Span, problem: str) -> None:
        super().__init__(f"{span.place}: {problem}")


class HclSyntaxError(SourceError):
    """Gives a position and never the text, which may be a secret."""

    def __init__(self, span: Span, expected: str) -> None:
        column = span.start - span.source.text.rfind("\n", 0, span.start)
        where = f" at column {column}" if span.source.numbered else ""
        super().__init__(span, f"Syntax error{where}: expected {expected}.")
        self.position = span.start
        self.expected = expected
