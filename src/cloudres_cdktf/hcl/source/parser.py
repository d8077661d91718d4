"""Builds the syntax tree from tree-sitter's, and corrects where that grammar differs from HCL."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path

import tree_sitter
import tree_sitter_hcl
from tree_sitter import Node as Raw

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.source import syntax
from cloudres_cdktf.hcl.source.source import Source, SourceError, Span
from cloudres_cdktf.hcl.source.text import Code, assemble

MAX_DEPTH = 80
MAX_BYTES = 16 * 2**20
MAX_EXPONENT = 1000

_WHOLE_WITH_EXPONENT = re.compile(rb"(?<![\w.])\d+[eE][+-]?\d+")
_NAME_BEFORE_COMPUTED_KEY = re.compile(rb"([=:][ \t]*[A-Za-z_][\w-]*[ \t\r]*)\n(?=\s*\()")
_WRAPPERS = {"operation", "literal_value", "collection_value", "template_expr", "for_expr"}
_ITEMS = {"body", "block", "attribute"}
_STEPS = {"get_attr", "index", "splat"}
_MARKERS = {
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
}
_KEYWORDS = {"true": True, "false": False, "null": None}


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
    source = Source(name, f"{text}\n".encode(), numbered)
    if "\r" in text and "\n" not in text:
        raise CloudresError(f"{name} ends its lines with CR alone, which HCL does not take. Save it with LF.")
    root = _parser().parse(source.data).root_node
    if root.has_error:
        root = _parser().parse(_masked(source.data)).root_node
    if root.has_error:
        raise _syntax_error(source, root)
    if b"#" in source.data or b"/" in source.data:
        found = tree_sitter.QueryCursor(_comment_query()).captures(root).get("comment", [])
        source.comments = sorted(
            (Span(source, c.start_byte, c.end_byte) for c in found), key=lambda c: c.start
        )
    whole = Span(source, 0, len(source.data))
    if any(child.type == "object" for child in root.children):
        raise SourceError(whole, "This is not HCL. A file of JSON needs a name that ends in .tf.json.")
    return syntax.Block(whole, whole, "", (), _Builder(source).body(root, whole))


def parse_expression(code: str, name: str) -> syntax.Node:
    return parse(f"value = (\n{code}\n)", name, numbered=False).attributes["value"].value.children[0]


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_hcl.language())


def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(_language())


@cache
def _comment_query() -> tree_sitter.Query:
    return tree_sitter.Query(_language(), "(comment) @comment")


def _masked(data: bytes) -> bytes:
    """Hides two valid forms that the grammar refuses. Offsets stay, and text is read from the original."""
    data = _WHOLE_WITH_EXPONENT.sub(lambda match: b"1" * len(match[0]), data)
    return _NAME_BEFORE_COMPUTED_KEY.sub(rb"\1,", data)


def _syntax_error(source: Source, root: Raw) -> SourceError:
    node = root
    while not node.is_error and (broken := next((child for child in node.children if child.has_error), None)):
        node = broken
    # An error node starts with what the parser had accepted: whole items, and the heads of open blocks.
    suspect = None
    for child in node.children:
        if child.type == "block_start" or (child.type in _ITEMS and not child.has_error):
            suspect = None
        elif child.type != "comment":
            suspect = suspect or child
            if child.type not in ("identifier", "string_lit"):
                break
    at = min((suspect or node).start_byte, len(source.data.rstrip()))
    line = Span(source, source.data.rfind(b"\n", 0, at) + 1, source.data.find(b"\n", at)).text
    shown = re.split("(?<==)", line.strip())[0][:60]  # The value may be a secret.
    missing = f" `{node.type}` is missing." if node.is_missing and node.type in ("}", "]", ")") else ""
    return SourceError(Span(source, at, at), f"Syntax error at or after `{shown}`.{missing}")


def _significant(raw: Raw) -> list[Raw]:
    return [child for child in raw.children if child.type != "comment"]


def _of_type(raw: Raw, type_: str) -> list[Raw]:
    return [child for child in raw.children if child.type == type_]


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._depth = 0

    def body(self, parent: Raw, inside: Span) -> list[syntax.Attribute | syntax.Block]:
        members = [member for body in _of_type(parent, "body") for member in _significant(body)]
        items: list[syntax.Attribute | syntax.Block] = []
        names: set[str] = set()
        for member, extent in zip(members, self._extents(members, inside), strict=True):
            span = self._span(member)
            if items and b"\n" not in self._source.data[items[-1].span.end : span.start]:
                raise SourceError(span, "Syntax error: each argument and block needs a line of its own.")
            head, *rest = _significant(member)
            name = self._span(head).text
            if member.type == "block":
                items.append(self._block(member, extent, name, rest))
            elif name in names:
                raise SourceError(span, f"`{name}` is set twice in this block.")
            else:
                names.add(name)
                items.append(syntax.Attribute(span, extent, name, self._term(rest[1:])))
        return items

    def _block(self, raw: Raw, extent: Span, name: str, rest: Sequence[Raw]) -> syntax.Block:
        labels = tuple(
            self._span(label).text if label.type == "identifier" else self._template(label).text or ""
            for label in rest
            if label.type in ("identifier", "string_lit")
        )
        with self._deeper(raw):
            return syntax.Block(self._span(raw), extent, name, labels, self.body(raw, self._span(raw)))

    def _extents(self, members: Sequence[Raw], inside: Span) -> Iterator[Span]:
        """Gives each member the comments above it and on its last line; the last one has those below too."""
        start = inside.start
        for position, member in enumerate(members, 1):
            end = inside.end
            if position < len(members):
                following = members[position].start_byte
                line_end = self._source.data.find(b"\n", member.end_byte, following)
                end = member.end_byte if line_end < 0 else line_end
            yield Span(self._source, start, end)
            start = end

    def _span(self, raw: Raw, last: Raw | None = None) -> Span:
        return Span(self._source, raw.start_byte, (last or raw).end_byte)

    @contextmanager
    def _deeper(self, raw: Raw, levels: int = 1) -> Iterator[None]:
        self._depth += levels
        if self._depth > MAX_DEPTH:
            raise SourceError(
                self._span(raw), f"This is nested more than {MAX_DEPTH} levels deep. Split it up."
            )
        yield
        self._depth -= levels

    def _term(self, parts: Sequence[Raw]) -> syntax.Node:
        """The grammar leaves a term flat: a head, or one in parentheses, and then its steps."""
        while len(parts) == 1 and (parts[0].type == "expression" or parts[0].type in _WRAPPERS):
            parts = _significant(parts[0])
        head = parts[0]
        node: syntax.Node
        with self._deeper(head, max(1, sum(part.type in _STEPS for part in parts))):
            if head.type == "(":
                node, steps = (
                    syntax.Parenthesized(self._span(head, parts[2]), [self._term([parts[1]])]),
                    parts[3:],
                )
            else:
                node, steps = self._head(_significant(head)[0] if head.type in _WRAPPERS else head), parts[1:]
            for step in steps:
                node = self._step(node, step)
        return node

    def _head(self, raw: Raw) -> syntax.Node:
        span = self._span(raw)
        match raw.type:
            case "variable_expr":
                return syntax.Variable(span, span.text)
            case "string_lit" | "quoted_template" | "heredoc_template":
                return self._template(raw)
            case "numeric_lit":
                return self._number(span)
            case "bool_lit" | "null_lit":
                return syntax.Literal(span, _KEYWORDS[span.text])
            case "tuple" | "object":
                return self._collection(raw)
            case "function_call":
                arguments = _of_type(raw, "function_arguments")
                expands = any(_of_type(group, "ellipsis") for group in arguments)
                operands = [operand for group in arguments for operand in self._expressions(group)]
                return syntax.Call(span, operands, self._span(raw.children[0]).text, expands)
            case "conditional":
                return self._conditional(*self._expressions(raw))
            case "for_tuple_expr" | "for_object_expr":
                [intro] = _of_type(raw, "for_intro")
                groups = [intro, raw, *_of_type(raw, "for_cond")]
                return syntax.For(
                    span, [e for group in groups for e in self._expressions(group)], self._names(intro)
                )
            case "unary_operation":
                operator, *operand = _significant(raw)
                return syntax.Operation(span, [self._term(operand)], operator.type)
            case "binary_operation":
                parts = _significant(raw)
                at = next(i for i, part in enumerate(parts) if not part.is_named and part.type not in "()")
                return syntax.Operation(
                    span, [self._term(parts[:at]), self._term(parts[at + 1 :])], parts[at].type
                )
        raise SourceError(span, "Syntax error: this is not an expression.")

    def _expressions(self, raw: Raw) -> list[syntax.Node]:
        return [self._term([child]) for child in _of_type(raw, "expression")]

    def _names(self, raw: Raw) -> tuple[str, ...]:
        return tuple(self._span(child).text for child in _of_type(raw, "identifier"))

    def _number(self, span: Span) -> syntax.Literal:
        try:
            number = Decimal(span.text)
        except InvalidOperation:
            raise SourceError(span, f"`{span.text}` is not a decimal number.") from None
        if abs(number.adjusted()) > MAX_EXPONENT:
            raise SourceError(span, f"This number has more than {MAX_EXPONENT} digits.")
        return syntax.Literal(span, number)

    def _conditional(self, condition: syntax.Node, yes: syntax.Node, no: syntax.Node) -> syntax.Node:
        span = Span(self._source, condition.span.start, no.span.end)
        # The grammar groups `a ? b : c ? d : e` to the left, and HCL to the right.
        if isinstance(condition, syntax.Conditional):
            first, result, rest = condition.operands
            return syntax.Conditional(span, [first, result, self._conditional(rest, yes, no)])
        return syntax.Conditional(span, [condition, yes, no])

    def _step(self, target: syntax.Node, raw: Raw) -> syntax.Node:
        span = Span(self._source, target.span.start, raw.end_byte)
        if isinstance(target, syntax.Splat):
            return syntax.Splat(span, [*target.operands, *self._keys(raw)])
        if raw.type == "splat":
            return syntax.Splat(span, [target, *self._keys(raw)])
        if raw.type == "get_attr":
            return syntax.GetAttribute(span, target, self._names(raw)[0])
        keys = self._keys(raw) or [self._number(Span(self._source, raw.start_byte + 1, raw.end_byte))]
        return syntax.Index(span, [target, *keys])

    def _keys(self, raw: Raw) -> list[syntax.Node]:
        if raw.type == "new_index":
            return self._expressions(raw)
        return [key for child in raw.named_children for key in self._keys(child)]

    def _collection(self, raw: Raw) -> syntax.Node:
        span = self._span(raw)
        members = _of_type(raw, "expression" if raw.type == "tuple" else "object_elem")
        elements = []
        for member, extent in zip(members, self._extents(members, span), strict=True):
            *keys, value = [self._term([member])] if raw.type == "tuple" else self._expressions(member)
            key = keys[0] if keys else None
            if key and (isinstance(key, syntax.Variable) or key.span.text in _KEYWORDS):
                key = syntax.Template(key.span, [key.span.text])
            elements.append(syntax.Element(self._span(member), extent, value, key))
        return (syntax.Tuple if raw.type == "tuple" else syntax.Object)(span, elements)

    def _template(self, raw: Raw) -> syntax.Template:
        """Takes text from between the code, because the grammar's own text nodes lose white space."""
        data, span = self._source.data, self._span(raw)
        heredoc = raw.type == "heredoc_template"
        # The grammar lets a token begin with the white space before it.
        start = data.index(b"\n", span.start) + 1 if heredoc else data.index(b'"', span.start) + 1
        end = data.rindex(b"\n", 0, span.end) + 1 if heredoc else span.end - 1
        pieces: list[Span | Code] = []
        for marker in self._markers(raw):
            opening = marker.children[0].end_byte - 2
            if opening > start and data[opening - 1] == data[opening]:
                continue  # `$$${` is `$` and an escape, where the grammar sees `$$` and code.
            pieces += [Span(self._source, start, opening), self._code(marker)]
            start = marker.end_byte
        pieces.append(Span(self._source, start, end))
        indented = data.startswith(b"<<-", span.start)
        return syntax.Template(span, assemble(pieces, heredoc=heredoc, indented=indented))

    def _markers(self, raw: Raw) -> Iterator[Raw]:
        for child in raw.named_children:
            if child.type == "template_interpolation" or child.type in _MARKERS:
                yield child
            elif child.type == "template_directive":
                with self._deeper(child):
                    yield from self._markers(child.children[0])

    def _code(self, raw: Raw) -> Code:
        inner = _significant(raw)[1:-1]
        words = [part for part in inner if part.type != "strip_marker"]
        if not words:
            raise SourceError(
                self._span(raw), "Syntax error: `${}` needs an expression. Write `$${` for text."
            )
        expression = next(iter(self._expressions(raw)), None)
        if raw.type != "template_interpolation" or expression is None:
            expression = syntax.Directive(self._span(words[0], words[-1]), expression, self._names(raw))
        return Code(expression, inner[0].type == "strip_marker", inner[-1].type == "strip_marker")
