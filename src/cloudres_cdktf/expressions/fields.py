"""The checked form of a block or an object."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.schema.model import Body


class Fields(dict[str, Any]):
    """The values that are set, under Terraform's names."""

    __slots__ = ("body",)

    def __init__(self, body: Body) -> None:
        self.body = body

    def completed(self) -> dict[str, Any]:
        """With the nulls that Terraform wants for an object type's unset keys."""
        return dict.fromkeys(self.body.fields) | self if self.body.padded else self


class Structured:
    """Something that stands for a `Fields`: the base of generated structs."""

    def _as_fields(self) -> Fields:
        raise NotImplementedError

    def _entries(self) -> dict[str, Any]:
        """The values that are set, unchecked and under their Python names."""
        raise NotImplementedError
