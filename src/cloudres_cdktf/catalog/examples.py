"""The smallest call of a class: what is required, with a placeholder for each value."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.codegen.source import quote
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.declaration import Declaration, Member
from cloudres_cdktf.schema.model import Body, Type

_TEXT = '"..."'
_DEEPEST = 20  # Azure's structs may require each other in a cycle.


def smallest_call(declaration: Declaration, class_name: str, path: Sequence[Member]) -> str:
    """It also has the blocks of `path`, each within the one before."""
    keywords = _entries(declaration, declaration.body, path, 0)
    if isinstance(declaration, ArmDeclaration):
        keywords = _in_azure(declaration, keywords)
    lines = "".join(f"    {name}={value},\n" for name, value in keywords.items())
    return (
        f'{class_name}(\n    self,\n    "example",\n{lines})' if lines else f'{class_name}(self, "example")'
    )


def _in_azure(declaration: ArmDeclaration, keywords: dict[str, str]) -> dict[str, str]:
    api = declaration.api
    if declaration.kind != "resource":
        return {"resource_id": quote(api.id_form)}
    place = (
        {"parent": _TEXT}
        if api.needs_parent
        else {"resource_group_name": _TEXT}
        if api.may_be_in_group
        else {}
    )
    if api.located:
        place["location"] = _TEXT
    if api.identity == "required":
        place["identity"] = '{"type": "SystemAssigned"}'
    return place | keywords


def _entries(declaration: Declaration, body: Body, path: Sequence[Member], depth: int) -> dict[str, str]:
    entries, step = {}, path[0].name if path else None
    if body.variants:
        having = (tag for tag, each in body.variants.items() if step in each.fields)
        tag = next(having, next(iter(body.variants)))
        entries[body.discriminator], body = quote(tag), body.variants[tag]
    members = [member for member in declaration.members(body) if member.field.settable]
    chosen = [member for member in members if member.field.required or member.name == step]
    if any(len(member.field.keys) > 1 for member in chosen) or body.envelope:
        chosen += [member for member in members if member.field.needed and member not in chosen]
    for member in chosen if depth < _DEEPEST else ():
        field = member.field
        type_ = (field.single and field.type.element) or field.type
        below = path[1:] if member.name == step else ()
        entries.setdefault(member.name, _value(declaration, type_, below, depth + 1, field.min_items))
    return entries


def _value(declaration: Declaration, type_: Type, path: Sequence[Member], depth: int, count: int = 1) -> str:
    limits = type_.limits
    if limits and limits.choices:
        return quote(limits.choices[0])
    if type_.body:
        entries = _entries(declaration, type_.body, path, depth)
        return "{" + ", ".join(f"{quote(key)}: {value}" for key, value in entries.items()) + "}"
    if type_.element:
        item = _value(declaration, type_.element, path, depth)
        count = max(count, (limits and limits.low) or 1)
        return f'{{"key": {item}}}' if type_.kind == "map" else f"[{', '.join([item] * count)}]"
    if type_.kind == "tuple":
        return f"[{', '.join(_value(declaration, item, (), depth) for item in type_.items)}]"
    return {"number": "1", "bool": "False"}.get(type_.kind, _TEXT)
