"""An expression in short, for its `repr`. Nothing is evaluated, and a literal text may be a secret."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.expressions.expressions import Attribute, Code, Formula, Symbolic, expression_for
from cloudres_cdktf.hosts import tokens

_LEFT_OUT = Code("...", True)
_DEEPEST = 5


def outline(value: Any, depth: int = 0) -> Code:
    if isinstance(value, Symbolic):
        value = value._expression
    if isinstance(value, Attribute):
        return Code(value.element._terraform_address() + tokens.STRING.sub("...", value.path), True)
    if depth == _DEEPEST:
        return _LEFT_OUT
    if isinstance(value, Formula):
        codes = [outline(argument, depth + 1) for argument in value.arguments]
        return codes[0] if value.template == "{0}" else Code(value.template.format(*codes), True)
    if isinstance(value, str) and (found := list(tokens.STRING.finditer(value))):
        parts = [outline(expression_for(match[0]), depth + 1) for match in found]
        if found[0][0] == value:
            return parts[0]
        return Code('"...' + "".join(f"${{{part}}}..." for part in parts) + '"', True)
    return Code(str(value), True) if type(value) is int else _LEFT_OUT
