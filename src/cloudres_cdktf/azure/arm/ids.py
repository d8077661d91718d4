"""Resource IDs as a program gives them: perhaps with an API version, and perhaps as references."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.schema.arm_api import ResourceApi, ResourceId, parse_id
from cloudres_cdktf.schema.model import STRING

_VERSION_QUERY = "?api-version="


def checked_id(api: ResourceApi, resource_id: Any) -> ResourceId | None:
    """None for a reference."""
    if not is_known(resource_id):
        return None
    parsed = parse_id(without_version(resource_id)) if isinstance(resource_id, str) else None
    if parsed is None or parsed.type.lower() != api.type.lower():
        raise Problem(f"expected an ID of the form {api.id_form}.")
    return parsed


def without_version(resource_id: str) -> str:
    if is_known(resource_id):
        return resource_id.partition(_VERSION_QUERY)[0]
    derived: str = derive(STRING, 'split("?", {0})[0]', resource_id)
    return derived


def with_version(resource_id: str, version: str) -> str:
    return f"{without_version(resource_id)}{_VERSION_QUERY}{version}"


def version_in(resource_id: str) -> str | None:
    return resource_id.partition(_VERSION_QUERY)[2] or None if is_known(resource_id) else None
