"""Finds every value that two configurations of a stack give differently. In doubt, a value differs."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.migrating.meaning import meaning
from cloudres_cdktf.config import links
from cloudres_cdktf.config.blocks import (
    ADDRESS_PREFIXES,
    COMMENT,
    LABEL_COUNTS,
    bare,
    blocks,
    objects,
    required_provider,
)
from cloudres_cdktf.schema.model import Body, Field, Type
from cloudres_cdktf.terraform.requirements import canonical_source

ABSENT: Any = type("Absent", (), {})()

_ANY_BLOCK = Type("object", body=Body({}))
# Terraform reads no templates in these.
_STATIC_SECTIONS = ("variable", "terraform")
_SECRET_WORD = (
    r"passw|passphrase|secret|token|credential|conn_str|connection_?string|[a-z]_?key\b|certificate"
)
_SECRET_NAME = re.compile(_SECRET_WORD, re.IGNORECASE)
_SECRET_INSIDE = re.compile(rf"({_SECRET_WORD})[\w\\\"' -]*[=:]|://[^/\s:@]*:[^/\s@]+@", re.IGNORECASE)
_SHORTEST_SECRET = 6


class Mismatch(NamedTuple):
    address: str
    keys: tuple[str | int, ...]
    old: Any
    new: Any
    is_secret: bool = False

    @property
    def attribute(self) -> str:
        steps = (
            f".{key}" if str(key).isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]"
            for key in self.keys
        )
        return "".join(steps).removeprefix(".")

    def shown(self) -> tuple[str | None, str | None]:
        if not self.keys and ABSENT in (self.old, self.new) and not self.address.startswith("local."):
            return (None, "(a block)") if self.old is ABSENT else ("(a block)", None)
        texts = [None if v is ABSENT else json.dumps(v, ensure_ascii=False) for v in (self.old, self.new)]
        whole = " ".join(filter(None, texts))
        known = (text for name, text in os.environ.items() if _SECRET_NAME.search(name))
        is_secret = (
            self.is_secret
            or any(_SECRET_NAME.search(str(key)) for key in self.keys or [self.address])
            or (self.address.startswith(("var.", "output.")) and _SECRET_NAME.search(self.address))
            or _SECRET_INSIDE.search(whole)
            or any(
                len(text) >= _SHORTEST_SECRET and json.dumps(text, ensure_ascii=False)[1:-1] in whole
                for text in known
            )
        )
        old, new = (text and "(sensitive)" if is_secret else text for text in texts)
        return old, new


def mismatches(old: Mapping[str, Any], new: Mapping[str, Any], bindings: Bindings) -> Iterator[Mismatch]:
    before, after = _by_address(old), _by_address(new)
    # What a stack uses may need a newer Terraform, and saying so changes no plan.
    _drop_added_minimum(before["terraform"][1], after["terraform"][1])
    for address in sorted(before.keys() | after.keys()):
        labels, first = before.get(address, ((), ABSENT))
        labels, second = after.get(address, (labels, ABSENT))
        if first is ABSENT or second is ABSENT:
            yield Mismatch(address, (), first, second)
        elif meaning(first) != meaning(second) or labels[0] in _STATIC_SECTIONS:
            is_secret = any(
                isinstance(body, dict) and body.get("sensitive") is True for body in (first, second)
            )
            start = Mismatch(address, (), first, second, is_secret)
            yield from _within(start, _type_of(labels, new, bindings), labels[0] in _STATIC_SECTIONS)


def _by_address(configuration: Mapping[str, Any]) -> dict[str, tuple[tuple[str, ...], Any]]:
    """Each block's section and labels, and its body in one spelling."""
    found: dict[str, tuple[tuple[str, ...], Any]] = {"terraform": (("terraform",), {})}
    for block in blocks(configuration, *LABEL_COUNTS):
        body = {key: value for key, value in block.body.items() if key != COMMENT}
        labels = (block.section, *block.labels)
        if block.section == "locals":
            found.update({f"local.{name}": (labels, value) for name, value in body.items()})
        elif block.section == "terraform":
            found["terraform"][1].update(body)
        elif not (block.section == "output" and block.labels[0].endswith(links.FLAGS)):
            target = bare(body.get("to") or body.get("from"))
            address = block.address if block.section in ADDRESS_PREFIXES else f"{block.section} {target}"
            while address in found:
                address += " (again)"
            found[address] = labels, _in_one_spelling(block.section, body)
    settings = found["terraform"][1]
    names = [name for required in objects(settings.get("required_providers")) for name in required]
    settings["required_providers"] = {
        name: {"source": canonical_source(source), "version": version}
        for name in names
        for source, version in [required_provider(configuration, name)]
    }
    for section in configuration.keys() - LABEL_COUNTS.keys() - {COMMENT}:
        found[section] = (section,), configuration[section]
    return found


