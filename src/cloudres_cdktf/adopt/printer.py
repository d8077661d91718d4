"""Gives the text of a tree of Python code. Layout is left to the formatter."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from cloudres_cdktf.adopt import python as py

# Tools read these as instructions, so a comment that happens to start this way is set off.
_PRAGMA = re.compile(r"\s*(type|mypy|pyright|fmt|ruff|isort|yapf|flake8)\s*:|\s*noqa", re.IGNORECASE)
_BREAKING = ("Cc", "Cs", "Zl", "Zp")
_COMPARISON, _UNARY, _ATOM = 1, 6, 7
_PRECEDENCE = {"|": 2, "&": 3, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_WORDS = re.compile(r".{1,60}$|.{1,60}\s|\S+\s?", re.DOTALL)


def comment(line: str) -> str:
    """One line of anyone's text as a comment. The text follows the `#` as given."""
    line = "".join(" " if unicodedata.category(c) in _BREAKING else c for c in line.expandtabs(4)).rstrip()
    return f"#:{line}" if _PRAGMA.match(line) else f"#{line}"


class Printer:
    """Gives the text of code, and gathers its imports. Two symbols of one name get different names."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._names: dict[py.Symbol, str] = {}
        self._taken = set(reserved)
        self._quote = '"'
        self.spellings: Mapping[str, str] = {}
        """What to write for a variable, where that is not its name."""

    def imports(self) -> list[str]:
        return [
            f"from {symbol.module} import {symbol.name}" + (f" as {name}" if name != symbol.name else "")
            for symbol, name in self._names.items()
        ]

    def statement(self, statement: py.Statement, indent: str = "") -> str:
        target = statement.target and self.spellings.get(statement.target, statement.target)
        target = self.expression(statement.into) if statement.into else target
        lines = self._item(f"{target} = " if target else "", statement.value, "")
        return "\n".join(indent + line for line in lines)

    def expression(self, code: py.Code, precedence: int = 0) -> str:
        match code:
            case py.Constant(value=float(number)) if not math.isfinite(number):
                return f'float("{number}")'
            case py.Constant(value=value):
                return f"({value!r})" if precedence == _ATOM else repr(value)
            case py.String():
                return self._text(code)
            case py.Name():
                return self.spellings.get(code.name, code.name)
            case py.Symbol():
                return self._symbol(code)
            case py.Dotted():
                return f"{self.expression(code.target, _ATOM)}.{code.name}"
            case py.Subscript():
                return f"{self.expression(code.target, _ATOM)}[{self.expression(code.key)}]"
            case py.Call():
                items = [("", argument) for argument in code.arguments]
                items += [(f"{name}=", value) for name, value in code.keywords.items()]
                return f"{self.expression(code.function, _ATOM)}({self._items(items, code.tall)})"
            case py.List():
                return f"[{self._items([('', item) for item in code.items])}]"
            case py.Dict():
                return f"{{{self._items([(f'{self._string(k)}: ', v) for k, v in code.items.items()])}}}"
            case py.TupleDisplay():
                return f"({self._items([('', item) for item in code.items])})"
            case py.Pairs():
                keys = [f"{self.expression(key)}: " for key in code.keys]
                return f"{{{self._items(list(zip(keys, code.values, strict=True)))}}}"
            case py.Definition():
                return code.name
            case py.Lambda():
                return f"lambda {', '.join(code.parameters)}: {self.expression(code.body)}"
            case py.Infix():
                return self._operation(code, precedence)
            case py.Commented():
                return "(\n{}\n)".format("\n".join(self._item("", code, "")))

    def _symbol(self, symbol: py.Symbol) -> str:
        if symbol not in self._names:
            name, packages = symbol.name, symbol.module.split(".")[:-1]
            while name in self._taken:
                name = py.class_name(packages.pop() if packages else "other") + name
            self._taken.add(name)
            self._names[symbol] = name
        return self._names[symbol]

    def _operation(self, code: py.Infix, outer: int) -> str:
        own = _PRECEDENCE.get(code.operator, _COMPARISON) if len(code.operands) == 2 else _UNARY
        *left, right = code.operands
        source = code.operator + self.expression(right, own + 1)
        # Python would chain a comparison with one on its left.
        source = "".join(self.expression(operand, own + (own == _COMPARISON)) for operand in left) + source
        return f"({source})" if own < outer else source

    def _items(self, items: Sequence[tuple[str, py.Code]], tall: bool = False) -> str:
        if not any(isinstance(value, py.Commented) for _, value in items):
            return ", ".join(prefix + self.expression(value) for prefix, value in items) + "," * tall
        lines = [line for prefix, value in items for line in self._item(prefix, value, ",")]
        return "\n".join(["", *lines, ""])

    def _item(self, prefix: str, code: py.Code, suffix: str) -> list[str]:
        if isinstance(code, py.Definition):
            parameters = ", ".join(
                f"{name}: {self._symbol(py.Symbol('typing', 'Any'))}" for name in code.parameters
            )
            body = [line for inner in code.inner for line in self._item("", inner, "")]
            body += self._item("return ", code.body, "")
            head = f"def {code.name}({parameters}) -> {self.expression(code.returns)}:"
            return [head, *(f"    {line}" for line in body)]
        if not isinstance(code, py.Commented):
            return [prefix + self.expression(code) + suffix]
        lines = self._item(prefix, code.value, suffix)
        if code.beside is not None:
            lines[-1] += f"  {comment(code.beside)}"
        return [*map(comment, code.above), *lines, *map(comment, code.below)]

    def _text(self, code: py.String) -> str:
        """One literal for each line of the text, which the formatter joins if they are short."""
        lines: list[list[str | py.Code]] = [[]]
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

    def _line(self, parts: Sequence[str | py.Code]) -> str:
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
