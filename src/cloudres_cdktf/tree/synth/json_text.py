"""What `json.dumps` writes with an indent and sorted keys, which before Python 3.14 takes it far longer."""

from __future__ import annotations

import json
from collections import defaultdict
from json.encoder import encode_basestring
from typing import Any

_Layout = tuple[list[tuple[str, str]], str, str]
"""An object's sorted keys, each with the text before its value; how its lines start; and how it ends."""


def as_json(value: Any) -> str:
    return "".join(JsonText(value).pieces)


class JsonText:
    """A stack repeats its strings and the keys of its blocks, so the text of each is made once."""

    def __init__(self, value: Any) -> None:
        self.pieces: list[str] = []
        self._strings: dict[str, str] = {}
        self._others: set[str] = set()
        self._layouts: defaultdict[str, dict[tuple[str, ...], _Layout]] = defaultdict(dict)
        self._write(value, "\n")

    def distinct(self) -> str:
        """Each key, string and number once, on a line of its own."""
        return "\n".join([*self._strings.values(), *self._others])

    def _write(self, value: Any, newline: str) -> None:
        pieces, strings = self.pieces, self._strings
        if isinstance(value, dict) and value:
            entries, inner, end = self._layouts[newline].get(keys := tuple(value)) or self._layout(
                newline, keys
            )
            for key, start in entries:
                pieces.append(start)
                if type(item := value[key]) is str:
                    pieces.append(strings.get(item) or self._quoted(item))
                else:
                    self._write(item, inner)
            pieces.append(end)
        elif isinstance(value, (list, tuple)) and value:
            inner, start = newline + "  ", "["
            for item in value:
                pieces.append(start + inner)
                self._write(item, inner)
                start = ","
            pieces.append(newline + "]")
        elif type(value) is str:
            pieces.append(strings.get(value) or self._quoted(value))
        else:
            text = str(value).lower() if type(value) in (bool, int) else json.dumps(value, ensure_ascii=False)
            pieces.append(text)
            self._others.add(text)

    def _quoted(self, text: str) -> str:
        quoted = self._strings[text] = encode_basestring(text)
        return quoted

    def _layout(self, newline: str, keys: tuple[str, ...]) -> _Layout:
        inner, start, entries = newline + "  ", "{", []
        for key in sorted(keys):
            entries.append((key, f"{start}{inner}{self._quoted(key)}: "))
            start = ","
        layout = self._layouts[newline][keys] = entries, inner, newline + "}"
        return layout
