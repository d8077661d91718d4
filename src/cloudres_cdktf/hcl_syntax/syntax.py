"""The syntax tree of HCL. Nodes compare by identity.

These are dataclasses because every app loads them, and `attrs` takes several times as long to make a class.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from cloudres_cdktf.hcl_syntax.source import Span


@dataclass(eq=False, repr=False)
class Node:
    span: Span

    @property
    def children(self) -> Sequence[Node]:
        return ()

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in source order."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


@dataclass(eq=False, repr=False)
class Literal(Node):
    value: Decimal | bool | None


@dataclass(eq=False, repr=False)
class Template(Node):
    """A quoted string or a heredoc."""

    parts: list[str | Node]
    """Plain text (escapes, indentation and `~` already applied), expressions and directives."""

    @property
    def children(self) -> Sequence[Node]:
        return [part for part in self.parts if not isinstance(part, str)]

    @property
    def text(self) -> str | None:
        """The value, when there is nothing to interpolate."""
        return None if self.children else "".join(map(str, self.parts))


@dataclass(eq=False, repr=False)
class Directive(Node):
    """One `%{ ... }` marker, whose span is the code between the braces."""

    expression: Node | None
    variables: tuple[str, ...]
    """What a `for` binds, up to its `endfor`."""

    @property
    def children(self) -> Sequence[Node]:
        return [self.expression] if self.expression else []


@dataclass(eq=False, repr=False)
class Variable(Node):
    name: str


@dataclass(eq=False, repr=False)
class GetAttribute(Node):
    target: Node
    name: str

    @property
    def children(self) -> Sequence[Node]:
        return [self.target]


@dataclass(eq=False, repr=False)
class Compound(Node):
    operands: list[Node]

    @property
    def children(self) -> Sequence[Node]:
        return self.operands


class Parenthesized(Compound):
    """One operand."""


class Index(Compound):
    """The target and the key."""

    @property
    def steps(self) -> list[str | Node]:
        """As in a `Splat`: the key, or the older form `.0` as text."""
        key = self.operands[1]
        return [key if key.span.end < self.span.end else f".{key.span.text}"]


@dataclass(eq=False, repr=False)
class Splat(Compound):
    """The target, then the keys of any indexes among the steps that follow the `*`."""

    steps: list[str | Node]
    """From the `*` on: each step as text, such as `[*]` or `.id`, or the key of an index."""


class Conditional(Compound):
    """The condition and the two results."""


@dataclass(eq=False, repr=False)
class OperatorCall(Compound):
    operator: str


@dataclass(eq=False, repr=False)
class FunctionCall(Compound):
    name: str
    expands: bool
    """The last argument is followed by `...`."""


@dataclass(eq=False, repr=False)
class For(Compound):
    """The collection, then what sees `variables`: an object's key, the value, and any condition."""

    variables: tuple[str, ...]
    makes_object: bool
    groups: bool
    """The value is followed by `...`."""


@dataclass(eq=False, repr=False)
class Item(Node):
    """A member of a body or collection."""

    extent: Span
    """The span, with the comments that belong to it."""


@dataclass(eq=False, repr=False)
class CollectionItem(Item):
    value: Node
    key: Node | None = None
    """In an object. A bare name is given as a `Template`."""

    @property
    def children(self) -> Sequence[Node]:
        return [self.key, self.value] if self.key else [self.value]


@dataclass(eq=False, repr=False)
class Collection(Node):
    elements: list[CollectionItem]

    @property
    def children(self) -> Sequence[Node]:
        return self.elements


class Tuple(Collection):
    """`[a, b]`"""


class Object(Collection):
    """`{ a = b }`"""


@dataclass(eq=False, repr=False)
class Argument(Item):
    name: str
    value: Node

    @property
    def children(self) -> Sequence[Node]:
        return [self.value]


@dataclass(eq=False, repr=False)
class Block(Item):
    """A block, or a whole file, whose name is empty."""

    name: str
    labels: tuple[str, ...]
    items: list[Argument | Block]

    @property
    def children(self) -> Sequence[Node]:
        return self.items

    @property
    def attributes(self) -> dict[str, Argument]:
        return {item.name: item for item in self.items if isinstance(item, Argument)}

    def blocks(self, name: str) -> list[Block]:
        return [item for item in self.items if isinstance(item, Block) and item.name == name]
