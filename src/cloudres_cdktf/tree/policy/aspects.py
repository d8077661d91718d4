"""Aspects: functions or objects that visit every construct below a scope at synthesis."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.hosts.reports import Survey
from cloudres_cdktf.tree.base.places import Place, checked_construct, place_of

DEFAULT_PRIORITY = 500
GENERATION_LIMIT = 10
DEPTH_LIMIT = 100


class Visitor(Protocol):
    def visit(self, node: Any, /) -> None: ...


Aspect = Visitor | Callable[[Any], object]


class _Added(NamedTuple):
    aspect: Any
    priority: float

    def visited(self, place: Place) -> set[Place]:
        return place.keeper.visited.setdefault(id(self.aspect), (self.aspect, set()))[1]

    def visit_once(self, place: Place) -> None:
        if place in (visited := self.visited(place)):
            return
        visit = getattr(self.aspect, "visit", self.aspect)
        if callable(visit):
            visit(place.construct)
        else:
            host.visit(self.aspect, place.construct)
        visited.add(place)

    def visit_for_core(self, construct: Any) -> None:
        place = place_of(construct)
        if self.priority != DEFAULT_PRIORITY:
            raise SynthError(f"{place.path}: the core knows no priority of aspects. Use cloudres_cdktf.App.")
        self.visit_once(place)


class Aspects:
    """The aspects of one construct, which visit it and everything below it at synthesis."""

    def __init__(self, scope: Construct) -> None:
        self._scope = scope

    @classmethod
    def of(cls, scope: Any) -> Aspects:
        """The aspects that visit this construct and all below it."""
        return cls(checked_construct(scope))

    def add(self, aspect: Aspect, *, priority: float = DEFAULT_PRIORITY) -> None:
        """An aspect of lower priority has visited the whole app before one of higher priority starts."""
        if isinstance(aspect, type) or not (callable(aspect) or hasattr(aspect, "visit")):
            raise InputError("An aspect is a function, or an instance of a class with a visit(node) method.")
        if type(priority) not in (int, float) or not priority >= 0:
            raise InputError("An aspect's priority is a number that is not negative.")
        host.add_aspect(self._scope, _Added(aspect, priority))

    @property
    def all(self) -> list[Aspect]:
        return [added.aspect for added in _as_added(host.aspects_of(self._scope))]


def run_aspects(top: Any) -> Survey:
    """Runs those of `top` and below, until each has visited all that it covers. Gives the tree then."""
    generations: dict[float, int] = {}
    while True:
        survey = host.survey(top)
        waiting = min(_unvisited(survey), key=lambda pair: pair[0].priority, default=None)
        if waiting is None:
            return survey
        added, place = waiting
        generations[added.priority] = generations.get(added.priority, 0) + 1
        if generations[added.priority] > GENERATION_LIMIT:
            raise _endless(place)
        _walk(place_of(top), _as_added(host.aspects_of(top)), added.priority, 0)


def _walk(place: Place, aspects: list[_Added], priority: float, depth: int) -> None:
    """From the top down; at one construct, the aspects of outer scopes come first."""
    if depth > DEPTH_LIMIT:
        raise _endless(place)
    for added in sorted(aspects, key=lambda added: added.priority):
        if added.priority <= priority:
            added.visit_once(place)
    for child, own in host.children(place.construct):
        _walk(place_of(child), aspects + _as_added(own), priority, depth + 1)


def _unvisited(survey: Survey) -> Iterator[tuple[_Added, Place]]:
    own = {place_of(scope): _as_added(aspects) for scope, aspects in survey.aspects}
    covering: dict[Place | None, list[_Added]] = {}
    for place in map(place_of, survey.constructs if own else ()):
        covering[place] = aspects = covering.get(place.parent, []) + own.get(place, [])
        yield from ((added, place) for added in aspects if place not in added.visited(place))


def _as_added(aspects: Sequence[Any]) -> list[_Added]:
    """Those that were added through the core have no priority."""
    return [found if isinstance(found, _Added) else _Added(found, DEFAULT_PRIORITY) for found in aspects]


def _endless(place: Place) -> SynthError:
    return SynthError(
        f"{place.path[:200]}: aspects keep making constructs for those that they made. Aspects visit new "
        "constructs too, so have the aspect skip the ones that it makes."
    )
