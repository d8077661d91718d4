"""The checked form of a block or an object."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.schema.model import Body


class Fields(dict[str, Any]):
    """The values that are set, under Terraform's names.

    Structs and constructs share them. Only a `Slot` changes any, and it copies them first.
    """

    __slots__ = ("body",)

    def __init__(self, body: Body) -> None:
        self.body = body

    def copy(self) -> Fields:
        copy = Fields(self.body)
        copy.update(self)
        return copy

    def completed(self) -> dict[str, Any]:
        """With the nulls that Terraform wants for an object type's unset keys, or as an API's JSON."""
        if self.body.in_request:
            return self._as_sent()
        return dict.fromkeys(self.body.fields) | self if self.body.padded else self

    def _as_sent(self) -> dict[str, Any]:
        entries: dict[str, Any] = {self.body.envelope: {}} if self.body.envelope else {}
        for name, value in self.items():
            match self.body.fields[name].keys:
                case [key]:
                    entries[key] = value
                case [envelope, key]:
                    entries.setdefault(envelope, {})[key] = value
                case _:
                    entries.update(value)
        return entries


class Structured:
    """Something that stands for a `Fields`: the base of generated structs."""

    def _unchanged_fields(self, body: Body) -> Fields | None:
        """Its values, if it is a struct for this body and they cannot have changed since their check."""
        raise NotImplementedError

    def _as_fields(self) -> Fields:
        raise NotImplementedError

    def _entries(self) -> dict[str, Any]:
        """The values that are set, unchecked and under their Python names."""
        raise NotImplementedError
