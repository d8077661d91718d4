"""The literal text of templates: escapes, `~` markers and heredoc indentation, as HCL applies them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

import attrs

from cloudres_cdktf.hcl.source.source import SourceError, Span
from cloudres_cdktf.hcl.source.syntax import Node

# Go's unicode.IsSpace. Python's own idea of white space also has U+001C to U+001F.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_ESCAPE = re.compile(r"\$\$\{|%%\{|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|\n")
_HEREDOC_ESCAPE = re.compile(r"\$(\$\{)|%(%\{)")
_CHARACTERS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\", "$${": "${", "%%{": "%{"}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


@attrs.frozen
class Code:
    """An interpolation or directive, with its `~` markers."""

    node: Node
    strips_before: bool
    strips_after: bool


def assemble(pieces: Iterable[Span | Code], *, heredoc: bool, indented: bool) -> list[str | Node]:
    # A marker strips only the token beside it, and in a heredoc each line is a token.
    tokens: list[str | Code] = []
    for piece in pieces:
        if isinstance(piece, Code):
            tokens.append(piece)
        elif heredoc:
            tokens += _LINE.findall(_HEREDOC_ESCAPE.sub(r"\1\2", piece.text))
        elif piece.end > piece.start:
            tokens.append(_unescape(piece))
    for position, token in enumerate(tokens):
        if isinstance(token, Code):
            if token.strips_before and position and isinstance(before := tokens[position - 1], str):
                tokens[position - 1] = before.rstrip(_SPACE)
            if (
                token.strips_after
                and position + 1 < len(tokens)
                and isinstance(after := tokens[position + 1], str)
            ):
                tokens[position + 1] = after.lstrip(_SPACE)
    if indented:
        _dedent(tokens)
    parts: list[str | Node] = []
    for is_text, run in groupby(tokens, key=lambda token: isinstance(token, str)):
        members = [token.node if isinstance(token, Code) else token for token in run]
        parts += ["".join(map(str, members))] if is_text else members
    return parts


def _unescape(span: Span) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[0]
        if escape in _CHARACTERS:
            return _CHARACTERS[escape]
        if escape == "\n":
            raise SourceError(
                span, "This quoted string does not end on its line. Close it, or use a heredoc."
            )
        if len(escape) > 2 and (point := int(escape[2:], 16)) <= 0x10FFFF and not 0xD800 <= point <= 0xDFFF:
            return chr(point)
        raise SourceError(span, f"`{escape}` is not a valid escape. Write a backslash as `\\\\`.")

    return _ESCAPE.sub(character, span.text)


def _dedent(tokens: list[str | Code]) -> None:
    indents: dict[int, int] = {}
    starts_line = True
    for position, token in enumerate(tokens):
        if isinstance(token, Code):
            if starts_line:
                return
            continue
        rest = token.lstrip(_SPACE)
        if starts_line and (rest or not token.endswith("\n")):
            indents[position] = len(token) - len(rest)
        starts_line = token.endswith("\n")
    shared = min(indents.values(), default=0)
    for position in indents:
        tokens[position] = str(tokens[position])[shared:]
