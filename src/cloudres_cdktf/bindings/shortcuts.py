"""Quick checks for the usual values of a field. They accept only what `checks` would, and refuse nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from cloudres_cdktf.expressions import StringRef
from cloudres_cdktf.expressions.expressions import Attribute
from cloudres_cdktf.expressions.fields import Structured
from cloudres_cdktf.expressions.ordinary import known_texts, ordinary_template, ordinary_text
from cloudres_cdktf.schema.model import Body, Field

Shortcut = Callable[[Any], Any]
"""Gives the checked copy of a value, or None where the value needs the whole check."""


def no_shortcut(value: Any) -> None:
    return None


def shortcut_for(field: Field) -> Shortcut:
    kind, element = field.type.kind, field.type.element
    if not field.settable or field.deprecated:
        return no_shortcut
    if field.block:
        body = field.type.innermost_body
        if body is None or body.variants or kind == "map":
            return no_shortcut
        return _struct(body) if field.single else _list(field, _struct(body))
    if element and element.kind in _SCALARS:
        return _map(_SCALARS[element.kind]) if kind == "map" else _list(field, _SCALARS[element.kind])
    return _SCALARS.get(kind, no_shortcut)


def _text(value: Any) -> str | None:
    if type(value) is str:
        return value if value in known_texts or ordinary_text(value) or ordinary_template(value) else None
    return value if type(value) is StringRef and type(value._expression) is Attribute else None


def _number(value: Any) -> int | None:
    return value if type(value) is int and abs(value) <= sys.maxsize else None


def _boolean(value: Any) -> bool | None:
    return value if type(value) is bool else None


def _struct(body: Body) -> Shortcut:
    """A struct was checked when it was made."""
    return lambda value: value._unchanged_fields(body) if isinstance(value, Structured) else None


def _list(field: Field, shortcut: Shortcut) -> Shortcut:
    fewest, most = field.min_items, field.max_items or sys.maxsize

    def copy(value: Any) -> list[Any] | None:
        if type(value) is not list or not fewest <= len(value) <= most:
            return None
        items = []
        for item in value:
            if (checked := shortcut(item)) is None:
                return None
            items.append(checked)
        return items

    return copy


def _map(shortcut: Shortcut) -> Shortcut:
    def copy(value: Any) -> dict[str, Any] | None:
        if type(value) is not dict:
            return None
        for key, item in value.items():
            if ordinary_text(key) is None or shortcut(item) is None:
                return None
        return value.copy()

    return copy


_SCALARS: dict[str, Shortcut] = {"string": _text, "number": _number, "bool": _boolean}
