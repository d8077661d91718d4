"""Writes captured values for one stack: as Terraform JSON, and as HCL inside expressions."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.expressions import (
    Code,
    Expression,
    Symbolic,
    by_token,
    expression_for,
    expression_for_number,
    inline,
)
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.ordinary import ordinary_template
from cloudres_cdktf.expressions.portable import expanded
from cloudres_cdktf.hcl.expressions import inline_expression
from cloudres_cdktf.hcl_syntax.templates import protect
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.hosts.reports import OMITTED, Situation

_SAFE_INTEGER = 2**53

Loops = dict[object, tuple[str, str]]

# What is open while the core resolves a token of its own, which may hold tokens of ours.
_loops_outside: ContextVar[Loops] = ContextVar("loops_outside")


class Site(Protocol):
    """The stack that values are written for."""

    stack: Any
    may_link: bool

    def refer(self, element: Any, path: str) -> str:
        """The HCL that reads a path below an element, which may be in another stack."""

    def require(self, version: str) -> None:
        """Notes that the stack needs this version of Terraform."""


class Renderer:
    def __init__(self, site: Site, in_for_expression: bool = False) -> None:
        self.site = site
        self.in_for_expression = in_for_expression
        self.loops: Loops = _loops_outside.get({})
        """The key and value variables of the open loops, outermost first."""

    @contextmanager
    def inside(self, loop: object, key: str, value: str) -> Iterator[None]:
        outer = self.loops
        self.loops = {other: names for other, names in outer.items() if other is not loop}
        self.loops[loop] = key, value
        try:
            yield
        finally:
            self.loops = outer

    def foreign(self, token: str, bare: bool) -> Any:
        """The value of a token that the core or another library made."""
        situation = Situation(self.site.stack, self.site.may_link, self.in_for_expression)
        earlier = _loops_outside.set(self.loops)
        try:
            return host.resolve(tokens.as_list(token), situation, bare)
        finally:
            _loops_outside.reset(earlier)

    def json(self, value: Any) -> Any:
        """The value as Terraform JSON that shares nothing with it, or OMITTED."""
        kind = type(value)
        if kind is dict or kind is Fields:
            result = {}
            for key, item in (value if kind is dict or value.body.is_flat else expanded(value)).items():
                if type(item) is not str or "{" in item or "+" in item or not item.isascii():
                    item = self.json(item)
                    if item is OMITTED:
                        continue
                if kind is dict and ("{" in key or not key.isascii()):
                    key = self._name(key)
                result[key] = item
            return result
        if kind is str:
            return self._text(value) if "{" in value or "+" in value or not value.isascii() else value
        if kind is list:
            items = []
            for item in value:
                if (item := self.json(item)) is not OMITTED:
                    items.append(item)
            return items
        if value is None or kind is bool or kind is int:
            return value
        if isinstance(value, str):
            return self._text(str.__str__(value))
        if isinstance(value, Symbolic | Expression):
            return (value._expression if isinstance(value, Symbolic) else value).resolve(self, False)
        if tokens.is_number_token(value):
            return expression_for_number(value).resolve(self, False)
        return int(value) if value.is_integer() and abs(value) <= _SAFE_INTEGER else value

    def code(self, value: Any) -> Code:
        if isinstance(value, str):
            text = str.__str__(value)
            whole = by_token.get(text) if "TfToken" in text else None
            return whole.render(self) if whole else inline(self._text(text))
        if isinstance(value, Symbolic):
            return value._expression.render(self)
        if isinstance(value, Expression):
            return value.render(self)
        if isinstance(value, list):
            return Code(f"[{', '.join([self.code(item) for item in value])}]", True)
        if isinstance(value, dict):
            entries = value.completed() if isinstance(value, Fields) else value
            pairs = [f"{self._key(key)} = {self.code(item)}" for key, item in entries.items()]
            return Code(f"{{{', '.join(pairs)}}}", True)
        if isinstance(value, float) and tokens.is_number_token(value):
            return expression_for_number(value).render(self)
        text = json.dumps(value)
        # A lower-case exponent in text could be read as a number token.
        return Code(text.upper() if isinstance(value, float) else text, not text.startswith("-"))

    def spliced(self, text: str) -> str:
        """Text that is HCL, with code in place of its tokens."""
        return tokens.STRING.sub(
            lambda match: self._as_text(match[0], True), _with_number_tokens(str.__str__(text))
        )

    def _key(self, key: str) -> str:
        code = self.code(key)
        return f"({code})" if "${" in key or "%{" in key else code

    def _name(self, key: str) -> str:
        name = self._text(key)
        if not isinstance(name, str):
            raise SynthError(f"A map's key must be text, and one became {type(name).__name__}.")
        return name

    def _text(self, text: str) -> Any:
        """Replaces tokens by code or by interpolations, as their place in the template asks."""
        if whole := by_token.get(text) if text.startswith("${TfToken") else None:
            return whole.resolve(self, False)
        if ordinary := ordinary_template(text):
            (written, *texts), attributes = ordinary
            for at, attribute in enumerate(attributes):
                written += attribute.resolve(self, False) + texts[at]
            return protect(written)
        text = _with_number_tokens(text)
        if "TfToken" not in text:
            return protect(text)
        texts, found, in_code = tokens.placed(text)
        if texts == ["", ""]:
            return expression_for(text).resolve(self, False)
        written = texts[0]
        for at, token in enumerate(found):
            inserted = self._as_text(token, in_code[at])
            if written.endswith("$") and inserted.startswith("${"):
                written = _with_dollars_detached(written)
            written += inserted + texts[at + 1]
        return protect(written)

    def _as_text(self, token: str, bare: bool) -> str:
        value = expression_for(token).resolve(self, bare)
        if isinstance(value, str):
            return str(value)
        if value is OMITTED:
            return "null" if bare else ""
        if bare or isinstance(value, bool | int | float):
            return inline_expression(value)
        raise SynthError("A list, a map or null was put inside a string. Use Fn.join or Fn.jsonencode on it.")


def _with_number_tokens(text: str) -> str:
    """Python prints a plain number token as a huge number. A string token takes its place."""
    return tokens.NUMBER_IN_TEXT.sub(_string_token, text) if "+" in text and "e+298" in text else text


def _string_token(match: re.Match[str]) -> str:
    number = float(match[0])
    return expression_for_number(number).token if tokens.is_number_token(number) else match[0]


def _with_dollars_detached(text: str) -> str:
    """Before an interpolation, a dollar would make `$${`, which is text."""
    kept = text.rstrip("$")
    return f'{kept}${{"{text[len(kept) :]}"}}'
