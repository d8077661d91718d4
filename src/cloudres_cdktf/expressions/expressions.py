"""Terraform expressions as small trees, each of which can become a core token."""

from __future__ import annotations

import json
import re
import weakref
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.values.json_escapes import ESCAPE
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hcl.expressions import inline_expression, quote
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.hosts.reports import OMITTED

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.render import Renderer

Token = TypeVar("Token", str, float)

NESTING_LIMIT = 100
SIZE_LIMIT = 1_000_000
_REPEATABLE_SIZE = 100

by_token: weakref.WeakValueDictionary[str | float, Expression] = weakref.WeakValueDictionary()
"""Our expressions, by the strings and numbers that stand for them."""

_BRACKETED = lazy_pattern(r"\([^()\[\]{}]*\)|\[[^()\[\]{}]*\]|\{[^()\[\]{}]*\}")
_IDENTIFIER = lazy_pattern(r"[A-Za-z_][A-Za-z0-9_-]*")
_PLACEHOLDER = lazy_pattern(r"\{\{|\{(\d+)")
_TRAVERSAL = lazy_pattern(r'\w[\w.*-]*(\[(\d+|\*|"[\w .-]*")\][\w.*-]*)*')


class Code(str):
    """HCL text. In a format string, `{0:p}` adds parentheses if an operator beside it could split it."""

    is_operand: bool

    def __new__(cls, text: str, is_operand: bool | None = None) -> Code:
        code = super().__new__(cls, text)
        code.is_operand = bool(_TRAVERSAL.fullmatch(text)) if is_operand is None else is_operand
        return code

    def __format__(self, spec: str) -> str:
        return f"({self!s})" if spec == "p" and not self.is_operand else str(self)


class Keeper:
    """Holds the expressions that have tokens, since text that names one does not. An app has one."""

    def __init__(self) -> None:
        self.kept: list[Expression] = []


_PROCESS = Keeper()


class Expression:
    uses: frozenset[object] = frozenset()
    """The constructs, loops and other libraries' tokens that it refers to."""
    keeper: Keeper | None = None
    """That of the app which it refers to, if any."""
    depth = 0
    size = 1
    _token: str | None = None
    _number: float | None = None

    def render(self, renderer: Renderer) -> Code:
        raise NotImplementedError

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        """The token's value; `bare` when the core is already inside an interpolation."""
        code = self.render(renderer)
        return f"{code:p}" if bare else f"${{{code}}}"

    @property
    def token(self) -> str:
        if self._token is None:
            self._token = self._known_as(host.new_token())
        return self._token

    @property
    def number(self) -> float:
        if self._number is None:
            self._number = self._known_as(host.new_number())
        return self._number

    @property
    def number_list(self) -> list[float]:
        return [self._known_as(host.new_number_list())]

    def _known_as(self, token: Token) -> Token:
        by_token[token] = self
        (self.keeper or _PROCESS).kept.append(self)
        return token

    def _contain(self, *values: Any) -> None:
        uses: set[object] = set()
        for part, depth in _parts(values, 0):
            if part is not None:
                uses |= part.uses
                self.keeper = self.keeper or part.keeper
            self.depth = max(self.depth, depth + (part.depth if part else 0))
            self.size += part.size if part else 1
        self.uses = frozenset(uses)
        if self.depth > NESTING_LIMIT or self.size > SIZE_LIMIT:
            raise InputError(
                f"This expression is more than {NESTING_LIMIT} levels deep or has more than {SIZE_LIMIT:,} "
                "parts. Keep a part of it in a TerraformLocal, or use one call such as Fn.sum or Fn.concat."
            )


class Foreign(Expression):
    """A token that the core or another library made."""

    def __init__(self, token: str) -> None:
        self._token = token
        self.uses = frozenset([self])

    def keep_number(self, number: float) -> None:
        """It goes back to the core as the number that it came as."""
        self._number = self._known_as(number)

    def render(self, renderer: Renderer) -> Code:
        return inline(self.resolve(renderer, False))

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return renderer.foreign(self.token, bare)


