"""The things that a configuration declares: their addresses, their names in Python, and their order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.convert.source.providers import TYPED, Providers, provider_address
from cloudres_cdktf.adopt.convert.source.verbatim import references
from cloudres_cdktf.config.blocks import LABEL_COUNTS
from cloudres_cdktf.hcl_syntax import SourceError, constant, syntax

Address = tuple[str, ...]
Item = TypeVar("Item")

TRIGGERS = "action_trigger"
"""The kind that stands for all triggers in the `lifecycle` of the resource whose address follows."""

_NAME = re.compile(r"[^\W\d][\w-]*")
# The core makes any other id into a different address.
_KEPT_ID = re.compile(r"(?!Default$|Resource$)[A-Za-z0-9_-]{1,200}")
_POSITIONS = {"variable": -2, "provider": -1, "output": 1}
_VAGUE_NAMES = ("this", "main", "default")
# Outputs and variables are known by their ids outside the code, so they choose first.
_PRECEDENCE = ("output", "variable", "module", "resource", "data", "ephemeral", "action", "check", "locals")


@attrs.define(eq=False)
class Declared:
    kind: str
    """The name of its block."""
    address: Address
    """As a reference spells it."""
    item: syntax.Block | syntax.Argument
    binding: GeneratedModule | None = None
    check: Declared | None = None
    """Of a scoped data source."""
    id: str = ""
    variable: str = ""
    is_typed_azure: bool = False
    """Its class gives most names to Azure's outputs, and not to the attributes of `binding`."""
    defined: bool = False
    """Its statement comes before the one being written."""

    @property
    def name(self) -> str:
        return self.address[-1]

    @property
    def block(self) -> syntax.Block:
        assert isinstance(self.item, syntax.Block)
        return self.item

    @property
    def repeated(self) -> bool:
        return isinstance(self.item, syntax.Block) and bool({"count", "for_each"} & set(self.item.attributes))

    @property
    def keeps_address(self) -> bool:
        """Whether its id alone gives it the address that it has now."""
        return self.kind not in _PRECEDENCE or (self.id == self.name and not self.check)


def address_in(names: Sequence[str]) -> Address:
    """The part of a reference that names an element."""
    return tuple(names[: 3 if names[0] in ("data", "ephemeral", "action") else 2])


def check_headers(blocks: Iterable[syntax.Block]) -> None:
    for block in blocks:
        if block.name not in LABEL_COUNTS:
            raise SourceError(
                block.span, f"Cannot convert a `{block.name}` block: there is no such construct."
            )
        count = LABEL_COUNTS[block.name]
        if len(block.labels) != count or not all(map(_NAME.fullmatch, block.labels)):
            wanted = ("no label", "one label, its name", "two labels, its type and name")[count]
            raise SourceError(
                block.span, f"A `{block.name}` block takes {wanted}. Names are letters, digits, `_` and `-`."
            )
        if block.name == "check":
            check_headers(block.blocks("data"))


def declare(blocks: Sequence[syntax.Block], providers: Providers, names: py.Names) -> dict[Address, Declared]:
    """Every element in source order, after the providers that have no block."""
    declared: dict[Address, Declared] = {}
    for element in _elements(blocks, providers):
        first = declared.setdefault(element.address, element)
        if first is not element:
            raise SourceError(
                element.item.span, f"{'.'.join(element.address)} is also declared at {first.item.span.place}."
            )
    elements = dict(_implied_providers(declared, providers)) | declared
    _name([element for element in elements.values() if element.kind != TRIGGERS], names)
    return elements


def in_order(elements: Mapping[Address, Declared]) -> Iterator[Declared]:
    """Variables, providers, the rest in source order, and outputs; but each after those that it refers to.

    In a cycle one has to be first, and its references to the others are kept as Terraform code.
    """
    roots = sorted(elements.values(), key=lambda element: _POSITIONS.get(element.kind, 0))
    ordered = needs_first(roots, lambda element: (elements[a] for a in _needs(element) if a in elements))
    return (element for element in ordered if not element.check)


def needs_first(items: Iterable[Item], needs: Callable[[Item], Iterable[Item]]) -> Iterator[Item]:
    """The items in their order, but each after those that it needs."""
    seen: set[Item] = set()
    path: list[tuple[Item | None, Iterator[Item]]] = [(None, iter(items))]
    while path:
        item, needed = path[-1]
        following = next((other for other in needed if other not in seen), None)
        if following:
            seen.add(following)
            path.append((following, iter(needs(following))))
            continue
        path.pop()
        if item:
            yield item


