"""The expression that escapes a value inside JSON text, and how to read past it."""

from __future__ import annotations

import re

from cloudres_cdktf.common.patterns import lazy_pattern

# jsonencode alone would also rewrite `<`, `>` and `&`, and so change values that need no escape.
ESCAPE = r"""can(regex("[\"\\\\\\pC]", {0})) ? replace(jsonencode({0}), "/^.|.$/", "") : {0:p}"""

_TEST, _BETWEEN, _OTHERWISE, _ = map(re.escape, re.split(r"\{0(?::p)?\}", ESCAPE))
_ESCAPED = lazy_pattern(rf"{_TEST}(.+?){_BETWEEN}\1{_OTHERWISE}(?:\(\1\)|\1)", re.DOTALL)
_NAMED_FIRST = lazy_pattern(r"\[for whole in \[(.+?)\] : whole\]\[0\]", re.DOTALL)


def without_escapes(template: str) -> str:
    """With each value as it is, which is the same for one that needs no escape."""
    while (shorter := _NAMED_FIRST.sub(r"\1", _ESCAPED.sub(r"\1", template))) != template:
        template = shorter
    return template
