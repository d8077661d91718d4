"""Tells whether Terraform will mark a value as sensitive or ephemeral, as far as the app shows that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from cloudres_cdktf.expressions.expressions import Attribute, Expression, Formula, expressions_in
from cloudres_cdktf.expressions.loops import Comprehension
from cloudres_cdktf.tree.elements.named_values import TerraformLocal, TerraformVariable


def refers_to_secret(value: Any) -> bool:
    seen: set[Expression] = set()
    pending = [value]
    while pending:
        for expression in set(expressions_in(pending.pop())) - seen:
            if _is_secret(expression):
                return True
            seen.add(expression)
            pending += _made_from(expression)
    return False


def _is_secret(expression: Expression) -> bool:
    if not isinstance(expression, Attribute):
        return isinstance(expression, Formula) and expression.template.startswith("sensitive(")
    element = expression.element
    if isinstance(element, TerraformVariable):
        return bool(element.sensitive or element._declaration.get("ephemeral"))
    body = getattr(type(element), "_schema_body", None)
    for name in re.findall(r"\.([\w-]+)", expression.path):
        if field := body and body.fields.get(name):
            if field.sensitive:
                return True
            body = field.type.innermost_body
    return hasattr(type(element), "_is_ephemeral")


def _made_from(expression: Expression) -> Iterator[Any]:
    if isinstance(expression, Formula) and not expression.template.startswith("nonsensitive("):
        yield expression.arguments
    elif isinstance(expression, Comprehension):
        yield expression.value
        yield expression.loop.source
    elif isinstance(expression, Attribute) and isinstance(expression.element, TerraformLocal):
        yield expression.element._local_value
