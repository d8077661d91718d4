"""A small tree of Python code, and its text. Layout is left to the formatter."""

from __future__ import annotations

import builtins
import keyword
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

# Tools read these as instructions, so a comment that happens to start this way is set off.
_PRAGMA = re.compile(r"\s*(type|mypy|pyright|fmt|ruff|isort|yapf|flake8)\s*:|\s*noqa", re.IGNORECASE)
_BREAKING = ("Cc", "Cs", "Zl", "Zp")
_PRECEDENCE = {"|": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "%": 4}
_UNARY, _ATOM = 5, 6
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_WORDS = re.compile(r".{1,60}$|.{1,60}\s|\S+\s?", re.DOTALL)


@attrs.frozen
class Constant:
    value: int | float | bool | None


@attrs.frozen
class String:
    """A string: an f-string if any part is code, which must pass `fits_in_text`."""

    parts: Sequence[str | Code]
    wraps: bool = False
    """Break it between words where it is long."""


@attrs.frozen
class Name:
    name: str


@attrs.frozen
class Symbol:
    """A name that is imported when it is used."""

    module: str
    name: str


@attrs.frozen
class Dotted:
    target: Code
    name: str


@attrs.frozen
class Subscript:
    target: Code
    key: Code


@attrs.frozen
class Call:
    function: Code
    arguments: Sequence[Code] = ()
    keywords: Mapping[str, Code] = attrs.Factory(dict)
    tall: bool = False
    """One argument to a line, even where they would fit on one."""


@attrs.frozen
class Infix:
    operator: str
    operands: Sequence[Code]


@attrs.frozen
class Lambda:
    parameters: Sequence[str]
    body: Code
    name: str = ""
    """With `returns`, what it would have as a `def`."""
    returns: Code | None = None


@attrs.frozen
class Definition:
    """A `def`, which can stand only as a statement."""

    name: str
    parameters: Sequence[str]
    returns: Code
    inner: Sequence[Definition]
    body: Code


@attrs.frozen
class TupleDisplay:
    """Of two or more."""

    items: Sequence[Code]


@attrs.frozen
class Pairs:
    """A dict whose keys are code."""

    keys: Sequence[Code]
    values: Sequence[Code]


@attrs.frozen
class List:
    items: Sequence[Code]


@attrs.frozen
class Dict:
    items: Mapping[str, Code]


@attrs.frozen
class Commented:
    """An argument, a member of a list or dict, or a statement, with lines of comment around it."""

    value: Code
    above: Sequence[str] = ()
    beside: str | None = None
    below: Sequence[str] = ()


Code: TypeAlias = (
    Constant
    | String
    | Name
    | Symbol
    | Dotted
    | Subscript
    | Call
    | Infix
    | Lambda
    | Definition
    | TupleDisplay
    | Pairs
    | List
    | Dict
    | Commented
)


@attrs.frozen
class Statement:
    value: Code
    target: str | None = None


def text(value: str) -> String:
    return String([value])


def data(value: object) -> Code:
    """The literal for JSON-like data. Its strings are written as they are, and code in it is kept."""
    match value:
        case str():
            return text(value)
        case None | int() | float():
            return Constant(value)
        case Mapping():
            return Dict({key: data(item) for key, item in value.items()})
        case list() | tuple():
            return List([data(item) for item in value])
    return value  # type: ignore[return-value]


def walk(code: Code) -> Iterator[Code]:
    pending = [code]
    while pending:
        code = pending.pop()
        yield code
        match code:
            case String():
                pending += [part for part in code.parts if not isinstance(part, str)]
            case Dotted(target=inner) | Lambda(body=inner) | Commented(value=inner):
                pending.append(inner)
            case Subscript():
                pending += [code.target, code.key]
            case Call():
                pending += [code.function, *code.arguments, *code.keywords.values()]
            case Infix(operands=items) | List(items=items) | TupleDisplay(items=items):
                pending += items
            case Definition():
                pending += [*code.inner, code.body]
            case Pairs():
                pending += [*code.keys, *code.values]
            case Dict():
                pending += code.items.values()


def fits_in_text(code: Code) -> bool:
    """Whether Python 3.10 takes this between the braces of an f-string."""
    for node in walk(code):
        if isinstance(node, Commented | Dict | Pairs | Lambda) or (isinstance(node, Call) and node.tall):
            return False
        if isinstance(node, String) and not all(
            isinstance(part, str) and part.isprintable() and not set(part) & set("'\"\\#")
            for part in node.parts
        ):
            return False
    return True


class Names:
    """Hands out variable names that shadow no keyword, built-in or earlier name."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = {*keyword.kwlist, *dir(builtins), "self", "l", *reserved}
        self._numbers: dict[str, int] = {}

    def claim(self, *wishes: str) -> str:
        """The first wish that is free, or else the last with a number."""
        names = [identifier(wish) for wish in wishes]
        name = next((name for name in names if name not in self._taken), names[-1])
        while name in self._taken:
            self._numbers[names[-1]] = self._numbers.get(names[-1], 1) + 1
            name = f"{names[-1]}_{self._numbers[names[-1]]}"
        self._taken.add(name)
        return name

    def release(self, name: str) -> None:
        self._taken.remove(name)


def identifier(name: str) -> str:
    """Any text as an ASCII name in snake case."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", plain).lower())
    return "_".join(words if words and not words[0][0].isdigit() else ["item", *words])


def class_name(name: str) -> str:
    return "".join(word.capitalize() for word in identifier(name).split("_"))


