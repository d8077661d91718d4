"""Checks a construct's inputs, and turns them into the arguments of `azapi_resource`."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from cloudres_cdktf.azure.arm.api import ResourceApi
from cloudres_cdktf.azure.arm.common import ManagedServiceIdentityType
from cloudres_cdktf.bindings.checks import check_fields, is_null
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.callers import caller
from cloudres_cdktf.expressions.capture import Problem, lift
from cloudres_cdktf.expressions.expressions import Symbolic
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.schema.model import STRING

Rows = Sequence[tuple[Any, ...]]
"""Fields as generated bindings declare them; see docs/bindings-format.md."""


class Inputs:
    """One resource type's inputs, beside those that all types have."""

    def __init__(self, api: ResourceApi, fields: Rows, structs: Mapping[str, Rows]) -> None:
        strings = (api.name_argument, "resource_group_name", "resource_group_id", "location")
        literal = {
            "format": 1,
            "kind": "resource",
            "type": api.type,
            "class": "",
            "config": "",
            "fields": [
                *((name, "string", "optional") for name in strings),
                ("identity", ("object", "ManagedServiceIdentity"), "optional"),
                *fields,
            ],
            "structs": {
                "ManagedServiceIdentity": [
                    ("type", "string", "required"),
                    ("user_assigned_identities", ("list", "string"), "optional"),
                ],
                **structs,
            },
        }
        self._api = api
        self._binding = Binding(literal, __name__)
        self.names = tuple(self._binding.declaration.body.fields)

    def check(self, given: Mapping[str, Any], version: str) -> dict[str, Any]:
        """Copies of the inputs that are set."""
        plain = {name: _as_dict(value) for name, value in given.items()}
        values: dict[str, Any] = _set_only(check_fields(self._binding, self._binding.declaration.body, plain))
        for name in values:
            require_member(self._api, version, name)
        if problem := name_problem(self._api, version, values.get(self._api.name_argument)):
            raise Problem(problem, self._api.name_argument)
        return values


def _as_dict(value: Any) -> Any:
    return attrs.asdict(value, recurse=False) if attrs.has(type(value)) else value


def _set_only(value: Any) -> Any:
    if isinstance(value, Fields):
        return {name: _set_only(item) for name, item in value.items() if not is_null(item)}
    return value


def check_version(api: ResourceApi, version: object) -> str:
    version = lift(version)
    if version is None:
        return api.default_version
    if not (type(version) is str and version in api.versions):
        raise Problem(f"expected one of {', '.join(api.versions)}, as a plain string.", "api_version")
    return version


def require_member(api: ResourceApi, version: str, name: str) -> None:
    if name in api.versions[version].lacks:
        others = ", ".join(api.versions_with(name))
        raise Problem(f"API version {version} does not have this. Set api_version to one of {others}.", name)


def name_problem(api: ResourceApi, version: str, name: object) -> str | None:
    if not (isinstance(name, str) and is_known(name)) or api.is_valid_name(name, version):
        return None
    longest = api.versions[version].max_name_length
    return f"a name is {api.min_name_length} to {longest} letters, digits and hyphens, got {name!r}."


def unlisted(value: Any, choices: Iterable[str]) -> str | None:
    """What is wrong with a known value that is none of an enum's."""
    listed = list(map(str, choices))
    if value is None or not is_known(value) or value in listed:
        return None
    return f"expected {' or '.join(map(repr, listed))}, got {value!r}."


def warn(place: str, message: str) -> None:
    warnings.warn_explicit(f"{place}: {message}", UserWarning, *caller())


def request_body(api: ResourceApi, values: Mapping[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {}
    for name, path in api.body_paths.items():
        if name in values:
            *parents, key = path.split(".")
            holder = body
            for parent in parents:
                holder = holder.setdefault(parent, {})
            holder[key] = values[name]
    return body


def identity_block(identity: Any) -> dict[str, Any]:
    if isinstance(identity, str | Symbolic):
        raise Problem("write this as a struct or a dict. Its fields may be references.", "identity")
    type_, ids = identity["type"], identity.get("user_assigned_identities")
    # azapi wants a space after the comma, where ARM and Pulumi have none.
    if not is_known(type_):
        return {"type": derive(STRING, 'replace({0}, "/, */", ", ")', type_), "identity_ids": ids}
    type_ = type_.replace(", ", ",")
    if problem := unlisted(type_, ManagedServiceIdentityType):
        raise Problem(problem, "identity.type")
    has_ids = isinstance(ids, Symbolic) or bool(ids)
    if has_ids != type_.endswith("UserAssigned") and not isinstance(ids, Symbolic):
        needs = "takes none" if has_ids else "needs at least one"
        raise Problem(f"the type {type_} {needs}.", "identity.user_assigned_identities")
    return {"type": type_.replace(",", ", "), "identity_ids": ids if has_ids else None}
