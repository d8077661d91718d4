"""`TerraformStack`: one Terraform configuration, with its own state."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.naming import logical_id, short_hash
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions.capture import blaming, capture_raw
from cloudres_cdktf.expressions.portable import encode
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import node_id
from cloudres_cdktf.tree.base.assembly import Assembly, elements_of
from cloudres_cdktf.tree.base.element import identities_of
from cloudres_cdktf.tree.base.overrides import Overrides, with_override, without_removals
from cloudres_cdktf.tree.base.places import Place, check_position, place_in_our_app, place_of, stack_of
from cloudres_cdktf.tree.base.standins import StandIn
from cloudres_cdktf.tree.base.validation import validate_stack
from cloudres_cdktf.tree.elements.assumptions import note_stack
from cloudres_cdktf.tree.elements.backends import BACKENDS
from cloudres_cdktf.tree.elements.move_targets import TerraformResourceTargets
from cloudres_cdktf.tree.elements.outputs import TerraformOutput
from cloudres_cdktf.tree.elements.remote_states import reader_of

_NOT_IN_A_NAME = lazy_pattern(r"[*?\[\]{}!\s]")


class _StackState:
    """It is one attribute, so that a user's stack has the usual names to itself."""

    def __init__(self) -> None:
        self.dependencies: dict[Place, Any] = {}
        self.has_dependents = False
        self.move_targets: Any = None
        self.outputs: dict[str, TerraformOutput] = {}
        self.outputs_by_name: dict[str, str] = {}
        self.remote_states: dict[Place, Any] = {}


class TerraformStack(StandIn, core.TerraformStack, stands_for="TerraformStack"):
    """One Terraform configuration with a state of its own, which is planned and applied as a whole."""

    _override_tree: Overrides = {}  # noqa: RUF012

    def __init__(self, scope: Construct, id: str) -> None:
        check_position(self, scope, id)
        _check_name(id)
        self._stack_state = _StackState()
        self._join_tree(scope, id)
        note_stack(self)

    @classmethod
    def is_stack(cls, x: Any) -> bool:
        """Whether `x` is a stack, ours or the core's."""
        return isinstance(x, core.TerraformStack)

    @classmethod
    def of(cls, construct: Any) -> core.TerraformStack:
        """The stack that a construct is in."""
        stack: core.TerraformStack = stack_of(construct)
        return stack

    @property
    def dependencies(self) -> list[core.TerraformStack]:
        return list(self._stack_state.dependencies.values())

    @dependencies.setter
    def dependencies(self, stacks: Sequence[core.TerraformStack]) -> None:
        self._stack_state.dependencies = {}
        for stack in stacks:
            self.add_dependency(stack)

    def add_dependency(self, dependency: core.TerraformStack) -> None:
        """Deploys the other stack before this one."""
        if not isinstance(dependency, core.TerraformStack):
            raise InputError(
                f"{self._place()}: expected a stack to depend on, got {type(dependency).__name__}."
            )
        other, state = place_of(dependency), self._stack_state
        if other in state.dependencies:
            return
        if other is self._tree_place or (state.has_dependents and _reaches(other, self._tree_place)):
            raise SynthError(
                f"The stacks {self._place()} and {other.path} depend on each other, so neither can be "
                "deployed first. Move what they share into one of them, or into a third."
            )
        state.dependencies[other] = other.stack
        if isinstance(other.stack, StandIn):
            other.construct._stack_state.has_dependents = True

    def depends_on(self, stack: core.TerraformStack) -> bool:
        """Whether it depends on that stack, directly or through others."""
        # A stock stack asks this just before it comes to depend on this one.
        self._stack_state.has_dependents = True
        return _reaches(self._tree_place, place_of(stack))

    @property
    def move_targets(self) -> core.TerraformResourceTargets:
        state = self._stack_state
        targets: core.TerraformResourceTargets = state.move_targets or TerraformResourceTargets()
        state.move_targets = targets
        return targets

    @move_targets.setter
    def move_targets(self, targets: core.TerraformResourceTargets) -> None:
        self._stack_state.move_targets = targets

    def add_override(self, path: str, value: Any) -> None:
        """Sets a raw value at a dotted path of the stack's JSON. None removes the key."""
        with blaming(self._place, path):
            self._override_tree = with_override(self._override_tree, self._place(), path, capture_raw(value))

    @property
    def _raw_overrides(self) -> Any:
        return encode(without_removals(self._override_tree))

    def get_logical_id(self, tf_element: Any) -> str:
        """The name that an element's construct path gives it in this stack."""
        return self._allocate_logical_id(tf_element)

    def _allocate_logical_id(self, tf_element: Any) -> str:
        """It takes an element, or the node of any construct."""
        if isinstance(tf_element, core.TerraformElement):
            place = place_of(tf_element)
            ids = place.ids_below(place.home)
        else:
            ids = place_of(tf_element.scopes[-1]).ids_below(self._tree_place)
        return logical_id(ids) if ids else ""

    def all_providers(self) -> list[core.TerraformProvider]:
        """The provider constructs in the stack."""
        return _all_below(self, core.TerraformProvider)

    def has_resource_move(self) -> bool:
        """Whether a move was declared on any of its resources."""
        return any(
            isinstance(found, core.TerraformResource) and found.has_resource_move()
            for found in elements_of(self)
        )

    def ensure_backend_exists(self) -> core.TerraformBackend:
        """Its backend. If it has none, it gets the default local one."""
        backend: core.TerraformBackend = next(
            iter(_all_below(self, core.TerraformBackend)), None
        ) or default_backend(self)
        return backend

    def run_all_validations(self) -> None:
        """Runs the validations of every construct in it, and raises if any fails."""
        validate_stack(self, identities_of(_all_below(self, core.TerraformElement)))

    def prepare_stack(self) -> None:
        """Makes the default backend, and the links for what it reads from other stacks."""
        self.ensure_backend_exists()
        Assembly(self, may_link=True).render(elements_of(self))

    def to_terraform(self) -> Any:
        """Its Terraform JSON as it stands, without the steps that only a synthesis takes."""
        return Assembly(self, may_link=False).configuration(elements_of(self))

    def register_outgoing_cross_stack_reference(self, identifier: str) -> core.TerraformOutput:
        """The output that carries an expression to other stacks. It is made on first use."""
        state = self._stack_state
        if identifier not in state.outputs:
            output = TerraformOutput(self, f"cross-stack-output-{identifier}", value=None, sensitive=True)
            output._carry(identifier)
            state.outputs[identifier] = output
            rival = state.outputs_by_name.setdefault(output.friendly_unique_id, identifier)
            if rival != identifier:
                # Neither keeps the name, or a reader could take the one for the other from an older state.
                for shared in (rival, identifier):
                    naming = state.outputs[shared]._logical_naming
                    naming.fixed = f"{self.get_logical_id(state.outputs[shared])}_{short_hash(shared)}"
                self._tree_place.keeper.renamed_links += 1
        return state.outputs[identifier]

    def register_incoming_cross_stack_reference(
        self, from_stack: core.TerraformStack
    ) -> core.TerraformRemoteState:
        """The data source that reads another stack's state. It is made on first use."""
        producer, states = place_of(from_stack), self._stack_state.remote_states
        if producer not in states:
            backend, id = (
                producer.stack.ensure_backend_exists(),
                f"cross-stack-reference-input-{producer.path}",
            )
            is_stock = type(backend).__module__ == core.__name__
            states[producer] = (
                reader_of(backend, self, id)
                if is_stock
                else backend.get_remote_state_data_source(self, id, producer.path)
            )
        state: core.TerraformRemoteState = states[producer]
        return state


