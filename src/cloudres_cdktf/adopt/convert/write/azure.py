"""Writes an `azapi_resource` as its typed Azure class, where that sends exactly the same."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.convert.expressions.translator import Translator
from cloudres_cdktf.adopt.convert.expressions.values import NULL, Want
from cloudres_cdktf.adopt.convert.source.backends import REMOTE_STATE
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.elements import Address, Declared, address_in
from cloudres_cdktf.adopt.convert.source.verbatim import references
from cloudres_cdktf.adopt.convert.write.arguments import Arguments
from cloudres_cdktf.hcl_syntax import constant, syntax
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.model import DYNAMIC, STRING, Body, Type

Keys = tuple[str, ...]

_REQUEST = ("type", "name", "parent_id", "location", "tags", "identity", "body")
_KEYWORDS = ("timeouts", "retry", "locks")
_LITERALS = {"string": str, "number": Decimal, "bool": bool}
_NO_EXPORTS = (
    "To read an Azure class's typed outputs, remove the line that sets its response_export_values to null. "
    "That updates the resource in place once."
)
_IDENTITIES = ("SystemAssigned", "UserAssigned", "SystemAssigned, UserAssigned")


class _Differs(Exception):
    """The class would refuse this, or send something else."""


def typed_class(given: Arguments, bindings: Bindings, meta: Collection[str]) -> py.Symbol | None:
    """Gives the arguments to the class that it returns. Without such a class, it gives none."""
    element, block = given.element, given.element.block
    type_, _, version = (_text(block.attributes.get("type")) or "").partition("@")
    for module, declaration in bindings.azure_modules(type_) if version else ():
        api = declaration.api
        if declaration.kind == "resource" and version in api.versions:
            try:
                given.keywords |= _Request(given.translator, declaration, version).keywords(block)
            except _Differs as reason:
                note = f"{block.span.place}: {element.name} stays an untyped resource, since {reason}."
                given.translator.scope.notes.append(note)
                return None
            _give_the_rest(given, meta)
            if api.locks_parent and "locks" not in block.attributes:
                given.after.append(py.Statement(given.call("reset_locks")))
            if api.type != type_:
                given.override("type", py.text(f"{type_}@{version}"))  # In its own letter case.
            element.is_typed_azure = True
            return py.Symbol(module, declaration.class_name)
    return None


def _give_the_rest(given: Arguments, meta: Collection[str]) -> None:
    """The class has its own defaults for some of azapi's arguments, and each would show as a change."""
    block, binding = given.element.block, given.element.binding
    assert binding
    rest = given.bodies(binding).keywords(block, binding.declaration.body, (*meta, *_REQUEST))
    given.keywords |= {name: rest.pop(name) for name in _KEYWORDS if name in rest}
    body = block.attributes.get("body")
    if "response_export_values" not in rest:
        given.translator.scope.notes.append(_NO_EXPORTS)
    for name, code in {"response_export_values": NULL, **rest}.items():
        given.after.append(py.Statement(code, into=py.Dotted(py.Name(given.element.variable), name)))
    if not body:
        given.after.append(py.Statement(given.call("reset_body")))
    elif "ignore_null_property" not in rest and not all(map(_is_data, body.value.walk())):
        given.after.append(py.Statement(given.call("reset_ignore_null_property")))


