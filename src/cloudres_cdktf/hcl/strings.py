"""Writes text and templates as HCL strings: quoted, or as a heredoc where that keeps every byte."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax.templates import escaped

Template = Sequence[str]
"""Plain text at the even positions, the first and last included; `${ }` and `%{ }` sequences between."""

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
# Characters known to be a grapheme cluster each, which is the unit HCL counts columns and indentation in.
_ONE_COLUMN = r"\x00-\u02ff\u0370-\u0482\u2010-\u2027\u2500-\u257f\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff"
_UNCERTAIN_WIDTH = lazy_pattern(f"[^{_ONE_COLUMN}]")
_UNCERTAIN_INDENT = lazy_pattern(f"^[^{_ONE_COLUMN}]", re.M)
_UNINDENTED = lazy_pattern(r"^\S", re.M)
_NOT_BLANK = lazy_pattern(r"^(?=[ \t]*\S)", re.M)


def quote(text: str) -> str:
    """Plain text as an HCL string literal."""
    return f'"{_escape(text)}"'


def quote_template(template: Template) -> str:
    pieces = list(template)
    for index in range(0, len(pieces), 2):
        text = _escape(pieces[index])
        # A sign right before its own kind of sequence would escape that sequence.
        if index + 1 < len(pieces) and text.endswith(sign := pieces[index + 1][0]):
            text = f"{text[:-1]}\\u{ord(sign):04x}"
        pieces[index] = text
    return f'"{"".join(pieces)}"'


def heredoc(template: Template, indent: str) -> str | None:
    """The template as a heredoc that closes at `indent`, or None if a heredoc would change it."""
    texts = template[::2]
    if not (texts[-1].endswith("\n") and "".join(texts).replace("\n", "").replace("\t", "").isprintable()):
        return None
    if any(text.endswith(sequence[0]) for text, sequence in zip(texts, template[1::2], strict=False)):
        return None
    body = "".join(piece if index % 2 else escaped(piece) for index, piece in enumerate(template))
    if _UNCERTAIN_INDENT.search(body):
        return None
    marker, count = "EOT", 1
    while marker in body:
        count += 1
        marker = f"EOT{count}"
    if not _UNINDENTED.search(body):
        # `<<-` would take away the indentation that all the lines share.
        return f"<<{marker}\n{body}{indent}{marker}"
    return f"<<-{marker}\n{_NOT_BLANK.sub(indent + '  ', body)}{indent}{marker}"


def has_known_width(text: str) -> bool:
    return text.isascii() or not _UNCERTAIN_WIDTH.search(text)


def _escape(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    if "{" in text:
        text = escaped(text)
    return text if text.isprintable() else "".join(map(_escape_character, text))


def _escape_character(character: str) -> str:
    if character.isprintable():
        return character
    code = ord(character)
    if 0xD800 <= code <= 0xDFFF:
        raise CloudresError(
            f"The text holds the lone surrogate U+{code:04X}, which is not Unicode text. "
            "Decode its source as UTF-8, or pass binary data as base64."
        )
    return _ESCAPES.get(character) or (f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")
