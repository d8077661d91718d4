"""Writes an expression as typed Python where that means exactly the same, and else keeps it as it is."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import reduce

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions import calls, loops
from cloudres_cdktf.adopt.convert.expressions.scope import Scope
from cloudres_cdktf.adopt.convert.expressions.steps import Step, follow
from cloudres_cdktf.adopt.convert.expressions.values import (
    ARGUMENT,
    LISTS,
    SCALARS,
    Translation,
    Want,
    api,
    python_number,
    reference,
)
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.verbatim import (
    AtOrigin,
    Parts,
    code_of,
    joined,
    origin_at,
    scoped_children,
)
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.hcl_syntax.templates import escaped
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Body, Type

_ANYTHING = Want()


@attrs.frozen
class Translator:
    scope: Scope

    def code(self, node: syntax.Node, want: Want = _ANYTHING) -> py.Code:
        return self.value(node, want).code

    def value(self, node: syntax.Node, want: Want = _ANYTHING) -> Translation:
        value = self.typed(node, want)
        is_for_module = want.binding and want.binding.declaration.kind == "module"
        if not value and is_for_module and isinstance(node, syntax.Collection):
            # Terraform drops the keys that a module's type lacks, where a struct would refuse them.
            value = (literal := self.typed(node)) and literal.untyped()
        return (value and want.fitted(value)) or self.kept(node)

    def kept(self, node: syntax.Node) -> Translation:
        while isinstance(node, syntax.Parenthesized):
            node = node.operands[0]
        source = py.String(code_of(node, self.scope.substitute), wraps=True)
        return reference(py.Call(api("expression"), [source]))

    def typed(self, node: syntax.Node, want: Want = _ANYTHING) -> Translation | None:
        match node:
            case syntax.Parenthesized(operands=[inner]) | syntax.Template(parts=[syntax.Node() as inner]):
                return self.typed(inner, want)
            case syntax.Literal(value=None):
                return (
                    Translation(py.Constant(None), held=DYNAMIC)
                    if want.binding or want.type == DYNAMIC
                    else None
                )
            case syntax.Literal(value=Decimal() | bool() as value) | syntax.Template(text=str(value)):
                return self._constant(value, want)
            case syntax.OperatorCall(operator="-", operands=[syntax.Literal(value=Decimal() as number)]):
                return self._constant(number.copy_negate(), want)
            case syntax.Template():
                return self._template(node, want)
            case AtOrigin(may_be_absolute=False, operands=[path]):
                parts = path.parts if isinstance(path, syntax.Template) else [path]
                return self._template(syntax.Template(node.span, [origin_at(node), "/", *parts]), want)
            case syntax.Tuple():
                return self._tuple(node, want)
            case syntax.Object():
                return self._object(node, want)
            case syntax.Variable() | syntax.GetAttribute() | syntax.Index():
                return self._reference(node)
            case syntax.FunctionCall():
                return calls.call(self, node)
            case syntax.OperatorCall():
                return calls.operation(self, node)
            case syntax.Conditional():
                return calls.conditional(self, node)
            case syntax.For():
                return loops.for_expression(self, node)
            case syntax.Splat():
                return loops.splat(self, node)
        return None

    def _constant(self, constant: Decimal | bool | str, want: Want) -> Translation | None:
        match want.converted(constant):
            case str(text):
                return Translation(py.text(text if want.plain else escaped(text)), STRING, held=STRING)
            case bool(truth):
                return Translation(py.Constant(truth), BOOL, held=BOOL)
            case number:
                exact = python_number(number)
                return None if exact is None else Translation(py.Constant(exact), NUMBER, held=NUMBER)

    def _template(self, node: syntax.Template, want: Want) -> Translation | None:
        """An f-string. Code that an f-string cannot hold stays code, where strings are templates."""
        if len([part for part in node.parts if part != ""]) == 1:
            return None
        has_directive = any(isinstance(part, syntax.Directive) for part in node.parts)
        if has_directive and want.plain:
            template = self._template(node, Want(STRING))
            return template and template.untyped()
        bound = dict(scoped_children(node))
        parts: Parts = []
        for position, part in enumerate(node.parts, 1):
            if isinstance(part, str):
                if (
                    part.endswith(("$", "%"))
                    and position < len(node.parts)
                    and not _is_safe_before(part, node.parts[position])
                ):
                    return None
                parts.append(part if want.plain else escaped(part))
                continue
            # Inside a `for` directive, a name may mean its loop's variable.
            value = None if bound[part] or isinstance(part, syntax.Directive) else self.typed(part, ARGUMENT)
            value = value and ARGUMENT.fitted(value)
            if value and value.is_token and value.type in SCALARS:
                parts.append(value.code)
            elif want.plain:
                return None
            else:
                opening = "%{" if isinstance(part, syntax.Directive) else "${"
                parts += [opening, *code_of(part, self.scope.substitute, bound[part]), "}"]
        return Translation(_as_text(joined(parts)), STRING)

    def _tuple(self, node: syntax.Tuple, want: Want) -> Translation | None:
        if want.type != DYNAMIC and want.type.kind not in LISTS:
            return None
        inner = want.of(want.type.element or DYNAMIC)
        return Translation(py.List([commented(e, self._member(e.value, inner)) for e in node.elements]))

    def _object(self, node: syntax.Object, want: Want) -> Translation | None:
        members = {key: e for e in node.elements if (key := _key_text(e.key)) is not None}
        if len(members) < len(node.elements):
            return self._computed_object(node, want)
        if want.type.body:
            return self._struct(members, want.type.body, want)
        if want.type != DYNAMIC and want.type.kind != "map":
            return None
        inner = want.of(want.type.element or DYNAMIC)
        items = {
            key if want.plain else escaped(key): commented(element, self._member(element.value, inner))
            for key, element in members.items()
        }
        return Translation(py.Dict(items))

    def _computed_object(self, node: syntax.Object, want: Want) -> Translation | None:
        keys = [element.key for element in node.elements if element.key]
        texts = [text for key in keys if (text := _key_text(key)) is not None]
        computed = [key for key in keys if _key_text(key) is None]
        if want.type.kind not in ("map", "dynamic") or len(set(texts)) < len(texts):
            return None
        if not want.plain and any(_may_collide(key, keys) for key in computed):
            # In an expression the later of two equal keys wins, as it does in HCL.
            if not (entries := self._computed_object(node, ARGUMENT)):
                return None
            merged = py.Call(api("Fn", "merge"), [py.List([entries.code])])
            return Translation(merged, DYNAMIC, True, held=Type("map", DYNAMIC))
        codes = []
        for key in (self.value(key, Want(plain=want.plain)) for key in keys):
            if not (key.type == STRING or (key.is_token and key.type in SCALARS)):
                return None
            codes.append(key.code if key.type == STRING and not key.reference else _as_text([key.code]))
        if len(set(map(repr, codes))) < len(codes):
            return None
        inner = want.of(want.type.element or DYNAMIC)
        return Translation(
            py.Pairs(codes, [commented(e, self._member(e.value, inner)) for e in node.elements])
        )

    def _member(self, node: syntax.Node, want: Want) -> py.Code:
        code = self.code(node, want)
        # Only a collection of strings, numbers or booleans is declared to hold None.
        return self.kept(node).code if code == py.Constant(None) and want.type not in SCALARS else code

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
            step = node.name if isinstance(node, syntax.GetAttribute) else self.key(node.operands[1])
            if not step:
                return None
            steps.insert(0, step)
            node = node.children[0]
        if isinstance(node, syntax.Variable):
            return self.scope.resolve(node.name, steps)
        return follow(self.typed(node, ARGUMENT), steps, caught=self.scope.caught)

    def key(self, node: syntax.Node) -> Translation | None:
        key = self.typed(node, ARGUMENT)
        if key and isinstance(key.code, py.Constant):
            return key if type(key.code.value) is int and key.code.value >= 0 else None
        is_one_value = key and (key.is_token or isinstance(key.code, py.String)) and not key.construct
        return key if key and is_one_value and key.type in SCALARS else None


def _is_safe_before(text: str, code: str | syntax.Node) -> bool:
    """A sign right before its own kind of sequence would escape it."""
    return text.endswith("$") == isinstance(code, syntax.Directive)


def _as_text(parts: Parts) -> py.Code:
    """An f-string, or a sum of the parts where Python 3.10 takes no f-string of them."""
    if all(isinstance(part, str) or py.fits_in_text(part) for part in parts):
        return py.String(parts)
    terms: list[py.Code] = [
        py.text(p) if isinstance(p, str) else py.Call(py.Name("str"), [p]) for p in parts if p != ""
    ]
    return reduce(lambda left, right: py.Infix("+", [left, right]), terms)


def _may_collide(key: syntax.Node, keys: Sequence[syntax.Node]) -> bool:
    """Whether another key of the object may turn out the same, which Terraform's JSON would refuse."""
    starts = {k: k.parts[0] if isinstance(k, syntax.Template) and k.parts else "" for k in keys}
    own, *others = (s if isinstance(s, str) else "" for s in (starts.pop(key), *starts.values()))
    return any(own.startswith(other) or other.startswith(own) for other in others)


def _key_text(key: syntax.Node | None) -> str | None:
    return key.text if isinstance(key, syntax.Template) else None
