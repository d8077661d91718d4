"""Checks the settings of a backend or a remote state against the struct that declares them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.expressions.capture import Problem, capture_loosely, lift, snake_case
from cloudres_cdktf.expressions.expressions import Symbolic
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.struct_table import STRUCT_NAMES, fields_of
from cloudres_cdktf.tree.base.meta import expect

_ANNOTATIONS: dict[str, tuple[Any, str]] = {
    "str": (str, "a string"),
    "bool": (bool, "a bool"),
    "float": (float, "a number"),
    "list[str]": (Sequence[str], "a list of strings"),
    "dict[str,str]": (Mapping[str, str], "a dict of strings"),
    "dict[str,Any]": (Mapping[str, Any], "a dict"),
    "Any": (object, "any value"),
}


def checked(struct: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are given, under Terraform's names."""
    fields = fields_of(struct)
    for name in given.keys() - fields.keys():
        raise Problem(f"unknown keyword. {suggestion(name, fields)}", f".{name}")
    values = {}
    for name, field in fields.items():
        try:
            if given.get(name) is not None:
                values[field.key] = _checked_value(field.type, given[name])
            elif field.required:
                raise Problem("a value is required.")
        except Problem as problem:
            raise problem.under(f".{name}") from None
    return values


class LateSignature:
    """As a function's `__wrapped__`, it gives `inspect` the settings as keywords, and only when asked."""

    def __init__(self, struct: str, *positional: str) -> None:
        self._struct, self._positional = struct, positional

    @property
    def __signature__(self) -> object:
        import inspect

        parameter = inspect.Parameter
        keywords = [
            parameter(name, parameter.KEYWORD_ONLY, default=parameter.empty if field.required else None)
            for name, field in fields_of(self._struct).items()
        ]
        return inspect.Signature(
            [*(parameter(name, parameter.POSITIONAL_OR_KEYWORD) for name in self._positional), *keywords]
        )


def with_snake_keys(value: Any) -> Any:
    """As CDKTF writes a hand-made provider's attributes, where only tags and environments keep their keys."""
    if type(value) is list:
        return [with_snake_keys(item) for item in value]
    if type(value) is not dict:
        return value
    return {
        snake_case(key): item if key in ("tags", "environment") else with_snake_keys(item)
        for key, item in value.items()
    }


def _checked_value(type_: str, value: Any) -> Any:
    if type_ in STRUCT_NAMES:
        entries = host.struct_entries(value)
        return checked(type_, expect(value, dict, f"a {type_} or a dict") if entries is None else entries)
    if type_ not in _ANNOTATIONS:
        return _workspaces(value)
    if not isinstance(lift(value), Symbolic):
        annotation, description = _ANNOTATIONS[type_]
        if isinstance(value, str) and type_ == "list[str]":
            raise Problem(f"expected {description}, got str.")
        expect(value, annotation, description)
    return capture_loosely(value)


def _workspaces(value: Any) -> Any:
    found = {key: getattr(value, key, None) for key in ("name", "prefix", "tags", "project")}
    if all(item is None for item in found.values()):
        raise Problem(
            f"expected a NamedRemoteWorkspace, a NamedCloudWorkspace or the like, got {type(value).__name__}."
        )
    return capture_loosely(found)
