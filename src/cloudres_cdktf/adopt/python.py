"""A small tree of Python code, and names for it."""

from __future__ import annotations

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs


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
    """A variable, which is left out if nothing reads it."""
    into: Code | None = None
    """An attribute that gets the value."""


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
