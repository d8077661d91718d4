"""What the names in an expression mean, and the typed references that they become."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.steps import Step, construct, follow
from cloudres_cdktf.adopt.convert.expressions.values import STRINGS, Translation, api, reference
from cloudres_cdktf.adopt.convert.source.backends import REMOTE_STATE, typed_remote_state
from cloudres_cdktf.adopt.convert.source.elements import Address, Declared, address_in
from cloudres_cdktf.adopt.convert.source.verbatim import Parts, code_text, traversal
from cloudres_cdktf.config.values.type_constraints import declared_type
from cloudres_cdktf.hcl_syntax import SourceError, syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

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
    names: py.Names
    local_values: dict[str, Translation]
    known: Mapping[tuple[str, ...], Translation] = attrs.Factory(dict)
    """Such as `each.key`, which Terraform also knows by that name."""
    renamed: Mapping[tuple[str, ...], Translation] = attrs.Factory(dict)
    """The keys and values of the open dynamic blocks and `for` expressions, which only Python can name."""
    origin: Translation | None = None
    """Stands for `path.cwd`: the folder that the configuration came from."""
    notes: list[str] = attrs.Factory(list)
    problems: list[SourceError] = attrs.Factory(list)
    """What stops the conversion, which goes on so that one run names them all."""
    caught: bool = False
    """Whether the code stands under `try` or `can`."""

    def substitute(self, node: syntax.Node) -> Parts | None:
        """What stands for a reference in code that is kept."""
        names = traversal(node) or ()
        if names == _WORKING_FOLDER and self.origin:
            return [self.origin.code]
        if names in self.renamed:
            found = self.renamed[names]
            return [(found.untyped() if found.construct else found).code]
        if len(names) == 1 and (*names, "key") in self.renamed:
            key, value = (self.renamed[(*names, part)].code for part in ("key", "value"))
            return ["({ key = ", key, ", value = ", value, " })"]
        return None

    def binding(self, variables: Mapping[str, Translation]) -> Scope:
        """Inside a `for` expression, whose variables hide all else of their names."""
        outer = {names: value for names, value in self.renamed.items() if names[0] not in variables}
        return attrs.evolve(self, renamed=outer | {(name,): value for name, value in variables.items()})

    def resolve(self, root: str, steps: list[Step]) -> Translation | None:
        """None where Python has no reference that means exactly this."""
        names = [root]
        while len(names) <= len(steps) and isinstance(name := steps[len(names) - 1], str):
            names.append(name)
        if value := self.renamed.get((root,)):
            return follow(value, steps, caught=self.caught)
        if tuple(names) == _WORKING_FOLDER:
            return self.origin
        if value := self.renamed.get(tuple(names[:2])) or self.known.get(tuple(names[:2])):
            return follow(value, steps[1:], caught=self.caught)
        element = self.elements.get(address_in(names))
        if not (element and element.defined) or (root, "key") in self.renamed:
            return None
        steps = steps[len(element.address) - 1 :]
        if element.address[:2] == REMOTE_STATE:
            return follow(*_in_remote_state(element, steps), caught=self.caught)
        return follow(self._start(element), steps, caught=self.caught)

    def _start(self, element: Declared) -> Translation:
        code: py.Code = py.Name(element.variable)
        if element.kind == "variable":
            declared = element.block.attributes.get("type")
            held = declared_type(code_text(declared.value)) if declared else DYNAMIC
            type_ = held if held in _VARIABLE_GETTERS else DYNAMIC
            return Translation(py.Dotted(code, _VARIABLE_GETTERS.get(type_, "value")), type_, True, held=held)
        if element.kind == "locals":
            value = self.local_values[element.name]
            if getter := _LOCAL_GETTERS.get(value.type):
                return reference(py.Dotted(code, getter), value.type)
            return Translation(py.Dotted(code, "expression"), DYNAMIC, True, held=value.held)
        return construct(element, code, repeated=element.repeated)


def _in_remote_state(element: Declared, steps: list[Step]) -> tuple[Translation, list[Step]]:
    """A reference that starts the path, and the steps that remain."""
    state = py.Name(element.variable)
    match steps:
        case ["outputs", str(output), *rest] if typed_remote_state(element.block):
            return reference(py.Call(py.Dotted(state, "get"), [py.text(output)])), rest
    whole = py.Dotted(state, "fqn")
    untyped = py.Call(api("Token", "as_any"), [whole])
    # Terraform refuses `["outputs"]`, so what follows is not for a reference's `[]`.
    match steps:
        case [Translation(code=key), *rest] if rest:
            return Translation(py.Subscript(untyped, key)), rest
        case [str(), *_] if not element.repeated:
            return Translation(whole), steps
    return reference(untyped), steps
