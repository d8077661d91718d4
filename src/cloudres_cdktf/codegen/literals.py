"""Builds the literal that a generated module passes to `bind`. See schema/declaration.py."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from cloudres_cdktf.codegen.members import Owner, name_all, name_members
from cloudres_cdktf.codegen.names import ModulePlan, value_name
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.declaration import FORMAT, Member
from cloudres_cdktf.schema.model import Body, Function, Parameter, Type

Row = tuple[Any, ...]

_FLAGS = ("required", "optional", "computed", "block", "sensitive", "deprecated", "write_only", "needed")

# Python's parser stops at 200 open brackets, and type checkers sooner.
DEEPEST_COLLECTION = 32


class RowWriter:
    def __init__(self, owner: str, struct_name: Callable[[str, Body], str]) -> None:
        """`struct_name` takes a field's name and the body of its objects."""
        self._owner = owner
        self._struct_name = struct_name

    def row(self, member: Member) -> Row:
        field, name = member.field, member.name
        choices = (
            ("name", name, field.name),
            ("input", member.input_name, f"{name}_input"),
            ("reset", member.reset_name, f"reset_{name}"),
            ("put", member.put_name, f"put_{name}"),
            ("spellings", member.spellings, ()),
            ("min", field.min_items, 0),
            ("max", field.max_items, 0),
            ("path", field.keys, (field.name,)),
        )
        options = {key: value for key, value, default in choices if value != default}
        flags = " ".join([flag for flag in _FLAGS if getattr(field, flag)])
        row = (field.name, self._type(field.type, field.name), flags)
        return (*row, options) if options else row

    def _type(self, type_: Type, field_name: str, depth: int = 0) -> Any:
        if depth > DEEPEST_COLLECTION:
            raise CloudresError(
                f"{self._owner}: the type of {field_name!r} nests more than {DEEPEST_COLLECTION} "
                "collections directly inside each other, which bindings cannot declare."
            )
        if type_.body:
            return "object", self._struct_name(field_name, type_.body)
        if type_.element:
            return type_.kind, self._type(type_.element, field_name, depth + 1)
        if type_.kind == "tuple":
            return "tuple", [self._type(item, field_name, depth + 1) for item in type_.items]
        return type_.kind


class LiteralWriter(RowWriter):
    def __init__(self, binding: ModulePlan) -> None:
        super().__init__(binding.type, lambda field_name, body: binding.structs.names[field_name, body])
        self._binding = binding
        self._structs = binding.structs

    def literal(self, origin: Mapping[str, Any], extras: Mapping[str, Any]) -> dict[str, Any]:
        binding, names = self._binding, self._structs.names
        optional = {
            "structs": {name: self.rows(body) for (_, body), name in names.items()},
            "padded": [name for (_, body), name in names.items() if body.padded],
            "aliases": self._structs.aliases,
            "deprecated": binding.body.deprecated,
            **extras,
        }
        return {
            "format": FORMAT,
            "kind": binding.kind,
            "type": binding.type,
            "class": binding.class_name,
            "config": binding.config_name,
            **origin,
            "fields": self.rows(binding.body, binding.kind),
            **{key: value for key, value in optional.items() if value},
        }

    def rows(self, body: Body, owner: Owner = "struct") -> list[Row]:
        return [self.row(member) for member in name_members(body, owner)]

    def functions(self, functions: Mapping[str, Function]) -> dict[str, Any]:
        return dict(zip(name_all(functions), map(self._function, functions.values()), strict=True))

    def _function(self, function: Function) -> dict[str, Any]:
        parameters: list[Parameter] = [*filter(None, (*function.parameters, function.variadic))]
        rows = [
            (name, self._type(parameter.type, value_name(function.name, parameter.name)))
            for name, parameter in zip(name_all(each.name for each in parameters), parameters, strict=True)
        ]
        return {
            "name": function.name,
            "parameters": rows[: len(function.parameters)],
            **({"variadic": rows[-1]} if function.variadic else {}),
            "returns": self._type(function.returns, value_name(function.name)),
        }
