"""The functions and operators that are written as `Fn` and `Op` calls."""

from __future__ import annotations

from functools import cache

import attrs

from cloudres_cdktf.adopt.convert.expressions.values import STRINGS
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

# Importing `Fn` would start a core, so a test holds this table to it. After a result, `?` says that type
# checkers see `Any`. An `item` has the type of the first argument's items.
_FUNCTIONS = {
    "-> string": "plantimestamp timestamp uuid",
    "... -> any": "coalesce try",
    "... -> list?": "coalescelist concat setproduct",
    "... -> map?": "merge",
    "... -> number": "max min",
    "any -> any": "nonsensitive one sensitive",
    "any -> bool": "can tobool",
    "any -> list": "tolist",
    "any -> list?": "flatten reverse values",
    "any -> map?": "tomap transpose",
    "any -> number": "length tonumber",
    "any -> number?": "sum",
    "any -> set": "toset",
    "any -> string": "jsonencode tostring yamlencode",
    "any -> strings?": "keys",
    "any any -> bool?": "contains",
    "any any -> number?": "index",
    "any number -> item": "element",
    "any number -> number?": "parseint",
    "any number number -> list?": "slice",
    "any string any -> item": "lookup",
    "list -> bool": "alltrue anytrue",
    "list -> list": "distinct",
    "list -> strings": "compact sort",
    "list ... -> set": "setintersection setunion",
    "list any -> map?": "zipmap",
    "list list -> set": "setsubtract",
    "list list list -> list": "matchkeys",
    "list number -> list": "chunklist",
    "number -> number": "abs ceil floor signum",
    "number number -> number": "log pow",
    "number string -> string": "indent",
    "string -> any": "jsondecode yamldecode",
    "string -> bool": "fileexists",
    "string -> list?": "csvdecode",
    "string -> string": """
        abspath base64decode base64encode base64gzip base64sha256 base64sha512 basename chomp cidrnetmask
        dirname file filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512
        lower md5 pathexpand sha1 sha256 sha512 strrev title trimspace upper urlencode
    """,
    "string ... -> string?": "format",
    "string ... -> strings": "cidrsubnets",
    "string ... -> strings?": "formatlist",
    "string any -> string?": "templatefile",
    "string list -> string": "join",
    "string number -> string": "cidrhost",
    "string number number -> string": "cidrsubnet substr",
    "string string -> any": "regex",
    "string string -> bool": "endswith startswith strcontains",
    "string string -> list": "regexall",
    "string string -> number": "timecmp",
    "string string -> string": """
        formatdate rsadecrypt textdecodebase64 textencodebase64 timeadd trim trimprefix trimsuffix uuidv5
    """,
    "string string -> string_set": "fileset",
    "string string -> strings": "split",
    "string string string -> string": "replace",
}
_METHODS = {"length": "length_of", "try": "try_"}
_TYPES = {
    **{type_.kind: type_ for type_ in (BOOL, NUMBER, STRING)},
    **{kind: Type(kind, DYNAMIC) for kind in ("list", "set", "map")},
    "any": DYNAMIC,
    "strings": STRINGS,
    "string_set": Type("set", STRING),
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
    for shape, names in _FUNCTIONS.items():
        *words, _, result = shape.split()
        parameters = tuple(_TYPES[word] for word in words if word != "...")
        returns, held = _TYPES.get(result, DYNAMIC), _TYPES.get(result.rstrip("?"))
        for name in names.split():
            found[name] = Signature(_METHODS.get(name, name), returns, held, parameters, "..." in words)
    return found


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
