"""`TerraformOutput`: a value that a stack shows, and that other configurations can read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.portable import fix_names
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.dependencies import within_stack
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import check_position, path_for
from cloudres_cdktf.tree.elements.named_values import (
    EPHEMERAL_SINCE,
    Condition,
    checked_options,
    with_constants,
)


class _Setting:
    """It reads as it was given, and is checked into the output's body."""

    def __init__(self, check: Any) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, output: Any, owner: type | None = None) -> Any:
        return self if output is None else output._given_settings.get(self._name)

    def __set__(self, output: Any, value: Any) -> None:
        with blaming(output._place, self._name):
            checked = None if value is None else self._check(value)
        fix_names(checked if self._name == "precondition" else "")
        output._given_settings[self._name] = value
        output._output_body[self._name] = None if checked == [] else checked


class TerraformOutput(TerraformElement, core.TerraformOutput, stands_for="TerraformOutput"):
    """A value that the stack keeps in its state, for `cloudres output` and other states to read."""

    _acts_as_stock = False
    _overrides_listed_as = "output"

    description: Any = _Setting(lambda value: meta.expect(value, str, "a str"))
    sensitive: Any = _Setting(lambda value: meta.expect(value, bool, "a bool"))
    depends_on: Any = _Setting(meta.check_depends_on)
    precondition: Any = _Setting(meta.check_conditions)

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        value: Any,
        depends_on: Sequence[core.ITerraformDependable | str] | None = None,
        description: str | None = None,
        precondition: Condition | Sequence[Condition] | None = None,
        sensitive: bool | None = None,
        static_id: bool | None = None,
        ephemeral: bool | None = None,
    ) -> None:
        check_position(self, scope, id)
        with blaming(lambda: path_for(self, scope, id)):
            checked_options(static_id=(static_id, bool), ephemeral=(ephemeral, bool))
        self._given_settings: dict[str, Any] = {}
        self._output_body: dict[str, Any] = {"ephemeral": ephemeral or None}
        self._join_stack(scope, id, None)
        self.value = value
        self.depends_on, self.precondition = depends_on, precondition
        self.description, self.sensitive = description, sensitive
        if static_id:
            self.static_id = True
        if ephemeral:
            self._tree_place.record.require(EPHEMERAL_SINCE)

    @classmethod
    def is_terraform_output(cls, x: Any) -> bool:
        """Whether `x` is an output, ours or the core's."""
        return isinstance(x, core.TerraformOutput)

    @property
    def value(self) -> Any:
        return capture(self._value)

    @value.setter
    def value(self, value: Any) -> None:
        with blaming(self._place, "value"):
            self._value = capture(value)
        fix_names(self._value)

    @property
    def static_id(self) -> bool:
        return self.friendly_unique_id == self._tree_place.id

    @static_id.setter
    def static_id(self, value: bool) -> None:
        if value:
            self.override_logical_id(self._tree_place.id)
        else:
            self.reset_override_logical_id()

    def _carry(self, expression: str) -> None:
        """Makes this the output through which other stacks read the expression."""
        self._value, self._source_lines = f"${{{expression}}}", ()

    def _element_identity(self) -> Identity:
        return Identity(f"output.{self._fix_name()}", True, None)

    def _own_attributes(self) -> Any:
        body = dict(self._output_body)
        if body["depends_on"]:
            body["depends_on"] = within_stack(self._tree_place, body["depends_on"])
        given = {name: value for name, value in body.items() if value is not None}
        return {"value": self._value, **with_constants(given, "description")}

    def _terraform_fragment(self) -> dict[str, Any]:
        return {"output": {self._fix_name(): self._overridden(self._written_attributes())}}
