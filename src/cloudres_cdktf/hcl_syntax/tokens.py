"""Steps through the tokens of a source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NoReturn

from cloudres_cdktf.hcl_syntax.scanner import LINE_COMMENT, NAME, regions
from cloudres_cdktf.hcl_syntax.source import HclSyntaxError, Source, Span

_TOKEN = re.compile(
    rf"[ \t]*(?:(?P<name>{NAME})|(?P<number>[0-9]+(?:\.*(?:[0-9]+|[eE][+-]?[0-9]+))*)|(?P<newline>\r?\n)"
    rf"|(?P<comment>{LINE_COMMENT}|/\*(?s:.*?)\*/)|(?P<sign>[=!<>]=|&&|\|\||::|\.\.\.|=>|.)|\Z)"
)


class Tokens:
    """`kind` is `name`, `number`, `sign`, `end` or a region's. Only the first three have a `token`."""

    def __init__(self, source: Source, *, is_template: bool = False) -> None:
        self.source = source
        self.kind = self.token = ""
        self.start = self.end = self.previous_end = 0
        self.after_newline = False
        self._following = _scan(source, is_template)
        self.advance()

    def advance(self) -> str:
        """Returns the current token and reads the next."""
        previous, self.previous_end = self.token, self.end
        self.kind, self.token, self.start, self.end, self.after_newline = next(self._following)
        return previous

    def accept(self, token: str) -> bool:
        found = self.token == token
        if found:
            self.advance()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"`{token}`")

    def name(self) -> str:
        if self.kind != "name":
            self.fail("a name")
        return self.advance()

    def since(self, start: int) -> Span:
        """From `start` to the end of what has been read."""
        return Span(self.source, start, self.previous_end)

    def fail(self, expected: str, at: int | None = None) -> NoReturn:
        if at is None:
            at = self.previous_end if self.kind == "end" else self.start
        raise HclSyntaxError(Span(self.source, at, at), expected)


def _scan(source: Source, is_template: bool) -> Iterator[tuple[str, str, int, int, bool]]:
    text = source.text
    after_newline = False
    for region, start, end in regions(text, is_template=is_template):
        if region != "code":
            yield region, "", start, end, after_newline
            after_newline = False
            continue
        for match in _TOKEN.finditer(text, start, end):
            kind = match.lastgroup
            if kind == "newline":
                after_newline = True
            elif kind == "comment":
                source.comments.append(Span(source, *match.span(kind)))
            elif kind:
                token, first = match[kind], match.start(kind)
                if not (token.isascii() or token.replace("-", "_").isidentifier()):
                    kind = "sign"
                yield kind, token, first, match.end(), after_newline
                after_newline = False
    while True:
        yield "end", "", len(text), len(text), True
