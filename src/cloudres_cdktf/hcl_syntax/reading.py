"""Reads files and strings, within limits that keep every later walk of the tree short."""

from __future__ import annotations

from decimal import Decimal
from pathlib import Path

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.hcl_syntax.parser import Parser
from cloudres_cdktf.hcl_syntax.source import Source, SourceError, Span

MAX_DEPTH = 80
MAX_BYTES = 16 * 2**20
MAX_EXPONENT = 1000

_TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep. Split it up."


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise CloudresError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, name: str) -> str:
    """Keeps line endings, since Terraform keeps them in heredocs."""
    if len(data) > MAX_BYTES:
        raise CloudresError(f"{name} is larger than {MAX_BYTES >> 20} MB. Split it into several files.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CloudresError(
            f"{name} is not UTF-8 text, which Terraform requires. Save it as UTF-8."
        ) from error


def parse_file(path: Path) -> syntax.Block:
    return parse(read_text(path), str(path))


def parse(text: str, name: str, *, numbered: bool = True) -> syntax.Block:
    """Gives the file as a nameless block. A `SourceError` names the file and line."""
    if "\r" in text and "\n" not in text:
        raise CloudresError(f"{name} ends its lines with CR alone, which HCL does not take. Save it with LF.")
    source = Source(name, f"{text}\n", numbered=numbered)
    whole = Span(source, 0, len(source.text))
    parser = Parser(source)
    if parser.token == "{":
        raise SourceError(whole, "This is not HCL. A file of JSON needs a name that ends in .tf.json.")
    try:
        items = parser.body()
    except RecursionError:
        raise SourceError(parser.since(parser.start), _TOO_DEEP) from None
    if parser.kind != "end":
        parser.fail("an argument or a block")
    parser.spread_comments(items, whole)
    for item in items:
        _check_limits(item, 0)
    return syntax.Block(whole, whole, "", (), items)


def parse_expression(code: str, name: str) -> syntax.Node:
    parser = Parser(Source(name, code))
    try:
        node = parser.expression()
    except RecursionError:
        raise SourceError(parser.since(0), _TOO_DEEP) from None
    if parser.kind != "end":
        parser.fail("the end of the expression")
    return node


def parse_template(template: str) -> list[str | syntax.Node]:
    """The parts of a string in Terraform JSON, which has no quotes around it and no backslash escapes."""
    return Parser(Source("template", template.removeprefix("\ufeff")), is_template=True).template()


def _check_limits(node: syntax.Node, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise SourceError(node.span, _TOO_DEEP)
    number = node.value if isinstance(node, syntax.Literal) else None
    if isinstance(number, Decimal) and abs(number.adjusted()) > MAX_EXPONENT:
        raise SourceError(node.span, f"This number has more than {MAX_EXPONENT} digits.")
    for child in node.children:
        _check_limits(child, depth + (type(node) not in (syntax.Argument, syntax.CollectionItem)))