class Stage(Construct):
    """One copy of the stacks below it, whose names it starts. `net` in the stage `prod` is `prod-net`."""

    def __init__(self, scope: Construct, id: str) -> None:
        check_position(self, scope, id)
        _check_name(id)
        outer = place_in_our_app(scope, "the stage's name")
        if outer.home:
            raise InputError(f"{outer.path}/{id}: a Stage holds stacks, so it cannot be in one.")
        super().__init__(scope, id)
        outer.keeper.stages.add(place_of(self))


class Resource(StandIn, core.Resource, stands_for="Resource"):
    """A construct that knows its stack."""

    def __init__(self, scope: Construct, id: str) -> None:
        self._join_tree(scope, id)
        stack_of(self)

    @property
    def stack(self) -> core.TerraformStack:
        return TerraformStack.of(self)


def _check_name(id: str) -> None:
    if id in (".", "..") or os.sep in node_id(id):
        raise InputError(f"A stack's id names its folder, so it cannot be {id!r}.")
    if found := _NOT_IN_A_NAME.search(id):
        raise SynthError(
            f"The stack {id!r}: commands select stacks by pattern, so an id cannot hold {found[0]!r}."
        )


def default_backend(stack: Any) -> Any:
    return BACKENDS["LocalBackend"](stack)


def _all_below(stack: TerraformStack, kind: type) -> list[Any]:
    return [construct for construct in host.survey(stack).constructs if isinstance(construct, kind)]


def _reaches(start: Place, goal: Place) -> bool:
    seen, waiting = set(), [start]
    while waiting:
        for place in map(place_of, waiting.pop().stack.dependencies):
            if place is goal:
                return True
            if place not in seen:
                seen.add(place)
                waiting.append(place)
    return False
