"""CDKTF's ways to keep an object's state when its address changes."""

from __future__ import annotations

from typing import Any, NamedTuple

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hcl.strings import quote
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.standins import StandInType
from cloudres_cdktf.tree.base.places import place_of


class TerraformResourceTargets(
    core.TerraformResourceTargets, metaclass=StandInType, stands_for="TerraformResourceTargets"
):
    """The resources of a stack that others can move to, by name."""

    def __init__(self) -> None:
        self._resources: dict[str, core.TerraformResource] = {}
        host.adopt(self)

    def add_resource_target(self, resource: core.TerraformResource, target: str) -> None:
        """Registers a resource under a name that no other target of the stack has."""
        if target in self._resources:
            raise SynthError(
                f"{place_of(resource).path}: the move target {target!r} is already "
                f"{place_of(self._resources[target]).path}. Give each target its own name."
            )
        self._resources[target] = resource

    def get_resource_by_target(self, target: str) -> core.TerraformResource:
        """The resource that was registered under this name."""
        if target not in self._resources:
            known = ", ".join(map(repr, self._resources)) or "none"
            raise SynthError(
                f"No resource of this stack is the move target {target!r}; it has {known}. "
                "Call add_move_target on the resource to move to."
            )
        return self._resources[target]


class MoveToTarget(NamedTuple):
    target: str
    key: str | float | None

    def block(self, resource: Any) -> dict[str, str]:
        destination = resource.cdktf_stack.move_targets.get_resource_by_target(self.target)
        type_ = destination.terraform_resource_type
        if type_ != resource.terraform_resource_type:
            raise SynthError(
                f"{resource._place()}: a {resource.terraform_resource_type} cannot move to {self.target!r}, "
                f"which is a {type_}."
            )
        key = self.key
        instance = "" if key in (None, "") else f"[{quote(key) if isinstance(key, str) else int(key)}]"
        return {
            "from": resource._terraform_address(),
            "to": f"{type_}.{destination.friendly_unique_id}{instance}",
        }

    def as_struct(self) -> Any:
        return core.TerraformResourceMoveByTarget(move_target=self.target, index=self.key)


class MoveById(NamedTuple):
    from_: str
    to: str

    def block(self, resource: Any) -> dict[str, str]:
        return {"from": self.from_, "to": self.to}

    def as_struct(self) -> Any:
        return core.TerraformResourceMoveById(from_=self.from_, to=self.to)
