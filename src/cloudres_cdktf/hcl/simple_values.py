"""The values of Terraform JSON that become HCL without the parser."""

from __future__ import annotations

import re

from cloudres_cdktf.common.patterns import lazy_pattern

# Most strings are simple text and plain references, which need neither escapes nor the parser.
_TEXT = r"[ !#&-\[\]-~]*"
_REFERENCE = r"\$\{([A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*|\[\d+\])*)\}"
SIMPLE_STRING = lazy_pattern(rf"{_REFERENCE}|{_TEXT}(?:{_REFERENCE}{_TEXT})*", re.ASCII)


def simple_expression(value: object) -> str | None:
    """The expression for a value that takes no thought, many times faster than `value_code`, or None."""
    if type(value) is str:
        simple = SIMPLE_STRING.fullmatch(value)
        return (simple[1] or f'"{value}"') if simple else None
    return str(value).lower() if type(value) in (bool, int) else None
