"""The Node halves of our objects. They hold nothing: each member that Python defines is forwarded to it."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts.jsii import assembly, kernel, wire
from cloudres_cdktf.hosts.jsii.start import core
from cloudres_cdktf.hosts.reports import OMITTED

# Members of the core that jsii does not show.
_HIDDEN_METHODS = {
    "TerraformIterator": {
        "_getForEachExpression": "_for_each",
        "_getKey": "_each_key",
        "_getValue": "_each_value",
    },
    "TerraformAsset": {"onSynthesize": "_write_into_output"},
}
_HIDDEN_PROPERTIES = {"TerraformStack": {"rawOverrides": "_raw_overrides"}}

_declared: dict[str, type] = {}


def declare(stand_in: Any, name: str) -> None:
    stand_in.__jsii_type__ = stand_in.__jsii_declared_type__ = f"{assembly.NAME}.{name}"
    _declared[stand_in.__jsii_type__] = stand_in


def declare_plain(subclass: Any) -> None:
    """jsii searches a class for overrides at every construction, unless the class says that it has none."""
    subclass.__jsii_declared_type__ = subclass.__jsii_type__


@kernel.in_turn
def adopt(instance: object, *args: Any) -> None:
    _forward(instance.__jsii_type__)  # type: ignore[attr-defined]
    wire.create(instance, *args)


def join(construct: Any, scope: Any, id: str, validate: Callable[[], list[str]] | None = None) -> None:
    if validate:
        vars(construct)["_validate_for_core"] = validate
    adopt(construct, scope, id, *[True] * bool(validate))


@kernel.in_turn
@cache
def _forward(jsii_type: str) -> None:
    stand_in, name = _declared[jsii_type], jsii_type.partition(".")[2]
    methods, properties = dict(_HIDDEN_METHODS.get(name, {})), dict(_HIDDEN_PROPERTIES.get(name, {}))
    stock = getattr(core, name)
    ours = {member for base in stand_in.__mro__ if base not in stock.__mro__ for member in vars(base)}
    # The core builds an iterator's expressions from its three hidden methods.
    for base in () if name == "TerraformIterator" else stock.__mro__:
        for member in ours & vars(base).keys():
            found = vars(base)[member]
            if js_name := getattr(getattr(found, "fget", found), "__jsii_name__", None):
                (properties if isinstance(found, property) else methods)[js_name] = member
    wire.call("forward", name, methods, properties)


def _received(value: Any) -> Any:
    return None if value is OMITTED else wire.handlers["received"](value)


def _sent(value: Any) -> Any:
    return OMITTED if value is None else wire.handlers["sent"](value)


@wire.handles("get")
def _get(target: Any, name: str) -> Any:
    return _sent(getattr(target, name))


@wire.handles("set")
def _set(target: Any, name: str, value: Any) -> None:
    setattr(target, name, _received(value))


@wire.handles("invoke")
def _invoke(target: Any, name: str, args: list[Any]) -> Any:
    result = getattr(target, name)(*map(_received, args))
    if name == "to_terraform" and isinstance(result, dict) and wire.is_cores_own_run():
        _refuse_inexact_defaults(target, result)
    return _sent(result)


def _refuse_inexact_defaults(target: Any, fragment: dict[str, Any]) -> None:
    """A default is not a template, so there the stand-in for a large number would mean something else."""
    for name, body in fragment.get("variable", {}).items():
        if json.dumps(wire.EXACT)[1:-1] in wire.pack(body.get("default"))[0]:
            place = target.node.path + (f"/{name}" if isinstance(target, core.TerraformStack) else "")
            raise SynthError(f"{place}: the core would change this default. Use cloudres_cdktf.App.")
