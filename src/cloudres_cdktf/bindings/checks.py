"""Checks a value against its schema type, and copies it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from typing import Any

from cloudres_cdktf.bindings.block_copies import blocks_from
from cloudres_cdktf.bindings.requests import check_request, variant_for
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.shortcuts import no_shortcut
from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.callers import warn_deprecated
from cloudres_cdktf.expressions.capture import (
    Problem,
    capture,
    check_number,
    check_text,
    copy_list,
    copy_map,
    is_sequence,
    lift,
)
from cloudres_cdktf.expressions.expressions import NULL, Formula, Symbolic, Value
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.expressions.loops import Comprehension, Dynamic, Series
from cloudres_cdktf.expressions.references import exact_repr, type_of
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field, Type

_PYTHON_TYPES = {"string": str, "number": float, "bool": bool}
_SPELLED = {"number": lazy_pattern(r"-?[0-9]+(\.[0-9]+)?"), "bool": lazy_pattern("true|false")}
_LISTS = {"list", "set", "tuple", "dynamic"}
_MAPS = {"map", "object", "dynamic"}
# Terraform converts these on assignment, so an id may be a string on one side and a number on the other.
_CONVERTIBLE = {
    "string": {"string", "number", "bool", "dynamic"},
    "number": {"string", "number", "dynamic"},
    "bool": {"string", "bool", "dynamic"},
    "list": _LISTS,
    "set": _LISTS,
    "tuple": _LISTS,
    "map": _MAPS,
    "object": _MAPS,
}
_OTHER_KEY = ("", no_shortcut)
_EXPECTED = {"set": "a list", "tuple": "a list", "map": "a dict", "object": "a struct or a dict"}


def _raise(problem: Problem) -> None:
    raise problem from None


on_refusal: Callable[[Problem], None] = _raise
"""If it returns, the argument is left out. `tree.leniency` replaces it."""


def check_fields(binding: Binding, body: Body, given: Mapping[Any, Any]) -> Fields:
    shape = binding.shape(body)
    fields, shortcuts = Fields(body), shape.shortcuts
    for key, value in given.items():
        name, shortcut = shortcuts.get(key, _OTHER_KEY)
        if (ready := shortcut(value)) is not None:
            fields[name] = ready
        else:
            _check_entry(binding, fields, given, key)
    for name in shape.required:
        if name not in fields:
            member = shape.by_field[name]
            on_refusal(Problem(f"a value is required: {_expected(member.field)}.", f".{member.name}"))
    return check_request(fields) if body.in_request else fields


def _check_entry(binding: Binding, fields: Fields, given: Mapping[Any, Any], key: Any) -> None:
    body, value = fields.body, given[key]
    shape = binding.shape(body)
    member = shape.keys.get(key)
    if member is None:
        settable = (member.name for member in shape.members if member.field.settable)
        on_refusal(Problem(f"unknown key. {suggestion(key, settable)}", f".{key}"))
        return
    field = member.field
    if value is None:
        if binding.declaration.kind != "module" or not field.required or body is binding.declaration.body:
            return
        value = typed.resolvable(DYNAMIC, NULL)
    try:
        if field.name in fields or (key != member.name and given.get(member.name) is not None):
            raise Problem("the key is given twice, in two spellings.")
        fields[field.name] = check_field(binding, field, value)
    except Problem as problem:
        on_refusal(problem.under(f".{member.name}"))


def check_field(binding: Binding, field: Field, value: Any) -> Any:
    if not field.settable:
        raise Problem("the provider computes this attribute, so it can be read but not set.")
    if field.deprecated:
        warn_deprecated(f"`{field.name}` of {binding.declaration.type}")
    checked = _check_blocks(binding, field, value) if field.block else check(binding, field.type, value)
    declaration = binding.declaration
    if (
        binding.was_untyped
        and declaration.kind != "module"
        and field is declaration.body.fields.get(field.name)
    ):
        # CDKTF did check a resource's own scalars.
        kind = field.type.kind
        if kind in _PYTHON_TYPES and not _is_unknown(checked, kind):
            _check_scalar(kind, checked)
    if (
        field.required
        and is_null(checked)
        and declaration.kind != "module"
        and not declaration.body.in_request
    ):
        raise Problem(f"a value is required, got null: {_expected(field)}.")
    if type(checked) is list:
        if len(checked) < field.min_items:
            raise Problem(f"expected at least {field.min_items} item(s), got {len(checked)}.")
        if field.max_items and len(checked) > field.max_items:
            raise Problem(f"expected at most {field.max_items} item(s), got {len(checked)}.")
    return checked


def check(binding: Binding, type_: Type, value: Any) -> Any:
    kind = type_.kind
    if kind == "string" and type(value) is str:
        return check_text(value)
    if kind == "dynamic":
        return capture(value)
    value = lift(value)
    if value is None:
        return None
    if isinstance(value, Dynamic) and kind not in _PYTHON_TYPES:
        return _comprehension(binding, type_, value)
    if _is_unknown(value, kind):
        if type_of(value).kind not in _CONVERTIBLE[kind]:
            raise Problem(f"expected {_describe(kind)}, got a reference to a {type_of(value).kind}.")
        return check_text(value) if isinstance(value, str) else value
    if kind in _PYTHON_TYPES:
        return (
            capture(value) if binding.was_untyped and _converts(kind, value) else _check_scalar(kind, value)
        )
    if type_.body:
        return _check_object(binding, type_.body, value)
    element = type_.element
    if kind == "map" and element and isinstance(value, (dict, Mapping)):
        return copy_map(value, lambda item: check(binding, element, item))
    if kind == "set" and isinstance(value, Set) and not is_sequence(value):
        value = sorted(value, key=exact_repr)
    if kind != "map" and is_sequence(value):
        if element:
            return _check_list(binding, element, value)
        if len(value) != len(type_.items):
            raise Problem(f"expected {len(type_.items)} items, got {len(value)}.")
        return copy_list(zip(type_.items, value, strict=True), lambda pair: check(binding, *pair))
    raise _mismatch(kind, value)


def conforms(value: Any, annotation: Any) -> bool:
    if isinstance(annotation, type) and type(value) is annotation:
        return True
    # It takes a fifth of a small app's time to load, and values of the exact type do not need it.
    import typeguard

    try:
        typeguard.check_type("value", value, annotation)
    except TypeError:
        return False
    return True


def is_null(value: Any) -> bool:
    return isinstance(value, Symbolic) and value._expression is NULL


def _is_unknown(value: Any, kind: str) -> bool:
    if isinstance(value, Symbolic):
        return True
    if isinstance(value, str):
        return "${" in value if kind in _PYTHON_TYPES else value.startswith("${") and value.endswith("}")
    return isinstance(value, float) and tokens.is_number_token(value)


def _converts(kind: str, value: Any) -> bool:
    """Whether Terraform turns this literal of another type into `kind` without loss."""
    if kind == "string":
        return type(value) in (int, float, bool)
    return type(value) is str and bool(_SPELLED[kind].fullmatch(value))


def _check_scalar(kind: str, value: Any) -> Any:
    if type(value) is not _PYTHON_TYPES[kind]:
        is_whole_number = kind == "number" and type(value) is int
        if not is_whole_number and (isinstance(value, bool) or not conforms(value, _PYTHON_TYPES[kind])):
            raise _mismatch(kind, value)
    return check_text(value) if kind == "string" else check_number(value) if kind == "number" else value


def _check_object(binding: Binding, body: Body, value: Any) -> Fields:
    if body.variants:
        body = variant_for(binding, body, value)
    if isinstance(value, Structured):
        if (fields := value._unchanged_fields(body)) is not None:
            return fields
        if getattr(value, "_binding", None) is not binding and not _is_from_a_copy(binding, body, value):
            raise Problem(f"expected {binding.declaration.struct_name(body)}, got {type(value).__name__}.")
        value = value._entries()
    elif (entries := host.struct_entries(value)) is not None:
        value = entries
    elif isinstance(value, Fields):
        members = binding.shape(body).by_field
        value = {members[key].name if key in members else key: item for key, item in value.items()}
    if not isinstance(value, Mapping):
        raise _mismatch("object", value)
    try:
        return check_fields(binding, body, value)
    except RecursionError:
        raise Problem("the value contains itself, or is nested too deeply.") from None


def _is_from_a_copy(binding: Binding, body: Body, value: Structured) -> bool:
    """Each Azure type has its own copy of the structs that it shares with others."""
    if body.in_request:
        return True
    return binding.declaration.owns(body) and isinstance(value, binding.struct_class(body))


def _check_list(binding: Binding, element: Type, items: Any) -> Any:
    if element.body is None:
        return copy_list(items, lambda item: check(binding, element, item))

    def check_item(item: Any) -> Any:
        return (
            _repeated(binding, element, item) if isinstance(item, Dynamic) else check(binding, element, item)
        )

    checked = copy_list(items, check_item)
    return Series(checked) if any(isinstance(item, Dynamic) for item in checked) else checked


def _check_blocks(binding: Binding, field: Field, value: Any) -> Any:
    body = field.type.innermost_body
    assert body is not None
    one = field.type.element or field.type
    value = lift(value)
    if is_null(value):
        return value
    if isinstance(value, Series):
        value = value._parts
    if isinstance(value, Dynamic):
        return _repeated(binding, one, value)
    if _is_unknown(value, "list"):
        return blocks_from(field, value)
    if field.type.kind == "map":
        if not isinstance(value, Mapping):
            raise _mismatch("map", value)
        return copy_map(value, lambda item: _check_object(binding, body, item))
    if not is_sequence(value):
        # Terraform's JSON takes one object for a list of one, and untyped CDKTF programs rely on it.
        checked = _check_object(binding, body, value)
        return checked if field.single else [checked]

    def check_item(item: Any) -> Any:
        item = lift(item)
        if isinstance(item, Dynamic):
            return _repeated(binding, one, item)
        return blocks_from(field, item) if _is_unknown(item, "object") else _check_object(binding, body, item)

    items = copy_list(value, check_item)
    if any(isinstance(item, Dynamic) for item in items):
        return Series(items)
    if field.single and len(items) > 1:
        raise Problem(f"expected at most 1 block, got {len(items)}.")
    return items[0] if field.single and items else items


def _repeated(binding: Binding, element: Type, value: Dynamic[Any]) -> Dynamic[Any]:
    content = lift(value._content)
    if content is None or (element.body and _is_unknown(content, "object")):
        raise Problem(
            "dynamic() must give a struct or a dict here. Pass the reference itself to copy its blocks."
        )
    return Dynamic(value._loop, check(binding, element, content))


def _comprehension(binding: Binding, type_: Type, value: Dynamic[Any]) -> Any:
    loop = value._loop
    content = check(binding, type_.element or type_, value._content)
    if type_.kind == "map":
        return typed.resolvable(type_, Comprehension(loop, content, loop.key))
    items = Comprehension(loop, content)
    return typed.resolvable(type_, Formula("one({0})", items) if type_.kind == "object" else Value(items))


def _expected(field: Field) -> str:
    return f"expected {_describe('object' if field.single else field.type.kind)}"


def _describe(kind: str) -> str:
    return "any value" if kind == "dynamic" else _EXPECTED.get(kind, f"a {kind}")


def _mismatch(kind: str, value: Any) -> Problem:
    hint = ""
    if isinstance(value, Set):
        hint = " A set has no order; use sorted()."
    elif kind == "string" and isinstance(value, int | float):
        hint = " Write it as a string."
    elif kind == "string" and isinstance(value, Mapping | list | tuple):
        hint = " If it takes JSON text, write Fn.jsonencode(...) around the value."
    elif hasattr(value, "fqn"):
        hint = " Pass one of its attributes, such as `.id`."
    return Problem(f"expected {_describe(kind)}, got {type(value).__name__}.{hint}")
