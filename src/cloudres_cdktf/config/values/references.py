"""Which blocks a value in Terraform JSON refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT
from cloudres_cdktf.hcl_syntax.templates import code_spans

_ADDRESS = re.compile(r"(?<![\w.-])(?:data\.|ephemeral\.|action\.)?[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*")


def code_in(value: Any) -> Iterator[str]:
    """The expression code of every template in it, keys included."""
    if isinstance(value, str):
        yield from (value[start:end] for start, end in code_spans(value))
    elif isinstance(value, dict):
        yield from code_in([[key, item] for key, item in value.items() if key != COMMENT])
    elif isinstance(value, list):
        for item in value:
            yield from code_in(item)


def addresses_in(code: str) -> list[str]:
    """Such as `aws_vpc.main` or `local.name`, and also what only looks like one, such as `each.key`."""
    return _ADDRESS.findall(code)
