"""Turns the values of Terraform JSON into HCL expressions."""

from __future__ import annotations

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.simple_values import simple_expression
from cloudres_cdktf.hcl.strings import quote

__all__ = ["TOO_DEEP", "inline_expression", "quote"]

TOO_DEEP = "The value is nested too deeply to write as HCL. Move some of its parts into locals."


def inline_expression(value: object) -> str:
    """A JSON value, whose strings and keys are templates, as an expression on one line.

    A lone `"${x}"` gives `x`, with no parentheses. Raises `CloudresError` on a broken template.
    """
    if simple := simple_expression(value):
        return simple
    from cloudres_cdktf.hcl.values import value_code  # Most apps do without the parser's import time.

    try:
        return value_code(value).text
    except RecursionError:
        raise CloudresError(TOO_DEEP) from None
