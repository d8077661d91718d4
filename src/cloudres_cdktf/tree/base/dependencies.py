"""Turns what constructs depend on into `depends_on` within a stack, and into stack order across stacks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.expressions.expressions import Attribute, BareAddress, Code, by_token, expression_for
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.reports import Identity, Survey
from cloudres_cdktf.tree.base.places import Place, place_of

_ORDERED = (core.TerraformResource, core.TerraformDataSource, core.TerraformModule)

Waits = dict[Place, list[tuple[list[Place], list[Place]]]]
"""For each stack, groups of its elements that wait, each with the group that they wait for."""


class Dependency(BareAddress):
    """An element in `depends_on`. Its address is read late, so its logical id can still be overridden."""

    def __init__(self, element: Any) -> None:
        self.element = element
        self.uses = frozenset([element])
        self.keeper = place_of(element).keeper

    def render(self, renderer: Renderer) -> Code:
        if hasattr(self.element, "_terraform_address"):
            return Code(renderer.site.refer(self.element, ""), True)
        return Code(expression_for(self.element.fqn).resolve(renderer, True), True)


def within_stack(place: Place, depends_on: Sequence[str]) -> list[str] | None:
    """An element's `depends_on` as it is written. None if all of it became stack order."""
    kept = [entry for entry in depends_on if is_within_stack(place, entry)]
    return kept if kept or not depends_on else None


def is_within_stack(place: Place, entry: Any) -> bool:
    """Terraform cannot wait for another stack's element, so then this makes the whole stack wait."""
    if isinstance(entry, str) and (token := tokens.STRING.match(entry)):
        known = by_token.get(token[0])
        if known is None:
            return is_within_stack(place, host.origin(token[0]))
        entry = known.element if isinstance(known, Attribute | Dependency) else None
    other = None if entry is None or isinstance(entry, str) else place_of(entry).stack
    if other is None or other is place.stack:
        return True
    place.stack.add_dependency(other)
    return False


def settle(survey: Survey) -> Waits:
    """Orders the stacks by `node.add_dependency`, and gives what remains to be done within each."""
    waits: Waits = {}
    if not survey.dependencies:
        return waits
    places = [place_of(construct) for construct in survey.constructs]
    positions = {place: position for position, place in enumerate(places)}

    def below(top: Place) -> Iterator[Place]:
        if top not in positions:
            yield from map(place_of, host.survey(top.construct).constructs)
            return
        for position in range(positions[top], len(places)):
            if not places[position].is_within(top):
                return
            yield places[position]

    groups: dict[Place, dict[Place, list[Place]]] = {}

    def group(top: Place, without: Place | None) -> dict[Place, list[Place]]:
        if without is not None:
            return _by_stack(place for place in below(top) if not place.is_within(without))
        if top not in groups:
            groups[top] = _by_stack(below(top))
        return groups[top]

    for construct, dependencies in survey.dependencies:
        source = place_of(construct)
        for target in map(place_of, dependencies):
            # Where one holds the other, the inner part must not wait for itself.
            sources = group(source, target if target.is_within(source) else None)
            targets = group(target, source if source.is_within(target) else None)
            for home, waiting in sources.items():
                for other, awaited in targets.items():
                    if other is home:
                        waits.setdefault(home, []).append((waiting, awaited))
                    else:
                        home.stack.add_dependency(other.stack)
    return waits


def _by_stack(places: Iterator[Place]) -> dict[Place, list[Place]]:
    found: dict[Place, list[Place]] = {}
    for place in places:
        if place.home is not None:
            ordered = found.setdefault(place.home, [])
            if isinstance(place.construct, _ORDERED) or getattr(place.construct, "_is_ephemeral", False):
                ordered.append(place)
    return found


def write(
    configuration: dict[str, Any],
    waits: Sequence[tuple[list[Place], list[Place]]],
    identities: Mapping[Place, Identity],
) -> None:
    """Adds to each `depends_on`, whatever the element or an aspect has set there."""
    added: dict[str | None, dict[str | None, None]] = {}
    for waiting, awaited in waits:
        addresses = dict.fromkeys(
            identities[place].address for place in awaited if identities[place].is_written
        )
        for place in waiting if addresses else ():
            added.setdefault(identities[place].address, {}).update(addresses)
    for block in blocks(configuration, "resource", "data", "ephemeral", "module") if added else ():
        if block.address in added:
            block.body["depends_on"] = list(
                dict.fromkeys([*block.body.get("depends_on", ()), *added[block.address]])
            )
