"""Where each construct is in the tree, and what synthesis remembers about its stack and its app.

All of it hangs on the constructs themselves, so it goes when the app does.
"""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.config.context import SETTINGS, read_setting
from cloudres_cdktf.config.naming import Ids
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions.expressions import Keeper
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.base.history import History


class AppRecord(Keeper):
    def __init__(self) -> None:
        super().__init__()
        self.visited: dict[int, tuple[Any, set[Place]]] = {}
        """By each aspect's id: the aspect, and where it has been."""
        self.renamed_links = 0
        self.has_provider_rules = False
        self.last_steps: set[Any] = set()
        """Functions that are given the synthesized stacks, once the policies have judged them."""
        self.stages: set[Place] = set()
        self.protected: set[Place] = set()
        self.policies: dict[Place, list[Any]] = {}
        self.waivers: dict[Place, list[tuple[Any, str]]] = {}
        self.tags: dict[Place, list[Any]] = {}
        """Each of these three by the scope that it was given to, in the order of the calls."""


class StackRecord:
    def __init__(self) -> None:
        self.minimum_version: tuple[int, ...] = ()
        self.version_constraints: dict[str, list[str]] = {}
        """What its provider constructs were given, by provider."""
        self.links: dict[tuple[Place, str], tuple[Any, Any]] = {}
        """The remote state and the output through which it reads another stack's expression."""
        self.backend_as_read: Any = None
        self.history = History()
        self.assumptions: dict[tuple[str, int], Any] = {}
        """The outputs that check an `if reference:`, by its file and line."""

    def require(self, version: str) -> None:
        self.minimum_version = max(self.minimum_version, tuple(map(int, version.split("."))))


class Place:
    __slots__ = ("construct", "home", "id", "keeper", "parent", "path", "record", "root")
    record: StackRecord
    """Only within a stack."""

    def __init__(self, construct: Any, parent: Place | None, id: str) -> None:
        self.construct, self.parent, self.id = construct, parent, id
        self.path: str = f"{parent.path}/{id}" if parent and parent.path else id
        self.root: Place = parent.root if parent else self
        self.keeper: AppRecord = parent.keeper if parent else AppRecord()
        self.home: Place | None = None
        """The stack's own place."""
        if isinstance(construct, core.TerraformStack):
            self.home, self.record = self, StackRecord()
        elif parent and parent.home:
            self.home, self.record = parent.home, parent.record

    @property
    def app(self) -> Any:
        return self.root.construct

    @property
    def stack(self) -> Any:
        return self.home and self.home.construct

    @property
    def name(self) -> str:
        """Of a stack: its id, after those of the stages that it is in."""
        stages = [place.id for place in self.upwards() if place in self.keeper.stages]
        return "-".join([*reversed(stages), self.id])

    @property
    def ids(self) -> Ids:
        """Those below its stack."""
        return tuple(self.ids_below(self.home))

    def ids_below(self, top: Place | None) -> list[str]:
        """The ids from just below `top` down to here."""
        ids, place = [], self
        while place is not top and place.parent is not None:
            ids.append(place.id)
            place = place.parent
        return ids[::-1]

    def upwards(self) -> list[Place]:
        """This place, and then each of its scopes."""
        places = [self]
        while parent := places[-1].parent:
            places.append(parent)
        return places

    @property
    def is_in_our_app(self) -> bool:
        """Another App synthesizes in the core, which knows nothing of policies and tags."""
        return hasattr(type(self.app), "_synthesize_and_publish")

    def is_within(self, top: Place) -> bool:
        place: Place | None = self
        while place is not None and place is not top:
            place = place.parent
        return place is top


def place_of(construct: Any) -> Place:
    place: Place | None = construct.__dict__.get("_tree_place")
    if place is None:
        construct = host.canonical(construct)
        place = vars(construct).get("_tree_place")
    if place is None:
        scope, id = host.locate(construct)
        place = vars(construct)["_tree_place"] = Place(
            construct, None if scope is None else place_of(scope), id
        )
    return place


def place_in_our_app(construct: Any, feature: str) -> Place:
    place = place_of(checked_construct(construct))
    if not place.is_in_our_app:
        raise SynthError(f"{place.path or 'App'}: this App would ignore {feature}. Use cloudres_cdktf.App.")
    return place


def stack_of(construct: Any) -> Any:
    place = place_of(checked_construct(construct))
    if place.stack is None:
        raise SynthError(f"{place.path or 'The App'} is in no stack. Use a TerraformStack as its scope.")
    return place.stack


def context(construct: Any, key: str) -> Any:
    found = construct.node.try_get_context(key)
    return read_setting(key, found) if key in SETTINGS else found


def path_for(kind: object, scope: Any, id: Any) -> str:
    """The path that a construct is about to have."""
    check_position(kind, scope, id)
    return f"{place_of(scope).path}/{id}".removeprefix("/")


def check_position(kind: object, scope: Any, id: Any) -> None:
    if not (isinstance(id, str) and host.is_construct(scope)):
        raise InputError(
            f"{type(kind).__name__}: expected a scope and a string id, got {type(scope).__name__} and "
            f"{type(id).__name__}."
        )


def checked_construct(value: Any) -> Any:
    if not host.is_construct(value):
        raise InputError(f"Expected a construct, got {type(value).__name__}.")
    return value
