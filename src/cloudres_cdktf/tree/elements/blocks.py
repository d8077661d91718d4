"""The top-level blocks that manage state and check it: import, moved, removed and check."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cloudres_cdktf.expressions import is_known
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import path_for
from cloudres_cdktf.tree.elements import imports
from cloudres_cdktf.tree.elements.named_values import Condition

Target = str | core.TerraformElement


class _TopLevelBlock(TerraformElement):
    _acts_as_stock = False

    def _declare(
        self, scope: Construct, id: str, section: str, body: dict[str, Any], version: str | None
    ) -> None:
        self._config_section, self._contents = section, body
        self._join_stack(scope, id, None)
        if version:
            self._tree_place.record.require(version)

    def _terraform_fragment(self) -> dict[str, Any]:
        return {self._config_section: [self._overridden(self._contents)]}


class TerraformImport(_TopLevelBlock):
    """Adopts an existing object at any address, such as one inside a module."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        to: Target,
        import_id: Any = None,
        identity: Mapping[str, Any] | None = None,
        provider: core.TerraformProvider | None = None,
        for_each: Any = None,
    ) -> None:
        with blaming(path_for(self, scope, id)):
            body = {**imports.import_block(import_id, identity, provider, for_each), "to": meta.address(to)}
        self._declare(scope, id, "import", body, imports.minimum_version(body))


class TerraformMoved(_TopLevelBlock):
    """Keeps an object's state when its address changes."""

    def __init__(self, scope: Construct, id: str, *, from_: Target, to: Target) -> None:
        with blaming(path_for(self, scope, id)):
            body = {"from": _moved_address(from_, "from_"), "to": _moved_address(to, "to")}
        self._declare(scope, id, "moved", body, None)


def _moved_address(target: Target, argument: str) -> str:
    address = meta.address(target)
    before_key = address.partition("[")[0]
    if is_known(address) and ("/" in before_key or "." not in before_key):
        raise Problem(
            f'"{address}" is a construct path, and this takes an address such as "random_pet.old". '
            'To move a construct, call moved_from(construct, "old/path").',
            argument,
        )
    return address


class TerraformRemoved(_TopLevelBlock):
    """Forgets an object that the app no longer declares, and by default leaves it in place."""

    def __init__(self, scope: Construct, id: str, *, from_: str, destroy: bool = False) -> None:
        with blaming(path_for(self, scope, id)):
            body = {
                "from": meta.address(meta.expect(from_, str, "the address that the object had")),
                "lifecycle": {"destroy": meta.expect(destroy, bool, "a bool as destroy")},
            }
        self._declare(scope, id, "removed", body, "1.7")


class TerraformCheck(_TopLevelBlock):
    """Assertions that warn, and never stop a run. A data source with the check as scope belongs to it."""

    _holds_data_sources = True

    def __init__(self, scope: Construct, id: str, *, assertions: Sequence[Condition] = ()) -> None:
        with blaming(path_for(self, scope, id), "assertions"):
            body = {"assert": meta.check_conditions(assertions)}
        self._declare(scope, id, "check", body, "1.5")

    def add_assertion(self, *, condition: Any, error_message: str) -> None:
        """Adds a condition. Terraform warns with the message when it does not hold."""
        with blaming(self._place, "assertion"):
            self._contents["assert"] += meta.check_conditions(
                [{"condition": condition, "error_message": error_message}]
            )

    def _element_identity(self) -> Identity:
        return Identity(f"check.{self._fix_name()}", True, None)

    def _terraform_fragment(self) -> dict[str, Any]:
        if not self._contents["assert"]:
            raise Problem("a check needs an assertion. Call add_assertion().").at(self._place())
        return {"check": {self._fix_name(): self._overridden(self._contents)}}