def _in_one_spelling(section: str, body: dict[str, Any]) -> dict[str, Any]:
    if isinstance(body.get("depends_on"), list):
        body["depends_on"] = sorted({str(bare(entry)) for entry in body["depends_on"]}) or None
    for key in body.keys() & ({"provider"} if section in ADDRESS_PREFIXES else {"provider", "from", "to"}):
        body[key] = bare(body[key])
    if section == "variable" and isinstance(body.get("type"), str):
        body["type"] = body["type"] if '"' in body["type"] else "".join(body["type"].split())
    return {key: value for key, value in body.items() if value is not None or key != "depends_on"}


def _drop_added_minimum(old: dict[str, Any], new: dict[str, Any]) -> None:
    own = old.get("required_version")
    if re.fullmatch(rf"{re.escape(f'{own}, ' if own else '')}>= [\d.]+", str(new.get("required_version"))):
        old["required_version"] = new["required_version"]


def _type_of(labels: tuple[str, ...], configuration: Mapping[str, Any], bindings: Bindings) -> Type | None:
    """None where a null is a value like any other, and not an argument left unset."""
    section = labels[0]
    if section not in ("resource", "data", "ephemeral", "provider"):
        return None
    source, _ = required_provider(configuration, labels[1].partition("_")[0])
    key: Any = (section, labels[1])
    package = bindings.find(source, [key])
    module = package.binding(*key) if package else None
    return Type("object", body=module.declaration.body) if module else _ANY_BLOCK


def _within(at: Mismatch, type_: Type | None, is_static: bool) -> Iterator[Mismatch]:
    old, new = at.old, at.new
    if isinstance(old, dict) and isinstance(new, dict) and not _has_respelt_keys(old, new):
        for key in sorted(old.keys() | new.keys()):
            field = _field(type_, key)
            first, second = (_argument(body.get(key, ABSENT), type_, field) for body in (old, new))
            is_secret = at.is_secret or bool(field and field.sensitive)
            inner = field.type if field else type_.element if type_ else None
            yield from _within(
                Mismatch(at.address, (*at.keys, key), first, second, is_secret), inner, is_static
            )
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, (first, second) in enumerate(zip(old, new, strict=True)):
            item = at._replace(keys=(*at.keys, position), old=first, new=second)
            yield from _within(item, type_ and (type_.element or type_), is_static)
    elif not _is_same(old, new, type_, is_static):
        yield at._replace(is_secret=at.is_secret or _has_secret_field(type_))


def _is_same(old: Any, new: Any, type_: Type | None, is_static: bool) -> bool:
    if is_static and isinstance(old, str) and isinstance(new, str):
        return old == new
    as_text = bool(type_ and type_.kind == "string")
    return bool(meaning(old, as_text=as_text) == meaning(new, as_text=as_text))


def _has_respelt_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """Such a dict is shown whole, since a key that left and one that came are one change."""
    return not {*map(folded, old.keys() - new.keys())}.isdisjoint(map(folded, new.keys() - old.keys()))


def folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _field(type_: Type | None, key: str) -> Field | None:
    body = type_.innermost_body if type_ and type_.kind != "map" else None
    if body is None or key != "dynamic" or key in body.fields:
        return body.fields.get(key) if body else None
    repeated = {
        name: Field(name, Type("object", body=Body({"content": Field("content", field.type)})))
        for name, field in body.fields.items()
    }
    return Field(key, Type("object", body=Body(repeated)))


def _argument(value: Any, owner: Type | None, field: Field | None) -> Any:
    """A null argument is unset, no blocks are none, and one block may stand in a list or alone."""
    if value is None and owner and owner.kind != "map" and owner.innermost_body:
        return ABSENT
    if field and field.block and field.type.kind != "map" and isinstance(value, list | dict):
        items = value if isinstance(value, list) else [value]
        return ABSENT if not items else items[0] if field.single and len(items) == 1 else items
    return value


def _has_secret_field(type_: Type | None) -> bool:
    body = type_.innermost_body if type_ else None
    return any(f.sensitive or _has_secret_field(f.type) for f in (body.fields.values() if body else ()))
