"""A stack as the place that values are written for, and how it reads the elements of other stacks."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.expressions import Expression
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.tree.base.places import Place, place_of


class StackSite:
    def __init__(self, stack: Any, may_link: bool) -> None:
        self.place = place_of(stack)
        self.stack = self.place.stack
        self.may_link = may_link

    def require(self, version: str) -> None:
        self.place.record.require(version)

    def refer(self, element: Any, path: str) -> str:
        expression: str = element._terraform_address() + path
        producer = element._tree_place.home
        if producer is self.place:
            return expression
        # As in CDKTF, only the pass that prepares the stacks adds to them.
        if not self.may_link and (producer, expression) not in self.place.record.links:
            return expression
        return _read(*link(producer, self.place, expression))


def renderer_for(stack: Any, *, may_link: bool) -> Renderer:
    return Renderer(StackSite(stack, may_link))


def link(producer: Place, reader: Place, expression: str) -> tuple[Any, Any]:
    """The remote state and the output that carry an expression. Either stack may be a stock one."""
    links = reader.record.links
    if (producer, expression) not in links:
        if producer.app is not reader.app:
            raise SynthError(
                f"{reader.path} reads {expression} of {producer.path}, which is in another App. "
                "Put both stacks in one App, or read its output with a DataTerraformRemoteState."
            )
        reader.stack.add_dependency(producer.stack)
        output = producer.stack.register_outgoing_cross_stack_reference(expression)
        state = reader.stack.register_incoming_cross_stack_reference(producer.stack)
        links[producer, expression] = state, output
    return links[producer, expression]


class LinkedValue(Expression):
    """The output's name is read late, since it changes if another one would have the same."""

    def __init__(self, state: Any, output: Any) -> None:
        self._parts = state, output
        self.keeper = place_of(state).keeper

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        code = _read(*self._parts)
        return code if bare else f"${{{code}}}"


def _read(state: Any, output: Any) -> str:
    return f"data.terraform_remote_state.{state.friendly_unique_id}.outputs.{output.friendly_unique_id}"
