"""The further checks of JSON that a provider passes on to an API, where Terraform converts nothing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.expressions import derive, is_known, typed
from cloudres_cdktf.expressions.capture import Problem, capture, copy_list, copy_map, lift
from cloudres_cdktf.expressions.expressions import NULL
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.expressions.portable import BlockSource
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.schema.model import DYNAMIC, Body, Type

_SCALARS = ("string", "number", "bool")


def variant_for(binding: Binding, body: Body, value: Any) -> Body:
    """The body that the value's discriminator picks."""
    assert body.variants
    entries = value._entries() if isinstance(value, Structured) else value
    if not isinstance(entries, Mapping):
        return body
    name, keys = body.discriminator, binding.shape(body).keys
    tag = next((lift(item) for key, item in entries.items() if key in keys and keys[key].name == name), None)
    if type(tag) is str and tag in body.variants:
        return body.variants[tag]
    if tag is None:
        raise Problem(f"a value is required. {suggestion('', body.variants)}", f".{name}")
    if type(tag) is str and is_known(tag):
        raise Problem(f"there is no kind {tag[:80]!r}. {suggestion(tag[:80], body.variants)}", f".{name}")
    if not is_known(tag) and (variant := _whichever(binding, body, entries)):
        return variant
    raise Problem("this decides which other keys there are, so it must be a plain string.", f".{name}")


def _whichever(binding: Binding, body: Body, entries: Mapping[str, Any]) -> Body | None:
    """One of the variants that have all these keys, unless they differ in how they send them."""
    assert body.variants
    given = [key for key, item in entries.items() if item is not None]
    fitting = {}
    for variant in body.variants.values():
        keys = binding.shape(variant).keys
        if all(key in keys and keys[key].field.settable for key in given):
            fitting[variant] = {keys[key].name: keys[key].field for key in given}
    forms = {
        tuple(
            (each.keys, each.type, each.sensitive)
            for name, each in fields.items()
            if name != body.discriminator
        )
        for fields in fitting.values()
    }

    def missing(variant: Body) -> int:
        return sum(
            each.required or each.needed
            for each in variant.fields.values()
            if each.name not in fitting[variant]
        )

    return min(fitting, key=missing) if len(forms) == 1 else None


def check_request(fields: Fields) -> Fields:
    """For values that have their types. The objects among them have been here already."""
    declared = fields.body.fields
    for name, value in fields.items():
        try:
            value = _exact(declared[name].type, value)
            fields[name] = _no_block(value) if declared[name].keys else _further_entries(fields.body, value)
        except Problem as problem:
            raise problem.under(f".{name}") from None
    if enveloped := next((name for name in fields if len(declared[name].keys) > 1), None):
        for field in declared.values():
            if field.needed and field.name not in fields:
                raise Problem(f"a value is required, since `{enveloped}` is set.", f".{field.name}")
    if "properties" in fields and (limits := declared["properties"].type.limits) and limits.high == 0:
        _check_envelope(fields, enveloped)
    return fields


def _check_envelope(fields: Fields, enveloped: str | None) -> None:
    """Its entries are flattened, so it only says what to send when there are none."""
    given = fields["properties"]
    if type(given) is dict and not given:
        if enveloped:
            del fields["properties"]
    elif enveloped or getattr(given, "_expression", None) is not NULL:
        raise Problem("give its entries as keys beside it. This takes only {}, or null alone.", ".properties")


def _exact(type_: Type, value: Any) -> Any:
    element = type_.element
    if element and not element.body and type(value) is list:
        value = copy_list(value, lambda item: _exact(element, item))
    elif element and not element.body and type(value) is dict:
        value = copy_map(value, lambda item: _exact(element, item))
    if type_.kind in _SCALARS and not is_known(value):
        value = capture(value)
        # A variable's `string_value` has no certain type, but its reader takes it for a string.
        found = "string" if type(value) is TextRef else type_of(value).kind
        if found not in (type_.kind, "dynamic"):
            return derive(Type(type_.kind), f"to{type_.kind}({{0}})", value)
    elif type_.limits and type(value) in (str, int, float, list):
        is_reference = element and type(value) is str
        if not is_reference and (problem := type_.limits.problem(value)):
            raise Problem(problem)
    return value


def _no_block(value: Any) -> Any:
    return typed.resolvable(DYNAMIC, value._expression) if isinstance(value, BlockSource) else value


def _further_entries(body: Body, entries: Any) -> dict[str, Any]:
    if type(entries) is not dict or not is_known(list(entries)):
        raise Problem("write this as a dict with plain keys. Its values may be references.")
    for field in body.fields.values():
        if field.keys and field.keys[0] in entries:
            raise Problem(f"the key {field.keys[0]!r} is declared. Give it as `{field.name}`.")
    return {key: _no_block(item) for key, item in entries.items()}