def _needs(element: Declared) -> Iterator[Address]:
    if element.kind in TYPED:
        yield ("provider", *provider_address(element.block))
    if element.kind == TRIGGERS:
        yield element.address[1:]
    for node in element.item.walk():
        if isinstance(node, syntax.FunctionCall) and node.name.startswith("provider::"):
            yield ("provider", node.name.split("::")[1])
    for names in references(element.item):
        # An action may refer to the resource that triggers it, so the triggers come after both.
        if names[0] != "action" or element.kind == TRIGGERS:
            yield address_in(names)
        if element.kind in ("module", "import"):
            yield ("provider", *names)


def _elements(blocks: Sequence[syntax.Block], providers: Providers) -> Iterator[Declared]:
    counts: Counter[str] = Counter()

    def typed(block: syntax.Block, check: Declared | None = None) -> Declared:
        binding = providers.binding(block.name, block.labels[0], provider_address(block)[0])
        address = block.labels if block.name == "resource" else (block.name, *block.labels)
        return Declared(block.name, address, block, binding, check)

    for block in blocks:
        if block.name in TYPED:
            yield typed(block)
            for lifecycle in block.blocks("lifecycle")[:1] if block.name == "resource" else ():
                if lifecycle.blocks(TRIGGERS):
                    yield Declared(TRIGGERS, (TRIGGERS, *block.labels), lifecycle)
        elif block.name == "locals":
            yield from _locals(block)
        elif block.name == "provider":
            alias = [str(constant(block.attributes["alias"].value))] if "alias" in block.attributes else []
            binding = providers.binding("provider", "", block.labels[0])
            yield Declared("provider", ("provider", *block.labels, *alias), block, binding)
        elif block.labels:
            element = Declared(
                block.name, ("var" if block.name == "variable" else block.name, *block.labels), block
            )
            yield element
            yield from (typed(data, element) for data in block.blocks("data") if block.name == "check")
        elif block.name != "terraform":
            counts[block.name] += 1
            yield Declared(block.name, (block.name, f"{block.name}_{counts[block.name]}"), block)


def _locals(block: syntax.Block) -> Iterator[Declared]:
    for item in block.items:
        if not isinstance(item, syntax.Argument):
            raise SourceError(item.span, f"`{item.name}` needs an `=`, since `locals` holds no blocks.")
        # The comments around the block go with its first and last values.
        extent = item.extent
        if extent.source is block.extent.source:
            start = block.extent.start if item is block.items[0] else extent.start
            end = block.extent.end if item is block.items[-1] else extent.end
            extent = extent._replace(start=start, end=end)
        yield Declared("locals", ("local", item.name), replace(item, extent=extent))


def _implied_providers(
    declared: Mapping[Address, Declared], providers: Providers
) -> Iterator[tuple[Address, Declared]]:
    users = {provider_address(e.block): e.block for e in declared.values() if e.kind in TYPED}
    for name, usage in providers.usages.items():
        user = users.get((name,)) or usage.caller
        if user and usage.package and ("provider", name) not in declared:
            place = user.span._replace(end=user.span.start)
            block = syntax.Block(place, place, "provider", (name,), [])
            yield ("provider", name), Declared("provider", ("provider", name), block, usage.package.provider)


def _name(elements: Sequence[Declared], names: py.Names) -> None:
    ids: set[str] = set()
    shared = Counter(element.name for element in elements if element.kind != "output")
    ranked = sorted(
        elements, key=lambda e: _PRECEDENCE.index(e.kind) if e.kind in _PRECEDENCE else len(_PRECEDENCE)
    )
    for element in ranked:
        wish = "_".join(element.address[1:]) if element.kind == "provider" else element.name
        if wish not in ids and _KEPT_ID.fullmatch(wish):
            element.id = wish
            ids.add(wish)
    for element in ranked:
        while not element.id:
            element.id = "_".join(element.address)
            while element.id in ids:
                element.id += "_"
            ids.add(element.id)
    for element in sorted(elements, key=lambda element: element.kind == "output"):
        element.variable = names.claim(*_variable_wishes(element, shared[element.name] > 1))


def _variable_wishes(element: Declared, is_shared: bool) -> list[str]:
    name = element.name
    if element.kind == "provider":
        return ["_".join([*element.address[1:], "provider"])]
    if element.kind not in TYPED:
        return [name, f"{name}_{element.kind.removesuffix('s')}"]
    type_ = element.address[-2]
    noun = type_.partition("_")[2] or type_
    if name in _VAGUE_NAMES:
        return [noun, f"{name}_{noun}"]
    return [f"{name}_{noun}"] if is_shared else [name, f"{name}_{noun}"]
