"""The base of our constructs, each of which takes the place of one of the core's."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cloudres_cdktf.bindings.copies import is_copy
from cloudres_cdktf.common.reprs import labelled
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.reports import node_id
from cloudres_cdktf.hosts.standins import StandInType
from cloudres_cdktf.tree.base import (
    foreign,  # noqa: F401  # Both act when they are imported.
    tracebacks,  # noqa: F401  # Both act when they are imported.
)
from cloudres_cdktf.tree.base.places import Place, check_position, place_of


class ConstructType(StandInType):
    def __instancecheck__(cls, instance: Any) -> bool:
        return super().__instancecheck__(instance) or is_copy(type(instance), cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return super().__subclasscheck__(subclass) or is_copy(subclass, cls)

    if not TYPE_CHECKING:

        def __call__(cls, /, *args, **keywords):
            """A construct whose constructor fails is taken out of the tree again."""
            construct = cls.__new__(cls, *args, **keywords)
            try:
                construct.__init__(*args, **keywords)
            except Exception:
                place = vars(construct).get("_tree_place")
                if place and place.parent:
                    place.parent.construct.node.try_remove_child(place.id)
                raise
            return construct


class StandIn(metaclass=ConstructType):
    """It comes before the core's class among the bases, and `_join_tree` replaces its constructor."""

    _tree_place: Place

    def _join_tree(self, scope: Any, id: str, validate: Callable[[], list[str]] | None = None) -> None:
        check_position(self, scope, id)
        self._join_under(place_of(scope), id, validate)

    def _join_under(self, parent: Place, id: str, validate: Callable[[], list[str]] | None) -> None:
        host.join(self, parent.construct, id, validate)
        vars(self)["_tree_place"] = Place(self, parent, node_id(id))

    def __repr__(self) -> str:
        place = vars(self).get("_tree_place")
        return labelled(self, place.path) if place and place.path else super().__repr__()

    def _place(self) -> str:
        return self._tree_place.path


def redefines(instance: object, base: type, method: str) -> bool:
    """Whether the user's subclass has its own version of one of our methods."""
    return getattr(type(instance), method) is not getattr(base, method)
