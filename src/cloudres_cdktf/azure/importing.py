"""Turns the values of an imported `azapi_resource` into the arguments of its typed construct."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.azure.arm.api import ResourceApi
from cloudres_cdktf.azure.cloud_hsm_api import CLUSTERS

_CONSTRUCTS = [(CLUSTERS, "cloudres_cdktf.azure.cloud_hsm_cluster", "CloudHsmCluster")]


@attrs.frozen
class ConstructCall:
    """Its values are as they were given: strings are not escaped."""

    module: str
    class_name: str
    arguments: Mapping[str, Any]
    overrides: Mapping[str, Any]
    """For `add_override`: parts of the body that have no argument."""


def construct_call(values: Mapping[str, Any]) -> ConstructCall | None:
    """None if no construct covers the resource's type at its API version."""
    type_, _, version = values["type"].partition("@")
    for api, module, class_name in _CONSTRUCTS:
        if type_.lower() == api.type.lower() and version in api.versions:
            return ConstructCall(module, class_name, *_arguments(api, version, values))
    return None


def _arguments(
    api: ResourceApi, version: str, values: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    body = dict(_leaves(values.get("body") or {}, "", set(api.body_paths.values())))
    arguments = {
        api.name_argument: values["name"],
        "resource_group_id": values["parent_id"],
        "location": values.get("location"),
        "api_version": version,
        **{argument: body.pop(path, None) for argument, path in api.body_paths.items()},
        "identity": next(map(_identity, values.get("identity") or ()), None),
        "tags": values.get("tags") or None,
    }
    overrides = {f"body.{path}": value for path, value in body.items() if path not in api.status_paths}
    return _without_nulls(arguments), overrides


def _leaves(body: Mapping[str, Any], prefix: str, whole: set[str]) -> Iterator[tuple[str, Any]]:
    for key, value in _without_nulls(body).items():
        if isinstance(value, Mapping) and prefix + key not in whole:
            yield from _leaves(value, f"{prefix}{key}.", whole)
        else:
            yield prefix + key, value


def _identity(block: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": block["type"], "user_assigned_identities": block.get("identity_ids") or None}


def _without_nulls(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _without_nulls(value) if isinstance(value, Mapping) else value
        for key, value in values.items()
        if value is not None
    }
