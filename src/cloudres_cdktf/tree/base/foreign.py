"""Answers what the core and other libraries ask of our values. On the Python core nothing asks."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.expressions import Ref
from cloudres_cdktf.expressions.callers import lines_above_bindings
from cloudres_cdktf.expressions.capture import camel_case
from cloudres_cdktf.expressions.expressions import NULL, Expression, Symbolic, by_token
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.expressions.portable import encode
from cloudres_cdktf.expressions.prebuilt import reference_for
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.hosts.standins import StandInType
from cloudres_cdktf.schema.model import DYNAMIC
from cloudres_cdktf.tree.base.dependencies import is_within_stack
from cloudres_cdktf.tree.base.places import place_of, stack_of
from cloudres_cdktf.tree.base.sites import StackSite


@host.handles("render")
def _render(token: str | float, scope: Any, may_link: bool, in_for_expression: bool, bare: bool) -> Any:
    renderer = Renderer(StackSite(stack_of(scope), may_link), in_for_expression)
    return by_token[token].resolve(renderer, bare)


@host.handles("constructed")
def _constructed(proxy: Any, construct: Any) -> None:
    """While its constructor ran in Node, a construct was known only by a proxy."""
    if place := vars(proxy).get("_tree_place"):
        place.construct, vars(construct)["_tree_place"] = construct, place


@host.handles("created")
def _created(instance: Any) -> None:
    """Our own elements note their line themselves."""
    if not isinstance(type(instance), StandInType) and isinstance(instance, Construct):
        vars(instance)["_source_lines"] = lines_above_bindings()


@host.handles("within")
def _within(element: Any, origins: list[Any]) -> list[bool]:
    return [is_within_stack(place_of(element), origin) for origin in origins]


@host.handles("sent")
def _sent(value: Any) -> Any:
    if isinstance(value, Symbolic) and isinstance(value, Ref | str | float | list | dict):
        return value
    if isinstance(value, Structured):
        return encode(value._as_fields())
    if isinstance(value, Symbolic | Expression | Fields):
        return encode(value)
    if isinstance(value, dict):
        return {key: _sent(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_sent(item) for item in value]
    entries = None if isinstance(value, str) else host.struct_entries(value)
    return value if entries is None else {camel_case(name): _sent(item) for name, item in entries.items()}


@host.handles("received")
def _received(value: Any) -> Any:
    """JavaScript's null is Terraform's."""
    if isinstance(value, dict):
        return {key: _received(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_received(item) for item in value]
    return Ref(DYNAMIC, NULL) if value is None else reference_for(value)
