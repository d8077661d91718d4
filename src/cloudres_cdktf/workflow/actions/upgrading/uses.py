"""Which of one provider's types and attributes a stack sets, leaves unset and reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

from cloudres_cdktf.config.blocks import (
    ADDRESS_PREFIXES,
    COMMENT,
    ConfigBlock,
    bare,
    blocks,
    dynamic_blocks,
    objects,
    required_provider,
)
from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT
from cloudres_cdktf.hcl_syntax import SourceError, parse_template, syntax
from cloudres_cdktf.schema.model import Body, ElementKind, Type
from cloudres_cdktf.terraform.requirements import canonical_source
from cloudres_cdktf.terraform.schemas import ProviderSchema
from cloudres_cdktf.workflow.actions.upgrading.differences import Keys
from cloudres_cdktf.workflow.model.stacks import Stack, elements, inputs, members


class SchemaPlace(NamedTuple):
    kind: ElementKind
    type: str
    keys: Keys
    body: Body | None
    """Of the objects there, in the old schema."""

    def below(self, name: str) -> SchemaPlace:
        """A name that the schema lacks is a map's key, or the `value` of an iterator, and leads nowhere."""
        field = self.body.fields.get(name) if self.body else None
        return self._replace(keys=(*self.keys, name), body=field.type.innermost_body) if field else self


class AttributeUse(NamedTuple):
    stack: Stack
    address: str
    """Of the element that uses it."""
    place: SchemaPlace
    is_read: bool = False
    given: frozenset[str] | None = None
    """For a block or an object that is written out, the names that have values."""


_Places = frozenset[SchemaPlace]
_Names = Mapping[str, _Places]
_NOTHING: _Places = frozenset()


class UseFinder:
    """`moving` are the stacks that have this schema. Any other may read from them."""

    def __init__(
        self, stacks: Sequence[Stack], moving: Sequence[Stack], source: str, schema: ProviderSchema
    ) -> None:
        self._stacks = {stack.name: stack for stack in stacks}
        self._schema = schema
        self._blocks = {stack.name: list(self._provided(stack, source)) for stack in moving}
        self._roots = {
            (name, block.address): root for name, found in self._blocks.items() for block, root in found
        }
        self._elements = {stack.name: dict(elements(stack.configuration)) for stack in stacks}
        self._outputs = {
            (stack.name, f"data.terraform_remote_state.{each.data_source}.outputs.{each.output}"): each
            for stack in stacks
            for each in inputs(stack, self._stacks)
        }
        self._named: dict[tuple[str, str], _Places] = {}
        self._read: set[SchemaPlace] = set()

    def uses(self) -> Iterator[AttributeUse]:
        for name, found in self._blocks.items():
            for block, root in found:
                use = AttributeUse(self._stacks[name], block.address, root)
                yield from _settings(
                    use, block.body.get("config", {}) if block.section == "action" else block.body
                )
                yield from _ignored(use, block.body)
        for name, stack in self._stacks.items():
            for address, body in self._elements[name].items():
                # Its reader is the one to change.
                if not address.startswith(f"output.{CROSS_STACK_OUTPUT}"):
                    self._read, own = set(), self._roots.get((name, address))
                    self._body(name, body, {"self": frozenset([own])} if own else {})
                    yield from (AttributeUse(stack, address, place, True) for place in self._read)

    def _provided(self, stack: Stack, source: str) -> Iterator[tuple[ConfigBlock, SchemaPlace]]:
        for block in blocks(stack.configuration, "provider", "resource", "data", "ephemeral", "action"):
            kind, type_ = cast(ElementKind, block.section), block.labels[0]
            name = (
                type_ if kind == "provider" else bare(block.body.get("provider")) or type_.partition("_")[0]
            )
            if canonical_source(required_provider(stack.configuration, name.partition(".")[0])[0]) == source:
                type_ = "" if kind == "provider" else type_
                yield block, SchemaPlace(kind, type_, (), self._schema.body(kind, type_))

    def _body(self, stack: str, body: Any, names: _Names) -> None:
        if isinstance(body, dict) and "for_each" in body:
            names = {**names, "each": self._value(stack, body["for_each"], names)}
        self._value(stack, body, names)

    def _value(self, stack: str, value: Any, names: _Names) -> _Places:
        """The places in the schema that a value of Terraform JSON may hold. Notes what it reads."""
        if isinstance(value, list):
            return _NOTHING.union(*(self._value(stack, item, names) for item in value))
        if isinstance(value, dict):
            for label, loop in dynamic_blocks(value):
                iterator = str(bare(loop.get("iterator", label)))
                each = self._value(stack, loop.get("for_each"), names)
                self._value(stack, loop.get("content"), {**names, iterator: each})
            plain = [[key, item] for key, item in value.items() if key != COMMENT]
            return self._value(stack, plain, names)
        if isinstance(value, str) and "{" in value:
            with suppress(SourceError):  # Terraform refuses it too, or reads no template there.
                nodes = [part for part in parse_template(value) if not isinstance(part, str)]
                return self._nodes(stack, nodes, names)
        return _NOTHING

    def _nodes(self, stack: str, nodes: Sequence[syntax.Node], names: _Names) -> _Places:
        found = _NOTHING
        for node in nodes:
            places = self._node(stack, node, names)
            if isinstance(node, syntax.Directive):
                names = {**names, **dict.fromkeys(node.variables[-1:], places)}
            found |= places
        return found

    def _node(self, stack: str, node: syntax.Node, names: _Names) -> _Places:
        """A function, an index or a collection may pass on whatever it is given."""
        match node:
            case syntax.Variable(name=name):
                return names.get(name, _NOTHING)
            case syntax.GetAttribute(target=target, name=name):
                return self._element(stack, _dotted(node)) or self._below(
                    self._node(stack, target, names), name
                )
            case syntax.Index(operands=[target, syntax.Template(text=str(name))]):
                return self._below(self._node(stack, target, names), name)
            case syntax.FunctionCall(
                name="lookup", operands=[target, syntax.Template(text=str(name)), *rest]
            ):
                return self._below(self._node(stack, target, names), name) | self._nodes(stack, rest, names)
            case syntax.Splat(operands=operands, steps=steps):
                places = self._nodes(stack, operands, names)
                for step in steps:
                    places = self._below(places, step.lstrip(".")) if isinstance(step, str) else places
                return places
            case syntax.For(operands=[collection, *rest], variables=variables):
                return self._nodes(
                    stack, rest, {**names, variables[-1]: self._node(stack, collection, names)}
                )
        return self._nodes(stack, node.children, names)

    def _below(self, places: _Places, name: str) -> _Places:
        below = frozenset(place.below(name) for place in places)
        self._read |= below - places
        return below

    def _element(self, stack: str, address: str) -> _Places:
        if root := self._roots.get((stack, address)):
            return frozenset([root])
        if link := self._outputs.get((stack, address)):
            output = self._elements[link.producer][f"output.{link.output}"]
            return self._value(link.producer, output.get("value"), {})
        if address.startswith(ADDRESS_PREFIXES["locals"]) and address in self._elements[stack]:
            if (stack, address) not in self._named:
                # What a local reads is told at the local. Terraform refuses a cycle, which must end here.
                self._named[stack, address], read, self._read = _NOTHING, self._read, set()
                self._named[stack, address] = self._value(stack, self._elements[stack][address], {})
                self._read = read
            return self._named[stack, address]
        return _NOTHING


