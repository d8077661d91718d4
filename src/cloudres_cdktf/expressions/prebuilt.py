"""Gives references for the tokens of prebuilt constructs, and tokens for what they would get wrong."""

from __future__ import annotations

import re
from typing import Any

from cloudres_cdktf.expressions.capture import lift
from cloudres_cdktf.expressions.expressions import (
    NULL,
    Foreign,
    Formula,
    Value,
    expression_for,
    expression_for_number,
)
from cloudres_cdktf.expressions.flexible import Ref, TextRef
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.schema.model import DYNAMIC


@host.handles("token")
def reference_for(value: Any) -> Any:
    """The core also types as a string what it does not know the type of."""
    if type(value) is str:
        is_token = value.startswith("${TfToken") and tokens.STRING.fullmatch(value)
        return TextRef(DYNAMIC, expression_for(value)) if is_token else value
    if type(value) is float and tokens.is_number_token(value):
        expression = expression_for_number(value)
        if isinstance(expression, Foreign):
            expression.keep_number(value)
        return NumberRef(expression)
    return lift(value) if type(value) in (list, dict) else value


@host.handles("string")
def _as_string(value: Any) -> Any:
    return StringRef(value._expression) if type(value) is TextRef else value


@host.handles("resolvable")
def _as_reference(proxy: Any) -> Any:
    reference = lift(proxy)
    if type(reference) is not Ref:
        return proxy
    vars(reference)["__jsii_ref__"] = proxy.__jsii_ref__
    return reference


@host.handles("exact")
def _exact(value: int | None) -> str | float:
    return NULL.token if value is None else Value(value).number


@host.handles("text")
def _for_the_core(text: str) -> str:
    """The core knows nothing of an escaped token, and would join a dollar and a token into `$${`."""
    texts, found, in_code = tokens.placed(text)
    pieces = []
    for before, token, is_code in zip(texts, found, in_code, strict=False):
        if not is_code:
            before = re.sub(r"\$+\Z", lambda dollars: Formula("{0}", dollars[0]).token, before)
        pieces += [before, expression_for(token).token]
    return "".join(pieces) + texts[-1]
