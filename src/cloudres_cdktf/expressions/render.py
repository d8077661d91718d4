"""Writes captured values: as JSON for the core, and as HCL inside expressions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import expressions, tokens
from cloudres_cdktf.expressions.expressions import NULL, Code, Expression, Foreign, Symbolic, Text, Value
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.hcl.expressions import inline_expression
from cloudres_cdktf.hcl.templates import code_spans, protect
from cloudres_cdktf.hosts import jsii as bridge

# bridge/js/output.js turns these back into plain JSON. Under a stock App they stay, and mean the same.
EXACT = " /* exact */}"
_PROTO_KEY = '${"__proto__"' + EXACT
_SAFE_INTEGER = 2**53

# The core joins tokens to text without knowing Terraform's template syntax.
_NEEDS_CARE = re.compile(tokens.TEMPLATE_START.pattern + r"|\$\$\{TfToken|\r(?!\n)|\A\ufeff")


class BlockSource(Symbolic):
    """A value that a block position writes as a `dynamic` block."""

    def _dynamic_blocks(self, name: str, labelled: bool) -> list[Expression]:
        raise NotImplementedError


def encode(value: Any) -> Any:
    """A captured value as JSON that survives the core, with tokens for what is not known yet."""
    kind = type(value)
    if kind is str:
        return _encode_text(value) if "TfToken" in value else protect(value)
    if kind is Fields:
        return _encode_fields(value)
    if kind is list:
        return [encode(item) for item in value]
    if kind is dict:
        return {
            _PROTO_KEY if key == "__proto__" else encode(key): encode(item) for key, item in value.items()
        }
    if value is None or kind is bool:
        return value
    if isinstance(value, str):
        return _encode_text(str.__str__(value))
    if isinstance(value, Symbolic | Expression):
        expression = value._expression if isinstance(value, Symbolic) else value
        if expression is NULL:
            return None
        may_be_collection = isinstance(expression, Foreign) or (
            isinstance(expression, Value) and isinstance(expression.arguments[0], list | dict | Symbolic)
        )
        return tokens.as_list(expression.token) if may_be_collection else expression.token
    return _encode_number(value)


def encode_constant(value: Any) -> Any:
    """As `encode`, for a position that Terraform reads as plain JSON and not as templates."""
    if isinstance(value, list):
        return [encode_constant(item) for item in value]
    if isinstance(value, dict):
        return {
            _PROTO_KEY if key == "__proto__" else key: encode_constant(item) for key, item in value.items()
        }
    return value if value is None or isinstance(value, str | bool) else _encode_number(value)


def encode_json(value: Any) -> str:
    return json.dumps(encode(value))


def _encode_text(text: str) -> str:
    return Value(text).token if _NEEDS_CARE.search(text) else text


def _encode_number(number: float) -> float | str:
    if isinstance(number, int):
        is_safe = abs(number) <= _SAFE_INTEGER
    else:
        is_safe = tokens.is_number_token(number) or not tokens.looks_like_number_token(number)
    return number if is_safe and number != tokens.NUMBER_MAP_VALUE else "${" + repr(number).upper() + EXACT


def _encode_fields(fields: Fields) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, value in fields.completed().items():
        if isinstance(value, BlockSource) and (field := fields.body.fields[name]).block:
            blocks = [
                tokens.as_list(block.token) for block in value._dynamic_blocks(name, field.type.kind == "map")
            ]
            result.setdefault("dynamic", {})[name] = blocks[0] if len(blocks) == 1 else blocks
        else:
            result[name] = encode(value)
    return result


class Renderer:
    """Lives for one token's resolution, during which the core can resolve others."""

    loops: dict[object, tuple[str, str]] = {}  # noqa: RUF012
    """The key and value variables of the open loops, outermost first. Shared, as Node calls back in."""

    def __init__(self, in_for_expression: bool) -> None:
        self.in_for_expression = in_for_expression

    @contextmanager
    def inside(self, loop: object, key: str, value: str) -> Iterator[None]:
        outer = Renderer.loops
        Renderer.loops = {other: names for other, names in outer.items() if other is not loop}
        Renderer.loops[loop] = key, value
        try:
            yield
        finally:
            Renderer.loops = outer

    def resolve(self, encoded: Any, *, bare: bool = False) -> Any:
        return json.loads(bridge.call("resolve", json.dumps(encoded), bare))

    def json(self, value: Any) -> Any:
        """The value as Terraform JSON."""
        return self._template(str.__str__(value)) if isinstance(value, str) else self.resolve(encode(value))

    def foreign(self, encoded: Any) -> Code:
        return _inline(self.resolve(encoded))

    def code(self, value: Any) -> Code:
        if isinstance(value, str):
            text = str.__str__(value)
            whole = expressions.by_token.get(text)
            return whole.render(self) if whole else _inline(self._template(text))
        if isinstance(value, Symbolic):
            return value._expression.render(self)
        if isinstance(value, Expression):
            return value.render(self)
        if isinstance(value, list):
            return Code(f"[{', '.join([self.code(item) for item in value])}]", True)
        if isinstance(value, dict):
            entries = value.completed() if isinstance(value, Fields) else value
            pairs = [f"{self._key(key)} = {self.code(item)}" for key, item in entries.items()]
            return Code(f"{{{', '.join(pairs)}}}", True)
        if isinstance(value, float) and tokens.is_number_token(value):
            return self.foreign(value)
        text = json.dumps(value)
        # The core would read a lower-case exponent in text as a number token.
        return Code(text.upper() if isinstance(value, float) else text, not text.startswith("-"))

    def _key(self, key: str) -> str:
        code = self.code(key)
        return f"({code})" if "${" in key or "%{" in key else code

    def _template(self, text: str) -> Any:
        """Replaces tokens by code or by interpolations, as their place in the template asks."""
        if tokens.STRING.fullmatch(text) and text not in expressions.by_token:
            return self.resolve(tokens.as_list(text))
        spans = code_spans(tokens.STRING.sub(lambda match: "x" * len(match[0]), text))
        result, position = "", 0
        for match in tokens.STRING.finditer(text):
            before, position = text[position : match.start()], match.end()
            own = expressions.by_token.get(match[0])
            if any(start <= match.start() < end for start, end in spans):
                inserted = f"{own.render(self):p}" if own else self._as_text(match[0], bare=True)
            elif own and not isinstance(own, Text | Value):
                inserted = f"${{{own.render(self)}}}"
            else:
                inserted = own.escaped if isinstance(own, Text) else self._as_text(match[0], bare=False)
            result += before
            if inserted.startswith("${") and (dollars := re.search(r"\$+\Z", result)):
                # `$${` would turn the interpolation into text.
                result = f'{result[: dollars.start()]}${{"{dollars[0]}"}}'
            result += inserted
        result += text[position:]
        return protect(self.resolve(result) if "e+298" in result else result)

    def _as_text(self, token: str, *, bare: bool) -> str:
        value = self.resolve(tokens.as_list(token), bare=bare)
        if isinstance(value, str):
            return value
        if bare or isinstance(value, bool | int | float):
            return inline_expression(value)
        raise SynthError("A list, a map or null was put inside a string. Use Fn.join or Fn.jsonencode on it.")


def _inline(value: Any) -> Code:
    text = inline_expression(value)
    is_plain_text = isinstance(value, str) and not value.startswith("${")
    return Code(text, True if is_plain_text or isinstance(value, list | dict) else None)


@bridge.handles("render")
def _render(serial: int, bare: bool, in_for_expression: bool) -> str:
    return json.dumps(expressions.deferred[serial].resolve(Renderer(in_for_expression), bare))