def comment(line: str) -> str:
    """One line of anyone's text as a comment. The text follows the `#` as given."""
    line = "".join(" " if unicodedata.category(c) in _BREAKING else c for c in line.expandtabs(4)).rstrip()
    return f"#:{line}" if _PRAGMA.match(line) else f"#{line}"


class Printer:
    """Gives the text of code, and gathers its imports. Two symbols of one name get different names."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._names: dict[Symbol, str] = {}
        self._taken = set(reserved)
        self._quote = '"'

    def imports(self) -> list[str]:
        return [
            f"from {symbol.module} import {symbol.name}" + (f" as {name}" if name != symbol.name else "")
            for symbol, name in self._names.items()
        ]

    def statement(self, statement: Statement, indent: str = "") -> str:
        lines = self._item(f"{statement.target} = " if statement.target else "", statement.value, "")
        return "\n".join(indent + line for line in lines)

    def expression(self, code: Code, precedence: int = 0) -> str:
        match code:
            case Constant(value=float(number)) if not math.isfinite(number):
                return f'float("{number}")'
            case Constant(value=value):
                return f"({value!r})" if precedence == _ATOM else repr(value)
            case String():
                return self._text(code)
            case Name():
                return code.name
            case Symbol():
                return self._symbol(code)
            case Dotted():
                return f"{self.expression(code.target, _ATOM)}.{code.name}"
            case Subscript():
                return f"{self.expression(code.target, _ATOM)}[{self.expression(code.key)}]"
            case Call():
                items = [("", argument) for argument in code.arguments]
                items += [(f"{name}=", value) for name, value in code.keywords.items()]
                return f"{self.expression(code.function, _ATOM)}({self._items(items, code.tall)})"
            case List():
                return f"[{self._items([('', item) for item in code.items])}]"
            case Dict():
                return f"{{{self._items([(f'{self._string(k)}: ', v) for k, v in code.items.items()])}}}"
            case TupleDisplay():
                return f"({self._items([('', item) for item in code.items])})"
            case Pairs():
                keys = [f"{self.expression(key)}: " for key in code.keys]
                return f"{{{self._items(list(zip(keys, code.values, strict=True)))}}}"
            case Definition():
                return code.name
            case Lambda():
                return f"lambda {', '.join(code.parameters)}: {self.expression(code.body)}"
            case Infix():
                return self._operation(code, precedence)
            case Commented():
                return "(\n{}\n)".format("\n".join(self._item("", code, "")))

    def _symbol(self, symbol: Symbol) -> str:
        if symbol not in self._names:
            name, packages = symbol.name, symbol.module.split(".")[:-1]
            while name in self._taken:
                name = class_name(packages.pop() if packages else "other") + name
            self._taken.add(name)
            self._names[symbol] = name
        return self._names[symbol]

    def _operation(self, code: Infix, outer: int) -> str:
        own = _PRECEDENCE[code.operator] if len(code.operands) == 2 else _UNARY
        *left, right = code.operands
        source = code.operator + self.expression(right, own + 1)
        source = "".join(self.expression(operand, own) for operand in left) + source
        return f"({source})" if own < outer else source

    def _items(self, items: Sequence[tuple[str, Code]], tall: bool = False) -> str:
        if not any(isinstance(value, Commented) for _, value in items):
            return ", ".join(prefix + self.expression(value) for prefix, value in items) + "," * tall
        lines = [line for prefix, value in items for line in self._item(prefix, value, ",")]
        return "\n".join(["", *lines, ""])

    def _item(self, prefix: str, code: Code, suffix: str) -> list[str]:
        if isinstance(code, Definition):
            parameters = ", ".join(
                f"{name}: {self._symbol(Symbol('typing', 'Any'))}" for name in code.parameters
            )
            body = [line for inner in code.inner for line in self._item("", inner, "")]
            body += self._item("return ", code.body, "")
            head = f"def {code.name}({parameters}) -> {self.expression(code.returns)}:"
            return [head, *(f"    {line}" for line in body)]
        if not isinstance(code, Commented):
            return [prefix + self.expression(code) + suffix]
        lines = self._item(prefix, code.value, suffix)
        if code.beside is not None:
            lines[-1] += f"  {comment(code.beside)}"
        return [*map(comment, code.above), *lines, *map(comment, code.below)]

    def _text(self, code: String) -> str:
        """One literal for each line of the text, which the formatter joins if they are short."""
        lines: list[list[str | Code]] = [[]]
        for part in code.parts:
            if not isinstance(part, str):
                lines[-1].append(part)
                continue
            for line in _LINE.findall(part):
                for position, piece in enumerate(_WORDS.findall(line) if code.wraps else [line]):
                    lines += [[]] if position else []
                    lines[-1].append(piece)
                lines += [[]] if line.endswith("\n") else []
        return " ".join(self._line(line) for line in lines if line) or self._string("")

    def _line(self, parts: Sequence[str | Code]) -> str:
        if all(isinstance(part, str) for part in parts):
            return self._string("".join(map(str, parts)))
        pieces = []
        for part in parts:
            if isinstance(part, str):
                pieces.append(self._string(part)[1:-1].replace("{", "{{").replace("}", "}}"))
            else:
                self._quote = "'"
                pieces.append(f"{{{self.expression(part)}}}")
                self._quote = '"'
        return 'f"{}"'.format("".join(pieces))

    def _string(self, value: str) -> str:
        escaped = value.replace("\\", "\\\\").replace(self._quote, "\\" + self._quote)
        if not escaped.isprintable():
            escaped = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in escaped)
        return self._quote + escaped + self._quote
