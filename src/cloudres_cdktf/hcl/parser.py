"""Parses HCL templates and expressions into their one-line form, spaced as `terraform fmt` spaces them.

Comments go, strip markers are applied, and heredocs become quoted strings. Messages give a position and
never the text, which may be a secret.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, NoReturn

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.strings import quote_template


class Code(NamedTuple):
    """An expression, with as much of its structure as breaking it over lines needs."""

    text: str
    kind: Literal["call", "tuple", "object", "string", "interpolation", "other"] = "other"
    items: Sequence[Code] = ()
    """A call's arguments, a tuple's or an object's values, or what a lone `"${ }"` holds."""
    strings: Sequence[str] = ()
    """A call's name, an object's keys, or a string's `Template`."""


_NAME = r"[^\W\d][\w\u00b7\u0300-\u036f-]*"
_TOKEN = re.compile(
    r"(?P<gap>(?:[ \t]|\r?\n|(?:#|//)[^\n]*|/\*(?s:.*?)\*/)*)"
    rf"(?:(?P<name>{_NAME})|(?P<number>[0-9]+(?:\.[0-9]+)*(?:[eE][+-]?[0-9]+)?)"
    rf"|(?P<heredoc><<-?{_NAME})\r?\n|(?P<sign>[=!<>]=|&&|\|\||::|\.\.\.|=>|~\}}|(?s:.)|\Z))"
)
_BLOCK_COMMENT = re.compile(r"/\*.*?\*/", re.S)
_OPERATORS = frozenset(["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"])
_BARE_KEY = re.compile(r"(?!(?:for|null|true|false)\Z)[A-Za-z_][A-Za-z0-9_-]*")

# Text is cut where HCL's scanner cuts it, because a strip marker trims one such piece and no further.
_SEQUENCE = r"(?P<escaped>\$\$\{|%%\{)|(?P<open>[$%]\{~?)"
_UNQUOTED = re.compile(rf"{_SEQUENCE}|[$%](?:[\0-\x7f](?=\r?\n))?|[^$%\r\n]*\r?\n|[^$%\r\n]+")
_QUOTED = re.compile(rf'{_SEQUENCE}|[$%]|(?:[^$%\r\n"\\]|\\[^\r\n])+')
_BACKSLASH = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_DOUBLED_SIGN = re.compile(r"([$%])\1(\{)?")
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def parse_template(template: str) -> Code:
    """The expression that Terraform evaluates for a string in JSON."""
    return _unwrap(_Parser(template.removeprefix("\ufeff")).template(None))


def parse_expression(source: str) -> Code:
    parser = _Parser(source)
    parser.advance()
    code = parser.expression()
    if parser.token:
        parser.fail("the end of the expression")
    return _unwrap(code)


def tuple_of(items: Sequence[Code]) -> Code:
    return Code(f"[{', '.join([item.text for item in items])}]", "tuple", items)


def object_of(keys: Sequence[str], values: Sequence[Code]) -> Code:
    inside = ", ".join([f"{key} = {value.text}" for key, value in zip(keys, values, strict=True)])
    return Code(f"{{ {inside} }}" if keys else "{}", "object", values, keys)


def key_text(key: Code) -> str:
    """An expression as an object key, where a bare name would be taken for text."""
    if key.kind != "string":
        return key.text if key.text.isdigit() else f"({key.text})"
    return key.strings[0] if len(key.strings) == 1 and _BARE_KEY.fullmatch(key.strings[0]) else key.text


