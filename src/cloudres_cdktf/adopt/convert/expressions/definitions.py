"""Turns a loop's lambda that holds another into a `def`.

mypy checks a lambda many times over for each one around it, so that four levels take it minutes.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from cloudres_cdktf.adopt import python as py

_ANY = py.Symbol("typing", "Any")


def with_definitions(statement: py.Statement, names: py.Names) -> list[py.Statement]:
    """The statement, after the functions that it needs."""
    lambdas = [code for code in py.walk(statement.value) if isinstance(code, py.Lambda)]
    parameters = {name for each in lambdas for name in each.parameters}

    def lifted(part: Any, definitions: list[py.Definition]) -> Any:
        if isinstance(part, py.Lambda) and part.name and _holds_a_lambda(part.body):
            inner: list[py.Definition] = []
            body = lifted(part.body, inner)
            while (name := names.claim(part.name)) in parameters:
                pass
            definitions.append(py.Definition(name, part.parameters, part.returns or _ANY, inner, body))
            return py.Name(name)
        if isinstance(part, py.Code):
            return type(part)(*(lifted(field, definitions) for field in attrs.astuple(part, recurse=False)))
        if isinstance(part, Mapping):
            return {key: lifted(item, definitions) for key, item in part.items()}
        return [lifted(item, definitions) for item in part] if isinstance(part, list | tuple) else part

    outer: list[py.Definition] = []
    value = lifted(statement.value, outer) if lambdas[1:] else statement.value
    return [*map(py.Statement, outer), attrs.evolve(statement, value=value)]


def _holds_a_lambda(code: py.Code) -> bool:
    return any(isinstance(part, py.Lambda) for part in py.walk(code))
