"""`protect`, which the commands enforce from the record in each state."""

from __future__ import annotations

from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.tree.base.places import place_in_our_app


def protect(construct: Construct) -> None:
    """Has `cloudres` refuse a plan that deletes or replaces any resource at or below the construct.

    That holds even once the construct is renamed or gone. To lift it, remove the call and deploy.
    """
    place = place_in_our_app(construct, "protect")
    place.keeper.protected.add(place)