def _dotted(node: syntax.Node) -> str:
    if isinstance(node, syntax.GetAttribute):
        return f"{_dotted(node.target)}.{node.name}"
    return node.name if isinstance(node, syntax.Variable) else "?"


def _settings(use: AttributeUse, body: Mapping[str, Any]) -> Iterator[AttributeUse]:
    given = [(name, value) for name, value in body.items() if value is not None]
    generated = [(label, loop.get("content") or {}) for label, loop in dynamic_blocks(body)]
    yield use._replace(given=frozenset(name for name, value in given + generated if value != []))
    fields = use.place.body.fields if use.place.body else {}
    for name, value in given + generated:
        if name in fields:
            inner = use._replace(place=use.place.below(name))
            yield inner
            is_generated = any(value is content for _, content in generated)
            for item in objects(value) if is_generated else _objects_in(value, fields[name].type):
                yield from _settings(inner, item)


def _objects_in(value: Any, type_: Type) -> list[dict[str, Any]]:
    if type_.element is None:
        return objects(value) if type_.body else []
    if type_.kind == "map":
        items = [item for _, item in members(value)]
    else:
        items = value if isinstance(value, list) else [value]
    return [found for item in items for found in _objects_in(item, type_.element)]


def _ignored(use: AttributeUse, body: Mapping[str, Any]) -> Iterator[AttributeUse]:
    """`ignore_changes` names attributes without the resource."""
    for lifecycle in objects(body.get("lifecycle")):
        paths = lifecycle.get("ignore_changes")
        for path in paths if isinstance(paths, list) else ():
            place = use.place
            for step in str(bare(path)).split("."):
                place = place.below(step.partition("[")[0])
                if place.keys:
                    yield use._replace(place=place, is_read=True)
