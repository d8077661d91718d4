"""What an API demands of a string, a number or a list, beyond its type."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import attrs

from cloudres_cdktf.common.suggestions import by_likeness

_MOST_LISTED = 8


@attrs.frozen
class Limits:
    choices: tuple[str, ...] = ()
    open: bool = False
    """Whether a string outside `choices` is taken too."""
    low: int | None = None
    high: int | None = None
    """Of a list's length, or of a string's length in bytes."""
    pattern: str = ""
    whole: bool = False
    enum: str = ""
    """The name of a class whose members are the choices."""

    def problem(self, value: Any) -> str | None:
        """What is wrong with a value of the right type. It quotes no value that could be a secret."""
        if isinstance(value, list):
            return None if self._spans(len(value)) else f"expected {self._span()} item(s), got {len(value)}."
        if isinstance(value, str):
            if self.choices:
                return None if self.open else self.unlisted(value)
            return None if self.fits_text(value) else f"expected {self.text_form()}."
        # The definitions call every number an integer. azapi does not check their bounds.
        return "expected a whole number." if self.whole and value != int(value) else None

    def unlisted(self, value: str) -> str | None:
        if value in self.choices:
            return None
        is_long = len(self.choices) > _MOST_LISTED
        shown = by_likeness(value[:200], self.choices)[:_MOST_LISTED] if is_long else self.choices
        return f"expected {' or '.join(map(repr, shown))}{' or another' * is_long}, got {value[:80]!r}."

    def fits_text(self, text: str) -> bool:
        if not self._spans(len(text.encode())):
            return False
        return not self.pattern or _matcher(self.pattern)(text)

    def text_form(self) -> str:
        length = f"{self._span()} characters" if self._span() else "characters"
        return f"{length} that match {self.pattern}" if self.pattern else length

    def _spans(self, size: float) -> bool:
        return (self.low is None or size >= self.low) and (self.high is None or size <= self.high)

    def _span(self) -> str:
        if self.low is None:
            return "" if self.high is None else f"at most {self.high}"
        return f"at least {self.low}" if self.high is None else f"{self.low} to {self.high}"


@cache
def _matcher(pattern: str) -> Callable[[str], bool]:
    """Providers check patterns with Go's engine, and skip one that does not compile.

    Rust's has nearly the same syntax and takes linear time too, where `re` can hang on Azure's patterns.
    """
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except SchemaError:
        return lambda _: True
