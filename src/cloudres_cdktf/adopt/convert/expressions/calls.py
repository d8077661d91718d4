"""Writes function calls, operators and conditionals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions import functions
from cloudres_cdktf.adopt.convert.expressions.values import (
    ARGUMENT,
    NULL,
    SCALARS,
    Translation,
    api,
    reference,
)
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

if TYPE_CHECKING:
    from cloudres_cdktf.adopt.convert.expressions.translator import Translator

# Python's % takes the other operand's sign, dividing by a literal zero raises, and negation never gives -0.
_SAME_IN_PYTHON = ("+", "-", "*")
_LOGIC = {"&&": "&", "||": "|", "!": "~"}
_ORDERS = ("<", "<=", ">", ">=")
_OPPOSITES = {"==": "!=", "!=": "=="}
_LIST = Type("list", DYNAMIC)


def call(translator: Translator, node: syntax.FunctionCall) -> Translation | None:
    if "::" in node.name:
        return None if node.expands else _provider_call(translator, node)
    if node.name in ("try", "can"):
        translator = attrs.evolve(translator, scope=attrs.evolve(translator.scope, caught=True))
    if node.name == "try" and node.operands[1:] and not node.expands:
        return _try([translator.value(operand, ARGUMENT) for operand in node.operands])
    if node.name == "range" and not node.expands:
        return _range(translator, node.operands)
    if node.name == "lookup" and len(node.operands) == 2 and not node.expands:
        return _lookup(translator, *node.operands)
    if node.name == "setunion" and len(node.operands) == 1 and node.expands:
        node = replace(node, operands=[syntax.Tuple(node.span, []), *node.operands])
    signature = functions.signatures().get(node.name)
    if not signature:
        return None
    fixed, rest = node.operands[: len(signature.parameters)], node.operands[len(signature.parameters) :]
    if len(fixed) < len(signature.parameters) or (rest and not signature.variadic):
        return None
    arguments = [translator.code(n, ARGUMENT.of(t)) for n, t in zip(fixed, signature.parameters, strict=True)]
    if node.name == "lookup" and arguments[-1] == py.Constant(None):
        arguments[-1] = NULL  # None would mean that there is no default.
    if node.expands and not rest:
        return None
    if node.expands:
        arguments.append(_expanded(translator, rest))
    elif signature.variadic:
        arguments.append(py.List([translator.code(operand, ARGUMENT) for operand in rest]))
    code = py.Call(api("Fn", signature.method), arguments)
    return Translation(code, signature.returns, True, held=signature.held)


def operation(translator: Translator, node: syntax.OperatorCall) -> Translation:
    match node.operator, node.operands:
        case "!", [syntax.Parenthesized(operands=[syntax.OperatorCall(operator="==" | "!=") as inner])]:
            node = replace(inner, operator=_OPPOSITES[inner.operator])
    operands = [translator.value(operand, ARGUMENT) for operand in node.operands]
    codes = [operand.code for operand in operands]
    if _compares_in_python(node.operator, operands):
        return reference(py.Infix(node.operator, codes), BOOL)
    if node.operator in _LOGIC and all(each.reference and each.held in (BOOL, DYNAMIC) for each in operands):
        return reference(py.Infix(_LOGIC[node.operator], codes), BOOL)
    are_numbers = all(each.type == NUMBER and (each.reference or not each.is_token) for each in operands)
    if node.operator in _SAME_IN_PYTHON and are_numbers and codes[1:] and any(e.reference for e in operands):
        return reference(py.Infix(node.operator, codes), NUMBER)
    name, type_ = (functions.OPERATORS if len(codes) == 2 else functions.UNARY_OPERATORS)[node.operator]
    return reference(py.Call(api("Op", name), codes), type_)


def conditional(translator: Translator, node: syntax.Conditional) -> Translation:
    operands = [translator.value(operand, ARGUMENT) for operand in node.operands]
    code = py.Call(api("Fn", "conditional"), [operand.code for operand in operands])
    return Translation(code, DYNAMIC, True, held=_shared_type(operands[1:]))


def _compares_in_python(operator: str, operands: Sequence[Translation]) -> bool:
    """Python's operator makes a condition of a reference and a value of its own kind."""
    if operator not in (*_ORDERS, *_OPPOSITES):
        return False
    left, right = operands
    if not left.reference or left.code == right.code or right.code == py.Constant(None):
        return False
    kinds = {each.held or (None if each.type == DYNAMIC else each.type) for each in operands} - {DYNAMIC}
    # Only the app can tell whether a reference that is typed as a string is sure to be one.
    is_equality = operator in _OPPOSITES and not right.reference
    return kinds == {NUMBER} or (is_equality and kinds == {STRING})