class _Piece(NamedTuple):
    text: str
    is_sequence: bool = False


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.token = ""
        self.token_kind: str | None = None
        self.after_newline = False
        self.newline_ends_item = False

    def fail(self, expected: str) -> NoReturn:
        raise CloudresError(
            f"Not a valid Terraform template or expression: expected {expected} near character "
            f"{self.position}. "
            "If `${` or `%{` is meant as text, write `$${` or `%%{`, or use `literal()`."
        )

    def advance(self) -> str:
        """Returns the current token and reads the next."""
        match = _TOKEN.match(self.source, self.position)
        assert match and match.lastgroup
        previous, self.token_kind, self.position = self.token, match.lastgroup, match.end()
        self.token = match[match.lastgroup]
        self.after_newline = "\n" in match["gap"] and "\n" in _BLOCK_COMMENT.sub("", match["gap"])
        return previous

    def accept(self, token: str) -> bool:
        found = self.token == token
        if found:
            self.advance()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"`{token}`")

    def name(self) -> str:
        if self.token_kind != "name":
            self.fail("a name")
        return self.advance()

    @property
    def continuation(self) -> str:
        """The current token, unless a newline has ended the object item before it."""
        return "" if self.after_newline and self.newline_ends_item else self.token

    def expression(self) -> Code:
        text = ""
        while True:
            while self.token in ("-", "!"):
                text += self.advance()
            code = self.term()
            if self.continuation not in _OPERATORS:
                break
            operator = self.advance()
            # After a splat's star, `fmt` takes a minus for a negation.
            text += f"{code.text} {operator}" + ("" if operator == "-" and code.text[-1] == "*" else " ")
        if self.continuation == "?":
            self.advance()
            if_true = self.expression()
            self.expect(":")
            return Code(f"{text}{code.text} ? {if_true.text} : {self.expression().text}")
        return Code(text + code.text) if text else code

    def term(self) -> Code:
        outer = self.newline_ends_item
        if self.token_kind == "number":
            return Code(self.advance())
        if self.token_kind == "name":
            name = self.advance()
            while self.accept("::"):
                name += "::" + self.name()
            code = self.call(name) if self.continuation == "(" else Code(name)
        elif self.token == '"' or self.token_kind == "heredoc":
            code = self.template(self.token)
            self.advance()
        else:
            self.newline_ends_item = False
            if self.accept("("):
                code = Code(f"({self.expression().text})")
                self.expect(")")
            elif self.accept("["):
                code = self.loop("]") if self.token == "for" else self.tuple()
            elif self.accept("{"):
                code = self.loop("}") if self.token == "for" else self.object()
            else:
                self.fail("a value")
        self.newline_ends_item = outer
        while self.continuation in (".", "["):
            code = Code(code.text + self.step(code.text))
            self.newline_ends_item = outer
        return code

    def step(self, before: str) -> str:
        if self.advance() == ".":
            return "." + (self.advance() if self.token == "*" or self.token_kind == "number" else self.name())
        self.newline_ends_item = False
        key = "*" if self.accept("*") else _unwrap(self.expression()).text
        self.expect("]")
        return f" [{key}]" if before[-1] in '"*' else f"[{key}]"

    def call(self, name: str) -> Code:
        self.newline_ends_item = False
        self.advance()
        arguments = []
        spread = ""
        while self.token != ")":
            arguments.append(_unwrap(self.expression()))
            if self.accept("..."):
                spread = "..."
            if spread or not self.accept(","):
                break
        self.expect(")")
        text = f"{name}({', '.join(argument.text for argument in arguments)}{spread})"
        return Code(text) if spread else Code(text, "call", arguments, [name])

    def tuple(self) -> Code:
        items = []
        while self.token != "]":
            items.append(_unwrap(self.expression()))
            if not self.accept(","):
                break
        self.expect("]")
        return tuple_of(items)

    def object(self) -> Code:
        keys, values = [], []
        while not self.accept("}"):
            self.newline_ends_item = True
            key = self.expression()
            keys.append(key_text(_unwrap(key)) if key.kind in ("string", "interpolation") else key.text)
            if not self.accept(":"):
                self.expect("=")
            values.append(_unwrap(self.expression()))
            if not (self.accept(",") or self.after_newline or self.token == "}"):
                self.fail("`,` or `}`")
        return object_of(keys, values)

    def loop(self, closer: str) -> Code:
        text = self.loop_head()
        self.expect(":")
        text += f" : {self.expression().text}"
        if closer == "}":
            self.expect("=>")
            text += f" => {_as_subtraction(self.expression().text)}"
            if self.accept("..."):
                text += "..."
        if self.token == "if":
            text += f" {self.condition()}"
        self.expect(closer)
        return Code(f"[{text}]" if closer == "]" else f"{{ {text} }}")

    def loop_head(self) -> str:
        self.advance()
        names = self.name()
        if self.accept(","):
            names += f", {self.name()}"
        self.expect("in")
        collection = _as_subtraction(self.expression().text)
        return f"for {names} in{'' if collection[0] == '(' else ' '}{collection}"

    def condition(self) -> str:
        self.advance()
        condition = _as_subtraction(self.expression().text)
        return f"if{'' if condition[0] in '([' else ' '}{condition}"

    def template(self, opener: str | None) -> Code:
        """Reads what follows a quote or a heredoc's first line, or with no opener the whole source."""
        pieces: list[_Piece] = []
        directives: list[str] = []
        interpolated = None
        trim_next = False
        while (match := self.next_piece(opener)) is not None:
            if match.lastgroup != "open":
                text = match[0][1:] if match.lastgroup else match[0]
                if opener == '"':
                    text = _BACKSLASH.sub(self.unescape, text)
                pieces.append(_Piece(text.lstrip(_SPACES) if trim_next else text))
                trim_next = False
                continue
            if match[0][-1] == "~" and pieces and not pieces[-1].is_sequence:
                pieces[-1] = _Piece(pieces[-1].text.rstrip(_SPACES))
            self.newline_ends_item = False
            self.advance()
            if match[0][0] == "$":
                interpolated = _unwrap(self.expression())
                inside = _as_subtraction(interpolated.text)
            else:
                inside = self.directive(directives)
            if self.token not in ("}", "~}"):
                self.fail("`}`")
            trim_next = self.token == "~}"
            inside = (" " if inside[0] == "{" else "") + inside + (" " if inside[-1] == "}" else "")
            pieces.append(_Piece(f"{match[0][:2]}{inside}}}", True))
        if directives:
            self.fail("`%{endfor}`" if directives[-1] == "for" else "`%{endif}`")
        if opener is None and self.position < len(self.source):
            # Terraform's scanner gives up at a lone carriage return, and takes the rest for text.
            rest = _DOUBLED_SIGN.sub(lambda m: m[0][1:] if m[2] else m[0], self.source[self.position :])
            pieces.append(_Piece(rest.lstrip(_SPACES) if trim_next else rest))
        if len(pieces) == 1 and interpolated:
            return Code(f'"{pieces[0].text}"', "interpolation", [interpolated])
        return _string(_dedent(pieces) if opener and opener.startswith("<<-") else pieces)

    def next_piece(self, opener: str | None) -> re.Match[str] | None:
        source, start = self.source, self.position
        match = (_QUOTED if opener == '"' else _UNQUOTED).match(source, start)
        if opener == '"':
            if not match:
                self.position += 1
                if not source.startswith('"', start):
                    self.fail("a closing quote")
        elif opener:
            if not match:
                self.fail("the end of the heredoc")
            if source[start - 1] == match[0][-1] == "\n" and match[0].strip(_SPACES) == opener.lstrip("<-"):
                # The marker's newline may end an object item.
                self.position = match.end() - 1
                return None
        if match:
            self.position = match.end()
        return match

    def directive(self, unclosed: list[str]) -> str:
        if self.token in ("if", "for"):
            unclosed.append(self.token)
            return self.condition() if self.token == "if" else self.loop_head()
        pair = (unclosed.pop() if unclosed else "", self.token)
        if pair == ("if", "else"):
            unclosed.append("else")
        elif pair not in (("if", "endif"), ("else", "endif"), ("for", "endfor")):
            self.fail("`if` or `for`, or the `else`, `endif` or `endfor` of an open one")
        return self.advance()

    def unescape(self, match: re.Match[str]) -> str:
        escape = match[1]
        if escape in _UNESCAPED:
            return _UNESCAPED[escape]
        if len(escape) == 1 or int(escape[1:], 16) > 0x10FFFF:
            self.fail(r"one of the escapes \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN")
        return chr(int(escape[1:], 16))


