"""The syntax tree of HCL. Nodes compare by identity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

import attrs

from cloudres_cdktf.hcl.source.source import Span


@attrs.define(eq=False)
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


@attrs.define(eq=False)
class Literal(Node):
    value: Decimal | bool | None


@attrs.define(eq=False)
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


@attrs.define(eq=False)
class Directive(Node):
    """One `%{ ... }` marker, whose span is the code between the braces."""

    expression: Node | None
    variables: tuple[str, ...]
    """What a `for` binds, up to its `endfor`."""

    @property
    def children(self) -> Sequence[Node]:
        return [self.expression] if self.expression else []


@attrs.define(eq=False)
class Variable(Node):
    name: str


@attrs.define(eq=False)
class GetAttribute(Node):
    target: Node
    name: str

    @property
    def children(self) -> Sequence[Node]:
        return [self.target]


@attrs.define(eq=False)
class Compound(Node):
    operands: list[Node]

    @property
    def children(self) -> Sequence[Node]:
        return self.operands


class Parenthesized(Compound):
    """One operand."""


class Index(Compound):
    """The target and the key."""


class Splat(Compound):
    """The target, then the keys of any indexes among the steps that follow the `*`."""


class Conditional(Compound):
    """The condition and the two results."""


@attrs.define(eq=False)
class Operation(Compound):
    operator: str


@attrs.define(eq=False)
class Call(Compound):
    name: str
    expands: bool
    """The last argument is followed by `...`."""


@attrs.define(eq=False)
class For(Compound):
    """The collection, then the expressions that see `variables`."""

    variables: tuple[str, ...]


@attrs.define(eq=False)
class Item(Node):
    """A member of a body or collection."""

    extent: Span
    """The span, with the comments that belong to it."""


@attrs.define(eq=False)
class Element(Item):
    value: Node
    key: Node | None = None
    """In an object. A bare name is given as a `Template`."""

    @property
    def children(self) -> Sequence[Node]:
        return [self.key, self.value] if self.key else [self.value]


@attrs.define(eq=False)
class Collection(Node):
    elements: list[Element]

    @property
    def children(self) -> Sequence[Node]:
        return self.elements


class Tuple(Collection):
    """`[a, b]`"""


class Object(Collection):
    """`{ a = b }`"""


@attrs.define(eq=False)
class Attribute(Item):
    name: str
    value: Node

    @property
    def children(self) -> Sequence[Node]:
        return [self.value]


@attrs.define(eq=False)
class Block(Item):
    """A block, or a whole file, whose name is empty."""

    name: str
    labels: tuple[str, ...]
    items: list[Attribute | Block]

    @property
    def children(self) -> Sequence[Node]:
        return self.items

    @property
    def attributes(self) -> dict[str, Attribute]:
        return {item.name: item for item in self.items if isinstance(item, Attribute)}

    def blocks(self, name: str) -> list[Block]:
        return [item for item in self.items if isinstance(item, Block) and item.name == name]
