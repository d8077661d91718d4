"""Runs the function in function.json beside this file, for Terraform's `external` provider.

This file is copied into a stack's folder. It needs only the standard library, of Python 3.8 or newer.
"""

from __future__ import annotations
import __future__

import ast
import json
import linecache
import math
import os
import sys
import traceback
from collections.abc import Mapping
from typing import Any

_SCALARS: dict[str, Any] = {"str": str, "int": int, "float": (int, float), "bool": bool}


class MismatchError(Exception):
    """Its message names types, never values, so it can be shown for secrets too."""


def define(part: Mapping[str, Any], namespace: dict[str, Any]) -> Any:
    """The function of a part's source. Its defaults were evaluated at synthesis, and are parts themselves."""
    is_lambda = part["name"] == "<lambda>"
    tree: Any = ast.parse(f"({part['source']})", mode="eval") if is_lambda else ast.parse(part["source"])
    arguments = (tree.body if is_lambda else tree.body[0]).args
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    ast.increment_lineno(tree, part["line"] - 1)
    code = compile(tree, part["file"], "eval" if is_lambda else "exec", __future__.annotations.compiler_flag)
    defined: dict[str, Any] = {}
    return eval(code, namespace, defined) or defined[part["name"]]


def rebuild(parts: list[dict[str, Any]]) -> Any:
    """The first part, with all that it uses."""
    values = []
    for part in parts:
        namespace: dict[str, Any] = {}
        exec(part.get("imports", ""), namespace)
        values.append(define(part, namespace) if "source" in part else eval(part["value"], namespace))
    for index, part in enumerate(parts):
        if "source" in part:
            function = values[index]
            function.__globals__.update({name: values[at] for name, at in part["names"].items()})
            function.__defaults__ = tuple(values[at] for at in part["defaults"])
            function.__kwdefaults__ = {name: values[at] for name, at in part["keywords"].items()}
            _show_in_tracebacks(part)
    return values[0]


def _show_in_tracebacks(part: Mapping[str, Any]) -> None:
    cached: Any = linecache.cache.setdefault(part["file"], (0, None, [], part["file"]))
    lines, own, start = cached[2], part["source"].split("\n"), part["line"] - 1
    lines += ["\n"] * (start + len(own) - len(lines))
    lines[start : start + len(own)] = [f"{line}\n" for line in own]


def conformed(value: Any, shape: list[str], place: str, is_result: bool) -> Any:
    """`shape` has an annotation's kinds from the outside in, such as `["optional", "list", "str"]`."""
    kind, inner = (shape[0], shape[1:]) if shape else ("", [])
    if kind == "optional":
        return None if value is None else conformed(value, inner, place, is_result)
    if isinstance(value, dict) and kind in ("", "dict"):
        if not all(isinstance(key, str) for key in value):
            raise MismatchError(f"{place} is a dict whose keys are not all strings.")
        return {key: conformed(item, inner, f"an item of {place}", is_result) for key, item in value.items()}
    is_sequence = isinstance(value, (list, tuple)) and kind in ("", "list", "tuple", "set")
    if is_sequence or (isinstance(value, (set, frozenset)) and kind == "set"):
        items = [conformed(item, inner, f"an item of {place}", is_result) for item in value]
        if is_result:
            return sorted(items, key=json.dumps) if kind == "set" else items
        return {"set": set, "tuple": tuple}.get(kind, list)(items)
    found = "None" if value is None else type(value).__name__
    if kind and not (
        isinstance(value, _SCALARS.get(kind, ())) and isinstance(value, bool) == (kind == "bool")
    ):
        raise MismatchError(f"{place} is {found}, and its annotation says {kind}.")
    if not (value is None or isinstance(value, (str, int, float))):
        raise MismatchError(f"{place} is {found}, and Terraform has no such value.")
    if is_result and isinstance(value, (int, float)) and not (abs(value) < 2**512 and math.isfinite(value)):
        raise MismatchError(f"{place} is NaN, or too large a number for Terraform.")
    return value


def _report(error: BaseException, is_secret: bool) -> str:
    trace = error.__traceback__ and error.__traceback__.tb_next
    if not is_secret:
        return "".join(traceback.format_exception(type(error), error, trace))
    frames = "".join(traceback.format_tb(trace))
    return (
        f"Traceback (most recent call last):\n{frames}"
        f"{type(error).__name__}: (its message is hidden, since an argument is sensitive)"
    )


def main() -> None:
    query = json.loads(sys.stdin.buffer.read())
    with open(os.path.join(os.path.dirname(__file__), "function.json"), "rb") as file:
        shipped = json.load(file)
    is_secret = query["sensitive"] == "true"
    # What the function or its child processes print must not be taken for the answer, or show a secret.
    answer, errors = (os.fdopen(os.dup(stream), "w", encoding="utf-8") for stream in (1, 2))
    printed = os.open(os.devnull, os.O_WRONLY) if is_secret else 2
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    name = shipped["parts"][0]["name"]
    with answer, errors:
        try:
            arguments = [
                conformed(value, shipped["arguments"][index], f"argument {index + 1}", False)
                for index, value in enumerate(json.loads(query["arguments"]))
            ]
            result = rebuild(shipped["parts"])(*arguments)
            json.dump({"value": json.dumps(conformed(result, shipped["result"], "the result", True))}, answer)
            return
        except MismatchError as error:
            print(f"{name}: {error}", file=errors)
        except BaseException as error:
            print(_report(error, is_secret), file=errors)
    sys.exit(1)


if __name__ == "__main__":
    main()
