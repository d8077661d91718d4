"""The secret parts of an expression's value, given those of what it refers to."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import COMMENT, objects
from cloudres_cdktf.hcl_syntax import SourceError, parse_template, syntax
from cloudres_cdktf.workflow.secrets.provenance.marks import EVERY, Marks, by_key, each, merged, part

Key = str | int | None

# Their result has the shape of their arguments.
_KEEPING_SHAPE = ("merge", "concat", "try", "coalesce", "coalescelist", "tolist", "tomap", "reverse")


@attrs.frozen
class MarkEvaluator:
    """Where it cannot tell which part of a value is secret, all of it is."""

    resolve: Callable[[str, Sequence[Key]], Marks]
    """Gives the marks of a reference, from its first name and the keys that follow."""
    declared: bool
    """Whether `sensitive()` makes a secret."""
    bound: Mapping[str, Marks] = attrs.Factory(dict)

    def binding(self, names: Mapping[str, Marks]) -> MarkEvaluator:
        return attrs.evolve(self, bound={**self.bound, **names})

    def iterating(self, name: str, collection: Any) -> MarkEvaluator:
        marks = self.value(collection)
        return self.binding({name: by_key({"key": marks is True, "value": part(marks, None)})})

    def value(self, value: Any) -> Marks:
        """Of Terraform JSON, in which a node of native syntax may stand."""
        if isinstance(value, syntax.Node):
            return self._node(value)
        if isinstance(value, list):
            items = merged(*map(self.value, value))
            # JSON may also write a block that is never repeated as a list.
            return merged(each(items), False if items is True else items)
        if isinstance(value, dict):
            return merged(*(self.entry(key, item) for key, item in value.items() if key != COMMENT))
        if not (isinstance(value, str) and "{" in value):
            return False
        try:
            return self._template(parse_template(value))
        except SourceError:
            return False  # Terraform refuses it too, or reads no template there.

    def entry(self, key: str, value: Any) -> Marks:
        """Of an object that has only this key."""
        if self.value(key):
            return True
        plain = by_key({EVERY if "{" in key else key: self.value(value)})
        generated = (
            self._dynamic(name, body)
            for named in (objects(value) if key == "dynamic" else ())
            for name, bodies in named.items()
            for body in objects(bodies)
        )
        return merged(plain, *generated)

    def _dynamic(self, name: str, body: Mapping[str, Any]) -> Marks:
        iterator = body.get("iterator", name)
        iterator = iterator.name if isinstance(iterator, syntax.Variable) else str(iterator).strip("${}")
        inner = self.iterating(iterator, body.get("for_each"))
        return by_key({name: inner.value(objects(body.get("content")))})

    def _template(self, parts: Sequence[str | syntax.Node]) -> Marks:
        nodes = [piece for piece in parts if not isinstance(piece, str)]
        alone = len(nodes) == 1 and not any(isinstance(piece, str) and piece for piece in parts)
        return self._node(nodes[0]) if alone else self._any(nodes)

    def _any(self, nodes: Sequence[syntax.Node]) -> bool:
        return any(map(self._node, nodes))

    def _node(self, node: syntax.Node) -> Marks:
        match node:
            case syntax.Template():
                return self._template(node.parts)
            case syntax.Parenthesized(operands=[inner]):
                return self._node(inner)
            case syntax.Variable() | syntax.GetAttribute() | syntax.Index():
                return self._traversal(node)
            case syntax.Splat():
                return self._splat(node)
            case syntax.Conditional(operands=[condition, *results]):
                return bool(self._node(condition)) or merged(*map(self._node, results))
            case syntax.Tuple():
                return each(merged(*(self._node(entry.value) for entry in node.elements)))
            case syntax.Object():
                return self._any([entry.key for entry in node.elements if entry.key]) or merged(
                    *(by_key({_name(entry.key): self._node(entry.value)}) for entry in node.elements)
                )
            case syntax.For():
                return self._for(node)
            case syntax.FunctionCall():
                return self._call(node)
        return self._any(node.children)

    def _traversal(self, node: syntax.Node) -> Marks:
        keys: list[Key] = []
        while isinstance(node, syntax.GetAttribute | syntax.Index | syntax.Parenthesized):
            if isinstance(node, syntax.GetAttribute):
                keys.insert(0, node.name)
            elif isinstance(node, syntax.Index):
                if self._node(node.operands[1]):
                    return True
                keys.insert(0, _key(node.operands[1]))
            node = node.children[0]
        if not isinstance(node, syntax.Variable):
            return down(self._node(node), keys)
        return down(self.bound[node.name], keys) if node.name in self.bound else self.resolve(node.name, keys)

    def _splat(self, node: syntax.Splat) -> Marks:
        steps = node.steps[1:]
        if self._any(node.operands[1:]):
            return True
        items = part(self._node(node.operands[0]), 0)
        if any(step in ("[*]", ".*") for step in steps):
            return bool(items)
        keys = [
            (0 if step[1:].isdigit() else step[1:]) if isinstance(step, str) else _key(step) for step in steps
        ]
        return each(down(items, keys))

    def _for(self, node: syntax.For) -> Marks:
        collection, *rest = node.operands
        marks = self._node(collection)
        inner = self.binding({**dict.fromkeys(node.variables, False), node.variables[-1]: part(marks, None)})
        value = inner._node(rest.pop(1 if node.makes_object else 0))
        return marks is True or inner._any(rest) or each(each(value) if node.groups else value)

    def _call(self, node: syntax.FunctionCall) -> Marks:
        name = node.name.removeprefix("core::")
        if name in ("nonsensitive", "issensitive"):
            return False
        if name == "sensitive" and self.declared:
            return True
        arguments = [self._node(operand) for operand in node.operands]
        if not arguments or node.expands:
            return any(arguments)
        if name in _KEEPING_SHAPE:
            return merged(*arguments)
        if name in ("length", "keys"):
            return arguments[0] is True
        if name == "values":
            return arguments[0] is True or each(part(arguments[0], None))
        if name in ("one", "element", "lookup") and not any(arguments[1:2]):
            key = _key(node.operands[-1 if len(arguments) < 3 else 1]) if name == "lookup" else 0
            return merged(part(arguments[0], key), *arguments[2:])
        return any(arguments)


def down(marks: Marks, keys: Sequence[Key]) -> Marks:
    for key in keys:
        marks = part(marks, key)
    return marks


def _key(node: syntax.Node | None) -> Key:
    if isinstance(node, syntax.Literal) and isinstance(node.value, Decimal):
        return int(node.value)
    return node.text if isinstance(node, syntax.Template) else None


def _name(key: syntax.Node | None) -> str:
    return EVERY if (known := _key(key)) is None else str(known)
