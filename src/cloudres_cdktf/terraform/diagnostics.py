"""Terraform's errors and warnings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs


@attrs.frozen
class Diagnostic:
    severity: str
    """`error` or `warning`."""
    summary: str
    detail: str = ""
    address: str | None = None
    """Of the object concerned, such as `random_pet.a["x"]`."""
    file: str | None = None
    """The configuration file, relative to Terraform's working folder."""
    line: int | None = None
    byte: int | None = None
    context: str = ""
    """The enclosing block, such as `resource "random_pet" "a"`."""
    code: str = ""
    """The configuration's text at that place."""
    values: tuple[str, ...] = ()
    """Statements such as `var.size is 3`. Terraform leaves sensitive values out."""

    @classmethod
    def from_json(cls, diagnostic: Mapping[str, Any]) -> Diagnostic:
        place, snippet = diagnostic.get("range") or {}, diagnostic.get("snippet") or {}
        return cls(
            severity=diagnostic.get("severity", "error"),
            summary=diagnostic.get("summary", ""),
            detail=diagnostic.get("detail", ""),
            address=diagnostic.get("address") or None,
            file=place.get("filename"),
            line=place.get("start", {}).get("line"),
            byte=place.get("start", {}).get("byte"),
            context=snippet.get("context") or "",
            code=snippet.get("code", ""),
            values=tuple(
                f"{value['traversal']} {value['statement']}" for value in snippet.get("values") or ()
            ),
        )

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        subject = f" ({self.address})" if self.address else ""
        return f"{self.severity.capitalize()}: {self.summary}{subject}\n{self.detail}".rstrip()