class _Request:
    def __init__(self, translator: Translator, declaration: ArmDeclaration, version: str) -> None:
        self._translator, self._declaration, self._version = translator, declaration, version
        self._api = declaration.api

    def keywords(self, block: syntax.Block) -> dict[str, py.Code]:
        api, given = self._api, block.attributes
        name, parent = _text(given.get("name")), _text(given.get("parent_id"))
        needed = {"name", "parent_id", *["location"] * api.located}
        _require(
            needed <= given.keys(), f"the class would choose its {min(needed - given.keys(), default='')}"
        )
        _require(
            name is None or not api.versions[self._version].name.problem(name), "the class refuses its name"
        )
        _require(parent is None or api.allows_parent(parent), "the class refuses its parent")
        _require(api.tags or "tags" not in given, "the type has no tags")
        _require("sensitive_body" not in given, "it has a sensitive_body")

        body = given["body"].value if "body" in given else syntax.Object(block.span, [])
        entries = _entries(body, "body")
        is_secret = _may_hold_a_secret(body, self._translator.scope.elements)
        _require(not is_secret, "its body may hold a secret, which the class would move to sensitive_body")
        own = {"name", "location", "tags", *["identity"] * bool(api.identity)}
        _require(own.isdisjoint(entries), "its body holds one of azapi's own arguments")
        for key in given.keys() & {"name", "location"}:
            entries[key] = syntax.CollectionItem(given[key].span, given[key].extent, given[key].value)
        root, empty = self._declaration.body, dict[str, py.Code]()
        envelope = (
            entries.get("properties") if self._declaration.flattens_properties and not root.envelope else None
        )
        if envelope and not root.variants and not _entries(envelope.value, "body.properties"):
            del entries["properties"]
            empty["properties"] = py.Dict({})
        inputs = self._object(root, entries, "body") | empty
        _require(inputs.keys().isdisjoint(api.versions[self._version].lacks), "its API version lacks a key")
        keywords = {
            api.name_argument: inputs.pop(api.name_argument),
            "parent": commented(
                given["parent_id"], self._value(STRING, given["parent_id"].value, "parent_id")
            ),
            **({"location": inputs.pop("location")} if "location" in inputs else {}),
            **({"api_version": py.text(self._version)} if len(api.versions) > 1 else {}),
            **inputs,
            **self._identity(block),
        }
        if tags := given.get("tags"):
            keywords["tags"] = commented(tags, self._translator.code(tags.value, Want(Type("map", STRING))))
        return keywords

    def _identity(self, resource: syntax.Block) -> dict[str, py.Code]:
        blocks = [
            b
            for b in (*resource.blocks("identity"), *resource.blocks("dynamic"))
            if "identity" in (b.name, *b.labels)
        ]
        if not blocks:
            _require(
                self._api.identity != "required" and "identity" not in resource.attributes,
                "the class would change its identity",
            )
            return {}
        given = blocks[0].attributes
        type_, ids = _text(given.get("type")) or "", given.get("identity_ids")
        is_plain = self._api.identity and not blocks[1:] and given.keys() <= {"type", "identity_ids"}
        _require(
            is_plain and type_ in _IDENTITIES and bool(ids) == ("User" in type_),
            "the class would change its identity",
        )
        items: dict[str, py.Code] = {"type": py.text(type_.replace(" ", ""))}
        if ids:
            items["user_assigned_identities"] = self._value(Type("list", STRING), ids.value, "identity_ids")
        return {"identity": commented(blocks[0], py.Dict(items))}

    def _object(
        self, body: Body, entries: Mapping[str, syntax.CollectionItem], at: str
    ) -> dict[str, py.Code]:
        if body.variants:
            tag = _text(entries.get(body.fields[body.discriminator].keys[0])) or ""
            _require(tag in body.variants, f"the kind of {at} is not one of the class's")
            body = body.variants[tag]
        declared = {field.keys: field for field in body.fields.values() if field.settable}
        _require(not body.envelope or body.envelope in entries, f"the class would add {at}.{body.envelope}")
        inputs: dict[str, py.Code] = {}
        further: dict[str, py.Code] = {}
        for keys, item in _flattened(body, entries, at):
            place = ".".join([at, *keys])
            field = declared.get(keys) or (None if keys[1:] else declared.get(()))
            if not field:
                raise _Differs(f"the class does not take {place}")
            _require(not field.sensitive, f"the class would send {place} in sensitive_body")
            if field.keys:
                inputs[field.name] = commented(item, self._value(field.type, item.value, place))
            else:
                further[keys[0]] = commented(
                    item, self._value(field.type.element or DYNAMIC, item.value, place)
                )
                inputs[field.name] = py.Dict(further)
        has_envelope = any(body.fields[name].keys[1:] for name in inputs)
        for field in body.fields.values():
            is_needed = field.required or (field.needed and has_envelope)
            _require(
                field.name in inputs or not is_needed, f"the class requires {'.'.join([at, *field.keys])}"
            )
        return inputs

    def _value(self, type_: Type, node: syntax.Node, at: str) -> py.Code:
        _require(not (isinstance(node, syntax.Literal) and node.value is None), f"{at} is null")
        if type_.kind == "dynamic":
            return self._translator.code(node)
        if isinstance(node, syntax.Object) and type_.body:
            return py.Dict(self._object(type_.body, _entries(node, at), at))
        if isinstance(node, syntax.Object) and type_.kind == "map" and type_.element:
            items = _entries(node, at).items()
            return py.Dict({key: commented(e, self._value(type_.element, e.value, at)) for key, e in items})
        if isinstance(node, syntax.Tuple) and type_.kind == "list" and type_.element:
            _require(not (type_.limits and type_.limits.problem(node.elements)), f"the class refuses {at}")
            return py.List([commented(e, self._value(type_.element, e.value, at)) for e in node.elements])
        value = self._translator.value(node, Want(Type(type_.kind) if type_.kind in _LITERALS else DYNAMIC))
        literal = node.text if isinstance(node, syntax.Template) else getattr(node, "value", None)
        if literal is not None or isinstance(node, syntax.Collection):
            _require(type(literal) is _LITERALS.get(type_.kind), f"{at} is no {type_.kind}")
            number = value.code.value if isinstance(value.code, py.Constant) else literal
            _require(not (type_.limits and type_.limits.problem(number)), f"the class refuses {at}")
            return value.code
        is_secret = self._declaration.may_hold_secret(type_, read=False)
        _require(not is_secret, f"the class would send {at} in sensitive_body")
        is_suited = value.type == DYNAMIC or not (
            type_.element or type_.body or (type_.limits and type_.limits.choices)
        )
        return (value if is_suited else value.untyped()).code


