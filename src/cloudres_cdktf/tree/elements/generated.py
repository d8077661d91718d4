"""The bases of generated resources, data sources, ephemeral resources and actions."""

from __future__ import annotations

import importlib
from typing import Any, ClassVar

from cloudres_cdktf.bindings.checks import check_fields
from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.schema.model import BOOL
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.places import place_of
from cloudres_cdktf.tree.elements import imports
from cloudres_cdktf.tree.elements.configured import Configured
from cloudres_cdktf.tree.elements.resources import (
    RESOURCE_ONLY,
    ProvidedElement,
    TerraformDataSource,
    TerraformResource,
)
from cloudres_cdktf.tree.elements.triggers import ACTIONS_SINCE

_EPHEMERAL_SINCE = "1.10"


class _Generated(Configured, ProvidedElement):
    TF_RESOURCE_TYPE: ClassVar[str]
    _extra_keywords: ClassVar[tuple[str, ...]] = (
        *("connection", "count", "depends_on", "for_each"),
        *("lifecycle", "provider", "provisioners"),
    )

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        for name in extras.keys() & RESOURCE_ONLY if self._config_section != "resource" else ():
            raise Problem("only a managed resource takes this.", name)
        return meta.check_meta(extras)

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        binding = self._binding
        validate = None
        if self._provider_rules():
            place = place_of(scope)
            place.keeper.has_provider_rules = True
            validate = None if place.is_in_our_app else self._rule_problems
        self._join_as(scope, id, binding.declaration.type, binding.generator, extras, validate)


class GeneratedResource(_Generated, imports.GeneratesImports, TerraformResource):
    def _check_identity(self, identity: Any) -> Any:
        body = self._binding.declaration.identity
        if body is None or not isinstance(identity, dict) or not is_known(list(dict.keys(identity))):
            return identity
        return check_fields(self._binding, body, identity)


class DataSource(_Generated, imports.GeneratesImports, TerraformDataSource):
    pass


class EphemeralResource(_Generated):
    """Opened for one run, and stored in neither state nor plan."""

    _config_section = "ephemeral"
    _is_ephemeral = True

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        super()._join_with(scope, id, extras)
        self._tree_place.record.require(_EPHEMERAL_SINCE)


class Action(_Generated):
    """An operation of the provider, which a resource triggers or `cloudres invoke` runs. It has no state."""

    _config_section = "action"
    _extra_keywords = ("count", "for_each", "provider")

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        super()._join_with(scope, id, extras)
        self._tree_place.record.require(ACTIONS_SINCE)

    def _set_meta(self, name: str, value: Any) -> None:
        if name not in self._extra_keywords:
            raise Problem("Terraform does not take this for an action.", name).at(self._place())
        super()._set_meta(name, value)

    def _written_attributes(self) -> Any:
        return {"config": super()._written_attributes()}


def look_up(
    resource: type[GeneratedResource],
    scope: Construct,
    id: str,
    resource_id: str | float,
    *,
    provider: core.TerraformProvider | None = None,
) -> DataSource:
    """Reads an existing object through its data source, without managing it."""
    binding = resource._binding
    assert binding.declaration.lookup is not None
    module, name = binding.declaration.lookup
    source: type[DataSource] = getattr(
        importlib.import_module(f"{binding.module.rpartition('.')[0]}.{module}"), name
    )
    field = source._schema_body.fields["id"]
    if field.type.kind == "number" and type(resource_id) is str and resource_id.isdecimal():
        resource_id = int(resource_id)
    elif field.type.kind == "string" and type(resource_id) is int:
        resource_id = str(resource_id)
    lifecycle = None
    if field.computed and field.type.kind == "string":
        # Older providers give every data source an `id`, and many then ignore it.
        message = f"The data source {source.TF_RESOURCE_TYPE} found another object; it may not look up by id."
        condition = derive(BOOL, "self.id == tostring({0})", resource_id)
        lifecycle = {"postcondition": [{"condition": condition, "error_message": message}]}
    return source(scope, id, id=resource_id, provider=provider, lifecycle=lifecycle)
