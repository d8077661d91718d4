"""The `action_trigger` blocks in a resource's lifecycle."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, get_args

from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.expressions.capture import Problem, capture, copy_list, is_sequence
from cloudres_cdktf.expressions.expressions import BareAddress
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.places import Place, place_of

ACTIONS_SINCE = "1.14"

ActionEvent = Literal["before_create", "after_create", "before_update", "after_update"]


def trigger_block(resource: Place, events: Any, actions: Any, condition: Any) -> dict[str, Any]:
    block = {
        "events": list(dict.fromkeys(_listed("events", events, _event))),
        "actions": _listed("actions", actions, lambda action: _address(resource, action)),
    }
    if condition is None:
        return block
    condition = capture(condition)
    if type_of(condition).kind not in ("bool", "dynamic"):
        raise Problem("expected a condition, such as `size > 1`.", ".condition")
    return {**block, "condition": condition}


def _listed(name: str, items: Any, check: Callable[[Any], str]) -> list[str]:
    try:
        if not (is_sequence(items) and items):
            raise Problem("expected a list of at least one.")
        return copy_list(items, check)
    except Problem as problem:
        raise problem.under(f".{name}") from None


def _event(event: Any) -> str:
    if type(event) is not str or event not in get_args(ActionEvent):
        raise Problem(f"there is no such event. {suggestion(str(event), get_args(ActionEvent))}")
    return event


def _address(resource: Place, action: Any) -> str:
    if isinstance(action, str):
        return meta.address(action)
    if getattr(action, "_config_section", None) != "action":
        raise Problem(f"expected an action, got {type(action).__name__}.")
    place = place_of(action)
    if place.home is not resource.home:
        raise Problem(f"{place.path} is in another stack. Declare the action in this one.")
    if repeat := action._repeated_by():
        raise Problem(f"{place.path} has {repeat}. Give one of its instances, as in action[key].")
    return BareAddress("{0}", action._expression).token
