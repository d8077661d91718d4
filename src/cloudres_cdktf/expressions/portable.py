"""Captured values as plain data with tokens in it, the form in which the core and users' code see them."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.expressions.expressions import (
    NULL,
    Expression,
    Foreign,
    PlainJson,
    Symbolic,
    Value,
)
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.hcl_syntax.templates import protect
from cloudres_cdktf.hosts import tokens

# The core joins tokens to text without knowing Terraform's template syntax.
_NEEDS_CARE = lazy_pattern(tokens.TEMPLATE_START.pattern + r"|\$\$\{TfToken|\r(?!\n)|\A\ufeff")
_PLAIN = frozenset([str, int, float, bool, type(None), list, dict, Fields])


class BlockSource(Symbolic):
    """A value that a block position writes as a `dynamic` block."""

    def _dynamic_blocks(self, name: str, labelled: bool) -> list[Expression]:
        raise NotImplementedError


def expanded(fields: Fields) -> dict[str, Any]:
    """The keys that a block has in Terraform JSON, where repeated blocks stand under `dynamic`."""
    entries = fields.completed()
    for value in entries.values():
        if type(value) not in _PLAIN:
            return _with_dynamic_blocks(fields, entries)
    return entries


def _with_dynamic_blocks(fields: Fields, entries: dict[str, Any]) -> dict[str, Any]:
    repeated = [name for name, value in entries.items() if isinstance(value, BlockSource)]
    result = dict(entries)
    for name in repeated:
        if (field := fields.body.fields[name]).block:
            blocks = result.pop(name)._dynamic_blocks(name, field.type.kind == "map")
            result.setdefault("dynamic", {})[name] = blocks[0] if len(blocks) == 1 else blocks
    return result


def encode(value: Any) -> Any:
    """A null becomes a token too, since jsii and CDKTF programs take None to mean that a key is not set."""
    kind = type(value)
    if kind is str:
        return _encode_text(value) if "TfToken" in value else protect(value)
    if kind is list:
        return [encode(item) for item in value]
    if kind is dict or kind is Fields:
        return {
            encode(key): encode(item) for key, item in (value if kind is dict else expanded(value)).items()
        }
    if value is None:
        return NULL.token
    if isinstance(value, str):
        return _encode_text(str.__str__(value))
    if isinstance(value, Symbolic | Expression):
        expression = value._expression if isinstance(value, Symbolic) else value
        if isinstance(expression, PlainJson):
            return _encode_constant(expression.value)
        may_be_collection = isinstance(expression, Foreign) or (
            isinstance(expression, Value) and isinstance(expression.arguments[0], list | dict | Symbolic)
        )
        return tokens.as_list(expression.token) if may_be_collection else expression.token
    return value


def fix_names(value: Any) -> None:
    """In CDKTF a value gets its tokens when it is given, which fixes the names of the elements that it reads.

    A later `override_logical_id` has no effect then, and existing state depends on that.
    """
    encode(value)


def _encode_constant(value: Any) -> Any:
    if isinstance(value, list):
        return [_encode_constant(item) for item in value]
    if isinstance(value, dict):
        return {key: _encode_constant(item) for key, item in value.items()}
    return NULL.token if value is None else value


def _encode_text(text: str) -> str:
    return Value(text).token if _NEEDS_CARE.search(text) else text
