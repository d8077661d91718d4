"""Gives an argument's JSON value the meaning that its position has."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.language import Reading
from cloudres_cdktf.hcl.printer import (
    Printed,
    key_text,
    object_of,
    print_expression,
    print_template,
    tuple_of,
)
from cloudres_cdktf.hcl.values import value_code
from cloudres_cdktf.hcl_syntax.templates import code_spans

_KNOWN_EARLY = re.compile(r"\b(?:var|local|path|terraform|tofu)\.")


def read(value: Any, reading: Reading) -> Printed:
    match reading:
        case Reading.TEMPLATE:
            return value_code(value)
        case Reading.CONSTANT:
            return _constant(value)
        case Reading.EARLY:
            return _each_string(value, _early, lambda key: key_text(_early(key)))
        case Reading.REFERENCE:
            return _each_string(value, _reference, lambda key: _reference(key).text)
        case Reading.TYPE:
            code = read(value, Reading.REFERENCE)
            return Printed(f"{code.text}(any)") if code.text in ("list", "map", "set") else code
        case Reading.REQUIREMENT:
            if not isinstance(value, Mapping):
                return _constant(value)
            items = [
                read(item, Reading.REFERENCE if key == "configuration_aliases" else Reading.CONSTANT)
                for key, item in value.items()
            ]
            return object_of([key_text(_constant(key)) for key in value], items)


def _constant(value: Any) -> Printed:
    return value_code(value, templates=False)


def _early(text: str) -> Printed:
    """A reference is kept, which suits OpenTofu and which Terraform refuses aloud. Anything else is text."""
    if any(_KNOWN_EARLY.search(text, start, end) for start, end in code_spans(text)):
        with suppress(CloudresError):
            return print_template(text)
    return _constant(text)


def _reference(text: str) -> Printed:
    return print_template(text) if text.startswith("${") else print_expression(text)


def _each_string(
    value: Any, read_string: Callable[[str], Printed], read_key: Callable[[str], str]
) -> Printed:
    if isinstance(value, str):
        return read_string(value)
    if isinstance(value, Mapping):
        items = [_each_string(item, read_string, read_key) for item in value.values()]
        return object_of([read_key(key) for key in value], items)
    if isinstance(value, (list, tuple)):
        return tuple_of([_each_string(item, read_string, read_key) for item in value])
    return _constant(value)
