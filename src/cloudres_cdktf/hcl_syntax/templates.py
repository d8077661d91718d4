"""Looks into the template strings of Terraform JSON without judging them, so nothing here raises."""

from __future__ import annotations

import re

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.hcl_syntax.scanner import regions

_LONE_RETURN = lazy_pattern(r"(?<!\$)\$*\r(?!\n)")


def code_spans(template: str) -> list[tuple[int, int]]:
    """The `(start, end)` ranges that are expression code, in order.

    That is what stands inside `${ }` and `%{ }`, less the strings nested there with their quotes, plus the
    code inside those strings. A sequence that is never closed runs to the end.
    """
    if "{" not in template:
        return []
    return [(start, end) for region, start, end in regions(template, is_template=True) if region == "code"]


def escaped(text: str) -> str:
    """Plain text as a template."""
    return text.replace("${", "$${").replace("%{", "%%{")


def plain_text(template: str) -> str | None:
    """Undoes `escaped`. None if only Terraform can tell."""
    return None if code_spans(template) else template.replace("$${", "${").replace("%%{", "%{")


def protect(template: str) -> str:
    """Rewrites the two characters that Terraform misreads in a JSON template as interpolations.

    It drops a leading byte order mark, and takes everything after a lone carriage return as plain text.
    """
    if not (template.startswith("\ufeff") or ("\r" in template and "{" in template)):
        return template

    def interpolate(match: re.Match[str]) -> str:
        return '${"' + match[0].replace("\r", r"\r") + '"}'

    pieces = []
    depth = 0
    for region, start, end in regions(template, is_template=True):
        depth += (region == "open") - (region == "close")
        piece = template[start:end]
        pieces.append(_LONE_RETURN.sub(interpolate, piece) if region == "text" and not depth else piece)
    text = "".join(pieces)
    return r'${"\ufeff"}' + text[1:] if text.startswith("\ufeff") else text