def _unwrap(code: Code) -> Code:
    """`"${x}"` as `x`, for places that take a whole expression."""
    return code.items[0] if code.kind == "interpolation" else code


def _as_subtraction(text: str) -> str:
    """`fmt` spaces a leading minus as a subtraction after a keyword, `=>` or `${`."""
    return f"- {text[1:]}" if text[0] == "-" else text


def _string(pieces: Sequence[_Piece]) -> Code:
    template: list[str] = []
    texts: list[str] = []
    for piece in pieces:
        if piece.is_sequence:
            template += ["".join(texts), piece.text]
            texts = []
        else:
            texts.append(piece.text)
    template.append("".join(texts))
    if len(template) == 3 and not template[0] and not template[2]:
        # Trimmed-away text still made the result a string, which a lone interpolation would not.
        template += ['${""}', ""]
    return Code(quote_template(template), "string", strings=template)


def _dedent(pieces: list[_Piece]) -> list[_Piece]:
    """Takes the shared indentation off the lines of a `<<-` heredoc. Blank lines keep theirs."""
    indents = {}
    starts_line = True
    for index, (text, is_sequence) in enumerate(pieces):
        unindented = text.lstrip(_SPACES)
        if starts_line and (unindented or not text.endswith("\n")):
            indents[index] = len(text) - len(unindented)
        starts_line = not is_sequence and text.endswith("\n")
    shared = min(indents.values(), default=0)
    return [
        piece._replace(text=piece.text[shared:]) if index in indents else piece
        for index, piece in enumerate(pieces)
    ]
