"""Turns `--discover` and `--filter` into list blocks, checked against the providers' schemas."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from cloudres_cdktf.adopt.importing.settings import to_terraform
from cloudres_cdktf.common.suggestions import closest, suggestion
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import SECTIONS
from cloudres_cdktf.schema.model import Body, Type
from cloudres_cdktf.terraform.schemas import ProviderSchema
from cloudres_cdktf.workflow.model.selection import matches

USE_A_LIST = "name the objects in a list and give it with --from"

_EVERYTHING = 2**31 - 1
"""Without a limit, Terraform stops at 100."""
_SCALARS = {"number": (int, float), "bool": (bool,)}


@attrs.frozen
class Query:
    type: str
    provider: str
    schema: ProviderSchema
    config: Mapping[str, Any] = attrs.field(repr=False)

    @property
    def block(self) -> dict[str, Any]:
        return {"provider": self.provider, "limit": _EVERYTHING} | (
            {"config": self.config} if self.config else {}
        )


def queries_for(
    patterns: Sequence[str], filters: Sequence[tuple[str, str]], schemas: Mapping[str, ProviderSchema]
) -> tuple[list[Query], list[str]]:
    """`schemas` are by provider, such as `aws.europe`. Also gives notes."""
    owners: dict[str, str] = {}
    for provider, schema in schemas.items():
        for type_ in schema.raw.get(SECTIONS["list"], ()):
            # google-beta lists google's types too.
            if type_ not in owners or type_.partition("_")[0] == provider:
                owners[type_] = provider
    bodies = {
        type_: schemas[owners[type_]].body("list", type_) or Body({}) for type_ in _chosen(patterns, owners)
    }
    given = _by_type(filters, bodies)
    queries, notes, lacking = [], [], []
    for type_, body in bodies.items():
        config = _config(type_, body, given[type_])
        if missing := [name for name, field in body.fields.items() if field.required and name not in config]:
            if type_ in patterns:
                raise CloudresError(
                    f"To list {type_}, give {' '.join(f'--filter {name}=VALUE' for name in missing)}."
                )
            lacking.append(f"{type_} ({', '.join(missing)})")
            continue
        written = to_terraform(Type("object", body=body), config, str)
        queries.append(Query(type_, owners[type_], schemas[owners[type_]], written))
    if lacking:
        notes.append(f"These types were left out, since each needs a --filter: {', '.join(lacking)}.")
    if filters and (whole := [query.type for query in queries if not query.config]):
        notes.append(f"No filter applies to {', '.join(whole)}.")
    return queries, notes


def _chosen(patterns: Sequence[str], types: Iterable[str]) -> list[str]:
    chosen = set()
    for pattern in patterns:
        if not (found := [type_ for type_ in types if matches(type_, pattern)]):
            close = closest(pattern, types)
            hint = f" (the closest that they can is {close})" if close else ""
            raise CloudresError(f"The stack's providers cannot list {pattern}{hint}, so {USE_A_LIST}.")
        chosen.update(found)
    return sorted(chosen)


def _by_type(
    filters: Sequence[tuple[str, str]], bodies: Mapping[str, Body]
) -> dict[str, list[tuple[str, str]]]:
    """A filter goes to each type that has its argument, or to the one that its key starts with."""
    given: dict[str, list[tuple[str, str]]] = {type_: [] for type_ in bodies}
    for key, value in filters:
        first, _, rest = key.partition(".")
        types, key = ([first], rest) if first in bodies else (list(bodies), key)
        name = key.partition(".")[0]
        takers = [type_ for type_ in types if name in bodies[type_].fields]
        if not takers:
            known = {name for type_ in types for name in bodies[type_].fields}
            raise CloudresError(
                f"--filter {name}: no list of these types takes that. {suggestion(name, sorted(known))}"
            )
        for type_ in takers:
            given[type_].append((key, value))
    return given


def _config(type_: str, body: Body, filters: Sequence[tuple[str, str]]) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for key, text in filters:
        _set(body, config, key.split("."), text, f"--filter {key}, for {type_}")
    for name, value in config.items():
        _require_complete(body.fields[name].type.innermost_body, value, f"--filter {name}", type_)
    return config


def _set(body: Body, values: dict[str, Any], names: Sequence[str], text: str, place: str) -> None:
    name, *rest = names
    if name not in body.fields:
        raise CloudresError(f"{place}: there is no `{name}`. {suggestion(name, body.fields)}")
    type_ = body.fields[name].type
    inner, is_list = type_.innermost_body, type_.kind in ("list", "set")
    if type_.kind == "map" and type_.element and not inner and rest:
        values.setdefault(name, {})[".".join(rest)] = _scalar(type_.element, text, place)
    elif inner and rest and is_list:
        items = values.setdefault(name, [{}])
        # A second value for what takes one starts the next block.
        if not rest[1:] and rest[0] in items[-1] and not isinstance(items[-1][rest[0]], list):
            items.append({})
        _set(inner, items[-1], rest, text, place)
    elif inner and rest:
        _set(inner, values.setdefault(name, {}), rest, text, place)
    elif inner or type_.kind == "map":
        raise CloudresError(
            f"{place}: name one of its parts, as in {name}.{min(inner.fields) if inner else 'KEY'}=VALUE."
        )
    elif rest:
        raise CloudresError(f"{place}: `{name}` has no parts.")
    elif is_list and type_.element:
        values.setdefault(name, []).append(_scalar(type_.element, text, place))
    elif name in values:
        raise CloudresError(f"{place}: this takes one value, and is given twice.")
    else:
        values[name] = _scalar(type_, text, place)


def _scalar(type_: Type, text: str, place: str) -> Any:
    if type_.kind not in _SCALARS:
        return text
    with suppress(ValueError):
        if type(value := json.loads(text)) in _SCALARS[type_.kind]:
            return value
    raise CloudresError(f"{place}: expected {'a number' if type_.kind == 'number' else 'true or false'}.")


def _require_complete(body: Body | None, value: Any, flag: str, type_: str) -> None:
    for item in (value if isinstance(value, list) else [value]) if body else ():
        for name, field in body.fields.items() if body else ():
            if field.required and name not in item:
                raise CloudresError(f"To list {type_}, also give {flag}.{name}=VALUE.")
