"""Finds the ID and the location of a resource group, in ways that are known when Terraform plans.

An unknown `parent_id` or `location` plans a replacement. Terraform puts a data source off until apply when
it has a dependency with pending changes, so the lookups here sit directly in the stack, outside any
construct that `add_dependency` could reach, and never refer to a resource directly.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from cloudres_cdktf import Construct
from cloudres_cdktf.expressions import StringRef, is_known
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.expressions import Attribute, by_token
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.data_azapi_client_config import DataAzapiClientConfig
from cloudres_cdktf.providers.azapi.data_azapi_resource import DataAzapiResource
from cloudres_cdktf.schema.arm_api import GROUP_TYPE, group_in
from cloudres_cdktf.tree.base.places import stack_of
from cloudres_cdktf.tree.elements.named_values import TerraformLocal
from cloudres_cdktf.tree.synth.synthesis import resolve

_GROUP_API_VERSION = "2021-04-01"
_GROUP_NAME = re.compile(r"[-\w.()]{0,89}[-\w()]")
_PREBUILT_GROUP = re.compile(r"\$\{(?P<data>data\.)?azurerm_resource_group\.(?P<id>[\w-]+)\.(?:name|id)\}")
_PER_INSTANCE = re.compile(r"(?<![\w.-])(?:each\.(?:key|value)|count\.index)\b")


class Group:
    """Checks at once, and adds to the stack only when asked for a value."""

    def __init__(self, scope: Construct, values: Mapping[str, Any], *, repeated: bool, located: bool) -> None:
        self._stack = stack_of(scope)
        self._name, self._id = values.get("resource_group_name"), values.get("resource_group_id")
        self._given: Any = self._id if self._name is None else self._name
        self._check()
        self._location = values.get("location")
        self._needs_location = located
        if located and self._location is None and not is_known(self._given):
            self._location = self._declared_location()
            if self._location is None and repeated and _PER_INSTANCE.search(self._text()):
                raise Problem("a value is required when each instance has its own group.", "location")

    def differs_from(self, group_id: str) -> bool:
        """Whether the resource is in another group, as far as Python can tell. azapi minds letter case."""
        if not is_known(self._given):
            return False
        if self._id is None:
            return bool(self._name != group_in(group_id))
        return bool(self._id.lower() != group_id.lower() or group_in(self._id) != group_in(group_id))

    @property
    def is_looked_up(self) -> bool:
        return self._id is None or (self._needs_location and self._location is None)

    def id(self, provider: core.TerraformProvider | None) -> Any:
        if self._id is not None:
            return self._id
        return f"{subscription_id(self._stack, provider)}/resourceGroups/{self._name}"

    def location(self, provider: core.TerraformProvider | None, lookup_id: str) -> Any:
        if self._location is not None or not self._needs_location:
            return self._location
        given = self._given
        if not is_known(given):
            given = TerraformLocal(self._stack, f"{lookup_id}_key", given).as_string
        return DataAzapiResource(
            self._stack,
            lookup_id,
            type=f"{GROUP_TYPE}@{_GROUP_API_VERSION}",
            name=given if self._id is None else None,
            resource_id=None if self._id is None else given,
            provider=provider,
        ).location

    def _check(self) -> None:
        if (self._name is None) == (self._id is None):
            raise Problem("give exactly one of resource_group_name and resource_group_id, or `parent`.")
        if not is_known(self._given):
            return
        if self._id is not None and group_in(self._id) is None:
            form = "/subscriptions/SUBSCRIPTION/resourceGroups/GROUP"
            raise Problem(f"expected {form}. For a name, use resource_group_name.", "resource_group_id")
        if self._name is not None and not _GROUP_NAME.fullmatch(self._name):
            raise Problem(
                "a group's name is 1 to 90 letters, digits and `-_.()`, and does not end in a period. "
                "For an ID, use resource_group_id.",
                "resource_group_name",
            )

    def _text(self) -> str:
        return str(resolve(self._stack, str(self._given)))

    def _declared_location(self) -> str | None:
        """The location of a group that this app declares, which a lookup could not find before it exists."""
        token = str.__str__(str(self._given))
        expression = by_token.get(token)
        if isinstance(expression, Attribute):
            instance, _, attribute = expression.path.rpartition(".")
            if attribute in ("name", "id") and "." not in instance and is_group(expression.element):
                return StringRef(Attribute(expression.element, f"{instance}.location"))
        elif expression is None and tokens.STRING.fullmatch(token):
            return self._prebuilt_location()
        return None

    def _prebuilt_location(self) -> str | None:
        """A prebuilt provider's token shows an address, but not the construct or the stack behind it."""
        match = _PREBUILT_GROUP.fullmatch(self._text())
        if match is None:
            return None
        kind = core.TerraformDataSource if match["data"] else core.TerraformResource
        groups = [
            construct
            for construct in self._stack.node.root.node.find_all()
            if isinstance(construct, kind)
            and construct.terraform_resource_type == "azurerm_resource_group"
            and construct.friendly_unique_id == match["id"]
        ]
        return groups[0].get_string_attribute("location") if len(groups) == 1 else None


def subscription_id(stack: Construct, provider: core.TerraformProvider | None) -> Any:
    """The resource ID of the provider's subscription."""
    config_id = "azapi_subscription" + (f"_{provider.alias}" if provider and provider.alias else "")
    config: Any = stack.node.try_find_child(config_id)
    return (config or DataAzapiClientConfig(stack, config_id, provider=provider)).subscription_resource_id


def arm_type_of(element: object) -> str | None:
    """Without its version. None where Python cannot tell."""
    terraform_type = getattr(element, "terraform_resource_type", None)
    if terraform_type == "azapi_resource":
        given = getattr(element, "type_input", None)
        return given.partition("@")[0] if type(given) is str and is_known(given) else None
    return GROUP_TYPE if terraform_type == "azurerm_resource_group" else None


def is_group(element: object) -> bool:
    return (arm_type_of(element) or "").lower() == GROUP_TYPE.lower()
