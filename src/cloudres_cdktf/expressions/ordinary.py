"""Recognizes the usual strings, which need no further check: short plain text, alone or around attributes."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.common.reprs import holds_repr
from cloudres_cdktf.expressions.expressions import Attribute, by_token
from cloudres_cdktf.hosts import tokens

_LONGEST = 100
_TOKEN_LENGTH = len(tokens.placeholder(0))
_MOST_KEPT = 1024
known_texts: set[str] = set()
"""Resources repeat their short strings, such as regions and keys."""


def ordinary_text(value: Any) -> str | None:
    """The value, if it is a short string that Terraform reads as it is."""
    if type(value) is not str:
        return None
    if value not in known_texts:
        if len(value) > _LONGEST or not value.isascii() or "{" in value or "+" in value:
            return None
        if " object at 0x" in value or tokens.is_mangled(value) or holds_repr(value):
            return None
        if len(known_texts) >= _MOST_KEPT:
            known_texts.clear()
        known_texts.add(value)
    return value


def ordinary_template(text: str) -> tuple[list[str], list[Attribute]] | None:
    """The texts around its attributes, and those, if it has nothing else and the texts are ordinary."""
    texts, attributes, position = [], [], 0
    while (start := text.find("$", position)) >= 0:
        texts.append(text[position:start])
        position = start + _TOKEN_LENGTH
        if type(found := by_token.get(text[start:position])) is not Attribute:
            return None
        attributes.append(found)
    texts.append(text[position:])
    return None if ordinary_text("".join(texts)) is None else (texts, attributes)
