"""Turns the values of an imported `azapi_resource` into the arguments of its typed construct."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import attrs

from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.importing.settings import PlaceholderVariable
from cloudres_cdktf.schema.arm_api import ResourceApi, group_in
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field, Type

Keys = tuple[str, ...]

_CLASSES: Mapping[str, tuple[type, ...]] = {
    **{"string": (str,), "number": (int, float, Decimal), "bool": (bool,)},
    **{"list": (list,), "map": (dict,), "object": (dict,)},
}


@attrs.frozen
class ConstructCall:
    """Its values are as they were given: strings are not escaped."""

    module: str
    class_name: str
    arguments: Mapping[str, Any]
    overrides: Mapping[str, Any]
    """For `add_override`: parts of the body that have no argument."""
    changes: tuple[str, ...]
    """The attributes that the first deploy will update."""


class _Unfit(Exception):
    """The class would refuse a value that Azure has."""


def construct_call(values: Mapping[str, Any], bindings: Bindings) -> ConstructCall | None:
    """None if no class covers the resource at its API version."""
    type_, _, version = values["type"].partition("@")
    for module, declaration in bindings.azure_modules(type_):
        if declaration.kind == "resource" and version in declaration.api.versions:
            try:
                return _CallWriter(declaration, version).call(module, values)
            except _Unfit:
                return None
    return None


class _CallWriter:
    def __init__(self, declaration: ArmDeclaration, version: str) -> None:
        self._declaration, self._api, self._version = declaration, declaration.api, version
        self._overrides: dict[str, Any] = {}
        # The construct sets this to get its outputs, and azapi leaves it unset on import.
        self._changes = {"response_export_values": None}

    def call(self, module: str, values: Mapping[str, Any]) -> ConstructCall:
        api, root, limits = self._api, self._declaration.body, self._api.versions[self._version].name
        body = {**(values.get("body") or {}), "name": values["name"]}
        identity = next(map(_identity, values.get("identity") or ()), None)
        bodies = (root.variants or {"": root}).values()
        if any("location" in each.fields for each in bodies):
            body["location"] = values.get("location") or None
        is_missing = (api.located and not values.get("location")) or (
            api.identity == "required" and not identity
        )
        if is_missing or limits.problem(values["name"]) or (identity and not api.identity):
            raise _Unfit
        if values["type"] != f"{api.type}@{self._version}":
            self._changes["type"] = None
        inputs = self._object(root, body, ())
        is_empty = self._declaration.flattens_properties and body.get("properties") == {}
        arguments = {
            api.name_argument: inputs.pop(api.name_argument),
            _parent_argument(api, values["parent_id"]): values["parent_id"],
            "location": inputs.pop("location", None),
            "api_version": self._version if len(api.versions) > 1 else None,
            **inputs,
            "properties": {} if is_empty and not root.envelope else inputs.get("properties"),
            "identity": inputs.get("identity", identity),
            "tags": (api.tags and values.get("tags")) or None,
        }
        overrides = {
            f"body.{path}": value for path, value in self._overrides.items() if path not in api.status
        }
        arguments = {name: value for name, value in arguments.items() if value is not None}
        return ConstructCall(module, self._declaration.class_name, arguments, overrides, tuple(self._changes))

    def _object(self, body: Body, entries: Mapping[str, Any], at: Keys) -> dict[str, Any]:
        if body.variants:
            tag = entries.get(body.fields[body.discriminator].keys[0])
            if not (isinstance(tag, str) and tag in body.variants):
                raise _Unfit
            body = body.variants[tag]
        declared = {field.keys: field for field in body.fields.values()}
        envelopes = {keys[0] for keys in declared if len(keys) > 1}
        inputs: dict[str, Any] = {}
        for keys, value in _flattened(entries, envelopes):
            if field := declared.get(keys):
                if field.settable:
                    inputs[field.name] = self._field(field, value, (*at, *keys))
            elif further := declared.get(()):
                inputs.setdefault(further.name, {}).update(self._field(further, {keys[0]: value}, at))
            else:
                self._override((*at, *keys), value)
        has_envelope = any(len(body.fields[name].keys) > 1 for name in inputs)
        for field in body.fields.values():
            if field.name not in inputs and (field.required or (field.needed and has_envelope)):
                # Azure does not give back what is secret.
                inputs[field.name] = self._variable(field, None)
        return inputs

    def _field(self, field: Field, value: Any, at: Keys) -> Any:
        if field.sensitive and not field.keys:
            raise _Unfit
        return self._variable(field, value) if field.sensitive else self._value(field.type, value, at)

    def _variable(self, field: Field, value: Any) -> PlaceholderVariable:
        self._changes["body"] = None
        type_ = Type(field.type.kind) if field.type.kind in ("string", "number", "bool") else DYNAMIC
        return PlaceholderVariable((field.name,), type_, value, field.sensitive)

    def _value(self, type_: Type, value: Any, at: Keys) -> Any:
        if value is None or type_.kind == "dynamic":
            return value
        if type(value) not in _CLASSES[type_.kind] or (type_.limits and type_.limits.problem(value)):
            raise _Unfit
        if type_.body:
            return self._object(type_.body, value, at)
        if type_.element is None:
            return value
        if type_.kind == "map":
            return {key: self._value(type_.element, item, (*at, key)) for key, item in value.items()}
        return [self._value(type_.element, item, (*at, str(index))) for index, item in enumerate(value)]

    def _override(self, at: Keys, value: Any) -> None:
        if any("." in key or "{" in key for key in at):
            raise _Unfit
        if isinstance(value, dict):
            for (key,), item in _flattened(value, set()):
                self._override((*at, key), item)
        else:
            self._overrides[".".join(at)] = value


def _flattened(entries: Mapping[str, Any], envelopes: set[str]) -> Iterator[tuple[Keys, Any]]:
    """What is not null."""
    for key, value in entries.items():
        if key in envelopes and isinstance(value, dict):
            yield from (((key, inner), item) for inner, item in value.items() if item is not None)
        elif value is not None:
            yield (key,), value


def _parent_argument(api: ResourceApi, parent_id: str) -> str:
    if not api.allows_parent(parent_id):
        raise _Unfit
    return "resource_group_id" if api.may_be_in_group and group_in(parent_id) else "parent"


def _identity(block: Mapping[str, Any]) -> dict[str, Any]:
    ids = block.get("identity_ids")
    return {"type": block["type"], **({"user_assigned_identities": ids} if ids else {})}
