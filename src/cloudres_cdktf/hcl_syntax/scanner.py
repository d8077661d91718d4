"""Tells code from text. It never raises: whatever is not closed runs to the end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from cloudres_cdktf.common.patterns import lazy_pattern

Region = Literal["code", "text", "open", "close", "quote", "unquote"]
"""`open` and `close` are around a `${ }` or `%{ }`, and `quote` and `unquote` around a string or heredoc."""

# `\w` lacks the combining marks that names in many scripts have, so this takes all that is not ASCII.
NAME = r"[^\W\d][^\0-,./:-@\[-^`{-\x7f\s]*"
LINE_COMMENT = r"(?:#|//)[^\n]*"
# Go's unicode.IsSpace. Python's own idea of white space also has U+001C to U+001F.
SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

_OPENER = r"\$\$\{|%%\{|(?P<open>[$%]\{~?)"
_IN_TEXT = lazy_pattern(_OPENER)
_IN_QUOTES = lazy_pattern(rf'{_OPENER}|\\.|(?P<unquote>")')
_IN_CODE = lazy_pattern(rf'[{{"]|~?\}}|<<-?(?P<marker>{NAME})\r?\n|{LINE_COMMENT}|/\*(?s:.*?)(?:\*/|\Z)')


def regions(text: str, *, is_template: bool) -> Iterator[tuple[Region, int, int]]:
    """Cuts all of `text` into regions, each with its start and end."""
    # Each `{` in code adds a mode too, so that its `}` does not end the sequence.
    modes = [_IN_TEXT if is_template else _IN_CODE]
    start = position = 0
    while match := modes[-1].search(text, position):
        position = match.end()
        before: Region = "code" if modes[-1] is _IN_CODE else "text"
        delimiter: Region
        if match.lastgroup == "open":
            delimiter = "open"
            modes.append(_IN_CODE)
        elif match.lastgroup == "unquote":
            delimiter = "unquote"
            modes.pop()
        elif match.lastgroup == "marker" or match[0] == '"':
            delimiter = "quote"
            modes.append(_in_heredoc(match["marker"]) if match.lastgroup else _IN_QUOTES)
        elif match[0] in ("}", "~}") and len(modes) > 1:
            modes.pop()
            if modes[-1] is _IN_CODE:
                continue
            delimiter = "close"
        else:
            if match[0] == "{":
                modes.append(_IN_CODE)
            continue
        if start < match.start():
            yield before, start, match.start()
        yield delimiter, match.start(), position
        start = position
    if start < len(text):
        yield "code" if modes[-1] is _IN_CODE else "text", start, len(text)


@lru_cache(maxsize=64)
def _in_heredoc(marker: str) -> re.Pattern[str]:
    space = "[" + SPACES.replace("\n", "") + "]*"
    return re.compile(rf"{_OPENER}|(?P<unquote>^{space}{marker}{space}(?=\n))", re.M)
