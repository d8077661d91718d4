"""Reads the output of `terraform providers schema -json`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.model import (
    BOOL,
    DYNAMIC,
    NUMBER,
    STRING,
    Body,
    Field,
    Function,
    Parameter,
    ProviderModel,
    Type,
)

Json = Mapping[str, Any]

SECTIONS = {
    "resource": "resource_schemas",
    "data": "data_source_schemas",
    "ephemeral": "ephemeral_resource_schemas",
    "action": "action_schemas",
    "list": "list_resource_schemas",
    "identity": "resource_identity_schemas",
}
"""The parts of a provider's schema that have an entry for each type, by kind."""

_PRIMITIVES = {primitive.kind: primitive for primitive in (STRING, NUMBER, BOOL, DYNAMIC)}


def read_provider(schema: Json, *, name: str, source: str, version: str) -> ProviderModel:
    """Reads one entry of the dump's `provider_schemas`."""
    reader = _Reader()

    def bodies(kind: str) -> dict[str, Body]:
        return {key: reader.block(entry["block"]) for key, entry in schema.get(SECTIONS[kind], {}).items()}

    return ProviderModel(
        name=name,
        source=source,
        version=version,
        config=reader.block(schema.get("provider", {}).get("block", {})),
        resources=bodies("resource"),
        data_sources=bodies("data"),
        ephemeral_resources=bodies("ephemeral"),
        actions=bodies("action"),
        identities={
            key: reader.identity(entry) for key, entry in schema.get(SECTIONS["identity"], {}).items()
        },
        functions={key: reader.function(key, entry) for key, entry in schema.get("functions", {}).items()},
    )


def read_body(schema: Json, kind: str, type_: str) -> Body | None:
    """Reads one type, or the provider's own block, for callers that need a few types of a large provider."""
    entry = schema.get("provider", {}) if kind == "provider" else schema.get(SECTIONS[kind], {}).get(type_)
    return None if entry is None else read_block(entry.get("block", {}))


def read_block(block: Json) -> Body:
    return _Reader().block(block)


class _Reader:
    def __init__(self) -> None:
        self._shapes: dict[object, Body] = {}

    def block(self, block: Json) -> Body:
        fields = [self._attribute(name, entry) for name, entry in block.get("attributes", {}).items()]
        fields += [self._nested_block(name, entry) for name, entry in block.get("block_types", {}).items()]
        return self._body(
            fields, deprecated=block.get("deprecated", False), description=block.get("description", "")
        )

    def identity(self, identity: Json) -> Body:
        return self._body(
            self._attribute(name, {**entry, "required": required, "optional": not required})
            for name, entry in identity.get("attributes", {}).items()
            for required in [entry.get("required_for_import", False)]
        )

    def function(self, name: str, function: Json) -> Function:
        def parameter(entry: Json) -> Parameter:
            return Parameter(entry["name"], self._type(entry["type"], True), entry.get("description", ""))

        variadic = function.get("variadic_parameter")
        return Function(
            name=name,
            parameters=tuple(map(parameter, function.get("parameters", ()))),
            returns=self._type(function["return_type"], False),
            variadic=parameter(variadic) if variadic else None,
            description=function.get("description") or function.get("summary", ""),
        )

    def _body(
        self,
        fields: Iterable[Field],
        *,
        padded: bool = False,
        deprecated: bool = False,
        description: str = "",
    ) -> Body:
        key = (ordered := tuple(fields), padded, deprecated, description)
        body = self._shapes.get(key)
        if body is None:
            by_name = {field.name: field for field in ordered}
            body = self._shapes[key] = Body(by_name, padded, deprecated, description)
        return body

    def _attribute(self, name: str, attribute: Json) -> Field:
        required, optional = attribute.get("required", False), attribute.get("optional", False)
        nested = attribute.get("nested_type", {})
        if nested:
            type_ = _nest(nested["nesting_mode"], self.block(nested))
        else:
            type_ = self._type(attribute["type"], required or optional)
        return Field(
            name,
            type_,
            required=required,
            optional=optional,
            computed=attribute.get("computed", False),
            sensitive=attribute.get("sensitive", False),
            deprecated=attribute.get("deprecated", False),
            write_only=attribute.get("write_only", False),
            min_items=nested.get("min_items", 0),
            max_items=nested.get("max_items", 0),
            description=attribute.get("description", ""),
        )

    def _nested_block(self, name: str, nested: Json) -> Field:
        body = self.block(nested.get("block", {}))
        min_items = nested.get("min_items", 0)
        return Field(
            name,
            _nest(nested["nesting_mode"], body),
            required=min_items > 0,
            optional=min_items == 0,
            block=True,
            deprecated=body.deprecated,
            min_items=min_items,
            max_items=nested.get("max_items", 0),
            description=body.description,
        )

    def _type(self, type_: Any, settable: bool) -> Type:
        match type_:
            case str() if type_ in _PRIMITIVES:
                return _PRIMITIVES[type_]
            case ["list" | "set" | "map" as kind, element]:
                return Type(kind, self._type(element, settable))
            case ["tuple", items]:
                return Type("tuple", items=tuple(self._type(item, settable) for item in items))
            case ["object", members, *_]:
                fields = (
                    Field(name, self._type(member, settable), optional=settable, computed=not settable)
                    for name, member in members.items()
                )
                return Type("object", body=self._body(fields, padded=True))
        raise CloudresError(f"The schema has a type that this release does not know: {type_!r}.")


def _nest(mode: str, body: Body) -> Type:
    one = Type("object", body=body)
    match mode:
        case "single" | "group":
            return one
        case "list" | "set" | "map":
            return Type(mode, one)
    raise CloudresError(f"The schema has a nesting mode that this release does not know: {mode!r}.")