class Attribute(Expression):
    """An element's address and a fixed path below it. These are what crosses between stacks."""

    def __init__(self, element: Any, path: str = "") -> None:
        self.element = element
        self.path = path
        self.uses = frozenset([element])
        self.keeper = element._tree_place.keeper

    def render(self, renderer: Renderer) -> Code:
        return Code(self.resolve(renderer, True), True)

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        code = renderer.site.refer(self.element, self.path)
        if "TfToken" in code or "e+298" in code:
            code = renderer.spliced(code)
        return code if bare else f"${{{code}}}"

    def _known_as(self, token: Token) -> Token:
        # As in CDKTF, the first token fixes the element's name. Existing state depends on that.
        self.element._fix_name()
        return super()._known_as(token)


class PlainJson(Expression):
    """Plain JSON, for a position that Terraform does not read as a template."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return json.loads(json.dumps(self.value), parse_float=_shortest)


def _shortest(text: str) -> float:
    return int(text[:-2]) if text.endswith(".0") else float(text)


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
            renderer.site.require(self.needs)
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


class JsonEscaped(Formula):
    """A string whose placeholder went through `json.dumps`, so Terraform escapes the value in its turn."""

    def __init__(self, value: Expression) -> None:
        super().__init__("{0}", value)

    def render(self, renderer: Renderer) -> Code:
        return inline(self.resolve(renderer, False))

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        value: Expression = self.arguments[0]
        if bare:  # It stands in code, such as an address, which is not what was escaped.
            return value.resolve(renderer, bare)
        written = value.resolve(renderer, bare)
        if not isinstance(written, str) or isinstance(value, Text | Interpolation):
            return written
        if "${" not in written and "%{" not in written:
            return json.dumps(written, ensure_ascii=False)[1:-1]
        return used_once(value, lambda whole: Formula(ESCAPE, whole)).resolve(renderer, bare)


class FormattedCollection(Formula):
    """A list or a map that Python has formatted. It can stand in code, but not in text."""

    def __init__(self, value: Expression) -> None:
        super().__init__("{0}", value)
        _ = value.token  # That fixes the name of the element which it reads.

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        return self.arguments[0].resolve(renderer, bare)


class BareAddress(Formula):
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


def expression_for(token: str) -> Expression:
    if found := by_token.get(token):
        return found
    token, escapes = tokens.unescaped(token)
    found = by_token.get(token) or Foreign(token)
    for _ in range(escapes):
        found = JsonEscaped(found)
    return found


def own_expression(token: str) -> Expression | None:
    """Ours that the token stands for, escaped or not."""
    return by_token.get(token) or by_token.get(tokens.unescaped(token)[0])


def expression_for_number(number: float) -> Expression:
    """For a token of a number or of a list of numbers."""
    return by_token.get(float.__float__(number)) or expression_for(host.token_of_number(number))


def inline(value: Any) -> Code:
    """Terraform JSON as an expression."""
    text = inline_expression(None if value is OMITTED else value)
    is_plain_text = isinstance(value, str) and not value.startswith("${")
    return Code(text, True if is_plain_text or isinstance(value, list | dict) else None)


def used_once(target: Expression, build: Callable[[Expression], Expression]) -> Expression:
    """`build` may repeat its argument. A large one is named first, or nesting would multiply its size."""
    if target.size <= _REPEATABLE_SIZE:
        return build(target)
    return Formula("[for whole in [{0}] : {1}][0]", target, build(Formula("whole")))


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
    return frozenset().union(*(part.uses for part in expressions_in(value)))


def expressions_in(value: Any) -> Iterator[Expression]:
    return (part for part, _ in _parts(value, 0) if part)


def keeper_of(value: Any) -> Keeper | None:
    return next((part.keeper for part, _ in _parts(value, 0) if part and part.keeper), None)


def _parts(value: Any, depth: int) -> Iterator[tuple[Expression | None, int]]:
    """The leaves of a captured value with their depth; None for a literal."""
    if isinstance(value, str):
        yield None, depth
        if "TfToken" in str.__str__(value):
            yield from ((own_expression(match[0]), depth) for match in tokens.STRING.finditer(value))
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


@lru_cache(maxsize=1024)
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
