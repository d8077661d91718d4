"""Terraform's MessagePack values, walked with the `block` entries of a schema dump."""

import json
from decimal import Decimal

import msgpack

UNKNOWN = msgpack.ExtType(0, b"\0")


def is_unknown(value):
    return isinstance(value, msgpack.ExtType)


def members(block):
    """Each member as (name, entry, nesting mode, inner block). A plain attribute ends in None, None."""
    for name, entry in block.get("attributes", {}).items():
        nested = entry.get("nested_type")
        yield name, entry, nested and nested["nesting_mode"], nested
    for name, entry in block.get("block_types", {}).items():
        yield name, entry, entry["nesting_mode"], entry.get("block", {})


def map_nested(value, mode, convert):
    """Converts each object of a nested block or nested attribute."""
    if value is None or is_unknown(value):
        return value
    if mode in ("single", "group"):
        return convert(value)
    if mode == "map":
        return {key: map_nested(item, "single", convert) for key, item in value.items()}
    return [map_nested(item, "single", convert) for item in value]


def encode_object(plain, block):
    """A plain dict in wire form. What it leaves out is null, or no blocks."""
    if extra := plain.keys() - {name for name, *_ in members(block)}:
        raise KeyError(f"The schema has no {sorted(extra)}.")
    return {name: encode_member(plain.get(name), block, name) for name, *_ in members(block)}


def encode_member(plain, block, name):
    if entry := block.get("block_types", {}).get(name):
        mode, inner = entry["nesting_mode"], entry.get("block", {})
        if plain is None:
            plain = {"list": [], "set": [], "map": {}, "group": {}}.get(mode)
    else:
        entry = block["attributes"][name]
        if not (inner := entry.get("nested_type")):
            return _encode(plain, entry["type"])
        mode = inner["nesting_mode"]
    return map_nested(plain, mode, lambda item: encode_object(item, inner))


def decode_object(wire, block):
    return {
        name: map_nested(wire[name], mode, lambda item, inner=inner: decode_object(item, inner))
        if mode
        else _decode(wire[name], entry["type"])
        for name, entry, mode, inner in members(block)
    }


def _encode(plain, type_):
    if plain is None:
        return None
    if type_ == "dynamic":
        actual = _type_of(plain)
        return [json.dumps(actual).encode(), _encode(plain, actual)]
    if type_ == "number" and not (isinstance(plain, float) or -(2**63) <= plain < 2**63):
        return str(plain)
    return _map_children(plain, type_, _encode)


def _decode(wire, type_):
    if wire is None or is_unknown(wire):
        return wire
    if type_ == "dynamic":
        return _decode(wire[1], json.loads(wire[0]))
    if type_ == "number" and isinstance(wire, str):
        return json.loads(wire, parse_float=Decimal)
    return _map_children(wire, type_, _decode)


def _map_children(value, type_, convert):
    match type_:
        case ["list" | "set", element]:
            return [convert(item, element) for item in value]
        case ["map", element]:
            return {key: convert(item, element) for key, item in value.items()}
        case ["tuple", types]:
            return [convert(item, item_type) for item, item_type in zip(value, types, strict=True)]
        case ["object", types, *_]:
            return {key: convert(value.get(key), member_type) for key, member_type in types.items()}
    return value


def _type_of(plain):
    match plain:
        case None:
            return "dynamic"
        case bool():
            return "bool"
        case str():
            return "string"
        case dict():
            return ["object", {key: _type_of(item) for key, item in plain.items()}]
        case list():
            return ["tuple", [_type_of(item) for item in plain]]
    return "number"
