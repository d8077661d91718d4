"""What the names in an expression mean, and the typed references that they become."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.elements import Address, Declared, address_in
from cloudres_cdktf.adopt.convert.values import LISTS, STRINGS, Translation
from cloudres_cdktf.adopt.convert.verbatim import Parts, code_text, traversal
from cloudres_cdktf.config.type_constraints import declared_type
from cloudres_cdktf.hcl.source import syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Field, Type

Step = str | Translation
"""An attribute's name, or the key in `[]`."""

_VARIABLE_GETTERS = {
    STRING: "string_value",
    NUMBER: "number_value",
    BOOL: "boolean_value",
    STRINGS: "list_value",
    Type("set", STRING): "list_value",
}
_WORKING_FOLDER = ("path", "cwd")
_LOCAL_GETTERS = {STRING: "as_string", NUMBER: "as_number", BOOL: "as_boolean"}


@attrs.frozen
class Scope:
    elements: Mapping[Address, Declared]
    local_types: dict[str, Type]
    known: Mapping[tuple[str, ...], Translation] = attrs.Factory(dict)
    """Such as `each.key`, which Terraform also knows by that name."""
    renamed: Mapping[tuple[str, ...], Translation] = attrs.Factory(dict)
    """The keys and values of the open dynamic blocks, which only Python can name."""
    origin: Translation | None = None
    """Stands for `path.cwd`: the folder that the configuration came from."""
    notes: list[str] = attrs.Factory(list)

    def substitute(self, node: syntax.Node) -> Parts | None:
        """What stands for a reference in code that is kept."""
        names = traversal(node) or ()
        if names == _WORKING_FOLDER and self.origin:
            return [self.origin.code]
        if names in self.renamed:
            return [self.renamed[names].code]
        if len(names) == 1 and (*names, "key") in self.renamed:
            key, value = (self.renamed[(*names, part)].code for part in ("key", "value"))
            return ["({ key = ", key, ", value = ", value, " })"]
        return None

    def resolve(self, root: str, steps: list[Step]) -> Translation | None:
        """None where Python has no reference that means exactly this."""
        names = [root]
        while len(names) <= len(steps) and isinstance(name := steps[len(names) - 1], str):
            names.append(name)
        if tuple(names) == _WORKING_FOLDER:
            return self.origin
        value = self.renamed.get(tuple(names[:2])) or self.known.get(tuple(names[:2]))
        rest = steps[1:]
        if not value:
            element = self.elements.get(address_in(names))
            if not (element and element.defined) or (root, "key") in self.renamed:
                return None
            value, rest = self._start(element, steps[len(element.address) - 1 :])
        while value and rest:
            value, rest = _step(value, rest)
        return value

    def _start(self, element: Declared, steps: list[Step]) -> tuple[Translation | None, list[Step]]:
        code: py.Code = py.Name(element.variable)
        if element.kind == "variable":
            declared = element.block.attributes.get("type")
            type_ = declared_type(code_text(declared.value)) if declared else DYNAMIC
            type_ = type_ if type_ in _VARIABLE_GETTERS else DYNAMIC
            return Translation(py.Dotted(code, _VARIABLE_GETTERS.get(type_, "value")), type_, True), steps
        if element.kind == "locals":
            type_ = self.local_types.get(element.name, DYNAMIC)
            type_ = type_ if type_ in _LOCAL_GETTERS else DYNAMIC
            return Translation(py.Dotted(code, _LOCAL_GETTERS.get(type_, "expression")), type_, True), steps
        if element.repeated:
            if not (element.binding and steps and isinstance(steps[0], Translation)):
                return None, []
            if not _is_instance_key(element.block, steps[0]):
                return None, []
            code, steps = py.Subscript(code, steps[0].code), steps[1:]
        if not (steps and isinstance(steps[0], str)):
            return None, []
        if element.binding:
            return Translation(
                code, Type("object", body=element.binding.declaration.body), True, element.binding
            ), steps
        if element.kind == "module":
            return Translation(py.Call(py.Dotted(code, "get"), [py.text(steps[0])]), DYNAMIC, True), steps[1:]
        return None, []


def _step(value: Translation, steps: list[Step]) -> tuple[Translation | None, list[Step]]:
    step, *rest = steps
    type_ = value.type
    if not value.reference:
        return None, []
    if type_.body and value.binding:
        member = value.binding.members(type_.body).get(step) if isinstance(step, str) else None
        if not member:
            return None, []
        return _field(py.Dotted(value.code, member.name), member.field, value, rest)
    key = step if isinstance(step, Translation) else Translation(py.text(step), STRING)
    is_position = isinstance(key.code, py.Constant) or _is_count_index(key)
    # Python gives a set positions, and counts negative ones from the end.
    by_name = type_.kind in ("map", "dynamic") and key.type != NUMBER
    if by_name or (type_.kind in ("list", "dynamic") and is_position):
        return _typed(py.Subscript(value.code, key.code), type_.element or DYNAMIC, value), rest
    return None, []


def _field(
    code: py.Code, field: Field, owner: Translation, rest: list[Step]
) -> tuple[Translation | None, list[Step]]:
    type_ = field.type
    if field.single and type_.element:
        first = rest[0].code if rest and isinstance(rest[0], Translation) else None
        if type_.kind == "list" and first == py.Constant(0):
            return _typed(code, type_.element, owner), rest[1:]
        return None, []
    if type_.body or type_.innermost_body or type_ in (STRING, NUMBER, BOOL):
        return _typed(code, type_, owner), rest
    # Other getters give classes of their own, which not every position takes as they are.
    if type_.kind in LISTS and type_.element in (STRING, NUMBER):
        return attrs.evolve(_typed(code, type_, owner), listed=type_.kind == "set"), rest
    if type_.kind == "map" and type_.element in (STRING, NUMBER) and (field.settable or rest):
        return _typed(code, type_, owner), rest
    return None, []


def _typed(code: py.Code, type_: Type, owner: Translation) -> Translation:
    return Translation(code, type_, True, owner.binding)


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
