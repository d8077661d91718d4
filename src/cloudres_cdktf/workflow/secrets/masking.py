"""Masking secrets where Terraform has lost track of them.

In an error message, or an attribute that a provider copies from another, only their text is left.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cloudres_cdktf.workflow.model.results import Hidden

# Shorter text turns up by chance, and masking it everywhere would garble messages and give it away.
SHORTEST = 6

_AS_TERRAFORM = {ord(letter): f"\\u{ord(letter):04x}" for letter in "<>&\u2028\u2029"}
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s@]+(?=@)")


class Secrets:
    """Shared by the stacks of one operation, across threads."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        # By their first characters, so that a search takes no longer for thousands of secrets.
        self._lengths: dict[str, set[int]] = {}

    def add(self, value: Any) -> None:
        for text in (text for text in _spelt(value) if len(text) >= SHORTEST):
            for spelling in _escaped(text):
                self._known.add(spelling)
                self._lengths.setdefault(spelling[:SHORTEST], set()).add(len(spelling))

    def add_from_state(self, resources: Iterable[Mapping[str, Any]]) -> None:
        for resource in resources:
            self.add(list(marked(resource.get("values"), resource.get("sensitive_values"))))

    def mask(self, text: str) -> str:
        pieces, copied = [], 0
        for start in range(len(text) - SHORTEST + 1) if self._known else ():
            lengths = self._lengths.get(text[start : start + SHORTEST])
            for length in tuple(lengths) if lengths else ():
                if start + length <= len(text) and text[start : start + length] in self._known:
                    if start >= copied:
                        pieces += [text[copied:start], Hidden.SENSITIVE.value]
                    copied = max(copied, start + length)
        return _URL_PASSWORD.sub(rf"\1{Hidden.SENSITIVE.value}", "".join(pieces) + text[copied:])


def marked(value: Any, marks: Any) -> Iterator[Any]:
    """The parts of a value that Terraform marks as sensitive."""
    if marks is True:
        yield value
    elif isinstance(marks, dict) and isinstance(value, dict):
        for key, inner in marks.items():
            yield from marked(value.get(key), inner)
    elif isinstance(marks, list) and isinstance(value, list):
        for item, inner in zip(value, marks, strict=False):
            yield from marked(item, inner)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _escaped(text: str, depth: int = 3) -> set[str]:
    """As it is, and as the usual writers put it into JSON, also within JSON."""
    least = json.dumps(text, ensure_ascii=False)[1:-1]
    once = {least, least.translate(_AS_TERRAFORM), least.replace("/", "\\/"), json.dumps(text)[1:-1]} - {text}
    return {text}.union(*(_escaped(each, depth - 1) for each in once if depth))


def _spelt(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _spelt(item)
    elif value is not None:
        yield str(value)
