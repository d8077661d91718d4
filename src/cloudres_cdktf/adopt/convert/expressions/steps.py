"""Writes the attributes and keys that follow a value, so that they mean what they do in Terraform."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.values import LISTS, Translation, api, reference
from cloudres_cdktf.adopt.convert.source.elements import Declared
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Field, Type

Step = str | Translation
"""An attribute's name, or the key in `[]`."""

_AZAPI_GETTERS = ("id", "name", "location", "output")
_Taken = tuple[Translation | None, Sequence[Step]]


def construct(element: Declared, code: py.Code, *, repeated: bool) -> Translation:
    """A resource or a module, or one of its instances."""
    return Translation(code, binding=element.binding, construct=element, repeated=repeated)


def follow(value: Translation | None, steps: Sequence[Step], *, caught: bool) -> Translation | None:
    """`caught` is for code under `try` or `can`, where what fails in Terraform must go on failing."""
    while value and steps:
        value, steps = _step(value, steps, caught)
    return value


def _step(value: Translation, steps: Sequence[Step], caught: bool) -> _Taken:
    step, *rest = steps
    element, binding = value.construct, value.binding
    if element and value.repeated:
        if isinstance(step, Translation) and _is_instance_key(element.block, step):
            return construct(element, py.Subscript(value.code, step.code), repeated=False), rest
    elif element and isinstance(step, str) and element.kind == "module":
        outputs = binding.declaration.outputs if binding else {}
        name = next((name for name, output in outputs.items() if output == step), None)
        getter = py.Dotted(value.code, "interpolation_for_output" if binding else "get")
        return reference(py.Dotted(value.code, name) if name else py.Call(getter, [py.text(step)])), rest
    elif (element or value.type.body) and isinstance(step, str):
        body = value.type.body or (binding.declaration.body if binding else None)
        member = binding.members(body).get(step) if binding and body else None
        exact = reference(py.Call(py.Dotted(value.code, "interpolation_for_attribute"), [py.text(step)]))
        if element and element.is_typed_azure and step not in _AZAPI_GETTERS:
            # Terraform refuses a reference's `["name"]` inside a block.
            return (Translation(exact.code) if rest else exact), rest
        if not member:
            return exact, rest
        typed = Translation(py.Dotted(value.code, member.name), reference=True, binding=binding, exact=exact)
        return _field(typed, member.field, rest) or (exact, rest)
    elif value.reference and _is_same_in_python(value, key := _as_key(step), caught):
        item = value.item(py.Subscript(value.code, key.code))
        return item, rest
    keys = [_as_key(step).code for step in steps]
    if py.text("*") in keys:
        return None, []
    found = py.Call(api("Fn", "lookup_nested"), [(value.exact or value).code, py.List(keys)])
    return Translation(found, DYNAMIC, True, held=DYNAMIC if rest else None), []


def _as_key(step: Step) -> Translation:
    return step if isinstance(step, Translation) else Translation(py.text(step), STRING)


def _is_same_in_python(value: Translation, key: Translation, caught: bool) -> bool:
    """Python gives positions to a set and to a string, and counts negative ones from the end."""
    kind, held = value.type.kind, value.held.kind if value.held else None
    if value.listed or kind not in ("list", "map", "dynamic"):
        return False
    if isinstance(key.code, py.Constant) or _is_count_index(key):
        return kind != "map" and (held in ("list", "map", "dynamic") or not (held or caught))
    if kind == "list" or key.type == NUMBER:
        return kind == "dynamic" and held in ("map", "dynamic")
    return held in ("map", "dynamic") or (not held and (key.type == STRING or not caught))


def _field(value: Translation, field: Field, rest: Sequence[Step]) -> _Taken | None:
    """None where the getter gives a class of its own, which not every position takes as it is."""
    type_ = field.type
    if field.single and type_.element:
        first = rest[0].code if rest and isinstance(rest[0], Translation) else None
        if type_.kind == "list" and first == py.Constant(0):
            return attrs.evolve(value, type=type_.element, exact=None), rest[1:]
        return None
    if type_.innermost_body:
        return attrs.evolve(value, type=type_, held=type_), rest
    if type_.kind == "set" and type_.element in (STRING, NUMBER):
        as_set = reference(py.Call(api("Fn", "toset"), [value.code]), Type("set", DYNAMIC))
        return attrs.evolve(value, type=type_, listed=True, exact=as_set), rest
    is_usable = type_.kind in LISTS or (type_.kind == "map" and (field.settable or rest))
    if type_ in (STRING, NUMBER, BOOL) or (is_usable and type_.element in (STRING, NUMBER)):
        return attrs.evolve(value, type=type_, held=type_, exact=None), rest
    return None


def _is_instance_key(block: syntax.Block, key: Translation) -> bool:
    """Python refuses at once a key that Terraform would refuse only if it came to use it."""
    count = block.attributes.get("count")
    if not isinstance(key.code, py.Constant):
        return not count or _is_count_index(key)
    if not count or not isinstance(key.code.value, int):
        return False
    return not isinstance(count.value, syntax.Literal) or key.code.value < (count.value.value or 0)


def _is_count_index(key: Translation) -> bool:
    return key.type == NUMBER and isinstance(key.code, py.Dotted) and key.code.name == "index"
