"""What `json.dumps` writes with an indent and sorted keys, which before Python 3.14 takes it far longer."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, repeat
from json.encoder import encode_basestring as quoted
from operator import itemgetter
from typing import Any

_FEW = 8
_BATCH = 100
"""As many blocks as stay in the processor's cache."""

_Layout = tuple[list[tuple[str, str]], str, str]
"""An object's sorted keys, each with the text before its value; how its lines start; and how it ends."""


def as_json(value: Any) -> str:
    return "".join(JsonText(value).pieces)


class JsonText:
    def __init__(self, value: Any) -> None:
        self.distinct: set[str] = set()
        """Each key and string, and the text of each other scalar."""
        self._layouts: dict[tuple[str, tuple[str, ...]], _Layout] = {}
        self.pieces = self._write(value, "\n", [])

    def _write(self, value: Any, newline: str, pieces: list[str]) -> list[str]:
        if isinstance(value, dict) and value:
            shape = newline, tuple(value)
            entries, inner, end = self._layouts.get(shape) or self._layout(*shape)
            if len(entries) > _BATCH:
                pieces += self._batches(value, entries, inner)
            else:
                for key, start in entries:
                    pieces.append(start)
                    if type(item := value[key]) is str:
                        self.distinct.add(item)
                        pieces.append(quoted(item))
                    else:
                        self._write(item, inner, pieces)
            pieces.append(end)
        elif isinstance(value, (list, tuple)) and value:
            inner, start = newline + "  ", "["
            for item in value:
                pieces.append(start + inner)
                self._write(item, inner, pieces)
                start = ","
            pieces.append(newline + "]")
        elif type(value) is str:
            self.distinct.add(value)
            pieces.append(quoted(value))
        else:
            text = str(value).lower() if type(value) in (bool, int) else json.dumps(value, ensure_ascii=False)
            self.distinct.add(text)
            pieces.append(text)
        return pieces

    def _layout(self, newline: str, keys: tuple[str, ...]) -> _Layout:
        self.distinct.update(keys)
        inner = newline + "  "
        entries = [
            (key, f"{',' if at else '{'}{inner}{quoted(key)}: ") for at, key in enumerate(sorted(keys))
        ]
        return self._layouts.setdefault((newline, keys), (entries, inner, newline + "}"))

    def _batches(self, wide: dict[str, Any], entries: list[tuple[str, str]], inner: str) -> Iterator[str]:
        for first in range(0, len(entries), _BATCH):
            keys, starts = zip(*entries[first : first + _BATCH], strict=True)
            yield "".join(map(str.__add__, starts, self._texts(map(wide.get, keys), inner)))

    def _texts(self, values: Iterable[Any], newline: str) -> list[str]:
        """Loops make runs of like blocks. Writing one key of them all leaves the work to `map` and `zip`."""
        texts: list[str] = []
        for kind, of_kind in groupby(values, type):
            for _, alike in groupby(of_kind, tuple) if kind is dict else [(None, of_kind)]:
                run = list(alike)
                if kind is str:
                    self.distinct.update(run)
                    texts += map(quoted, run)
                elif kind in (dict, list) and len(run) > _FEW and all(run):
                    texts += self._objects(run, newline) if kind is dict else self._arrays(run, newline)
                else:
                    texts += ["".join(self._write(value, newline, [])) for value in run]
        return texts

    def _objects(self, run: list[dict[str, Any]], newline: str) -> Iterable[str]:
        entries, inner, end = self._layout(newline, tuple(run[0]))
        columns = [(repeat(start), self._texts(map(itemgetter(key), run), inner)) for key, start in entries]
        return map("".join, zip(*chain.from_iterable(columns), repeat(end), strict=False))

    def _arrays(self, run: list[list[Any]], newline: str) -> Iterable[str]:
        inner = newline + "  "
        texts, join = iter(self._texts(chain.from_iterable(run), inner)), f",{inner}".join
        return [f"[{inner}{join(islice(texts, len(items)))}{newline}]" for items in run]
