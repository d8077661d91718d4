"""The functions and operators that are written as `Fn` and `Op` calls."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

import attrs

from cloudres_cdktf.adopt.convert.expressions.values import STRINGS
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

# `Fn` is read and not imported, as bindings are, because importing it starts a core.
_FN_SOURCE = Path(__file__).parents[3] / "expressions" / "functions.py"
_LIST = Type("list", DYNAMIC)
_ANNOTATIONS = {
    "Any": DYNAMIC,
    "Text": STRING,
    "Number": NUMBER,
    "Items": _LIST,
    "StringRef": STRING,
    "NumberRef": NUMBER,
    "Ref": BOOL,
    "Strings": STRINGS,
}
# The annotation `AnyList` does not tell a set from a list, so the reference's own type does.
_TYPES = {
    **{type_.kind.upper(): type_ for type_ in (BOOL, DYNAMIC, NUMBER, STRING)},
    **{f"_{kind.upper()}": Type(kind, DYNAMIC) for kind in ("list", "set", "map")},
    "_STRINGS": STRINGS,
    "_STRING_SET": Type("set", STRING),
}


@attrs.frozen
class Signature:
    method: str
    returns: Type
    held: Type | None
    """The type of the reference, where the arguments do not decide it."""
    parameters: tuple[Type, ...]
    variadic: bool
    """The method takes the arguments past `parameters` as one list."""


@cache
def signatures() -> dict[str, Signature]:
    """By Terraform's name, the methods of `Fn` that pass on their arguments and add nothing."""
    found = {}
    for method in ast.walk(ast.parse(_FN_SOURCE.read_bytes())):
        if isinstance(method, ast.FunctionDef) and (call := _plain_call(method)):
            types = [
                _ANNOTATIONS[ast.unparse(each.annotation)] for each in method.args.args if each.annotation
            ]
            parameters = tuple(types[: len(call.args) - 1])
            signature = Signature(method.name, *_returns(method), parameters, bool(call.keywords))
            found[ast.literal_eval(call.args[0])] = signature
    return found


def _plain_call(method: ast.FunctionDef) -> ast.Call | None:
    for node in ast.walk(method):
        match node:
            case ast.Call(func=ast.Name("call"), args=[_, *fixed], keywords=[] | [ast.keyword("more")]):
                passed = map(ast.unparse, [*fixed, *(keyword.value for keyword in node.keywords)])
                return node if list(passed) == [each.arg for each in method.args.args] else None
    return None


def _returns(method: ast.FunctionDef) -> tuple[Type, Type | None]:
    match method.returns, method.body[-1]:
        case ast.Name("AnyList" | "Any" as annotation), ast.Return(ast.Call(args=[ast.Name(held), _])):
            return DYNAMIC if annotation == "Any" else _TYPES[held], _TYPES[held]
        case ast.Name(annotation), _ if annotation != "Any":
            return _ANNOTATIONS[annotation], _ANNOTATIONS[annotation]
    return DYNAMIC, None


OPERATORS = {
    "+": ("add", NUMBER),
    "-": ("sub", NUMBER),
    "*": ("mul", NUMBER),
    "/": ("div", NUMBER),
    "%": ("mod", NUMBER),
    "==": ("eq", BOOL),
    "!=": ("neq", BOOL),
    "<": ("lt", BOOL),
    "<=": ("lte", BOOL),
    ">": ("gt", BOOL),
    ">=": ("gte", BOOL),
    "&&": ("and_", BOOL),
    "||": ("or_", BOOL),
}
UNARY_OPERATORS = {"-": ("negate", NUMBER), "!": ("not_", BOOL)}
