"""The literal text of templates: escapes, `~` markers and heredoc indentation, as HCL applies them."""

from __future__ import annotations

import re

from cloudres_cdktf.hcl_syntax.scanner import SPACES
from cloudres_cdktf.hcl_syntax.source import HclSyntaxError, Span
from cloudres_cdktf.hcl_syntax.syntax import Node

# Text is cut where HCL's scanner cuts it, because a strip marker trims one such piece and no further.
_PIECE = re.compile(r"\$\$\{|%%\{|[$%](?:[\0-\x7f](?=\r?\n))?|[^$%\r\n]*\r?\n|[^$%\r\n]+")
_ESCAPE = re.compile(r"\$\$\{|%%\{|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|[\r\n]")
_SEQUENCES = {"$${": "${", "%%{": "%{"}
_CHARACTERS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\", **_SEQUENCES}
_DOUBLED_SIGN = re.compile(r"([$%])\1(\{)?")


def unquoted_pieces(span: Span) -> tuple[list[str], int]:
    """The pieces of a heredoc's or a JSON string's text, and their end: the span's, or a lone CR."""
    pieces, position = [], span.start
    while match := _PIECE.match(span.source.text, position, span.end):
        pieces.append(_SEQUENCES.get(match[0], match[0]))
        position = match.end()
    return pieces, position


def unscanned(text: str) -> str:
    """What Terraform makes of the text that its scanner gives up on."""
    return _DOUBLED_SIGN.sub(lambda match: match[0][1:] if match[2] else match[0], text)


def unescaped(span: Span) -> str:
    """The text of a quoted string."""

    def character(match: re.Match[str]) -> str:
        escape = match[0]
        if escape in _CHARACTERS:
            return _CHARACTERS[escape]
        if len(escape) > 2 and (point := int(escape[2:], 16)) <= 0x10FFFF and not 0xD800 <= point <= 0xDFFF:
            return chr(point)
        raise HclSyntaxError(
            Span(span.source, span.start + match.start(), span.end),
            "a closing quote on this line"
            if len(escape) == 1
            else r"one of the escapes \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN",
        )

    return _ESCAPE.sub(character, span.text)


def dedent(pieces: list[str | Node]) -> None:
    """Takes the shared indentation off the lines of a `<<-` heredoc. Blank lines keep theirs."""
    indents: dict[int, int] = {}
    starts_line = True
    for position, piece in enumerate(pieces):
        if not isinstance(piece, str):
            if starts_line:
                return
            continue
        rest = piece.lstrip(SPACES)
        if starts_line and (rest or not piece.endswith("\n")):
            indents[position] = len(piece) - len(rest)
        starts_line = piece.endswith("\n")
    shared = min(indents.values(), default=0)
    for position in indents:
        pieces[position] = str(pieces[position])[shared:]


def joined(pieces: list[str | Node]) -> list[str | Node]:
    """The same pieces, with neighbouring texts made one."""
    parts: list[str | Node] = []
    texts: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
        else:
            parts += ["".join(texts), piece] if texts else [piece]
            texts = []
    return [*parts, "".join(texts)] if texts else parts
