"""Writes the Python: one function that adds the constructs to a stack."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from textwrap import wrap
from typing import Any

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt import writer
from cloudres_cdktf.adopt.importing import text
from cloudres_cdktf.adopt.importing.azure import ConstructCall
from cloudres_cdktf.adopt.importing.reading import Found
from cloudres_cdktf.adopt.importing.references import References
from cloudres_cdktf.adopt.importing.settings import Gatherer, PlaceholderVariable
from cloudres_cdktf.adopt.printer import Printer
from cloudres_cdktf.hcl_syntax.templates import plain_text
from cloudres_cdktf.schema.model import DYNAMIC, Body, Type
from cloudres_cdktf.workflow.model.stacks import Stack

_STACK = py.Name("stack")
_LOWERCASE_IMPORTS = ("literal", "expression")
_GETTERS = {"string": "string_value", "number": "number_value", "bool": "boolean_value"}


@attrs.frozen(repr=False)
class ImportEntry:
    found: Found
    gathered: Gatherer
    construct: ConstructCall | None
    """A typed Azure construct that takes the place of azapi's class."""
    warnings: Sequence[str]


class SourceWriter:
    def __init__(self, stack: Stack, destination: Path, references: References) -> None:
        self._destination = destination
        self._references = references
        self._function = py.identifier(f"add_{destination.stem}")
        self._names = py.Names([_STACK.name, self._function, *_LOWERCASE_IMPORTS])
        paths = (construct.path.removeprefix(f"{stack.path}/") for construct in stack.constructs.values())
        # The core leaves the id `Default` out of an address.
        self._ids = {"Default", *(path.partition("/")[0] for path in paths)}
        self._ids |= {address.removeprefix("var.") for address in stack.constructs}
        self._objects: dict[Found, str] = {}
        self._providers: dict[str, str] = {}
        self._declarations: list[py.Statement] = []
        self.variables: list[str] = []

    @property
    def call(self) -> str:
        return f"{self._function}({', '.join(['stack', *(f'{n}=...' for n in self._providers.values())])})"

    def write(self, entries: Sequence[ImportEntry]) -> str:
        for wanted in (entry.found.wanted for entry in entries):
            if wanted.other_provider and wanted.other_provider not in self._providers:
                self._providers[wanted.other_provider] = self._names.claim(wanted.other_provider)
        ids = {}
        for entry in entries:
            wanted = entry.found.wanted
            longer = f"{wanted.name}_{wanted.type.partition('_')[2]}"
            self._objects[entry.found] = self._names.claim(wanted.name, longer)
            ids[entry.found] = self._claim_id(wanted.name, longer)
        groups = {entry.found: self._statements(entry, ids[entry.found]) for entry in entries}

        printer = Printer()
        body = writer.print_groups(printer, [groups[found] for found in self._references.order()], "    ")
        parameters = [f"stack: {printer.expression(py.Symbol('cloudres_cdktf', 'Construct'))}"]
        for index, name in enumerate(self._providers.values()):
            parameters += ["*"] * (not index) + [f"{name}: {printer.expression(_ours('TerraformProvider'))}"]
        lines = [
            '"""Existing objects, which the first deploy imports."""',
            "",
            *printer.imports(),
            f"def {self._function}({', '.join(parameters)}) -> None:",
            '    """Pass the stack itself: in any other scope the resources would get other addresses."""',
            body,
        ]
        return writer.format_source("\n".join(lines), self._destination)

    def _claim_id(self, *wishes: str) -> str:
        id_, number = next((wish for wish in wishes if wish not in self._ids), wishes[-1]), 1
        while id_ in self._ids:
            number += 1
            id_ = f"{wishes[-1]}_{number}"
        self._ids.add(id_)
        return id_

    def _statements(self, entry: ImportEntry, id_: str) -> list[py.Statement]:
        found, wanted = entry.found, entry.found.wanted
        own = py.Name(self._objects[found])
        self._declarations = []
        calls: list[tuple[str, list[py.Code]]] = []
        if entry.construct:
            symbol = py.Symbol(entry.construct.module, entry.construct.class_name)
            keywords = {
                name: self._untyped(entry, name, value) for name, value in entry.construct.arguments.items()
            }
            for path, value in entry.construct.overrides.items():
                calls.append(("add_override", [py.text(path), self._untyped(entry, path, value)]))
        else:
            symbol = found.binding.symbol
            keywords = self._keywords(found, found.binding.declaration.body, entry.gathered.settings)
        if wanted.other_provider:
            keywords["provider"] = py.Name(self._providers[wanted.other_provider])
        if id_ != wanted.name:
            calls.append(("override_logical_id", [py.text(wanted.name)]))
        adoption = self._import_from(entry, py.Dotted(own, "import_from"))
        call = py.Call(symbol, [_STACK, py.text(id_)], keywords, tall=len(keywords) > 2)
        return [
            *self._declarations,
            py.Statement(py.Commented(call, _comment_lines(entry.warnings)), own.name),
            *(py.Statement(py.Call(py.Dotted(own, method), arguments)) for method, arguments in calls),
            py.Statement(adoption),
        ]

    def _import_from(self, entry: ImportEntry, method: py.Code) -> py.Code:
        wanted = entry.found.wanted
        if wanted.identity is None or entry.construct:  # An Azure class checks the id against its arguments.
            return py.Call(
                method, [self._import_id(entry, wanted.id or text.as_template(entry.found.values["id"]))]
            )
        parts = {
            key: self._import_id(entry, value) if isinstance(value, str) else py.data(value)
            for key, value in wanted.import_block["identity"].items()
        }
        return py.Call(method, (), {"identity": py.Dict(parts)})

    def _import_id(self, entry: ImportEntry, template: str) -> py.Code:
        plain = plain_text(template)
        if entry.gathered.holds_secret(plain or template):
            secret = self._variable(entry.found, PlaceholderVariable(("import_id",), Type("string"), plain))
            # Terraform takes no sensitive value as an id.
            return py.Call(py.Dotted(_ours("Fn"), "nonsensitive"), [secret])
        return py.text(template) if plain is None else text.as_code(plain)

    def _untyped(self, entry: ImportEntry, name: str, value: Any) -> py.Code:
        if entry.gathered.holds_secret(value):
            value = PlaceholderVariable((name,), Type("string") if isinstance(value, str) else DYNAMIC, value)
        return self._value(entry.found, name, DYNAMIC, value)

    def _keywords(self, found: Found, body: Body, settings: Mapping[str, Any]) -> dict[str, py.Code]:
        members = found.binding.members(body)

        def position(name: str) -> tuple[bool, bool, bool]:
            field = body.fields[name]
            return name != "name", field.type.innermost_body is not None, not field.required

        keywords = {}
        for name in sorted(settings, key=position):
            field, value = body.fields[name], settings[name]
            if field.single and field.type.element and isinstance(value, list) and len(value) == 1:
                keywords[members[name].name] = self._value(found, name, field.type.element, value[0])
            else:
                keywords[members[name].name] = self._value(found, name, field.type, value)
        return keywords

    def _value(self, found: Found, attribute: str, type_: Type, value: Any) -> py.Code:
        inner = type_.element or type_
        match value:
            case PlaceholderVariable():
                return self._variable(found, value)
            case dict() if type_.body:
                return py.Call(found.binding.struct(type_.body), (), self._keywords(found, type_.body, value))
            case dict():
                return py.Dict(
                    {text.as_key(key): self._value(found, key, inner, value[key]) for key in value}
                )
            case list():
                return py.List([self._value(found, attribute, inner, item) for item in value])
            case Decimal():
                return py.Call(_ours("expression"), [py.text(str(value))])
        reference = self._references.find(found, attribute, value)
        # Nothing converts a value whose type is open, so there 42 and "42" differ.
        if reference and (
            type_.kind in ("string", "number") or value == reference.target.values[reference.attribute]
        ):
            binding = reference.target.binding
            member = binding.members(binding.declaration.body)[reference.attribute]
            return py.Dotted(py.Name(self._objects[reference.target]), member.name)
        return text.as_code(value) if isinstance(value, str) else py.Constant(value)

    def _variable(self, found: Found, variable: PlaceholderVariable) -> py.Code:
        name = self._claim_id(py.identifier(f"{found.wanted.name}_{variable.path[-1]}"))
        self.variables.append(name)
        keywords: dict[str, py.Code] = {"type": py.text(_type_expression(variable.type))}
        if variable.sensitive:
            keywords["sensitive"] = py.Constant(True)
        keywords["description"] = py.text(f"The {'.'.join(variable.path)} of {found.wanted.address}.")
        local = self._names.claim(name)
        call = py.Call(_ours("TerraformVariable"), [_STACK, py.text(name)], keywords)
        self._declarations.append(py.Statement(call, local))
        return py.Dotted(py.Name(local), _GETTERS.get(variable.type.kind, "value"))


def _ours(name: str) -> py.Symbol:
    return py.Symbol("cloudres_cdktf", name)


def _comment_lines(warnings: Iterable[str]) -> list[str]:
    return [f" {line}" for warning in warnings for line in wrap(warning, 80)]


def _type_expression(type_: Type) -> str:
    if type_.element:
        return f"{type_.kind}({_type_expression(type_.element)})"
    return type_.kind if type_.kind in _GETTERS else "any"
