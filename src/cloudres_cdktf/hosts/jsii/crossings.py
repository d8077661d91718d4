"""Keeps values exact on their way to and from prebuilt providers and the core's own classes."""

from __future__ import annotations

import copy
import re
import sys
from collections.abc import Callable
from typing import Any

import jsii
from jsii import _kernel

from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.jsii import wire
from cloudres_cdktf.hosts.jsii.sendables import SendableStruct
from cloudres_cdktf.hosts.jsii.start import core

# What other classes are given, such as an app's context, is not written for Terraform.
_WRITERS = (core.TerraformElement, core.ComplexObject, core.TerraformStack, core.Fn, core.Op)
_TYPED_BY_SCHEMA = (core.TerraformResource, core.TerraformDataSource, core.ComplexObject)
_ADDRESSES = ("fqn", "toString")
_QUALIFIERS = re.compile(r"typing\.|builtins\.|Optional|[\[\]'\" ]")
_NULL_DEPTHS = {"Any": 1, "SequenceAny": 1, "Mappingstr,Any": 2}
"""From which depth a None is null, by the annotation. Above it, and under any other, it means unset."""

_send, _receive = _kernel._make_reference_for_native, _kernel._recursize_dereference


def _sent(of: Any, value: Any) -> Any:
    if isinstance(value, str):
        return wire.narrowed(value)
    if isinstance(value, SendableStruct):
        return value.__jsii_ref__
    if isinstance(value, dict):
        value = {wire.narrowed(key): item for key, item in dict.items(value)}
    return _send(of, value)


def _received(of: Any, value: Any) -> Any:
    value = _receive(of, value)
    if type(value) is str:
        value = tokens.widened(value)
    elif type(value) is dict:
        value = {tokens.widened(key): item for key, item in value.items()}
    return wire.handlers["token"](value) if "token" in wire.handlers else value


def _exact(value: Any, null_depth: float) -> Any:
    """With a token for each part that jsii would drop or round."""
    if (value is None and null_depth <= 0) or (type(value) is int and abs(value) > wire.SAFE_INTEGER):
        return wire.handlers["exact"](value)
    if type(value) is dict:
        return {key: _exact(item, null_depth - 1) for key, item in value.items()}
    if type(value) is list:
        return [_exact(item, null_depth - 1) for item in value]
    if hasattr(type(value), "__jsii_name_mapping__") and hasattr(value, "_values"):
        value = copy.copy(value)
        value._values = _exact_arguments(type(value).__init__, value._values)
    return value


def _exact_arguments(function: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    annotations = getattr(function, "__annotations__", {})

    def null_depth(name: str) -> float:
        is_collection = type(arguments[name]) in (dict, list)
        annotation = _QUALIFIERS.sub("", str(annotations.get(name))) if is_collection else ""
        return _NULL_DEPTHS.get(annotation, float("inf"))

    return {name: _exact(value, null_depth(name)) for name, value in arguments.items()}


def _for_generated_caller(target: Any, args: list[Any] | None) -> list[Any] | None:
    """The method that jsii generated passes its parameters in their order, and has their annotations."""
    owner = target if isinstance(target, type) else type(target)
    if not (args and "exact" in wire.handlers and issubclass(owner, _WRITERS)):
        return args
    code = sys._getframe(2).f_code
    members = (vars(base).get(code.co_name) for base in owner.__mro__)
    functions = (getattr(member, "fset", None) or getattr(member, "__func__", member) for member in members)
    function = next((found for found in functions if getattr(found, "__code__", None) is code), None)
    names = code.co_varnames[1 : code.co_argcount]
    named = {names[index] if index < len(names) else str(index): value for index, value in enumerate(args)}
    return list(_exact_arguments(function, named).values()) if function else args


def _result(value: Any, member: str, *, is_typed: bool = False) -> Any:
    if isinstance(value, str) and member in _ADDRESSES:
        return str.__str__(value)
    is_anonymous = type(value).__module__.startswith("jsii.") or type(value).__name__ == "_IResolvableProxy"
    if "token" in wire.handlers and is_anonymous and value.__jsii_ref__.ref.startswith("Object@"):
        return wire.handlers["resolvable"](value)
    return wire.handlers["string"](value) if is_typed and "token" in wire.handlers else value


def _calling(call: Callable[..., Any]) -> Callable[..., Any]:
    return lambda target, member, args=None: _result(
        call(target, member, _for_generated_caller(target, args)), member
    )


def watch() -> None:
    create, get, set_ = jsii.create, jsii.get, jsii.set

    def get_reference(target: Any, name: str) -> Any:
        return _result(get(target, name), name, is_typed=isinstance(target, _TYPED_BY_SCHEMA))

    wrappers = {
        "create": lambda klass, made, args=None: create(klass, made, _for_generated_caller(klass, args)),
        "set": lambda target, name, value: set_(target, name, *_for_generated_caller(target, [value]) or ()),
        "get": get_reference,
        "invoke": _calling(jsii.invoke),
        "sinvoke": _calling(jsii.sinvoke),
    }
    for name, wrapper in wrappers.items():
        setattr(jsii, name, wrapper)
    vars(_kernel).update(_make_reference_for_native=_sent, _recursize_dereference=_received)
