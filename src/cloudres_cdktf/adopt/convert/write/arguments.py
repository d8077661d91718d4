"""Writes the arguments that Terraform itself defines: repetition, order, lifecycle and provisioning."""

from __future__ import annotations

from collections.abc import Callable, Collection
from decimal import Decimal
from typing import Any

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.convert.expressions.translator import Translator
from cloudres_cdktf.adopt.convert.expressions.values import Translation, Want, api, python_number
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.elements import TRIGGERS, Declared
from cloudres_cdktf.adopt.convert.source.verbatim import code_text, references, traversal
from cloudres_cdktf.adopt.convert.write.bodies import Bodies
from cloudres_cdktf.hcl_syntax import SourceError, constant, syntax
from cloudres_cdktf.schema.model import DYNAMIC, NUMBER, STRING, Type

Reader = Callable[[syntax.Node], py.Code]

_FLAGS = {"true": True, "false": False}


def refuse_others(block: syntax.Block, arguments: Collection[str], blocks: Collection[str] = ()) -> None:
    for item in block.items:
        if item.name not in (blocks if isinstance(item, syntax.Block) else arguments):
            what = "block" if isinstance(item, syntax.Block) else "argument"
            raise SourceError(item.span, f"Cannot convert the {what} `{item.name}` of `{block.name}`.")


def required(block: syntax.Block, name: str) -> syntax.Argument:
    if name not in block.attributes:
        raise SourceError(block.span, f"`{name}` is required in this `{block.name}` block.")
    return block.attributes[name]


def plain(node: syntax.Node) -> py.Code:
    """A value for a position where Terraform takes only constants, and strings are plain text."""
    if isinstance(node, syntax.Tuple):
        return py.List([commented(element, plain(element.value)) for element in node.elements])
    value = constant(node)
    if isinstance(node, syntax.Object) and len(value) == len(node.elements):
        return py.Dict(
            {key: commented(e, plain(e.value)) for key, e in zip(value, node.elements, strict=True)}
        )
    return py.data(_with_python_numbers(value, node))


def flag(node: syntax.Node) -> py.Code:
    value = constant(node)
    value = _FLAGS.get(value, value) if isinstance(value, str) else value
    if not isinstance(value, bool | None):
        raise SourceError(node.span, "This must be true or false.")
    return py.Constant(value)


def bare(node: syntax.Node) -> py.Code:
    """An address or a keyword, which Terraform 0.11 had in quotes."""
    quoted = node.text if isinstance(node, syntax.Template) else None
    return py.text(quoted or code_text(node))


def _with_python_numbers(value: Any, node: syntax.Node) -> Any:
    if isinstance(value, list):
        return [_with_python_numbers(item, node) for item in value]
    if isinstance(value, dict):
        return {key: _with_python_numbers(item, node) for key, item in value.items()}
    if isinstance(value, Decimal) and (value := python_number(value)) is None:
        raise SourceError(node.span, "Python cannot hold this number exactly. Write it as a string.")
    return value


