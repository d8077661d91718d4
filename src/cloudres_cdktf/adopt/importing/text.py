"""Text from outside, kept from being read as a Terraform expression or as one of the core's tokens."""

from __future__ import annotations

import re

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.hcl_syntax.templates import escaped, protect

# Objects that a faulty CDKTF app made do hold such text.
_IN_TOKEN = re.compile(r"(?<=tf)(?=token)", re.IGNORECASE)


def as_template(text: str) -> str:
    return protect(escaped(text))


def as_key(text: str) -> str:
    """What to write for this text where a call cannot stand."""
    return _IN_TOKEN.sub('${""}', as_template(text))


def as_code(text: str) -> py.Code:
    if _IN_TOKEN.search(text):
        return py.text(as_key(text))
    if escaped(text) != text:
        return py.Call(py.Symbol("cloudres_cdktf", "literal"), [py.text(text)])
    return py.text(text)


def whole_words(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w/-])")
