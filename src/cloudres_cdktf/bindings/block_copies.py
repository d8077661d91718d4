"""Lets a reference stand for blocks, by writing the `dynamic` block that copies them."""

from __future__ import annotations

from functools import cache
from typing import Any

from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.expressions import Expression, Formula, Value, member_of
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.loops import Dynamic, Loop
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field

BLOCK_LIMIT = 500

# Copying by name would drop a misspelt key, so each key is looked up in a map of those that are allowed.
_KNOWN_KEYS_ONLY = "block == null ? false : alltrue([for name in keys(block) : {1}[name]])"
_AS_LIST = "[for block in flatten([{0}]) : block if " + _KNOWN_KEYS_ONLY + "]"
_AS_MAP = "{{ for label, block in merge({{}}, {0}) : label => block if " + _KNOWN_KEYS_ONLY + " }}"


def blocks_from(field: Field, value: Any) -> Dynamic[Any]:
    source = type_of(value)
    if source.kind in ("string", "number", "bool"):
        raise Problem(f"expected blocks, got a reference to a {source.kind}.")
    body = field.type.innermost_body
    assert body is not None
    if _count_blocks(body) > BLOCK_LIMIT:
        raise Problem(
            f"more than {BLOCK_LIMIT} kinds of block can nest here. Copy those you use with dynamic()."
        )
    expression = getattr(value, "_blocks", None) or Value(value)
    return _copy(field, expression, source.innermost_body)


def _copy(field: Field, source: Expression, known: Body | None) -> Dynamic[Any]:
    """`known` is the source's own shape, where it has a schema."""
    body = field.type.innermost_body
    assert body is not None
    if known is None:
        template = _AS_MAP if field.type.kind == "map" else _AS_LIST
        loop = Loop(Formula(template, source, dict.fromkeys(body.fields, True)))
    else:
        strangers = sorted(
            name for name, own in known.fields.items() if name not in body.fields and own.settable
        )
        if strangers or not known.fields.keys() & body.fields.keys():
            raise Problem(
                f"the source has {', '.join(strangers or known.fields)}, which `{field.name}` does not take. "
                "Choose what to copy with dynamic()."
            )
        template = (
            "merge({{}}, {0})"
            if field.type.kind == "map"
            else "[for block in flatten([{0}]) : block if block != null]"
        )
        loop = Loop(Formula(template, source))
    content = Fields(body)
    for name, inner in body.fields.items():
        if not inner.settable or (known and name not in known.fields and not inner.required):
            continue
        if known or inner.required:
            read = member_of(loop.value, name)
        else:
            read = Formula("lookup({0}, {1}, null)", loop.value, name)
        if inner.block:
            inner_known = known.fields[name].type.innermost_body if known and name in known.fields else None
            content[name] = _copy(inner, read, inner_known)
        else:
            content[name] = typed.resolvable(DYNAMIC, read)
    return Dynamic(loop, content)


@cache
def _count_blocks(body: Body) -> int:
    inner = (field.type.innermost_body for field in body.fields.values() if field.block)
    return 1 + sum(_count_blocks(nested) for nested in inner if nested)
