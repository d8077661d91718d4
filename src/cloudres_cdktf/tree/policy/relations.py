"""Which elements of a stack refer to which."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cloudres_cdktf.config.values.references import addresses_in, code_in

if TYPE_CHECKING:
    from cloudres_cdktf.tree.policy.policies import PolicyElement

# What they name does not say what the element is about.
_UNRELATED = ("depends_on", "lifecycle", "provisioner", "connection")


class Relations:
    """Worked out for the whole stack, when a policy first asks."""

    def __init__(self, locals_: Mapping[str, Any]) -> None:
        self.elements: list[PolicyElement] = []
        self._locals = locals_

    @cached_property
    def outgoing(self) -> dict[PolicyElement, list[PolicyElement]]:
        positions = {element.address: position for position, element in enumerate(self.elements)}
        found = {}
        for element in self.elements:
            used = self._used_by({key: item for key, item in element._body.items() if key not in _UNRELATED})
            found[element] = [
                self.elements[at] for at in sorted(positions[a] for a in used if a in positions)
            ]
        return found

    @cached_property
    def incoming(self) -> dict[PolicyElement, list[PolicyElement]]:
        found: dict[PolicyElement, list[PolicyElement]] = {element: [] for element in self.elements}
        for element, others in self.outgoing.items():
            for other in others:
                found[other].append(element)
        return found

    def _used_by(self, value: Any) -> set[str]:
        found: set[str] = set()
        pending = [value]
        while pending:
            used = {address for code in code_in(pending.pop()) for address in addresses_in(code)} - found
            found |= used
            pending += (self._locals.get(each[6:]) for each in used if each.startswith("local."))
        return found