class Arguments:
    """Gathers what one construct is given, and the statements that go before and after it."""

    def __init__(self, element: Declared, translator: Translator) -> None:
        self.element = element
        self.translator = translator
        self.keywords: dict[str, py.Code] = {}
        self.before: list[py.Statement] = []
        self.after: list[py.Statement] = []

    def give(self, name: str, read: Reader, keyword: str | None = None) -> None:
        if attribute := self.element.block.attributes.get(name):
            self.keywords[keyword or name] = commented(attribute, read(attribute.value))

    def give_body(
        self, binding: GeneratedModule, meta: Collection[str], block: syntax.Block | None = None
    ) -> None:
        """All that the provider's schema defines, in the element's own block unless another is given."""
        self.keywords |= self.bodies(binding).keywords(
            block or self.element.block, binding.declaration.body, meta
        )

    def bodies(self, binding: GeneratedModule) -> Bodies:
        return Bodies(self.translator, binding)

    def call(self, method: str, *arguments: py.Code, **keywords: py.Code) -> py.Code:
        return py.Call(py.Dotted(py.Name(self.element.variable), method), arguments, keywords)

    def override(self, path: str, value: py.Code) -> None:
        self.after.append(py.Statement(self.call("add_override", py.text(path), value)))

    def template(self, node: syntax.Node) -> py.Code:
        return self.translator.code(node, Want(STRING))

    def text(self, node: syntax.Node) -> py.Code:
        """For a keyword whose type is `str` alone."""
        value = self.translator.value(node, Want(STRING))
        return value.code if value.type == STRING else py.Call(api("Token", "as_string"), [value.code])

    def construct(self, address: tuple[str, ...] | None) -> py.Code | None:
        element = self.translator.scope.elements.get(address or ())
        return py.Name(element.variable) if element and element.defined else None

    def repeat(self) -> None:
        """Takes `count` or `for_each`, after which expressions may use `count.index` or `each`."""
        block, variable = self.element.block, self.element.variable
        if {"count", "for_each"} <= block.attributes.keys():
            raise SourceError(block.span, "count and for_each exclude each other.")
        if count := block.attributes.get("count"):
            total, name = self.translator.code(count.value, Want(NUMBER)), f"{variable}_count"
            members: dict[tuple[str, ...], Type] = {("count", "index"): NUMBER}
            self._repeat(count, name, total, py.Call(api("TerraformCount", "of"), [total]), members)
        elif for_each := block.attributes.get("for_each"):
            iterator, items = self._iterator(for_each.value)
            members = {("each", "key"): STRING, ("each", "value"): DYNAMIC}
            self._repeat(for_each, f"{variable}_each", iterator, iterator, members, items.held_item)

    def depends_on(self) -> None:
        self.give("depends_on", self._addresses)

    def lifecycle(self, block: syntax.Block) -> py.Code:
        readers: dict[str, Reader] = {
            "create_before_destroy": flag,
            "prevent_destroy": flag,
            "ignore_changes": _ignored,
            "replace_triggered_by": self._addresses,
        }
        triggers = (TRIGGERS,) if self.element.kind == "resource" else ()
        refuse_others(block, readers, ("precondition", "postcondition", *triggers))
        items = {name: commented(a, readers[name](a.value)) for name, a in block.attributes.items()}
        for name in ("precondition", "postcondition"):
            if block.blocks(name):
                items[name] = self.conditions(block.blocks(name))
        return commented(block, py.Dict(items))

    def trigger(self, block: syntax.Block) -> py.Code:
        refuse_others(block, ("events", "actions", "condition"))
        events, actions = (_elements(required(block, name).value) for name in ("events", "actions"))
        keywords: dict[str, py.Code] = {
            "events": py.List([bare(event.value) for event in events]),
            "actions": py.List([self._action(action.value) for action in actions]),
        }
        if condition := block.attributes.get("condition"):
            keywords["condition"] = self.translator.code(condition.value)
        return self.call("add_action_trigger", **keywords)

    def _action(self, node: syntax.Node) -> py.Code:
        action = self.translator.typed(node)
        return action.code if action and action.construct and not action.repeated else bare(node)

    def conditions(self, blocks: list[syntax.Block]) -> py.Code:
        return py.List([commented(block, py.Dict(self.condition(block))) for block in blocks])

    def condition(self, block: syntax.Block) -> dict[str, py.Code]:
        refuse_others(block, ("condition", "error_message"))
        condition, message = required(block, "condition"), required(block, "error_message")
        return {
            "condition": commented(condition, self.translator.code(condition.value)),
            "error_message": commented(message, self.template(message.value)),
        }

    def provisioner(self, block: syntax.Block) -> dict[str, py.Code]:
        """The block's body, or that of a `connection`."""
        refuse_others(block, block.attributes, ("connection",) if block.name == "provisioner" else ())
        items = {
            name: commented(
                a, bare(a.value) if name in ("when", "on_failure") else self.translator.code(a.value)
            )
            for name, a in block.attributes.items()
        }
        if connection := only(block, "connection"):
            items["connection"] = commented(connection, py.Dict(self.provisioner(connection)))
        return items

    def _repeat(
        self,
        attribute: syntax.Argument,
        wish: str,
        inline: py.Code,
        named: py.Code,
        members: dict[tuple[str, ...], Type],
        held_value: Type | None = None,
    ) -> None:
        if any(names[:2] in members for names in references(self.element.block)):
            inline = py.Name(name := self.translator.scope.names.claim(wish))
            self.before.append(py.Statement(named, name))
            known = {
                names: Translation(
                    py.Dotted(inline, names[1]), type_, True, held=held_value if names[1] == "value" else None
                )
                for names, type_ in members.items()
            }
            scope = self.translator.scope
            self.translator = Translator(attrs.evolve(scope, known={**scope.known, **known}))
        self.keywords[attribute.name] = commented(attribute, inline)

    def _iterator(self, node: syntax.Node) -> tuple[py.Code, Translation]:
        if (
            isinstance(node, syntax.FunctionCall)
            and node.name == "toset"
            and len(node.operands) == 1
            and not node.expands
        ):
            items = self.translator.value(node.operands[0], Want(Type("list", DYNAMIC), plain=True))
            return py.Call(api("TerraformIterator", "from_list"), [items.code]), items
        value = self.translator.value(node)
        if value.type == Type("set", STRING):
            return py.Call(api("TerraformIterator", "from_list"), [value.code]), value
        entries = self.translator.value(node, Want(Type("map", DYNAMIC)))
        return py.Call(api("TerraformIterator", "from_map"), [entries.code]), entries

    def _dependency(self, node: syntax.Node) -> py.Code | None:
        address = traversal(node)
        return (
            self.construct(address) if address and address[0] not in ("var", "local", "ephemeral") else None
        )

    def _addresses(self, node: syntax.Node) -> py.Code:
        return py.List([commented(e, self._dependency(e.value) or bare(e.value)) for e in _elements(node)])


def only(block: syntax.Block, name: str) -> syntax.Block | None:
    found = block.blocks(name)
    if len(found) > 1:
        raise SourceError(found[1].span, f"Only one `{name}` block is allowed here.")
    return found[0] if found else None


def _elements(node: syntax.Node) -> list[syntax.CollectionItem]:
    if not isinstance(node, syntax.Tuple):
        raise SourceError(node.span, "This must be a list of addresses, written out in `[ ]`.")
    return node.elements


def _ignored(node: syntax.Node) -> py.Code:
    if traversal(node) == ("all",):
        return py.text("all")
    return py.List([commented(element, bare(element.value)) for element in _elements(node)])
