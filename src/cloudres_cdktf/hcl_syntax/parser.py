"""Parses HCL's bodies, expressions and templates into the syntax tree."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.hcl_syntax.scanner import SPACES
from cloudres_cdktf.hcl_syntax.source import SourceError, Span
from cloudres_cdktf.hcl_syntax.syntax import Node
from cloudres_cdktf.hcl_syntax.text import dedent, joined, unescaped, unquoted_pieces, unscanned
from cloudres_cdktf.hcl_syntax.tokens import Tokens

_KEYWORDS = {"true": True, "false": False, "null": None}
_PRECEDENCE = {
    operator: level
    for level, operators in enumerate(["||", "&&", "== !=", "< <= > >=", "+ -", "* / %"], 1)
    for operator in operators.split()
}
_CLOSES = {("if", "endif"), ("else", "endif"), ("for", "endfor")}


class Parser(Tokens):
    """Each method starts at its first token. In a body or an object, `by_line` lets a newline end an item."""

    def body(self) -> list[syntax.Argument | syntax.Block]:
        items: list[syntax.Argument | syntax.Block] = []
        names: set[str] = set()
        while self.kind != "end" and self.token != "}":
            if items and not self.after_newline:
                self.fail("a new line, since each argument and block needs its own")
            start, name = self.start, self.name()
            if not self.accept("="):
                items.append(self._block(start, name))
                continue
            value = self.expression(by_line=True)
            span = self.since(start)
            if name in names:
                raise SourceError(span, f"`{name}` is set twice in this block.")
            names.add(name)
            items.append(syntax.Argument(span, span, name, value))
        return items

    def expression(self, by_line: bool = False) -> Node:
        start = self.start
        node = self._term(by_line)
        if self.token in _PRECEDENCE:
            node = self._operations(node, 1, by_line)
        if self.token != "?" or (by_line and self.after_newline):
            return node
        self.advance()
        if_true = self.expression(by_line)
        self.expect(":")
        operands = [node, if_true, self.expression(by_line)]
        return syntax.Conditional(self.since(start), operands)

    def template(self, opener: str = "") -> list[str | Node]:
        """Reads what follows a quote or a heredoc's first line, or with no opener a string of JSON."""
        text = self.source.text
        pieces: list[str | Node] = []
        unclosed: list[str] = []
        strip = False
        while self.kind in ("text", "open"):
            if self.kind == "text":
                found = self._text(opener)
                pieces += [found[0].lstrip(SPACES), *found[1:]] if strip else found
                continue
            if text[self.end - 1] == "~" and pieces and isinstance(pieces[-1], str):
                pieces[-1] = pieces[-1].rstrip(SPACES)
            is_directive = text[self.start] == "%"
            self.advance()
            pieces.append(self._directive(unclosed) if is_directive else self.expression())
            if self.kind != "close":
                self.fail("`}`")
            strip = text[self.start] == "~"
            self.advance()
        if unclosed:
            self.fail("`%{endfor}`" if unclosed[-1] == "for" else "`%{endif}`")
        if opener.startswith("<<-"):
            dedent(pieces)
        return joined(pieces) if len(pieces) > 1 else pieces

    def spread_comments(self, items: Sequence[syntax.Item], inside: Span) -> None:
        """Gives each item the comments above it and on its last line; the last one has those below too."""
        if not self.source.comments:
            return
        start = inside.start
        for position, item in enumerate(items, 1):
            end = inside.end
            if position < len(items):
                end = max(
                    item.span.end, self.source.text.find("\n", item.span.end, items[position].span.start)
                )
            item.extent = Span(self.source, start, end)
            start = end

    def _block(self, start: int, name: str) -> syntax.Block:
        labels = []
        while self.kind in ("name", "quote") and not self.after_newline:
            label = self.advance() if self.kind == "name" else self._quoted().text
            if label is None:
                self.fail("a label of plain text", start)
            labels.append(label)
        if self.after_newline or not self.accept("{"):
            self.fail("`{`" if labels else "`=` or `{`", self.previous_end)
        items = self.body()
        if not self.accept("}"):
            self.fail("a `}` that closes this block", start)
        span = self.since(start)
        self.spread_comments(items, span)
        return syntax.Block(span, span, name, tuple(labels), items)

    def _operations(self, left: Node, lowest: int, by_line: bool) -> Node:
        while (level := _PRECEDENCE.get(self.token, 0)) >= lowest and not (by_line and self.after_newline):
            operator = self.advance()
            right = self._operations(self._term(by_line), level + 1, by_line)
            left = syntax.OperatorCall(self.since(left.span.start), [left, right], operator)
        return left

    def _term(self, by_line: bool) -> Node:
        start = self.start
        node: Node
        if self.kind == "name":
            name = self.advance()
            while self.accept("::"):
                name += "::" + self.name()
            if "::" in name or (self.token == "(" and not (by_line and self.after_newline)):
                node = self._call(start, name)
            elif name in _KEYWORDS:
                node = syntax.Literal(self.since(start), _KEYWORDS[name])
            else:
                node = syntax.Variable(self.since(start), name)
        elif self.kind == "quote":
            node = self._quoted()
        elif self.kind == "number":
            node = self._number()
        elif self.token in ("-", "!"):
            operator = self.advance()
            operand = self._term(by_line)
            return syntax.OperatorCall(self.since(start), [operand], operator)
        elif self.accept("("):
            inner = self.expression()
            self.expect(")")
            node = syntax.Parenthesized(self.since(start), [inner])
        elif self.accept("["):
            node = self._loop(start, "]") if self.token == "for" else self._tuple(start)
        elif self.accept("{"):
            node = self._loop(start, "}") if self.token == "for" else self._object(start)
        else:
            self.fail("a value")
        while self.token in (".", "[") and not (by_line and self.after_newline):
            node = self._step(node)
        return node

    def _number(self) -> syntax.Literal:
        start = self.start
        try:
            number = Decimal(self.advance())
        except InvalidOperation:
            self.fail("a decimal number", start)
        return syntax.Literal(self.since(start), number)

    def _step(self, target: Node) -> Node:
        key: Node | None = None
        if self.advance() == "[":
            key = None if self.accept("*") else self.expression()
            self.expect("]")
            step = key or "[*]"
        elif self.kind == "number":
            if "." in self.token:
                self.fail("`[ ]` around each of two indexes in a row")
            step, key = "." + self.token, self._number()
        else:
            step = ".*" if self.accept("*") else "." + self.name()
        span = self.since(target.span.start)
        if not isinstance(target, syntax.Splat):
            if key:
                return syntax.Index(span, [target, key])
            if step not in (".*", "[*]"):
                return syntax.GetAttribute(span, target, str(step)[1:])
            target = syntax.Splat(span, [target], [])
        target.span = span
        target.steps.append(step)
        target.operands += [] if isinstance(step, str) else [step]
        return target

    def _call(self, start: int, name: str) -> Node:
        self.expect("(")
        operands = []
        expands = False
        while self.token != ")":
            operands.append(self.expression())
            if (expands := self.accept("...")) or not self.accept(","):
                break
        self.expect(")")
        return syntax.FunctionCall(self.since(start), operands, name, expands)

    def _tuple(self, start: int) -> Node:
        entries = []
        while self.token != "]":
            value = self.expression()
            entries.append(syntax.CollectionItem(value.span, value.span, value))
            if not self.accept(","):
                break
        self.expect("]")
        span = self.since(start)
        self.spread_comments(entries, span)
        return syntax.Tuple(span, entries)

    def _object(self, start: int) -> Node:
        entries = []
        while not self.accept("}"):
            key = self.expression(by_line=True)
            if isinstance(key, syntax.Variable) or key.span.text in _KEYWORDS:
                key = syntax.Template(key.span, [key.span.text])
            if not self.accept(":"):
                self.expect("=")
            value = self.expression(by_line=True)
            span = self.since(key.span.start)
            entries.append(syntax.CollectionItem(span, span, value, key))
            if self.kind == "end" or not (self.accept(",") or self.after_newline or self.token == "}"):
                self.fail("`,` or `}`")
        span = self.since(start)
        self.spread_comments(entries, span)
        return syntax.Object(span, entries)

    def _loop(self, start: int, closer: str) -> Node:
        variables, collection = self._loop_head()
        self.expect(":")
        operands = [collection, self.expression()]
        if closer == "}":
            self.expect("=>")
            operands.append(self.expression())
        groups = closer == "}" and self.accept("...")
        if self.accept("if"):
            operands.append(self.expression())
        self.expect(closer)
        return syntax.For(self.since(start), operands, variables, closer == "}", groups)

    def _loop_head(self) -> tuple[tuple[str, ...], Node]:
        self.advance()
        first = self.name()
        variables = (first, self.name()) if self.accept(",") else (first,)
        self.expect("in")
        return variables, self.expression()

    def _quoted(self) -> syntax.Template:
        start, opener = self.start, self.source.text[self.start : self.end]
        self.advance()
        parts = self.template(opener)
        if self.kind != "unquote":
            self.fail("a closing quote" if opener == '"' else "a line that ends this heredoc", start)
        self.advance()
        return syntax.Template(self.since(start), parts)

    def _text(self, opener: str) -> list[str]:
        span = Span(self.source, self.start, self.end)
        pieces, end = ([unescaped(span)], span.end) if opener == '"' else unquoted_pieces(span)
        self.advance()
        if end == span.end:
            return pieces
        if opener:
            self.fail("a line feed after this carriage return", end)
        # Terraform's scanner gives up at a lone carriage return, and takes the rest for text.
        self.kind, self.token = "end", ""
        return [*pieces, unscanned(self.source.text[end:])]

    def _directive(self, unclosed: list[str]) -> Node:
        start, keyword = self.start, self.token
        variables: tuple[str, ...] = ()
        expression = None
        if keyword == "for":
            variables, expression = self._loop_head()
        elif self.accept("if"):
            expression = self.expression()
        elif (pair := (unclosed.pop() if unclosed else "", keyword)) in _CLOSES or pair == ("if", "else"):
            self.advance()
        else:
            self.fail("`if` or `for`, or the `else`, `endif` or `endfor` of an open one")
        if keyword in ("if", "else", "for"):
            unclosed.append(keyword)
        return syntax.Directive(self.since(start), expression, variables)
