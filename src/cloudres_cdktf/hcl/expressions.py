"""Turns the values of Terraform JSON into HCL expressions."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Mapping
from decimal import Decimal

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.printer import Printed, key_text, object_of, print_template, tuple_of
from cloudres_cdktf.hcl.strings import quote

__all__ = ["TOO_DEEP", "inline_expression", "quote", "simple_expression", "value_code"]

TOO_DEEP = "The value is nested too deeply to write as HCL. Move some of its parts into locals."

# Most strings are simple text and plain references, which need neither escapes nor the parser.
_TEXT = r"[ !#&-\[\]-~]*"
_REFERENCE = r"\$\{([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*|\[\d+\])*)\}"
_SIMPLE = re.compile(rf"{_REFERENCE}|{_TEXT}(?:{_REFERENCE}{_TEXT})*", re.ASCII)


def inline_expression(value: object) -> str:
    """A JSON value, whose strings and keys are templates, as an expression on one line.

    A lone `"${x}"` gives `x`, with no parentheses. Raises `CloudresError` on a broken template.
    """
    try:
        return value_code(value).text
    except RecursionError:
        raise CloudresError(TOO_DEEP) from None


def simple_expression(value: object) -> str | None:
    """The expression for a value that takes no thought, many times faster than `value_code`, or None."""
    if type(value) is str:
        simple = _SIMPLE.fullmatch(value)
        return (simple[1] or f'"{value}"') if simple else None
    return _scalar(value) if type(value) in (bool, int) else None


def value_code(value: object, *, templates: bool = True) -> Printed:
    """Without `templates`, strings and keys are plain text, as where Terraform takes only constants."""
    if isinstance(value, str):
        if templates and ("${" in value or "%{" in value or value.startswith("\ufeff")):
            simple = _SIMPLE.fullmatch(value)
            return Printed(simple[1]) if simple and simple[1] else print_template(value)
        return Printed(quote(value), "string", (), (value,))
    if isinstance(value, (dict, Mapping)):
        keys = [_key(key, templates) for key in value]
        return object_of(keys, [value_code(item, templates=templates) for item in value.values()])
    if isinstance(value, (list, tuple)):
        return tuple_of([value_code(item, templates=templates) for item in value])
    return Printed(_scalar(value))


@functools.lru_cache(maxsize=4096)
def _key(key: object, templates: bool) -> str:
    if not isinstance(key, str):
        raise CloudresError(f"A key must be a string, not {type(key).__name__}.")
    return key_text(value_code(key, templates=templates))


def _scalar(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float) and math.isfinite(value):
        return float.__repr__(value)
    if isinstance(value, Decimal) and value.is_finite():
        return str(value).lower()
    if isinstance(value, (float, Decimal)):
        raise CloudresError(f"Terraform has no number {value}. Use a finite one.")
    raise CloudresError(f"A value of type {type(value).__name__} is not JSON.")
