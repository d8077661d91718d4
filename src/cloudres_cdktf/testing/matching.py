"""Compare an expected value with synthesized JSON, and say where they differ."""

from __future__ import annotations

import difflib
import enum
import json
import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

import attrs

from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.values.evaluation import Unevaluated, as_terraform_json, decoded, evaluated
from cloudres_cdktf.config.values.json_escapes import without_escapes

LONGEST_VALUE_SHOWN = 200


class Presence(enum.Enum):
    ABSENT = "nothing"
    PRESENT = "any value"


ABSENT = Presence.ABSENT
"""Expects that the key is not written at all, where None expects an explicit null."""
PRESENT = Presence.PRESENT
"""Expects that the key is written, with any value."""


@attrs.frozen
class Exactly:
    value: Any


@attrs.frozen
class Containing:
    items: list[Any]


class TemplateText(str):
    """Expected text with `${` in it, which starts a template in an attribute and not in `Fn.jsonencode`."""

    as_argument: str
    is_encoded: bool

    def __new__(cls, written: str, as_argument: str, *, is_encoded: bool = False) -> TemplateText:
        text = super().__new__(cls, written)
        text.as_argument, text.is_encoded = as_argument, is_encoded
        return text


def exactly(value: Any) -> Exactly:
    """Expect `value`, with no other keys in any of its dicts."""
    return Exactly(value)


def containing(item: Any, /, *more: Any) -> Containing:
    """Expect a list in which each of these matches some item, in any order."""
    return Containing([item, *more])


@attrs.frozen
class Difference:
    path: str
    expected: Any
    found: Any
    hint: str = ""

    @property
    def likeness(self) -> float:
        """From 0 to 1, to put the element that was probably meant first."""
        expected, found = (_shorten(show(value)) for value in (self.expected, self.found))
        return difflib.SequenceMatcher(None, expected, found).ratio()

    def __str__(self) -> str:
        expected, found = self.expected, self.found
        if isinstance(expected, str) and isinstance(found, str) and "\n" in expected + found:
            # Quoted, so that a line ending or a trailing space shows.
            old, new = (
                [_json(line) for line in text.splitlines(keepends=True)] for text in (expected, found)
            )
            lines = difflib.unified_diff(old, new, "expected", "found", lineterm="")
            return "\n    ".join([f"{self.path}:", *lines])
        shown = show(expected), show(found)
        if not isinstance(expected, str) or not isinstance(found, str):
            shown = _shorten(shown[0]), _shorten(shown[1])
        return f"{self.path}: expected {shown[0]}, found {shown[1]}{self.hint}"


def differences(expected: Any, found: Any, path: str = "", *, exact: bool = False) -> Iterator[Difference]:
    """Dicts match on the keys that are expected, lists item by item, and all else by equality."""
    if isinstance(expected, Exactly):
        yield from differences(expected.value, found, path, exact=True)
    elif isinstance(expected, Mapping | list | Containing) and (document := _document_in(found)) is not None:
        yield from differences(_as_encoded(expected), document, path, exact=exact)
    elif isinstance(expected, Containing) and isinstance(found, list):
        for item in expected.items:
            if all(any(differences(item, other, exact=exact)) for other in found):
                yield Difference(path, Containing([item]), found)
    elif isinstance(expected, Mapping) and isinstance(found, Mapping):
        # An empty dict would otherwise match every dict.
        yield from _key_differences(expected, found, path, exact=exact or not expected)
    elif isinstance(expected, list) and isinstance(found, list):
        for index, (item, other) in enumerate(zip_longest(expected, found, fillvalue=ABSENT)):
            yield from differences(item, other, f"{path}[{index}]", exact=exact)
    elif not _equal(expected, found):
        yield Difference(path, expected, found)


def _document_in(found: Any) -> Any:
    """The dict or list in a string that is JSON, as text or through `jsonencode`."""
    if not isinstance(found, str):
        return None
    value = evaluated(found)
    try:
        if isinstance(value, Unevaluated) and not value.encoded:
            # JSON text with references in its strings, as `json.dumps` gives it.
            document = evaluated(json.loads(without_escapes(found)))
        else:
            document = decoded(value) if isinstance(value, str | Unevaluated) else None
    except (ValueError, RecursionError):
        return None
    return as_terraform_json(document) if isinstance(document, dict | list) else None


def _as_encoded(expected: Any) -> Any:
    """With each string in the spelling that `_document_in` gives it."""
    if isinstance(expected, Exactly):
        return Exactly(_as_encoded(expected.value))
    if isinstance(expected, Containing):
        return Containing(_as_encoded(expected.items))
    if isinstance(expected, Mapping):
        return {_as_encoded(key): _as_encoded(item) for key, item in expected.items()}
    if isinstance(expected, list):
        return [_as_encoded(item) for item in expected]
    if isinstance(expected, TemplateText):
        return TemplateText(_as_encoded(str(expected)), _as_encoded(expected.as_argument), is_encoded=True)
    return as_terraform_json(evaluated(expected)) if isinstance(expected, str) else expected


def _key_differences(
    expected: Mapping[str, Any], found: Mapping[str, Any], path: str, *, exact: bool
) -> Iterator[Difference]:
    others = [key for key in found if key not in expected]
    for key, value in expected.items():
        if key in found:
            yield from differences(value, found[key], child_path(path, key), exact=exact)
        elif value is not ABSENT:
            hint = " (None is an explicit null; use ABSENT for unset)" if value is None else ""
            if close := closest(key, others):
                hint = f" (did you mean {close!r}?)"
            yield Difference(child_path(path, key), value, ABSENT, hint)
    if exact:
        yield from (Difference(child_path(path, key), ABSENT, found[key]) for key in others)


def _equal(expected: Any, found: Any) -> bool:
    if expected is ABSENT or found is ABSENT:
        return expected is found
    if expected is PRESENT:
        return True
    if isinstance(expected, TemplateText) and expected.is_encoded and found == expected.as_argument:
        return True
    if isinstance(expected, re.Pattern):
        return isinstance(found, str) and expected.search(found) is not None
    if isinstance(expected, int | float) and isinstance(expected, bool) != isinstance(found, bool):
        return False
    return bool(expected == found)


def child_path(path: str, key: str) -> str:
    if not key.isidentifier():
        return f"{path}[{_json(key)}]"
    return f"{path}.{key}" if path else key


def show(value: Any) -> str:
    if isinstance(value, Presence):
        return value.value
    if isinstance(value, Exactly):
        return f"exactly {show(value.value)}"
    if isinstance(value, Containing):
        return f"a list containing {', '.join(map(show, value.items))}"
    if isinstance(value, re.Pattern):
        return f"text matching /{value.pattern}/"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    return _json(value) if value is None or isinstance(value, str | int | float) else repr(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _shorten(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE_SHOWN else f"{text[:LONGEST_VALUE_SHOWN]}..."
