"""Builds function calls and attribute paths for `Fn`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions.capture import capture_argument, lift
from cloudres_cdktf.expressions.expressions import Expression, Formula, Symbolic, call_template, member_of
from cloudres_cdktf.expressions.references import is_known, type_of
from cloudres_cdktf.schema.model import DYNAMIC, Type

Functions = TypeVar("Functions")

_LITERALS = (str, int, float, list, tuple, dict)
_WANTS_LIST = {"Text": False, "Number": False, "Items": True, "Sequence[Any]": True}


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


def checks_arguments(functions: type[Functions]) -> type[Functions]:
    """Refuses, at the call, a literal of another shape than its parameter's annotation names."""
    for name, member in vars(functions).items():
        if isinstance(member, staticmethod):
            setattr(functions, name, staticmethod(_checked(member.__func__)))
    return functions


def _checked(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Any:
        annotations = function.__annotations__
        for name, value in [*zip(annotations, args, strict=False), *keywords.items()]:
            wants_list = _WANTS_LIST.get(annotations.get(name, ""))
            if wants_list is None or not (value is None or isinstance(value, _LITERALS)):
                continue
            if isinstance(value, list | tuple | dict):
                is_wrong = not wants_list and not isinstance(lift(value), Symbolic)
            else:
                is_wrong = value is None or (wants_list and is_known(value))
            if is_wrong:
                expected = "a list" if wants_list else "one value"
                raise InputError(
                    f"Fn.{function.__name__}: {name}: expected {expected}, got {type(value).__name__}."
                )
        return function(*args, **keywords)

    return checked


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
