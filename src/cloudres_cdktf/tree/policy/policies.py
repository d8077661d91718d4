"""`Policies`: checks of what will be written, and what they are given and give."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple

from cloudres_cdktf.config.blocks import ConfigBlock, objects
from cloudres_cdktf.config.values.block_values import json_in, values_of
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.tree.base.element import type_address
from cloudres_cdktf.tree.base.places import Place, place_in_our_app
from cloudres_cdktf.tree.policy.relations import Relations

PolicyLevel = Literal["error", "warning"]


class PolicyElement:
    """A resource, a data source, an ephemeral resource, an action or a module call, as it will be written.

    `kind` is `resource`, `data`, `ephemeral`, `action` or `module`. `type` is such as `aws_s3_bucket`, for
    the resource and the data source alike, and a module call has `module`. `construct` is the stack for a
    block that an override of the stack adds. An action's `values` has the arguments of its `config`.

    `values` includes meta-arguments such as `lifecycle`, and a module's `source`. A block that occurs at
    most once is a dict, and other blocks are lists. With generated bindings, an override gets the shape and
    type that the schema gives it, so `"false"` for a boolean is `False`. On a prebuilt or untyped resource,
    and in a file of your own, values stay as they were written.

    For `references` and `referenced_by`, a class stands for its Terraform type in any bindings, and a text
    is such as `"aws_s3_bucket"`, `"data.aws_vpc"` or `"module"`. A reference counts in any argument and in
    `for_each`, also through locals, and one to an instance counts for the whole element. `depends_on`, a
    name written out as text and an element of another stack do not count.
    """

    def __init__(
        self, block: ConfigBlock, place: Place, relations: Relations, *, is_constructs_own: bool
    ) -> None:
        self._body, self._relations = block.body, relations
        self._schema = getattr(type(place.construct), "_schema_body", None) if is_constructs_own else None
        self.kind: str = block.section
        """`resource`, `data`, `ephemeral`, `action` or `module`."""
        self.type: str = "module" if block.section == "module" else block.labels[0]
        """Such as `aws_s3_bucket`, for the resource and for the data source alike."""
        self.address: str = block.address
        self.path: str = place.path
        self.construct: Any = place.construct

    @cached_property
    def values(self) -> Mapping[str, Any]:
        """Read-only, under Terraform's names. What is not set is absent."""
        body = dict(self._body)
        for config in objects(body.pop("config", None)) if self.kind == "action" else ():
            body |= config
        return values_of(body, self._schema)

    def decode_json(self, value: Any) -> Any:
        """What one of the values holds as JSON, whether it is text or made by `Fn.jsonencode`."""
        return json_in(value)

    def references(self, kind: builtins.type | str) -> list[PolicyElement]:
        """The stack's elements of a class or a Terraform type that this one's arguments refer to."""
        return _of_kind(self._relations.outgoing[self], kind)

    def referenced_by(self, kind: builtins.type | str) -> list[PolicyElement]:
        """The stack's elements of a class or a Terraform type whose arguments refer to this one."""
        return _of_kind(self._relations.incoming[self], kind)

    def __repr__(self) -> str:
        return f"<{self.address} at {self.path}>"


def _of_kind(elements: list[PolicyElement], kind: Any) -> list[PolicyElement]:
    """A class stands for its type, whichever bindings made the element."""
    if isinstance(kind, str):
        return [each for each in elements if each.address.rpartition(".")[0] == kind]
    if not (isinstance(kind, type) and issubclass(kind, core.TerraformElement)):
        raise InputError("Give a class such as S3Bucket, or a type such as 'aws_s3_bucket'.")
    start = type_address(kind)
    if start is None:
        return [each for each in elements if isinstance(each.construct, kind)]
    found = _of_kind(elements, start)
    if api := getattr(kind, "_api", None):  # Every class of Azure's is an azapi_resource.
        return [each for each in found if each.values["type"].lower().startswith(f"{api.type.lower()}@")]
    return found


Check = Callable[[PolicyElement], Iterable[str] | None]


class Policy(NamedTuple):
    check: Check
    name: str
    level: PolicyLevel

    def is_meant_by(self, given: Check | str) -> bool:
        return given == (self.name if isinstance(given, str) else self.check)


class Policies:
    """The policies of one construct, which judge every element below it when all else is done."""

    def __init__(self, scope: Construct) -> None:
        self._place = place_in_our_app(scope, "Policies")

    @classmethod
    def of(cls, scope: Construct) -> Policies:
        """The policies that judge this construct and all below it."""
        return cls(scope)

    def add(self, check: Check, *, level: PolicyLevel = "error", name: str | None = None) -> None:
        """`check` yields a message for each violation. An error stops the synthesis, and a warning does not.

        `name` is what reports and waivers call it, by default the name of the function or of its class.
        """
        if isinstance(check, type) or not callable(check):
            raise InputError("A policy is a function that takes an element and yields messages.")
        if level not in ("error", "warning"):
            raise InputError(f"A policy's level is 'error' or 'warning', got {level!r}.")
        if name is not None and not (isinstance(name, str) and name):
            raise InputError("A policy's name is a string that is not empty.")
        named = getattr(check, "func", check)  # A functools.partial has no name of its own.
        policy = Policy(check, name or getattr(named, "__name__", type(named).__name__), level)
        self._place.keeper.policies.setdefault(self._place, []).append(policy)

    def waive(self, policy: Check | str, *, reason: str) -> None:
        """Accepts what a policy, given as its function or its name, finds in this construct and below."""
        where = self._place.path or "App"
        if isinstance(policy, type) or not (isinstance(policy, str) or callable(policy)):
            raise InputError(f"{where}: waive takes a policy's function or its name.")
        if not (isinstance(reason, str) and reason.strip()):
            raise InputError(f"{where}: a waiver needs a reason, for whoever reads the code later.")
        self._place.keeper.waivers.setdefault(self._place, []).append((policy, reason))
