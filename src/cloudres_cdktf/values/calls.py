"""Builds function calls and attribute paths for `Fn`."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.schema.model import DYNAMIC, Type
from cloudres_cdktf.values.capture import capture_argument, lift
from cloudres_cdktf.values.expressions import Expression, Formula, Symbolic, call_template, member_of
from cloudres_cdktf.values.references import type_of


def call(function: str, *arguments: Any, more: Any = (), needs: str | None = None) -> Formula:
    """`more` holds the variadic arguments: a list, or a reference to one."""
    place = f"Fn.{function}"
    fixed = [capture_argument(argument, place) for argument in arguments]
    rest = capture_argument(more, place)
    if isinstance(rest, Symbolic) or (isinstance(rest, str) and "TfToken" in rest):
        return Formula(call_template(function, len(fixed) + 1)[:-1] + "...)", *fixed, rest, needs=needs)
    if not isinstance(rest, list):
        raise InputError(f"{place}: expected a list of arguments, got {type(more).__name__}.")
    return Formula(call_template(function, len(fixed) + len(rest)), *fixed, *rest, needs=needs)


def is_splat(key: Any) -> bool:
    return type(key) is str and key == "*"


def follow(target: Expression, key: Any) -> Expression:
    if is_splat(key):
        return Formula("{0:p}[*]", target)
    if type(key) is str and "{" not in key:
        return member_of(target, key)
    return Formula("{0:p}[{1}]", target, capture_argument(key, "Fn.lookup"))


def item_type(collection: Any) -> Type:
    return type_of(lift(collection)).element or DYNAMIC
