"""CDKTF's changes of case. Its names pass through camel case, so `s3control` becomes `s3_control`."""

from __future__ import annotations

import keyword
import re
import unicodedata
from functools import cache

_HUMP = re.compile(r"(?<=[^A-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN = re.compile(r"[a-z0-9_]*")
_WORD = re.compile(r"[^_\d]+\d*|\d+")
_BINARY_UNIT = re.compile(r"(?<=[KMG]i)B(?![a-z])")


@cache
def camel(name: str) -> str:
    """An identifier that starts with a letter, whatever `name` holds."""
    words = _words(name)
    if not words or not words[0].isidentifier():
        words.insert(0, "tf")
    return words[0] + "".join(map(capitalized, words[1:]))


@cache
def pascal(name: str) -> str:
    """A part of a class name. It may be empty or start with a digit."""
    return "".join(map(capitalized, _words(name)))


def class_name(name: str) -> str:
    """Starts with a capital, so that no member can shadow it."""
    text = pascal(name)
    return text if text[:1].isupper() and text.isidentifier() and not keyword.iskeyword(text) else f"Tf{text}"


@cache
def snake(camel_name: str) -> str:
    text = _HUMP.sub("_", _BINARY_UNIT.sub("b", camel_name)).lower()
    return f"{text}_" if keyword.iskeyword(text) else text


def python_name(name: str) -> str:
    return snake(camel(name))


def capitalized(word: str) -> str:
    # Outside ASCII a capital can be several characters, and `snake` would not split at it.
    return word[:1].upper() + word[1:] if word[:1].isascii() else f"_{word}"


def claim(name: str, taken: set[str], suffix: str) -> str:
    while name in taken:
        name += suffix
    taken.add(name)
    return name


def _words(name: str) -> list[str]:
    if _PLAIN.fullmatch(name):
        return _WORD.findall(name)
    # Python reads identifiers in this normal form, and a name must be the same in a string and in code.
    text = unicodedata.normalize("NFKC", _HUMP.sub("_", unicodedata.normalize("NFKC", name)).lower())
    letters = "".join(each if each.isalnum() and f"a{each}".isidentifier() else "_" for each in text)
    return _WORD.findall(letters)
