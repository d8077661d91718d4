"""Looks into the template strings of Terraform JSON without judging them, so nothing here raises."""

from __future__ import annotations

import re
from collections.abc import Iterator

_OPENER = r"\$\$\{|%%\{|(?P<open>[$%]\{~?)"
_IN_TEXT = re.compile(_OPENER)
_IN_QUOTES = re.compile(rf'{_OPENER}|\\.|(?P<close>")')
_IN_CODE = re.compile(r'[{"]|~?\}|<<-?(?P<marker>[^\W\d][\w-]*)\r?\n|(?:#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_MISREAD = re.compile(r"\A\ufeff|(?<!\$)\$*\r(?!\n)")


def code_spans(template: str) -> list[tuple[int, int]]:
    """The `(start, end)` ranges that are expression code, in order.

    That is what stands inside `${ }` and `%{ }`, less the strings nested there with their quotes, plus the
    code inside those strings. A sequence that is never closed runs to the end.
    """
    if "{" not in template:
        return []
    return [(start, end) for start, end, _ in _code(template) if start < end]


def protect(template: str) -> str:
    """Rewrites the two characters that Terraform misreads in a JSON template as interpolations.

    It drops a leading byte order mark, and takes everything after a lone carriage return as plain text.
    """
    if not (template.startswith("\ufeff") or ("\r" in template and "{" in template)):
        return template

    def interpolate(match: re.Match[str]) -> str:
        return '${"' + match[0].replace("\r", r"\r").replace("\ufeff", r"\ufeff") + '"}'

    pieces = []
    position = 0
    in_text = True
    for start, end, outermost in _code(template):
        between = template[position:start]
        pieces += [_MISREAD.sub(interpolate, between) if in_text else between, template[start:end]]
        position, in_text = end, outermost
    rest = template[position:]
    return "".join(pieces) + (_MISREAD.sub(interpolate, rest) if in_text else rest)


def _code(template: str) -> Iterator[tuple[int, int, bool]]:
    """Each range of code, and whether the template's own text follows it."""
    modes = [_IN_TEXT]
    start = position = 0
    while match := modes[-1].search(template, position):
        position = match.end()
        if modes[-1] is not _IN_CODE:
            if match.lastgroup == "open":
                modes.append(_IN_CODE)
            elif match.lastgroup == "close":
                modes.pop()
            start = position
            continue
        if match[0] == "{":
            modes.append(_IN_CODE)
        elif match[0] in ("}", "~}"):
            modes.pop()
        elif match[0] == '"':
            modes.append(_IN_QUOTES)
        elif match["marker"]:
            modes.append(re.compile(rf"{_OPENER}|(?P<close>^[ \t]*{match['marker']}[ \t]*\r?$)", re.M))
        if modes[-1] is not _IN_CODE:
            yield start, match.start(), len(modes) == 1
    if modes[-1] is _IN_CODE:
        yield start, len(template), False
