"""A value of Terraform JSON as an expression, with the structure that laying it out needs."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from decimal import Decimal

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.printer import Printed, key_text, object_of, print_template, tuple_of
from cloudres_cdktf.hcl.simple_values import SIMPLE_STRING
from cloudres_cdktf.hcl.strings import quote


def value_code(value: object, *, templates: bool = True) -> Printed:
    """Without `templates`, strings and keys are plain text, as where Terraform takes only constants."""
    if isinstance(value, str):
        if templates and ("${" in value or "%{" in value or value.startswith("\ufeff")):
            simple = SIMPLE_STRING.fullmatch(value)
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
