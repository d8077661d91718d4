"""Writes `for` expressions and splats as calls that take a function."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.steps import Step, construct, follow
from cloudres_cdktf.adopt.convert.expressions.values import LISTS, SCALARS, Translation, Want, api
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.schema.model import DYNAMIC, Type

if TYPE_CHECKING:
    from cloudres_cdktf.adopt.convert.expressions.translator import Translator

# The library's loops take these names, which a loop in kept code would hide.
_HIDES_OURS = re.compile(r"\bfor\s+(\w+\s*,\s*)?(key|val)\d*\b")
_ITEM_NAMES = ("one", "item")


def for_expression(translator: Translator, node: syntax.For) -> Translation | None:
    items = _source(translator, node.operands[0], wants_keys=len(node.variables) == 2)
    if items.code == py.Constant(None) or (items.held or items.type) in set(SCALARS) - {DYNAMIC}:
        return None
    names = translator.scope.names
    parameters = [names.claim(name, f"{name}_item") for name in node.variables]
    variables = [items.key(py.Name(parameters[0])), _item(items, py.Name(parameters[-1]))]
    bound = dict(zip(node.variables, variables[-len(parameters) :], strict=True))
    inner = attrs.evolve(translator, scope=translator.scope.binding(bound))
    parts = [inner.value(operand) for operand in node.operands[1:]]
    for name in parameters:
        names.release(name)
    used = [code for part in parts for code in py.walk(part.code)]
    texts = (text for code in used if isinstance(code, py.String) for text in code.parts)
    if any(isinstance(text, str) and _HIDES_OURS.search(text) for text in texts):
        return None
    if py.Name(parameters[0]) not in used:
        parameters = parameters[-1:]
    entry, conditions = parts[: 1 + node.makes_object], parts[1 + node.makes_object :]
    keywords: dict[str, py.Code] = (
        {"where": py.Lambda(parameters, conditions[0].code, f"keeps_{node.variables[-1]}")}
        if conditions
        else {}
    )
    keywords |= {"group": py.Constant(True)} if node.groups else {}
    body = py.TupleDisplay([part.code for part in entry]) if node.makes_object else entry[0].code
    kind = "map" if node.makes_object else "list"
    call = py.Call(
        api(f"for_{kind}"), [items.code, py.Lambda(parameters, body, f"from_{node.variables[-1]}")], keywords
    )
    return _collection(call, node.makes_object, None if node.groups else entry[-1])


def splat(translator: Translator, node: syntax.Splat) -> Translation | None:
    steps: list[Step] = []
    for step in node.steps:
        if not isinstance(step, str):
            if not (key := translator.key(step)):
                return None
            steps.append(key)
        elif step[1:].isdigit():
            return None
        else:
            steps.append(step if step.endswith(("*", "*]")) else step[1:])
    target = node.operands[0]
    if isinstance(target, syntax.FunctionCall) and target.name == "values" and len(target.operands) == 1:
        instances = None if target.expands else translator.typed(target.operands[0])
        if instances and _is_repeated_by(instances, "for_each"):
            return _splats(translator, instances, steps, is_instances=True)
    items = _source(translator, target, wants_keys=False)
    return _splats(translator, items, steps, is_instances=_is_repeated_by(items, "count"))


def _splats(
    translator: Translator, items: Translation, steps: Sequence[Step], *, is_instances: bool = False
) -> Translation | None:
    """`steps` starts with the sign. The older `.*` takes only the attributes after it, and `[*]` all."""
    end = len(steps)
    if steps[0] == ".*":
        end = next((n for n in range(1, end) if not isinstance(steps[n], str) or _is_sign(steps[n])), end)
    name = translator.scope.names.claim(*_ITEM_NAMES)
    body = _path(translator, _item(items, py.Name(name)), steps[1:end])
    is_typed = is_instances or (
        items.type.kind in LISTS
        and body is not None
        and not any(isinstance(code, py.Call) for code in py.walk(body.code))
    )
    if not is_typed:
        items = items.untyped() if items.construct or items.type.innermost_body else items
        held = items.held and (items.held.element if items.held.kind in LISTS else DYNAMIC)
        body = _path(translator, Translation(py.Name(name), DYNAMIC, True, held=held), steps[1:end])
    translator.scope.names.release(name)
    if not body:
        return None
    functions = [py.Lambda([name], body.code)] if end > 1 or is_instances else []
    call = py.Call(api("collect" if is_instances else "splat"), [items.code, *functions])
    result = _collection(call, False, body)
    return _path(translator, result, steps[end:])


def _path(translator: Translator, start: Translation, steps: Sequence[Step]) -> Translation | None:
    sign = next((position for position, step in enumerate(steps) if _is_sign(step)), len(steps))
    value = follow(start, steps[:sign], caught=translator.scope.caught)
    if value and steps[sign:]:
        return _splats(translator, value, steps[sign:])
    return value and Want().fitted(value)


def _source(translator: Translator, node: syntax.Node, *, wants_keys: bool) -> Translation:
    """Constructs and blocks keep their classes. Python gives a set of them positions for keys."""
    items = translator.typed(node)
    if items and items.repeated:
        return items
    is_keyed = items and (items.type.kind in ("list", "map") or (items.type.kind == "set" and not wants_keys))
    if items and is_keyed and items.type.element and items.type.element.body:
        return items
    return (items and Want().fitted(items)) or translator.kept(node)


def _item(items: Translation, code: py.Code) -> Translation:
    if items.construct and items.repeated:
        return construct(items.construct, code, repeated=False)
    return items.item(code)


def _collection(call: py.Code, is_map: bool, item: Translation | None) -> Translation:
    """A type checker takes its items to be what the function gave, which may be a dict or a list."""
    kind = Type("map" if is_map else "list", DYNAMIC)
    held = Type(kind.kind, item.held) if item and item.held else None
    return Translation(call, kind, bool(item and item.reference), held=held)


def _is_repeated_by(items: Translation, argument: str) -> bool:
    return bool(items.construct and items.repeated and argument in items.construct.block.attributes)


def _is_sign(step: Step) -> bool:
    return step in (".*", "[*]")
