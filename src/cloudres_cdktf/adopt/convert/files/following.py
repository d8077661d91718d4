"""Follows an expression through locals, variables, collections and loops to the texts that it may give.

The answer errs towards too many texts. In each, `*` stands for a part that only Terraform knows.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from cloudres_cdktf.adopt.convert.files.patterns import ANY, escape, listing_pattern
from cloudres_cdktf.adopt.convert.source.elements import Address, address_in
from cloudres_cdktf.adopt.convert.source.verbatim import AtOrigin, iterator_of, traversal
from cloudres_cdktf.hcl_syntax import syntax

Possible: TypeAlias = "list[str | dict[str, Possible]]"
"""The values that something may have. A list or a set is a dict with one key that matches any other."""

INPUT = "\0"
"""Starts a text that a root variable gave, and for which a run can give another."""
ABSOLUTE = "/"

_LIST, _SET = "*\nlist", "*\nset"
_MOST_TEXTS = 256
_DEEPEST = 60
_GIVE_AN_ARGUMENT = {
    *("abspath", "coalesce", "coalescelist", "compact", "concat", "distinct", "merge", "nonsensitive"),
    *("reverse", "sensitive", "setunion", "slice", "sort", "tolist", "tomap", "tostring", "try"),
}


def possible_of(data: Any) -> Possible:
    """For a value from a variable file."""
    if isinstance(data, dict):
        return [{escape(key): possible_of(item) for key, item in data.items()}]
    if isinstance(data, list):
        return [{_LIST: [value for item in data for value in possible_of(item)]}]
    return [] if data is None else [escape(data) if isinstance(data, str) else ANY]


def texts_in(possible: Possible) -> list[str]:
    """At any depth."""
    found = ([value] if isinstance(value, str) else texts_in(_items([value])) for value in possible)
    return list(dict.fromkeys(itertools.chain.from_iterable(found)))


@attrs.define
class ModuleValues:
    """One call of a module, or the root."""

    blocks: Sequence[syntax.Block]
    folder: str
    """What `path.module` gives."""
    inputs: Mapping[str, Possible]
    is_root: bool = False
    _declared: dict[Address, syntax.Item] = attrs.field(init=False, factory=dict)
    _followed: dict[tuple[str, ...], Possible] = attrs.field(init=False, factory=dict)
    depth: int = attrs.field(init=False, default=0)

    def __attrs_post_init__(self) -> None:
        for block in self.blocks:
            if block.name == "locals":
                self._declared.update({("local", item.name): item for item in block.items})
            else:
                prefix = {"variable": ("var",), "resource": ()}.get(block.name, (block.name,))
                self._declared[(*prefix, *block.labels)] = block

    def named(self, names: tuple[str, ...]) -> Possible | None:
        """None unless these names are exactly a variable, a local, a path or an argument of a resource."""
        if names[0] == "path" and len(names) == 2:
            return [{"module": self.folder, "root": "."}.get(names[1], ABSOLUTE)]
        address = address_in(names)
        if len(names) != len(address) + (names[0] not in ("var", "local")):
            return None
        if names not in self._followed:
            self._followed[names] = [ANY]  # What a cycle comes back to.
            self._followed[names] = self._follow(self._declared.get(address), names[-1])
        return self._followed[names]

    def _follow(self, item: syntax.Item | None, name: str) -> Possible:
        if isinstance(item, syntax.Argument):
            return Follower(self).values(item.value)
        if not isinstance(item, syntax.Block) or item.name == "module":
            return [ANY]
        argument = item.attributes.get("default" if item.name == "variable" else name)
        own = Follower(self).inside(item).values(argument.value) if argument else None
        if item.name != "variable":
            return [ANY] if own is None else own
        given = [*self.inputs.get(name, ()), *(own or ()), *_optional_defaults(item)]
        return _from_input(given or [ANY]) if self.is_root else given


@attrs.frozen
class Follower:
    module: ModuleValues
    bound: Mapping[str, Possible] = attrs.Factory(dict)
    """`each`, and the variables of the open loops."""

    def walk(self, node: syntax.Node) -> Iterator[tuple[syntax.Node, Follower]]:
        """Each node, with what follows the names that it can see."""
        yield node, self
        is_loop = isinstance(node, syntax.For | syntax.Block)
        inner = self.inside(node) if is_loop else self
        for position, child in enumerate(node.children):
            is_source = position == 0 if isinstance(node, syntax.For) else _is_for_each(child)
            yield from (self if is_source else inner).walk(child)
            if isinstance(child, syntax.Directive) and child.variables and child.expression:
                inner = inner._looping(child.variables, child.expression)

    def inside(self, node: syntax.Node) -> Follower:
        if isinstance(node, syntax.For):
            return self._looping(node.variables, node.operands[0])
        if not (isinstance(node, syntax.Block) and "for_each" in node.attributes):
            return self
        source = self.values(node.attributes["for_each"].value)
        name = iterator_of(node) if node.name == "dynamic" and node.labels else "each"
        keys = _keys(source, sets=(_SET,) if node.name == "dynamic" else (_SET, _LIST))
        return Follower(self.module, {**self.bound, name: [{"key": keys, "value": _items(source)}]})

    def texts(self, node: syntax.Node) -> list[str]:
        return list(dict.fromkeys(value for value in self.values(node) if isinstance(value, str)))

    def values(self, node: syntax.Node) -> Possible:
        self.module.depth += 1
        found = self._values(node) if self.module.depth < _DEEPEST else [ANY]
        self.module.depth -= 1
        unique = list({value if isinstance(value, str) else id(value): value for value in found}.values())
        return unique if len(unique) <= _MOST_TEXTS else [ANY]

    def _looping(self, variables: Sequence[str], source: syntax.Node) -> Follower:
        values = self.values(source)
        names = dict(zip(reversed(variables), (_items(values), _keys(values)), strict=False))
        return Follower(self.module, {**self.bound, **names})

    def _values(self, node: syntax.Node) -> Possible:
        names = traversal(node)
        if names and names[0] not in self.bound and (named := self.module.named(names)) is not None:
            return named
        match node:
            case syntax.Literal(value=None):
                return []
            case AtOrigin():
                return [ABSOLUTE]
            case syntax.Variable(name=name):
                return self.bound.get(name, [ANY])
            case syntax.Parenthesized(operands=[inner]) | syntax.Template(parts=[syntax.Node() as inner]):
                return self.values(inner)
            case syntax.Template() if not any(isinstance(part, syntax.Directive) for part in node.parts):
                return _joined([escape(p)] if isinstance(p, str) else self.texts(p) for p in node.parts)
            case syntax.Conditional(operands=[_, first, second]):
                return self.values(first) + self.values(second)
            case syntax.Collection():
                return [self._collection((element.key, element.value) for element in node.elements)]
            case syntax.For(operands=[_, first, *rest]):
                entry = (first, rest[0]) if node.makes_object else (None, first)
                return [self.inside(node)._collection([entry])]
            case syntax.GetAttribute():
                return _items(self.values(node.target), [node.name])
            case syntax.Index(operands=[target, key]):
                return _items(self.values(target), self.texts(key))
            case syntax.FunctionCall(expands=False):
                return self._call(node.name, node.operands)
        return [ANY]

    def _collection(self, entries: Iterable[tuple[syntax.Node | None, syntax.Node]]) -> dict[str, Possible]:
        found: dict[str, Possible] = {}
        for key, value in entries:
            for name in self.texts(key) if key else [_LIST]:
                found[name] = found.get(name, []) + self.values(value)
        return found

    def _call(self, name: str, operands: Sequence[syntax.Node]) -> Possible:
        match name, operands:
            case _ if name in _GIVE_AN_ARGUMENT:
                return [value for operand in operands for value in self.values(operand)]
            case "lookup", [source, key, *default]:
                return _items(self.values(source), self.texts(key)) + self._call("try", default)
            case "element" | "one", [source, *_]:
                return _items(self.values(source))
            case "keys" | "values", [source]:
                return [{_LIST: (_keys if name == "keys" else _items)(self.values(source))}]
            case "flatten", [source]:
                return [{_LIST: _flattened(self.values(source))}]
            case "toset", [source]:
                return [{_SET: _items(self.values(source))}]
            case "fileset", [_, pattern]:
                return [{_SET: [listing_pattern(text) for text in self.texts(pattern)]}]
            case "pathexpand", [path]:
                return self.values(path)
            case "join", [separator, syntax.Tuple(elements=elements)]:
                parts = [part for element in elements for part in (separator, element.value)]
                return _joined(map(self.texts, parts[1:]))
            case "format", [syntax.Template(text=str(text)), *rest] if text.count("%") == len(rest):
                first, *fixed = map(escape, re.split("%[svd]", text))
                if len(fixed) == len(rest):
                    pairs = zip(map(self.texts, rest), ([after] for after in fixed), strict=True)
                    return _joined([[first], *itertools.chain.from_iterable(pairs)])
        return [ANY]


def _is_for_each(node: syntax.Node) -> bool:
    return isinstance(node, syntax.Argument) and node.name == "for_each"


def _joined(parts: Iterable[Sequence[str]]) -> Possible:
    texts = [""]
    for choices in parts:
        known = choices if len(texts) * len(choices) <= _MOST_TEXTS else [ANY]
        texts = [text + choice for text in texts for choice in known]
    return [re.sub(r"\*+", ANY, text) if len(text) < 4096 else ANY for text in texts]


def _items(collections: Possible, keys: Sequence[str] = (ANY,)) -> Possible:
    """What may stand under these keys."""
    found: Possible = []
    for collection in collections:
        if isinstance(collection, str):
            found += [collection] if collection.replace(INPUT, "") == ANY else []
            continue
        for name, values in collection.items():
            if any(key == name or ANY in key + name or INPUT in key + name for key in keys):
                found += values
    return found


def _keys(collections: Possible, sets: Sequence[str] = (_SET,)) -> Possible:
    """A set's keys are its items."""
    found: Possible = []
    for collection in collections:
        for key, values in ({ANY: []} if isinstance(collection, str) else collection).items():
            found += values if key in sets else [ANY if key == _LIST else key]
    return found


def _flattened(values: Possible) -> Possible:
    found: Possible = []
    for value in values:
        is_list = isinstance(value, dict) and value.keys() <= {_LIST, _SET}
        found += _flattened(_items([value])) if is_list else [value]
    return found


def _from_input(values: Possible) -> Possible:
    """An empty collection, too, can be given items."""
    return [
        INPUT + value
        if isinstance(value, str)
        else {key: _from_input(items or [ANY]) for key, items in (value or {ANY: []}).items()}
        for value in values
    ]


def _optional_defaults(variable: syntax.Block) -> Possible:
    """Those in a type are not followed, so a variable that has any may hold anything."""
    declared = variable.attributes.get("type")
    calls = (node for node in (declared.walk() if declared else ()) if isinstance(node, syntax.FunctionCall))
    return [ANY] if any(call.name == "optional" and call.operands[1:] for call in calls) else []