def _flattened(
    body: Body, entries: Mapping[str, syntax.CollectionItem], at: str
) -> Iterator[tuple[Keys, syntax.CollectionItem]]:
    envelopes = {field.keys[0] for field in body.fields.values() if field.keys[1:]}
    for key, item in entries.items():
        if key in envelopes or key == body.envelope:
            inner = _entries(item.value, f"{at}.{key}")
            _require(inner or key == body.envelope, f"the class would leave out the empty {at}.{key}")
            yield from (((key, name), value) for name, value in inner.items())
        else:
            yield (key,), item


def _entries(node: syntax.Node, at: str) -> dict[str, syntax.CollectionItem]:
    if isinstance(node, syntax.Object):
        entries = {(isinstance(e.key, syntax.Template) and e.key.text) or "{": e for e in node.elements}
        if len(entries) == len(node.elements) and "{" not in "".join(entries):
            return entries
    raise _Differs(f"{at} is not written out with plain keys")


def _text(item: syntax.Argument | syntax.CollectionItem | None) -> str | None:
    return item.value.text if item and isinstance(item.value, syntax.Template) else None


def _may_hold_a_secret(value: syntax.Node, elements: Mapping[Address, Declared]) -> bool:
    """It follows locals and arguments. Nothing here tells which outputs of a module or a state are secret."""
    reached = [value]
    for node in reached:
        if any(isinstance(call, syntax.FunctionCall) and call.name == "sensitive" for call in node.walk()):
            return True
        names = {part.name for part in node.walk() if isinstance(part, syntax.GetAttribute)}
        for element in filter(None, (elements.get(address_in(each)) for each in references(node))):
            body = element.binding.declaration.body if element.binding else None
            if element.kind == "locals" and element.item not in reached:
                reached.append(element.item)
            elif element.kind in ("ephemeral", "module") or element.address[:2] == REMOTE_STATE:
                return True
            elif element.kind in ("resource", "data"):
                if _marks_any(body, names):
                    return True
                read = names | {"input"} if element.address[0] == "terraform_data" else names
                reached += [item for item in element.block.items if item.name in read and item not in reached]
            elif element.kind == "variable":
                marks = map(element.block.attributes.get, ("sensitive", "ephemeral"))
                if any(mark and constant(mark.value) for mark in marks):
                    return True
    return False


def _marks_any(body: Body | None, names: set[str]) -> bool:
    fields = (body.fields[name] for name in names & body.fields.keys()) if body else ()
    return any(each.sensitive or _marks_any(each.type.innermost_body, names - {each.name}) for each in fields)


def _is_data(node: syntax.Node) -> bool:
    """Whether Python will see that it holds no reference."""
    if isinstance(node, syntax.Template):
        return "{" not in (node.text if node.text is not None else "{")
    return isinstance(node, syntax.Literal | syntax.Collection | syntax.CollectionItem)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise _Differs(reason)
