"""The bases of generated resources, data sources and ephemeral resources."""

from __future__ import annotations

import importlib
import json
from typing import Any, ClassVar

import jsii
from constructs import Construct

from cloudres_cdktf.bindings.checks import check_fields
from cloudres_cdktf.bindings.holders import UntypedAttributes
from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming, capture_argument
from cloudres_cdktf.expressions.expressions import Address
from cloudres_cdktf.expressions.render import encode
from cloudres_cdktf.hcl.expressions import quote
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import BOOL
from cloudres_cdktf.tree import imports, meta
from cloudres_cdktf.tree.configured import Configured
from cloudres_cdktf.tree.repeats import MetaArgument, Repeatable


class _Element(Repeatable, Configured, UntypedAttributes):
    TF_RESOURCE_TYPE: ClassVar[str]
    _extra_keywords: ClassVar[tuple[str, ...]] = (
        *("connection", "count", "depends_on", "for_each"),
        *("lifecycle", "provider", "provisioners"),
    )

    lifecycle: Any = MetaArgument()
    provider: Any = MetaArgument()

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        for name in (
            extras.keys() & {"connection", "provisioners"}
            if self._binding.declaration.kind != "resource"
            else ()
        ):
            raise Problem("only a managed resource takes this.", name)
        return meta.check_meta(extras)

    def _create_in_core(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        declaration = self._binding.declaration
        generator = {
            "providerName": declaration.provider["name"],
            "providerVersion": declaration.provider.get("version"),
        }
        config = {"terraformResourceType": declaration.type, "terraformGeneratorMetadata": generator}
        self._meta_arguments = {}
        self._register_described(scope, id, config)
        for name, value in extras.items():
            self._set_meta(name, value)


class Resource(_Element, imports.GeneratesImports, core.TerraformResource, jsii_type="cloudres.Resource"):
    connection: Any = MetaArgument()
    provisioners: Any = MetaArgument()

    def import_from(
        self,
        id: Any = None,
        provider: core.TerraformProvider | None = None,
        *,
        key: Any = None,
        for_each: Any = None,
        identity: Any = None,
    ) -> None:
        """Adopts an existing object.

        With count or for_each, give the instance's `key`, once for each; or an `id` made from the resource's
        iterator; or a `for_each` of the import's own, whose keys are the instances'.
        """
        with blaming(self._place, "import_from"):
            if self._is_instance:
                raise Problem("call this on the construct, and give the instance as key=.")
            repeat = self._repeated_by()
            if repeat == "for_each" and key is None and for_each is None and not is_known([id, identity]):
                for_each = self._meta_arguments.get("for_each")
            if (repeat is None) != (key is None and for_each is None):
                raise Problem(
                    f"with {repeat}, give key= or for_each=." if repeat else "only instances have keys."
                )
            block = imports.import_block(id, self._check_identity(identity), provider, for_each)
            if provider is not None and self.provider is None:
                # Terraform wants an import and its resource to name the same provider.
                self.provider = provider
            elif provider is not None and self.provider.fqn != provider.fqn:
                raise Problem("the resource has another provider. Give both the same one.")
            if for_each is not None and key is None:
                block["to"] = Address("{0}[each.key]", self._expression).token
            elif key is not None:
                block["to"] = Address("{0}[{1}]", self._expression, capture_argument(key, "key")).token
            else:
                block["to"] = self._bare_address()
        blocks = vars(self).setdefault("_import_blocks", {})
        blocks[repr((key, id if for_each is not None else None))] = encode(block)
        bridge.call("assign", self, "imports", json.dumps(list(blocks.values())))
        if version := imports.minimum_version(block):
            bridge.call("requireVersion", self, version)

    def move_to(self, move_target: str, index: str | float | None = None) -> None:
        # The core puts the key between quotes as it is.
        self._move_in_core("moveTo", move_target, quote(index)[1:-1] if type(index) is str else index)

    def move_to_id(self, id: str) -> None:
        self._move_in_core("moveToId", id)

    def move_from_id(self, id: str) -> None:
        self._move_in_core("moveFromId", id)

    def add_move_target(self, move_target: str) -> None:
        self._move_in_core("addMoveTarget", move_target)

    def _move_in_core(self, method: str, *arguments: Any) -> None:
        if self._is_instance:
            raise Problem("to move one instance, use TerraformMoved.").at(self._place())
        jsii.invoke(self, method, list(arguments))

    def _bare_address(self) -> str:
        # Read late, so that override_logical_id still works after import_from.
        return _LateAddress(self).token

    def _check_identity(self, identity: Any) -> Any:
        body = self._binding.declaration.identity
        if body is None or not isinstance(identity, dict) or not is_known(list(dict.keys(identity))):
            return identity
        return check_fields(self._binding, body, identity)


class _LateAddress(Address):
    def __init__(self, resource: Resource) -> None:
        super().__init__("")
        self.resource = resource

    def resolve(self, renderer: Any, bare: bool) -> str:
        return f"{self.resource.TF_RESOURCE_TYPE}.{self.resource.friendly_unique_id}"


class DataSource(
    _Element, imports.GeneratesImports, core.TerraformDataSource, jsii_type="cloudres.DataSource"
):
    pass


class EphemeralResource(_Element, core.TerraformElement, jsii_type="cloudres.Ephemeral"):
    """Opened for one run, and stored in neither state nor plan."""

    _needs = "1.10"


def look_up(
    resource: type[Resource],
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
