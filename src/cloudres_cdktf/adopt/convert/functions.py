"""The functions and operators that are written as `Fn` and `Op` calls."""

from __future__ import annotations

import attrs

from cloudres_cdktf.adopt.convert.values import STRINGS
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

_ANYTHING, _LIST = DYNAMIC, Type("list", DYNAMIC)


@attrs.frozen
class Signature:
    """As `Fn` declares it. It takes the arguments past `parameters` as one list of `rest`."""

    returns: Type
    parameters: tuple[Type, ...]
    rest: Type | None = None


def _each(names: str, returns: Type, *parameters: Type, rest: Type | None = None) -> dict[str, Signature]:
    return dict.fromkeys(names.split(), Signature(returns, parameters, rest))


FUNCTIONS = {
    **_each("plantimestamp timestamp uuid", STRING),
    **_each("lower upper title trimspace chomp strrev urlencode cidrnetmask", STRING, STRING),
    **_each("base64decode base64encode base64gzip base64sha256 base64sha512", STRING, STRING),
    **_each("md5 sha1 sha256 sha512 abspath basename dirname pathexpand", STRING, STRING),
    **_each("file filebase64 filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256", STRING, STRING),
    **_each("trim trimprefix trimsuffix formatdate timeadd uuidv5", STRING, STRING, STRING),
    **_each("replace", STRING, STRING, STRING, STRING),
    **_each("substr cidrsubnet", STRING, STRING, NUMBER, NUMBER),
    **_each("cidrhost", STRING, STRING, NUMBER),
    **_each("indent", STRING, NUMBER, STRING),
    **_each("join", STRING, STRING, _LIST),
    **_each("templatefile", STRING, STRING, _ANYTHING),
    **_each("jsonencode yamlencode tostring", STRING, _ANYTHING),
    **_each("abs ceil floor signum", NUMBER, NUMBER),
    **_each("pow", NUMBER, NUMBER, NUMBER),
    **_each("max min", NUMBER, rest=NUMBER),
    **_each("length tonumber", NUMBER, _ANYTHING),
    **_each("startswith endswith strcontains", BOOL, STRING, STRING),
    **_each("fileexists", BOOL, STRING),
    **_each("alltrue anytrue", BOOL, _LIST),
    **_each("can tobool", BOOL, _ANYTHING),
    **_each("split", STRINGS, STRING, STRING),
    **_each("fileset", Type("set", STRING), STRING, STRING),
    **_each("compact sort", STRINGS, _LIST),
    **_each("distinct", _LIST, _LIST),
    **_each("tolist", _LIST, _ANYTHING),
    **_each("toset", Type("set", DYNAMIC), _ANYTHING),
    **_each("jsondecode yamldecode csvdecode", _ANYTHING, STRING),
    **_each("flatten keys values one reverse sensitive nonsensitive sum tomap", _ANYTHING, _ANYTHING),
    **_each("contains index", _ANYTHING, _ANYTHING, _ANYTHING),
    **_each("element", _ANYTHING, _ANYTHING, NUMBER),
    **_each("slice", _ANYTHING, _ANYTHING, NUMBER, NUMBER),
    **_each("lookup", _ANYTHING, _ANYTHING, STRING, _ANYTHING),
    **_each("regex", _ANYTHING, STRING, STRING),
    **_each("zipmap", _ANYTHING, _LIST, _ANYTHING),
    **_each("format formatlist", _ANYTHING, STRING, rest=_ANYTHING),
    **_each("coalesce coalescelist concat merge setproduct try", _ANYTHING, rest=_ANYTHING),
}
PYTHON_NAMES = {"length": "length_of", "try": "try_"}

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
