"""Terraform expressions as small trees, each of which can become a core token."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import tokens
from cloudres_cdktf.hcl.expressions import quote
from cloudres_cdktf.hosts import jsii as bridge

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.render import Renderer

NESTING_LIMIT = 100
SIZE_LIMIT = 1_000_000

by_token: dict[str, Expression] = {}
by_number: dict[float, Expression] = {}
deferred: list[Expression] = []

_BRACKETED = re.compile(r"\([^()\[\]{}]*\)|\[[^()\[\]{}]*\]|\{[^()\[\]{}]*\}")
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_PLACEHOLDER = re.compile(r"\{\{|\{(\d+)")
_TRAVERSAL = re.compile(r'\w[\w.*-]*(\[(\d+|\*|"[\w .-]*")\][\w.*-]*)*')


class Code(str):
    """HCL text. In a format string, `{0:p}` adds parentheses if an operator beside it could split it."""

    is_operand: bool

    def __new__(cls, text: str, is_operand: bool | None = None) -> Code:
        code = super().__new__(cls, text)
        code.is_operand = bool(_TRAVERSAL.fullmatch(text)) if is_operand is None else is_operand
        return code

    def __format__(self, spec: str) -> str:
        return f"({self!s})" if spec == "p" and not self.is_operand else str(self)


class Expression:
    uses: frozenset[object] = frozenset()
    """The constructs and loops that it refers to."""
    depth = 0
    size = 1

    def render(self, renderer: Renderer) -> Code:
        raise NotImplementedError

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        """The token's value; `bare` when the core is already inside an interpolation."""
        code = self.render(renderer)
        return f"{code:p}" if bare else f"${{{code}}}"

    @cached_property
    def token(self) -> str:
        token = self._register()
        by_token.setdefault(token, self)
        return token

    @cached_property
    def number(self) -> float:
        number = float(bridge.call("asNumber", self.token))
        by_number[number] = self
        return number

    def _register(self) -> str:
        deferred.append(self)
        token: str = bridge.call("defer", len(deferred) - 1)
        return token

    def _contain(self, *values: Any) -> None:
        parts = list(_parts(values, 0))
        self.uses = frozenset().union(*(part.uses for part, _ in parts if part))
        self.depth = max((depth + (part.depth if part else 0) for part, depth in parts), default=0)
        self.size = 1 + sum(part.size if part else 1 for part, _ in parts)
        if self.depth > NESTING_LIMIT or self.size > SIZE_LIMIT:
            raise InputError(
                f"This expression is more than {NESTING_LIMIT} levels deep or has more than {SIZE_LIMIT:,} "
                "parts. Keep a part of it in a TerraformLocal, or use one call such as Fn.sum or Fn.concat."
            )


class Foreign(Expression):
    """A token that the core or another library made."""

    def __init__(self, token: str) -> None:
        self.token = token

    def render(self, renderer: Renderer) -> Code:
        return renderer.foreign(tokens.as_list(self.token))


class Attribute(Expression):
    """A construct's address and a fixed path below it. The core carries these between stacks."""

    def __init__(self, element: object, path: str = "") -> None:
        self.element = element
        self.path = path
        self.uses = frozenset([element])

    def render(self, renderer: Renderer) -> Code:
        return Code(renderer.resolve(self.token, bare=True), True)

    def _register(self) -> str:
        token: str = bridge.call("reference", self.element, self.path)
        return token


class Formula(Expression):
    """A format string of HCL over captured values."""

    def __init__(self, template: str, *arguments: Any, needs: str | None = None) -> None:
        self.template = template
        self.arguments = arguments
        self.needs = needs
        """The first Terraform version that can evaluate it."""
        self._contain(*(arguments[int(position)] for position in _PLACEHOLDER.findall(template) if position))

    def render(self, renderer: Renderer) -> Code:
        if self.needs:
            bridge.call("requireVersionHere", self.needs)
        codes = [renderer.code(argument) for argument in self.arguments]
        if self.template == "{0}":
            return codes[0]
        return Code(self.template.format(*codes), _is_operand(self.template))


class Value(Formula):
    """A captured value, which stays a template, list or object wherever the configuration allows one."""

    def __init__(self, value: Any) -> None:
        super().__init__("{0}", value)

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return super().resolve(renderer, bare) if bare else renderer.json(self.arguments[0])


class Interpolation(Formula):
    """A number or a boolean that Python has formatted as text."""

    def __init__(self, value: Expression) -> None:
        super().__init__("{0}", value)


class Address(Formula):
    """An expression for a position that Terraform reads without `${ }`."""

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return str(self.render(renderer))


class Fragment(Formula):
    """Raw HCL that is not a whole expression, such as `val if val != ""` in a `for`."""

    def __init__(self, template: str) -> None:
        super().__init__("{0}", template)

    def render(self, renderer: Renderer) -> Code:
        return Code(renderer.json(self.arguments[0])[2:-1], False)


class Text(Expression):
    """The two characters that would start an interpolation or a directive, meant as text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.escaped = text[0] + text

    def render(self, renderer: Renderer) -> Code:
        return Code(json.dumps(self.escaped), True)

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return self.render(renderer) if bare else self.escaped


class Misread(Expression):
    """An attribute that cannot be referred to. Only using it fails, since aspects probe with `hasattr`."""

    def __init__(self, message: str) -> None:
        self.message = message
        self.uses = frozenset([self])

    def render(self, renderer: Renderer) -> Code:
        raise InputError(self.message)


class Symbolic:
    """A Python value that stands for an expression."""

    _expression: Expression


def step(target: Expression, path: str) -> Expression:
    """Follows a fixed path, such as `.id` or `[0]`."""
    if isinstance(target, Attribute):
        return Attribute(target.element, target.path + path)
    return Formula("{0:p}" + path.replace("{", "{{").replace("}", "}}"), target)


def member_of(target: Expression, name: str) -> Expression:
    return step(target, f".{name}" if _IDENTIFIER.fullmatch(name) else f"[{quote(name)}]")


def call_template(function: str, arguments: int) -> str:
    return f"{function}({', '.join(f'{{{position}}}' for position in range(arguments))})"


def uses_of(value: Any) -> frozenset[object]:
    return frozenset().union(*(part.uses for part, _ in _parts(value, 0) if part))


def _parts(value: Any, depth: int) -> Iterator[tuple[Expression | None, int]]:
    """The leaves of a captured value with their depth; None for a literal."""
    if isinstance(value, str):
        yield None, depth
        yield from ((by_token.get(match[0]), depth) for match in tokens.STRING.finditer(value))
    elif isinstance(value, Symbolic):
        yield value._expression, depth
    elif isinstance(value, Expression):
        yield value, depth
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _parts(key, depth + 1)
            yield from _parts(item, depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item, depth + 1)
    else:
        yield None, depth


def _is_operand(template: str) -> bool:
    outline = re.sub(r"\{\d+:p\}", "x", template)
    if re.match(r"\{\d+\}", outline):
        return False
    while (shorter := _BRACKETED.sub("x", outline)) != outline:
        outline = shorter
    return bool(re.fullmatch(r"\w[\w.:*-]*", outline))


class _Null(Expression):
    def render(self, renderer: Renderer) -> Code:
        return Code("null")

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return self.render(renderer) if bare else None


NULL = _Null()
COUNT_INDEX = Formula("count.index")