def _lookup(translator: Translator, source: syntax.Node, key: syntax.Node) -> Translation | None:
    """Without a default. `Fn.lookup` then reads the key `*` as a splat."""
    arguments = [translator.code(source, ARGUMENT), translator.code(key, ARGUMENT.of(STRING))]
    is_splat = arguments[1] == py.text("*")
    return None if is_splat else Translation(py.Call(api("Fn", "lookup"), arguments), DYNAMIC, True)


def _expanded(translator: Translator, operands: Sequence[syntax.Node]) -> py.Code:
    """The one list that `Fn` takes for arguments of which the last has `...`."""
    *single, last = operands
    items = translator.value(last, ARGUMENT.of(_LIST))
    first = [translator.code(operand, ARGUMENT) for operand in single]
    if isinstance(items.code, py.List):
        return py.List([*first, *items.code.items])
    if not first:
        return items.code
    # `...` takes a set, and `concat` does not.
    listed = items.code if isinstance(last, syntax.For) else py.Call(api("splat"), [items.code])
    return py.Call(api("Fn", "concat"), [py.List([py.List(first), listed])])


def _try(operands: Sequence[Translation]) -> Translation:
    given = [operands[0], *(each for each in operands[1:] if each.code != py.Constant(None))]
    types = {each.type for each in given}
    type_ = types.pop() if given[0].reference and types in ({STRING}, {NUMBER}) else DYNAMIC
    code = py.Call(api("try_"), [operand.code for operand in operands])
    return Translation(code, type_, True, held=_shared_type(given))


def _shared_type(values: Sequence[Translation]) -> Type | None:
    held = {value.held for value in values}
    return DYNAMIC if DYNAMIC in held else held.pop() if len(held) == 1 else None


def _range(translator: Translator, operands: Sequence[syntax.Node]) -> Translation | None:
    """Between two bounds `Fn.range` counts up unless it is given a step, where Terraform may count down."""
    bounds = [translator.code(operand, ARGUMENT.of(NUMBER)) for operand in operands]
    match operands:
        case [_] | [_, _, _] | [syntax.Literal(value=0), syntax.FunctionCall(name="length")]:
            pass
        case [syntax.Literal(value=Decimal() as start), syntax.Literal(value=Decimal() as limit)]:
            bounds += [py.Constant(-1)] * (limit < start)
        case [first, last]:
            falls = operation(translator, syntax.OperatorCall(last.span, [last, first], "<"))
            bounds.append(py.Call(api("Fn", "conditional"), [falls.code, py.Constant(-1), py.Constant(1)]))
        case _:
            return None
    return reference(py.Call(api("Fn", "range"), bounds), _LIST)


def _provider_call(translator: Translator, node: syntax.FunctionCall) -> Translation | None:
    *prefix, name = node.name.split("::")
    provider = translator.scope.elements.get(tuple(prefix))
    if not (provider and provider.defined and provider.binding):
        return None
    for python_name, function in provider.binding.declaration.functions.items():
        types = [parameter.type for parameter in function.parameters]
        simple = all(type_ in SCALARS for type_ in [*types, function.returns])
        if function.name == name and simple and len(types) == len(node.operands):
            arguments = [
                translator.code(n, ARGUMENT.of(t)) for n, t in zip(node.operands, types, strict=True)
            ]
            method = py.Dotted(py.Dotted(py.Name(provider.variable), "functions"), python_name)
            return reference(py.Call(method, arguments), function.returns)
    return None
