"""What has changed between two schemas of one provider, as far as it can break or outdate a program."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cloudres_cdktf.schema.model import Body, ElementKind, Field, Type
from cloudres_cdktf.terraform.schemas import ProviderSchema
from cloudres_cdktf.workflow.model.upgrades import ChangeKind

Keys = tuple[str, ...]
"""Terraform's names, from a resource down to an attribute. There are none for the resource itself."""

_TYPED: tuple[ElementKind, ...] = ("resource", "data", "ephemeral", "action")


class SchemaDifference(NamedTuple):
    keys: Keys
    kind: ChangeKind
    text: str


class SchemaComparison:
    def __init__(self, old: ProviderSchema, new: ProviderSchema) -> None:
        self.old, self.new = old, new
        self._compared: dict[tuple[Body, Body], list[SchemaDifference]] = {}

    def of(self, kind: ElementKind, type_: str) -> list[SchemaDifference]:
        old, new = self.old.body(kind, type_), self.new.body(kind, type_)
        if old is None:
            return []
        if new is None:
            return [SchemaDifference((), "removed", "was removed")]
        outdated = (
            [SchemaDifference((), "deprecated", "is deprecated")] if new.deprecated > old.deprecated else []
        )
        return outdated + self._bodies(old, new)

    def count(self) -> int:
        types = [(kind, type_) for kind in _TYPED for type_ in self.old.types(kind)]
        return sum(len(self.of(kind, type_)) for kind, type_ in [("provider", ""), *types])

    def added_types(self) -> int:
        return sum(len({*self.new.types(kind)}.difference(self.old.types(kind))) for kind in _TYPED)

    def _bodies(self, old: Body, new: Body) -> list[SchemaDifference]:
        if (old, new) not in self._compared:
            self._compared[old, new] = [
                difference._replace(keys=(name, *difference.keys))
                for name in {**old.fields, **new.fields}
                for difference in self._fields(old.fields.get(name), new.fields.get(name))
            ]
        return self._compared[old, new]

    def _fields(self, old: Field | None, new: Field | None) -> Iterator[SchemaDifference]:
        if new is None:
            yield SchemaDifference((), "removed", "was removed")
            return
        if new.required and not (old and old.required):
            yield SchemaDifference((), "required", "is now required")
        if old is None:
            return
        if old.settable and not new.settable:
            yield SchemaDifference((), "read-only", "can no longer be set")
        if (before := _shape(old)) != (after := _shape(new)):
            yield SchemaDifference((), "retyped", f"was {before}, and is now {after}")
        if new.deprecated > old.deprecated:
            yield SchemaDifference((), "deprecated", "is deprecated")
        if old.type.innermost_body and new.type.innermost_body:
            yield from self._bodies(old.type.innermost_body, new.type.innermost_body)


def _shape(field: Field) -> str:
    """Python takes one struct for a list of at most one block, so that limit is part of the type."""
    if not field.block:
        return _type_name(field.type)
    if field.type.kind == "object":
        return "one block"
    return f"a {field.type.kind} of {'one block' if field.single else 'blocks'}"


def _type_name(type_: Type) -> str:
    inner = [type_.element] if type_.element else type_.items
    name = "any" if type_.kind == "dynamic" else type_.kind
    return f"{name}({', '.join(map(_type_name, inner))})" if inner else name
