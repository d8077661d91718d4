"""Tells whether a stack manages an object already, or is about to import it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.workflow.model.stacks import import_target
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot

Identity = Mapping[str, Any]

# aws has a second type for some objects.
_OTHER_NAMES = re.compile(r"(?<=^aws_)(default_|a(?=lb(_|$)))")


class _Held(NamedTuple):
    place: str
    identity: Identity
    values: Mapping[str, Any]
    """For a state that was written before its provider had identities, and for an import by id."""


class Managed:
    def __init__(self) -> None:
        self._held: dict[tuple[str, str], list[_Held]] = {}

    def add_state(self, stack: str, state: StateSnapshot) -> None:
        for resource in (resource for resources in state.elements.values() for resource in resources):
            address = ".".join(filter(None, [resource.get("module"), resource["type"], resource["name"]]))
            for instance in resource["instances"]:
                self._add(stack, address, instance.get("identity"), instance.get("attributes") or {})

    def add_imports(self, stack: str, imports: Iterable[Mapping[str, Any]]) -> None:
        for block in imports:
            self._add(stack, import_target(block), block.get("identity"), {"id": block.get("id")})

    def _add(self, stack: str, address: str, identity: Any, values: Mapping[str, Any]) -> None:
        held = _Held(f"{address} in {stack}", identity if isinstance(identity, dict) else {}, values)
        type_ = _OTHER_NAMES.sub("", Address.parse(address).steps[-1].type)
        for text in {part for value in (held.identity or values).values() for part in _parts(value)}:
            self._held.setdefault((type_, text), []).append(held)

    def place_of(self, type_: str, identity: Identity, required: set[str]) -> str | None:
        """`required` has the keys that an import needs. The others, such as a region, have defaults."""
        texts = (part for key in required or identity for part in _parts(identity.get(key)))
        candidates = min(
            (self._held.get((_OTHER_NAMES.sub("", type_), text), []) for text in texts), key=len, default=[]
        )
        return next((held.place for held in candidates if _is_same(held, identity, required)), None)


def _is_same(held: _Held, identity: Identity, required: set[str]) -> bool:
    if held.identity:
        shared = identity.keys() & {key for key, value in held.identity.items() if value is not None}
        if required <= shared:
            return all(held.identity[key] == identity[key] for key in shared)
    names = {part for key in ("id", "arn") for part in _parts(held.values.get(key))}
    return all(
        held.values[key] == value
        if held.values.get(key) is not None
        else names.issuperset(_parts(value)) or (key not in required and not held.values.get("arn"))
        for key, value in identity.items()
    )


def _parts(value: Any) -> list[str]:
    """An id or an ARN holds the values of an identity between signs such as these."""
    return re.findall(r"[^/:,|]+", str(value).casefold()) if isinstance(value, str | int) else []
