"""What a managed resource and a lookup both give, and the base of lookups."""

from __future__ import annotations

from typing import Any, ClassVar

from cloudres_cdktf import Construct
from cloudres_cdktf.azure.arm import ids, inputs
from cloudres_cdktf.azure.arm.binding import ArmBinding
from cloudres_cdktf.azure.arm.exports import Exporting, Spot, fixed_exports
from cloudres_cdktf.azure.arm.parents import find_parent, parent_keywords
from cloudres_cdktf.expressions import StringRef
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.expressions import Formula, step
from cloudres_cdktf.providers.azapi.data_azapi_resource import DataAzapiResource
from cloudres_cdktf.schema.arm_api import ResourceApi
from cloudres_cdktf.schema.model import Field
from cloudres_cdktf.tree.base.places import path_for


class ArmOutputs(Exporting):
    """Generated subclasses add a property for each output, and a method for each action."""

    _arm: ClassVar[ArmBinding]
    _api: ClassVar[ResourceApi]
    _version: str

    @property
    def azure_api_version(self) -> str:
        return self._version

    @property
    def type(self) -> StringRef:
        """The ARM resource type, without the API version."""
        return StringRef(Formula('split("@", {0})[0]', step(self._read_target("type"), ".type")))

    def _locate(self, field: Field) -> Spot:
        with blaming(self._place):
            inputs.require_member(self._api, self._version, field.name)
        return super()._locate(field)

    def _start_exports(self) -> None:
        if not self._api.exports_all:
            return self._export_on_demand()
        declaration, lacks = self._arm.declaration, self._api.versions[self._version].lacks
        fields = (field for field in declaration.readable(declaration.class_name) if field.name not in lacks)
        setattr(self, self._exports_argument, fixed_exports(fields))


class ArmLookup(ArmOutputs, DataAzapiResource):  # type: ignore[override]
    def __init__(self, scope: Construct, id: str, resource_id: Any = None, **keywords: Any) -> None:
        api, name = self._api, keywords.pop("name", None)
        arguments = inputs.take(keywords, inputs.META_KEYWORDS)
        where = inputs.take(keywords, parent_keywords(api))
        with blaming(lambda: path_for(self, scope, id)):
            self._version = inputs.check_version(api, keywords.pop("api_version", None))
            inputs.refuse_unknown(keywords, lookup_keywords(api))
            if resource_id is not None:
                if any(value is not None for value in (name, *where.values())):
                    raise Problem("give either resource_id, or a name and where it is.")
                ids.checked_id(api, resource_id)
                parent, arguments["resource_id"] = None, ids.without_version(resource_id)
            else:
                if name is None and not (api.default_name and api.default_name.kind == "fixed"):
                    raise Problem("give resource_id or name.")
                arguments["name"] = api.default_name.text if name is None and api.default_name else name
                parent = find_parent(self._arm, api, scope, where, None, repeated=False, located=False)
        super().__init__(scope, id, type=f"{api.type}@{self._version}", **arguments)
        if parent is not None:
            self.parent_id = parent.id(arguments.get("provider"))
        self._start_exports()


def lookup_keywords(api: ResourceApi) -> tuple[str, ...]:
    return "name", *parent_keywords(api), "api_version", *inputs.META_KEYWORDS
