"""Reads a type constraint, such as `list(object({ name = string }))`."""

from __future__ import annotations

from functools import lru_cache

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import SourceError, parse_expression, syntax
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Body, Field, Type

_KEYWORD_TYPES = {
    "string": STRING,
    "number": NUMBER,
    "bool": BOOL,
    "any": DYNAMIC,
    "list": Type("list", DYNAMIC),
    "map": Type("map", DYNAMIC),
}


def parse_type(constraint: str, place: str) -> Type:
    """Raises an error that starts with `place` if the text is not a type."""
    return _KEYWORD_TYPES.get(constraint) or read_type(parse_expression(constraint, place))


@lru_cache(maxsize=256)
def declared_type(constraint: str) -> Type:
    """What a reference to a variable of this type is: an object counts as a map, and a tuple as a list.

    Text that is not a type gives `DYNAMIC`, and is left for Terraform to judge.
    """
    try:
        return _as_collections(parse_type("set(any)" if constraint == "set" else constraint, "type"))
    except CloudresError:
        return DYNAMIC


def read_type(node: syntax.Node) -> Type:
    match node:
        case syntax.Variable(name=name) if name in _KEYWORD_TYPES:
            return _KEYWORD_TYPES[name]
        case syntax.Parenthesized(operands=[inner]):
            return read_type(inner)
        case syntax.FunctionCall(name="list" | "set" | "map" as kind, operands=[element]):
            return Type(kind, read_type(element))
        case syntax.FunctionCall(name="tuple", operands=[syntax.Tuple(elements=items)]):
            return Type("tuple", items=tuple(read_type(item.value) for item in items))
        case syntax.FunctionCall(name="object", operands=[syntax.Object(elements=members)]):
            return Type("object", body=Body({field.name: field for field in map(_member, members)}))
    raise SourceError(
        node.span,
        f"`{node.span.text}` is not a type. Write string, number, bool or any without quotes, "
        "or list(...), set(...), map(...), tuple([...]) or object({...}).",
    )


def _member(member: syntax.CollectionItem) -> Field:
    name = member.key.text if isinstance(member.key, syntax.Template) else None
    if not name:
        raise SourceError(member.span, "The keys of an object type must be plain names.")
    match member.value:
        case syntax.FunctionCall(name="optional", operands=[inner] | [inner, _]):
            return Field(name, read_type(inner), optional=True)
    return Field(name, read_type(member.value), required=True)


def _as_collections(type_: Type) -> Type:
    if type_.kind in ("object", "tuple"):
        return Type("map" if type_.kind == "object" else "list", DYNAMIC)
    return Type(type_.kind, _as_collections(type_.element)) if type_.element else type_
