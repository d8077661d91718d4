"""`TerraformElement`: a construct that writes a part of its stack's Terraform JSON."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions.callers import SourceLines, source_lines
from cloudres_cdktf.expressions.capture import blaming, capture, capture_loosely, capture_raw
from cloudres_cdktf.expressions.expressions import Attribute, Expression
from cloudres_cdktf.expressions.portable import encode
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base.overrides import Overrides, merged, with_override, without_removals
from cloudres_cdktf.tree.base.places import check_position, path_for, place_of
from cloudres_cdktf.tree.base.sites import renderer_for
from cloudres_cdktf.tree.base.standins import ConstructType, StandIn, redefines


class Naming:
    """An element's logical id. The views of its instances share it."""

    __slots__ = ("chosen", "fixed", "is_in_fqn")

    def __init__(self) -> None:
        self.chosen: str | None = None
        self.fixed: str | None = None
        self.is_in_fqn = False


class TerraformElement(StandIn, core.TerraformElement, stands_for="TerraformElement"):
    """Our classes build their JSON from captured values, in `_terraform_fragment`.

    The public `to_terraform` gives the same as plain data. It is asked only where a subclass redefines it.
    """

    _address_prefix: str | None = None
    _overrides_listed_as: str | None = None
    _acts_as_stock = True
    """Whether it takes structs in an override and fixes its name early, as the core's own classes do."""
    _override_tree: Overrides = {}  # noqa: RUF012
    _source_lines: SourceLines
    _logical_naming: Naming
    _expression: Expression

    def __init__(self, scope: Construct, id: str, element_type: str | None = None) -> None:
        self._join_stack(scope, id, element_type)

    def _join_stack(
        self, scope: Construct, id: str, prefix: str | None, validate: Callable[[], list[str]] | None = None
    ) -> None:
        check_position(self, scope, id)
        parent = place_of(scope)
        if parent.home is None:
            raise SynthError(f"{id}: its scope must be a TerraformStack, or a construct inside one.")
        if str.__contains__(id, "${TfToken"):
            raise SynthError(
                f"{path_for(self, scope, '...')}: an id cannot hold a reference, since it becomes a name at "
                "synthesis. Use plain text, or for_each."
            )
        self._join_under(parent, id, validate)
        own = vars(self)
        own["_address_prefix"], own["_logical_naming"] = prefix, Naming()
        own["_source_lines"], own["_expression"] = own.get("_source_lines") or source_lines(), Attribute(self)

    @classmethod
    def is_terraform_element(cls, x: Any) -> bool:
        """Whether `x` is an element, ours or the core's."""
        return isinstance(x, core.TerraformElement)

    @property
    def cdktf_stack(self) -> core.TerraformStack:
        stack: core.TerraformStack = self._tree_place.stack
        return stack

    @property
    def friendly_unique_id(self) -> str:
        return self._fix_name()

    @property
    def fqn(self) -> str:
        if self._address_prefix is None:
            raise SynthError(f"{self._place()}: Terraform has no way to refer to a {type(self).__name__}.")
        self._logical_naming.is_in_fqn = True
        return self._expression.token

    def override_logical_id(self, new_logical_id: str) -> None:
        """Sets the name in its Terraform address. Call it before anything refers to the element."""
        if not isinstance(new_logical_id, str):
            raise InputError(
                f"{self._place()}: a logical id is a string, got {type(new_logical_id).__name__}."
            )
        self._choose_name(new_logical_id)
        if self._logical_naming.fixed not in (None, new_logical_id):
            core.Annotations.of(self).add_warning(
                f"override_logical_id came after the name {self._logical_naming.fixed} was in use, "
                "so that name stays. Call it right after making the construct."
            )

    def reset_override_logical_id(self) -> None:
        """Goes back to the name that comes from its construct path."""
        self._choose_name(None)

    def add_override(self, path: str, value: Any) -> None:
        """Sets a raw value at a dotted path of this element's JSON. None removes the key."""
        if not isinstance(path, str):
            raise InputError(f"{self._place()}: an override's path is a string, got {type(path).__name__}.")
        with blaming(self._place, path):
            value = self._checked_override(
                path, capture_raw(value) if self._acts_as_stock else capture(value)
            )
        self._override_tree = with_override(self._override_tree, self._place(), path, value)

    def to_terraform(self) -> Any:
        """Its part of the stack's Terraform JSON, with references still as placeholders."""
        return encode(self._terraform_fragment())

    def to_metadata(self) -> Any:
        """What it adds to the metadata in the stack's `//` comment."""
        return encode(self._terraform_metadata())

    def to_hcl_terraform(self) -> Any:
        """What the core's own HCL writer takes, under a stock App."""
        from cloudres_cdktf.tree.base.core_hcl import describe_fragment

        fragment = renderer_for(self.cdktf_stack, may_link=False).json(self._written_fragment())
        return describe_fragment(self._place(), fragment, getattr(self, "_schema_body", None))

    def _synthesize_attributes(self) -> Mapping[str, Any]:
        attributes: Mapping[str, Any] = encode(self._own_attributes())
        return attributes

    @property
    def _raw_overrides(self) -> Any:
        return encode(without_removals(self._override_tree))

    @property
    def _construct_node_metadata(self) -> Mapping[str, Any]:
        return {"metadata": {"path": self._tree_place.path, "uniqueId": self._fix_name()}}

    def _start_name(self, logical_id: str | None) -> None:
        if logical_id is not None:
            self.override_logical_id(logical_id)

    def _choose_name(self, name: str | None) -> None:
        if self._logical_naming.is_in_fqn:
            raise SynthError(
                f"{self._place()}: the logical id cannot change once `fqn` has been read. "
                "Override it right after making the construct."
            )
        self._logical_naming.chosen = name

    def _fix_name(self) -> str:
        naming = self._logical_naming
        if not naming.fixed:
            place = self._tree_place
            naming.fixed = naming.chosen or place.stack.get_logical_id(place.construct)
        return naming.fixed

    def _terraform_address(self) -> str:
        return f"{self._address_prefix}.{self._fix_name()}"

    def _element_identity(self) -> Identity:
        return Identity(self._terraform_address() if self._address_prefix else None, True, None)

    def _checked_override(self, path: str, value: Any) -> Any:
        return value

    def _own_attributes(self) -> Any:
        return {}

    def _terraform_fragment(self) -> dict[str, Any]:
        return {}

    def _terraform_metadata(self) -> dict[str, Any]:
        listed_as = self._override_tree and self._overrides_listed_as
        return {"overrides": {listed_as: list(self._override_tree)}} if listed_as else {}

    def _overridden(self, body: Any) -> Any:
        return merged(body, self._override_tree, self._place()) if self._override_tree else body

    def _written_attributes(self) -> Any:
        return self._unless_redefined("_synthesize_attributes", self._own_attributes)

    def _written_fragment(self) -> Any:
        return self._unless_redefined("to_terraform", self._terraform_fragment)

    def _written_metadata(self) -> Any:
        return self._unless_redefined("to_metadata", self._terraform_metadata)

    def _unless_redefined(self, method: str, own: Callable[[], Any]) -> Any:
        if not redefines(self, TerraformElement, method):
            return own()
        with blaming(self._place, method):
            return capture_loosely(getattr(self, method)()) or {}


def is_ours(construct: Any) -> bool:
    """Whether Python holds the construct's state. `isinstance` is also true of the core's own."""
    return type(type(construct)) is ConstructType or isinstance(construct, StandIn)


def type_address(element: type) -> str | None:
    """How the addresses of a class of one type start, as in `data.aws_vpc`."""
    type_name: str | None = getattr(element, "TF_RESOURCE_TYPE", None)
    if hasattr(element, "_binding"):
        prefix = ADDRESS_PREFIXES[element._binding.declaration.kind]
    elif issubclass(element, core.TerraformProvider):
        prefix = "provider."
    else:
        prefix = "data." if issubclass(element, core.TerraformDataSource | core.TerraformRemoteState) else ""
    return prefix + type_name if type_name else None


def identities_of(elements: list[Any]) -> list[Identity]:
    """This fixes their names."""
    others = [element for element in elements if not is_ours(element)]
    foreign = iter(host.identities(others) if others else ())
    return [element._element_identity() if is_ours(element) else next(foreign) for element in elements]
