"""The values of Terraform JSON that become HCL without the parser."""

from __future__ import annotations

import math
import re
from decimal import Decimal

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.errors import CloudresError

# Most strings are simple text and plain references, which need neither escapes nor the parser.
_TEXT = r"[ !#&-\[\]-~]*"
_REFERENCE = r"\$\{([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*|\[\d+\])*)\}"
SIMPLE_STRING = lazy_pattern(rf"{_REFERENCE}|{_TEXT}(?:{_REFERENCE}{_TEXT})*", re.ASCII)


def simple_expression(value: object) -> str | None:
    """The expression for a value that takes no thought, many times faster than `value_code`, or None."""
    if type(value) is str:
        simple = SIMPLE_STRING.fullmatch(value)
        return (simple[1] or f'"{value}"') if simple else None
    return scalar(value) if type(value) in (bool, int) else None


def scalar(value: object) -> str:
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
