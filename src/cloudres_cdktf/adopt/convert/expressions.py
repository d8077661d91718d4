"""Writes an expression as typed Python where that means exactly the same, and else keeps it as it is."""

from __future__ import annotations

import re
from decimal import Decimal

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert import functions
from cloudres_cdktf.adopt.convert.comments import commented
from cloudres_cdktf.adopt.convert.scope import Scope, Step
from cloudres_cdktf.adopt.convert.values import LISTS, NULL, Translation, Want, api, python_number
from cloudres_cdktf.adopt.convert.verbatim import AtOrigin, Parts, code_of, joined, origin_at
from cloudres_cdktf.hcl.source import syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Body

_ANYTHING = Want()
_ARGUMENT = Want(plain=True)
_SCALARS = (STRING, NUMBER, BOOL, DYNAMIC)
_STARTS_CODE = re.compile(r"([$%])\{")
# Python's % takes the other operand's sign, dividing by a literal zero raises, and negation never gives -0.
_SAME_IN_PYTHON = ("+", "-", "*")


class Translator:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def code(self, node: syntax.Node, want: Want = _ANYTHING) -> py.Code:
        return self.value(node, want).code

    def value(self, node: syntax.Node, want: Want = _ANYTHING) -> Translation:
        value = self._typed(node, want)
        return value if value and want.takes(value) else self.kept(node)

    def kept(self, node: syntax.Node) -> Translation:
        while isinstance(node, syntax.Parenthesized):
            node = node.operands[0]
        source = py.String(code_of(node, self.scope.substitute), wraps=True)
        return Translation(py.Call(api("expression"), [source]), DYNAMIC, True)

    def _typed(self, node: syntax.Node, want: Want) -> Translation | None:
        match node:
            case syntax.Parenthesized(operands=[inner]) | syntax.Template(parts=[syntax.Node() as inner]):
                return self._typed(inner, want)
            case syntax.Literal(value=None):
                return Translation(py.Constant(None)) if want.binding or want.type == DYNAMIC else None
            case syntax.Literal(value=Decimal() | bool() as value) | syntax.Template(text=str(value)):
                return self._constant(value, want)
            case syntax.OperatorCall(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
                return self._constant(number.copy_negate(), want)
            case syntax.Template():
                return self._template(node, want)
            case AtOrigin(may_be_absolute=False, operands=[path]):
                return self._template(syntax.Template(node.span, [origin_at(node), "/", path]), want)
            case syntax.Tuple():
                return self._tuple(node, want)
            case syntax.Object():
                return self._object(node, want)
            case syntax.GetAttribute() | syntax.Index():
                return self._reference(node)
            case syntax.FunctionCall(expands=False):
                return self._provider_call(node) if "::" in node.name else self._call(node)
            case syntax.OperatorCall():
                return self._operation(node)
            case syntax.Conditional():
                operands = [self.code(operand, _ARGUMENT) for operand in node.operands]
                return Translation(py.Call(api("Fn", "conditional"), operands))
        return None

    def _constant(self, constant: Decimal | bool | str, want: Want) -> Translation | None:
        match want.converted(constant):
            case str(text):
                return Translation(py.text(text if want.plain else _escaped(text)), STRING)
            case bool(truth):
                return Translation(py.Constant(truth), BOOL)
            case number:
                exact = python_number(number)
                return None if exact is None else Translation(py.Constant(exact), NUMBER)

    def _template(self, node: syntax.Template, want: Want) -> Translation | None:
        """An f-string. Code that an f-string cannot hold stays code, where strings are templates."""
        if len([part for part in node.parts if part != ""]) == 1:
            return None
        # Inside a directive, a name may mean its loop's variable, and text is no longer ours to join.
        has_directive = any(isinstance(part, syntax.Directive) for part in node.parts)
        if has_directive and (want.plain or self.scope.renamed):
            return None
        parts: Parts = []
        for position, part in enumerate(node.parts, 1):
            if isinstance(part, str):
                if (
                    part.endswith(("$", "%"))
                    and position < len(node.parts)
                    and not _is_safe_before(part, node.parts[position])
                ):
                    return None
                parts.append(part if want.plain else _escaped(part))
                continue
            value = None if has_directive else self._typed(part, _ARGUMENT)
            if value and _interpolates(value):
                parts.append(value.code)
            elif want.plain:
                return None
            else:
                opening = "%{" if isinstance(part, syntax.Directive) else "${"
                parts += [opening, *code_of(part, self.scope.substitute), "}"]
        return Translation(py.String(joined(parts)), STRING)

    def _tuple(self, node: syntax.Tuple, want: Want) -> Translation | None:
        if want.type != DYNAMIC and want.type.kind not in LISTS:
            return None
        inner = want.of(want.type.element or DYNAMIC)
        return Translation(py.List([commented(e, self._member(e.value, inner)) for e in node.elements]))

    def _object(self, node: syntax.Object, want: Want) -> Translation | None:
        members = {key: e for e in node.elements if (key := _key_text(e.key)) is not None}
        if len(members) < len(node.elements):
            return None
        if want.type.body:
            return self._struct(members, want.type.body, want)
        if want.type != DYNAMIC and want.type.kind != "map":
            return None
        inner = want.of(want.type.element or DYNAMIC)
        items = {
            key if want.plain else _escaped(key): commented(element, self._member(element.value, inner))
            for key, element in members.items()
        }
        return Translation(py.Dict(items))

    def _member(self, node: syntax.Node, want: Want) -> py.Code:
        code = self.code(node, want)
        # Only a collection of strings, numbers or booleans is declared to hold None.
        return self.kept(node).code if code == py.Constant(None) and want.type not in _SCALARS else code

    def _struct(self, given: dict[str, syntax.CollectionItem], body: Body, want: Want) -> Translation | None:
        if not want.binding:
            return None
        members = {
            name: member for name, member in want.binding.members(body).items() if member.field.settable
        }
        if (
            not {name for name, member in members.items() if member.field.required}
            <= given.keys()
            <= members.keys()
        ):
            return None
        keywords = {}
        for name, element in given.items():
            field = members[name].field
            code = self.field_code(element.value, want.of(field.type), required=field.required)
            keywords[members[name].name] = commented(element, code)
        return Translation(py.Call(want.binding.struct(body), (), keywords))

    def field_code(self, node: syntax.Node, want: Want, *, required: bool) -> py.Code:
        """None leaves a keyword unset, which a required one must not be."""
        code = self.code(node, want)
        return self.kept(node).code if required and code == py.Constant(None) else code

    def _reference(self, node: syntax.Node) -> Translation | None:
        steps: list[Step] = []
        while isinstance(node, syntax.GetAttribute | syntax.Index):
            if isinstance(node, syntax.GetAttribute):
                steps.append(node.name)
                node = node.target
                continue
            key = self._typed(node.operands[1], _ARGUMENT)
            if not (key and _is_key(key)):
                return None
            steps.append(key)
            node = node.operands[0]
        return self.scope.resolve(node.name, steps[::-1]) if isinstance(node, syntax.Variable) else None

    def _call(self, node: syntax.FunctionCall) -> Translation | None:
        signature = functions.signatures().get(node.name)
        if not signature:
            return None
        fixed, rest = node.operands[: len(signature.parameters)], node.operands[len(signature.parameters) :]
        if len(fixed) < len(signature.parameters) or (rest and not signature.variadic):
            return None
        arguments = [self.code(n, _ARGUMENT.of(t)) for n, t in zip(fixed, signature.parameters, strict=True)]
        if node.name == "lookup" and arguments[-1] == py.Constant(None):
            arguments[-1] = NULL  # None would mean that there is no default.
        if signature.variadic:
            arguments.append(py.List([self.code(operand, _ARGUMENT) for operand in rest]))
        # Python's [] also takes a string, a set or a negative position: errors that these would catch.
        if node.name in ("try", "can") and any(isinstance(c, py.Subscript) for c in py.walk(arguments[0])):
            return None
        function = api("Fn", signature.method)
        return Translation(py.Call(function, arguments), signature.returns, True)

    def _provider_call(self, node: syntax.FunctionCall) -> Translation | None:
        *prefix, name = node.name.split("::")
        provider = self.scope.elements.get(tuple(prefix))
        if not (provider and provider.defined and provider.binding):
            return None
        for python_name, function in provider.binding.declaration.functions.items():
            types = [parameter.type for parameter in function.parameters]
            simple = all(type_ in _SCALARS for type_ in [*types, function.returns])
            if function.name == name and simple and len(types) == len(node.operands):
                arguments = [self.code(n, _ARGUMENT.of(t)) for n, t in zip(node.operands, types, strict=True)]
                method = py.Dotted(py.Dotted(py.Name(provider.variable), "functions"), python_name)
                return Translation(py.Call(method, arguments), function.returns, True)
        return None

    def _operation(self, node: syntax.OperatorCall) -> Translation | None:
        operands = [self.value(operand, _ARGUMENT) for operand in node.operands]
        codes = [operand.code for operand in operands]
        constants = [isinstance(code, py.Constant) for code in codes]
        are_numbers = all(
            operand.type == NUMBER and (operand.reference or is_constant)
            for operand, is_constant in zip(operands, constants, strict=True)
        )
        if node.operator in _SAME_IN_PYTHON and are_numbers and len(codes) == 2 and not all(constants):
            return Translation(py.Infix(node.operator, codes), NUMBER, True)
        name, type_ = (functions.OPERATORS if len(codes) == 2 else functions.UNARY_OPERATORS)[node.operator]
        return Translation(py.Call(api("Op", name), codes), type_, True)


def _escaped(text: str) -> str:
    return _STARTS_CODE.sub(r"\1\1{", text)


def _is_safe_before(text: str, code: str | syntax.Node) -> bool:
    """A sign right before its own kind of sequence would escape it."""
    return text.endswith("$") == isinstance(code, syntax.Directive)


def _interpolates(value: Translation) -> bool:
    is_token = not isinstance(value.code, py.Constant | py.String | py.List | py.Dict)
    return is_token and value.type in _SCALARS and py.fits_in_text(value.code)


def _is_key(key: Translation) -> bool:
    if isinstance(key.code, py.Constant):
        return type(key.code.value) is int and key.code.value >= 0
    return key.type in (STRING, NUMBER, DYNAMIC) and not isinstance(key.code, py.List | py.Dict)


def _key_text(key: syntax.Node | None) -> str | None:
    return key.text if isinstance(key, syntax.Template) else None
