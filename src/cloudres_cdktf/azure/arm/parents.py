"""Where a resource is: in a group, under a parent resource, or at another scope."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf import Construct
from cloudres_cdktf.azure.arm.groups import Group, arm_type_of, is_group, subscription_id
from cloudres_cdktf.bindings.checks import check, is_null
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions import is_known
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.arm_api import SCOPE_IDS, ResourceApi, group_in
from cloudres_cdktf.schema.model import STRING
from cloudres_cdktf.tree.base.places import stack_of

_GROUP_KEYWORDS = ("resource_group_name", "resource_group_id")


class Parent:
    """Anything but a resource group. With no ID, it is the provider's subscription."""

    def __init__(self, scope: Construct, parent_id: Any, location: Any) -> None:
        self._stack, self._id, self._location = stack_of(scope), parent_id, location
        self.is_looked_up = parent_id is None

    def differs_from(self, parent_id: str) -> bool:
        return self._id is not None and is_known(self._id) and self._id.lower() != parent_id.lower()

    def id(self, provider: core.TerraformProvider | None) -> Any:
        return subscription_id(self._stack, provider) if self._id is None else self._id

    def location(self, provider: core.TerraformProvider | None, lookup_id: str) -> Any:
        return self._location


def parent_keywords(api: ResourceApi) -> tuple[str, ...]:
    return (*_GROUP_KEYWORDS, "parent") if api.may_be_in_group else ("parent",)


def find_parent(
    binding: Binding,
    api: ResourceApi,
    scope: Construct,
    given: Mapping[str, Any],
    location: Any,
    *,
    repeated: bool,
    located: bool,
) -> Group | Parent:
    """`given` has the `parent_keywords`. This adds nothing to the stack."""
    if located and _is_always_in_group(api) and is_known(location) and location == "":
        raise Problem("it is empty. Leave it out to use the group's.", "location")
    construct = given.get("parent") if isinstance(given.get("parent"), core.TerraformElement) else None
    if construct is not None:
        given = {**given, "parent": _id_of(api, construct)}
    values = _checked(binding, given)
    parent_id = values.pop("parent", None)
    if parent_id is not None and values:
        raise Problem(f"give either this or {next(iter(values))}.", "parent")
    if parent_id is not None and is_known(parent_id) and not api.allows_parent(parent_id):
        raise Problem(f"expected {_expected(api)}.", "parent")
    if parent_id is not None and _names_group(api, construct, parent_id):
        values["resource_group_id"] = parent_id
    if values or (parent_id is None and _is_always_in_group(api)):
        return Group(scope, {**values, "location": location}, repeated=repeated, located=located)
    if parent_id is None and (api.needs_parent or api.may_be_in_group):
        others = " Or give resource_group_name." * api.may_be_in_group
        raise Problem(f"a value is required: {_expected(api)}.{others}", "parent")
    # A parent that was given no location has none to lend. A data source has no such input.
    if location is None and located and getattr(construct, "location_input", "") is not None:
        location = getattr(construct, "location", None)
    return Parent(scope, "/" if parent_id is None and api.scopes == ("tenant",) else parent_id, location)


def _checked(binding: Binding, given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        try:
            values[name] = check(binding, STRING, value)
        except Problem as problem:
            raise problem.under(name) from None
    return {name: value for name, value in values.items() if value is not None and not is_null(value)}


def _id_of(api: ResourceApi, construct: Any) -> Any:
    found = arm_type_of(construct)
    if found and api.parent_type:
        is_wrong = found.lower() != api.parent_type.lower()
    else:
        is_wrong = found is not None and _is_always_in_group(api) and not is_group(construct)
    if is_wrong:
        raise Problem(f"expected {_expected(api)}, got a {found}.", "parent")
    resource_id = getattr(construct, "id", None)
    if resource_id is None:
        raise Problem(f"a {type(construct).__name__} has no `id`. Give the resource ID.", "parent")
    return resource_id


def _is_always_in_group(api: ResourceApi) -> bool:
    return not api.parent_type and api.scopes == ("resource_group",)


def _names_group(api: ResourceApi, construct: object, parent_id: Any) -> bool:
    if not api.may_be_in_group:
        return False
    if is_known(parent_id):
        return group_in(parent_id) is not None
    return _is_always_in_group(api) or is_group(construct)


def _expected(api: ResourceApi) -> str:
    if api.parent_type:
        form = api.id_form.rsplit("/", 2)[0].rpartition("/providers/")[2]
        return f"a {api.parent_type}, or its ID, which ends in /{form}"
    return f"a construct, or an ID of the form {' or '.join(SCOPE_IDS[scope] for scope in api.scopes)}"
