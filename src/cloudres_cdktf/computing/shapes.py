"""What a function's annotations say of its values. A shape is what `program.conformed` takes."""

from __future__ import annotations

import inspect
import typing
from collections import abc
from types import FunctionType, SimpleNamespace, UnionType
from typing import Any

from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

_KINDS: dict[object, str] = {
    **{kind: kind.__name__ for kind in (str, int, float, bool, list, tuple, set, dict)},
    **{frozenset: "set", abc.Set: "set", abc.Sequence: "list", abc.Mapping: "dict"},
}
_SCALARS = {"str": STRING, "int": NUMBER, "float": NUMBER, "bool": BOOL}


def shapes_of(function: FunctionType, count: int) -> tuple[list[list[str]], list[str]]:
    """Those of that many arguments, and that of the result."""
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        bound = signature.bind(*range(count))
    except TypeError as error:
        raise Problem(f"`{function.__name__}` cannot take these arguments: {error}.") from None
    names = [name for name, at in bound.arguments.items() for _ in (at if isinstance(at, tuple) else [at])]
    arguments = [_shape(_evaluated(signature.parameters[name].annotation, function)) for name in names]
    return arguments, _shape(_evaluated(signature.return_annotation, function))


def terraform_type(shape: list[str]) -> Type:
    if not shape:
        return DYNAMIC
    kind, inner = shape[0], terraform_type(shape[1:])
    collections = {"dict": Type("map", inner), "set": Type("set", inner), "optional": inner}
    return {**_SCALARS, **collections}.get(kind, Type("list", inner))


def _evaluated(annotation: object, function: FunctionType) -> object:
    holder = SimpleNamespace(__annotations__={"value": annotation})
    try:
        return typing.get_type_hints(holder, inspect.unwrap(function).__globals__)["value"]
    except NameError:  # It is imported for type checkers only.
        return Any


def _shape(annotation: object) -> list[str]:
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, UnionType):
        others = [each for each in arguments if each is not type(None)]
        return ["optional", *_shape(others[0])] if len(others) == 1 else []
    kind = "dict" if typing.is_typeddict(annotation) else _KINDS.get(origin)
    if kind is None:
        return []
    items = set(arguments[-1:] if kind == "dict" else arguments) - {...}
    return [kind, *(_shape(items.pop()) if len(items) == 1 else ())]
