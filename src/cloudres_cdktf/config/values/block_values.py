"""A block's values as its provider will get them, whichever of Terraform JSON's spellings they have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT, dynamic_blocks
from cloudres_cdktf.config.values.evaluation import Unevaluated, decoded, evaluated
from cloudres_cdktf.config.values.unknown import (
    MaybeFlag,
    PartlyKnownMap,
    ReadOnlyDict,
    ReadOnlyList,
    Unknown,
)
from cloudres_cdktf.hcl_syntax.constants import number_text
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field, Type

_BOOLS = {"true": True, "1": True, "false": False, "0": False}
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?")
_LIFECYCLE = Field("lifecycle", Type("object"), block=True)


def values_of(body: Mapping[str, Any], schema: Body | None) -> Mapping[str, Any]:
    """What is null is left out, and what only Terraform knows is `Unknown`.

    With a schema, a single block is a dict, other blocks are lists, and a scalar has its attribute's type.
    """
    values: Mapping[str, Any] = _shown(evaluated(body), Type("object", body=schema), "")
    return values


def json_in(value: Any) -> Any:
    """What one of those values holds as JSON. Here a null stays."""
    if isinstance(value, Unknown):
        return _shown(value._encoded[0], DYNAMIC, value.attribute) if value._encoded else value
    return _shown(decoded(value), DYNAMIC, "")


def _shown(value: Any, type_: Type | None, path: str) -> Any:
    """Without a type, the value is of a block whose schema we lack."""
    if isinstance(value, Unevaluated):
        kind = type_.kind if type_ else "dynamic"
        given = path, value.template, value.encoded
        return MaybeFlag(kind, *given) if kind in ("bool", "dynamic") else Unknown(*given)
    if isinstance(value, list):
        item_type = type_ and (type_.element or type_)
        return ReadOnlyList(_shown(item, item_type, f"{path}[{index}]") for index, item in enumerate(value))
    if not isinstance(value, dict):
        return _converted(value, type_.kind) if type_ else value
    entries = [
        (Unknown(path, key.template), _shown(item, inner, path))
        if isinstance(key, Unevaluated)
        else (key, _shown(item, inner, f"{path}.{key}" if path else key))
        for key, item, inner in _entries(value, type_)
    ]
    if any(isinstance(key, Unknown) for key, _ in entries):
        return PartlyKnownMap(path, entries)
    return ReadOnlyDict(entries)  # type: ignore[arg-type]


def _entries(value: dict[Any, Any], type_: Type | None) -> Iterator[tuple[Any, Any, Type | None]]:
    if type_ and type_.kind != "object":
        is_data = type_.kind == "dynamic"
        inner = type_ if is_data else type_.element
        yield from ((key, item, inner) for key, item in value.items() if is_data or item is not None)
        return
    fields = type_.body.fields if type_ and type_.body else {}
    repeated = [] if "dynamic" in fields else [name for name, _ in dynamic_blocks(value)]
    yield from ((name, Unevaluated(""), None) for name in repeated)
    for key, item in value.items():
        if item is None or key == COMMENT or key in repeated or (repeated and key == "dynamic"):
            continue
        field = fields.get(key, _LIFECYCLE if key == "lifecycle" and type_ else None)
        if field is None:
            yield key, item, None
        elif not (field.single and isinstance(item, list) and len(item) < 2):
            is_lone_block = field.block and not field.single and field.type.kind != "map"
            inner = field.type.element if field.single and field.type.element else field.type
            yield key, [item] if is_lone_block and isinstance(item, dict) else item, inner
        elif item:
            yield key, item[0], field.type.element or field.type


def _converted(value: Any, kind: str) -> Any:
    """As Terraform converts on assignment, so that an override's "false" is not true."""
    if kind == "string" and isinstance(value, int | float):
        return str(value).lower() if isinstance(value, bool) else number_text(Decimal(repr(value)))
    if kind == "bool" and isinstance(value, str):
        return _BOOLS.get(value, value)
    if kind == "number" and isinstance(value, str) and (match := _NUMBER.fullmatch(value)):
        return float(value) if any(match.groups()) else int(value)
    return value
