"""`moved_from`, and the element that turns a stack's history into `moved` blocks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from cloudres_cdktf.config.blocks import bare, blocks
from cloudres_cdktf.config.naming import Ids, logical_id
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions import is_known
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.tree.base.assembly import Assembly, elements_of
from cloudres_cdktf.tree.base.element import TerraformElement, identities_of, is_ours
from cloudres_cdktf.tree.base.history import is_within
from cloudres_cdktf.tree.base.places import Place, checked_construct, place_of, stack_of
from cloudres_cdktf.tree.base.standins import redefines
from cloudres_cdktf.tree.elements.blocks import TerraformMoved
from cloudres_cdktf.tree.elements.stack import TerraformStack


def moved_from(construct: Construct, path: str) -> None:
    """Says where a construct used to be, as the ids below its stack, such as `"storage/db"`.

    Every resource and module in it keeps its object. If it moved several times, give the oldest path first.
    """
    place = place_of(checked_construct(construct))
    stack = stack_of(construct)
    if place.home is place:
        raise InputError(
            f"{place.path}: moved_from stays within a stack. To rename a stack, use `cloudres state move`."
        )
    earlier = _parsed(place, path)
    _refuse_second_claim(place, earlier)
    if len(earlier) > 1 and earlier[0] == place_of(stack).name and not _is_or_was(place, earlier[:1]):
        core.Annotations.of(construct).add_warning(
            f"moved_from takes a path below the stack. If {earlier[0]} is the stack's id, leave it out."
        )
    if stack.node.try_find_child(_MovedBlocks.ID) is None:
        _MovedBlocks(stack, _MovedBlocks.ID)
    place.record.history.add(place.ids, earlier)


def _parsed(place: Place, path: object) -> Ids:
    if not (isinstance(path, str) and is_known(path) and all(path.split("/"))):
        raise InputError(
            f'{place.path}: moved_from: expected the ids below the stack as plain text, such as "storage/db".'
        )
    earlier = tuple(path.split("/"))
    if earlier == place.ids:
        raise InputError(f"{place.path}: moved_from: {path} is where it is now. Give the path that it had.")
    return earlier


def _refuse_second_claim(place: Place, earlier: Ids) -> None:
    for other in place.record.history.claims.get(earlier, ()):
        if other == place.ids:
            raise InputError(f"{place.path}: moved_from was given {_text(earlier)} twice. Remove one call.")
        # A construct that was wrapped in another shares its old path with the wrapper.
        if not (is_within(other, place.ids) or is_within(place.ids, other)):
            raise InputError(
                f"{place.path}: moved_from: {_text(other)} also claims to come from {_text(earlier)}. "
                "If that was split up, give each part its own old path."
            )


def _is_or_was(place: Place, path: Ids) -> bool:
    return _exists(place.stack, path) or path in place.record.history.claims


def _exists(scope: Any, path: Ids) -> bool:
    for id in path:
        scope = scope.node.try_find_child(id)
        if scope is None:
            return False
    return True


def _text(path: Ids) -> str:
    return "/".join(path)


class _MovedBlocks(TerraformElement):
    """It is an element, so that a stock stack or App writes the blocks too."""

    ID = "__moved"

    def _terraform_fragment(self) -> dict[str, Any]:
        self._refuse_paths_in_use()
        elements = elements_of(self.cdktf_stack)
        stateful = [
            found for found in elements if isinstance(found, core.TerraformResource | core.TerraformModule)
        ]
        places = {
            str(identity.address): place_of(element)
            for element, identity in zip(stateful, identities_of(stateful), strict=True)
        }
        sources = self._other_moves(elements)
        owners = dict(places)
        moves = []
        for address, place in places.items():
            # Terraform takes one source for each address, so the old ones form a chain.
            declared = [address]
            while (source := sources.get(declared[0])) and source not in declared:
                declared.insert(0, source)
            earlier = [
                old for old in dict.fromkeys(_earlier_addresses(address, place)) if old not in declared
            ]
            for old in earlier:
                if (owner := owners.setdefault(old, place)) is not place:
                    raise SynthError(
                        f"{place.path}: moved_from says that it was {old}, which belongs to {owner.path}. "
                        "Correct the old path, or give that construct another id."
                    )
            moves += [{"from": old, "to": new} for old, new in pairwise([*earlier, declared[0]])]
        return {"moved": moves} if moves else {}

    def _refuse_paths_in_use(self) -> None:
        stack, history = self.cdktf_stack, self._tree_place.record.history
        for earlier, claimants in history.claims.items():
            for path in claimants:
                if is_within(path, earlier) or not _exists(stack, earlier):
                    continue
                problem = (
                    "These moves form a cycle, which Terraform cannot follow. Use new ids for them"
                    if _leads_back(history.moves, earlier, path)
                    else "Give what is there now another id, or correct the old path"
                )
                where = f"{place_of(stack).path}/{_text(path)}"
                raise SynthError(f"{where}: moved_from: {_text(earlier)} still exists. {problem}.")

    def _other_moves(self, elements: list[Any]) -> dict[str, str]:
        """The source of each address that `TerraformMoved`, `move_to` and the like lead to."""
        assembly = Assembly(self.cdktf_stack, may_link=False)
        return {
            bare(block.body.get("to")): bare(block.body.get("from"))
            for element in elements
            if isinstance(element, TerraformMoved)
            or (isinstance(element, core.TerraformResource) and element.has_resource_move())
            for block in blocks(assembly.fragment(element), "moved")
        }


def _leads_back(moves: dict[Ids, list[Ids]], start: Ids, goal: Ids) -> bool:
    reached = [start]
    for path in reached:
        reached += [step for step in moves.get(path, ()) if step not in reached]
    return goal in reached


def _earlier_addresses(address: str, place: Place) -> Iterator[str]:
    paths = place.record.history.earlier(place.ids)
    if paths and _has_own_names(place):
        raise SynthError(
            f"{place.path}: its stack has its own way to make logical ids, so moved_from cannot tell the old "
            "address. Use TerraformMoved."
        )
    for path in paths:
        yield f"{address.partition('.')[0]}.{logical_id(path)}"


def _has_own_names(place: Place) -> bool:
    stack = place.stack
    if is_ours(stack):
        return any(
            redefines(stack, TerraformStack, name) for name in ("get_logical_id", "_allocate_logical_id")
        )
    return bool(stack.get_logical_id(place.construct) != logical_id(place.ids))
