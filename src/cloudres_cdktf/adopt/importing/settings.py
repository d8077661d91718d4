"""From an object's state to the values that code can set, and from those to Terraform's JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any

import attrs

from cloudres_cdktf.adopt.importing.reading import Found, inner_marks
from cloudres_cdktf.adopt.importing.text import as_template, whole_words
from cloudres_cdktf.schema.model import Body, Field, Type
from cloudres_cdktf.workflow.model.results import Hidden
from cloudres_cdktf.workflow.secrets.masking import Secrets, marked, strings

AttributePath = tuple[str, ...]
"""Names only: the members of a list share their paths."""

Settings = dict[str, Any]
"""By Terraform's names, in the shape of the state."""

# Providers let these be set only because their SDK cannot say otherwise.
_COMPUTED_IN_TRUTH = (("id",), ("tags_all",))


@attrs.frozen
class AttributePlaces:
    """The places in an object where one attribute is empty, or those where it is not."""

    path: AttributePath
    empty: bool
    field: Field = attrs.field(eq=False)

    @property
    def doubtful(self) -> bool:
        """A person would leave it out, unless that makes a difference."""
        return not self.field.required and (self.empty or self.field.deprecated)


@attrs.frozen(eq=False, repr=False)
class PlaceholderVariable:
    """Stands for a secret, or for a required value that the provider cannot read."""

    path: AttributePath
    type: Type
    value: Any
    sensitive: bool = True


class Gatherer:
    """Walks one object, leaving out what is computed, null or in an omitted slot."""

    def __init__(self, found: Found, secrets: Secrets, omitted: Collection[AttributePlaces] = ()) -> None:
        self._secrets = secrets
        self._omitted = omitted
        # Within one object, even a short copy of a secret is no coincidence.
        self._own_secrets = set(strings(list(marked(found.values, found.marks)))) - {""}
        self.slots: dict[AttributePlaces, None] = {}
        self.secret_paths: set[AttributePath] = set()
        self.deprecated: list[str] = []
        self.settings = self._object(found.binding.declaration.body, found.values, found.marks, ())

    def holds_secret(self, value: Any) -> bool:
        if isinstance(value, str):
            return value in self._own_secrets or self._secrets.mask(value) != value
        if isinstance(value, dict):
            return any(map(self.holds_secret, [*value, *value.values()]))
        return isinstance(value, list) and any(map(self.holds_secret, value))

    def mask(self, text: str) -> str:
        """For a message about this object, in which the provider may quote even a short secret."""
        for secret in sorted(self._own_secrets, key=len, reverse=True):
            text = whole_words(secret).sub(Hidden.SENSITIVE.value, text)
        return text

    def _object(self, body: Body, values: Mapping[str, Any], marks: Any, above: AttributePath) -> Settings:
        settings: Settings = {}
        for name, field in body.fields.items():
            path, value, mark = (*above, name), values.get(name), inner_marks(marks, name)
            if not field.settable or (field.computed and path in _COMPUTED_IN_TRUTH):
                continue
            if value is None:
                if field.required and not field.block:
                    settings[name] = PlaceholderVariable(
                        path, field.type, None, field.sensitive or field.write_only
                    )
                continue
            if field.block and not value and field.type.kind != "object":
                continue
            slot = AttributePlaces(path, _is_empty(field, value), field)
            self.slots[slot] = None
            if field.deprecated:
                self.deprecated.append(repr((path, value)))
            if slot not in self._omitted:
                settings[name] = self._field(slot, value, mark)
        return settings

    def _field(self, slot: AttributePlaces, value: Any, mark: Any) -> Any:
        field = slot.field
        if field.type.innermost_body:
            secret = not field.block and mark is True
        else:
            secret = any(True for _ in marked(value, mark)) or self.holds_secret(value)
        if secret and (not slot.empty or isinstance(value, int | float)):
            self.secret_paths.add(slot.path)
            return PlaceholderVariable(slot.path, field.type, value)
        return self._nested(field.type, value, mark, slot.path)

    def _nested(self, type_: Type, value: Any, marks: Any, path: AttributePath) -> Any:
        if value is None or type_.innermost_body is None:
            return value
        if type_.element is None:
            return self._object(type_.innermost_body, value, marks, path)
        if isinstance(value, dict):
            return {
                key: self._nested(type_.element, value[key], inner_marks(marks, key), path) for key in value
            }
        return [
            self._nested(type_.element, item, inner_marks(marks, i), path) for i, item in enumerate(value)
        ]


def _is_empty(field: Field, value: Any) -> bool:
    body = field.type.innermost_body
    if not (value and body and field.single):
        return not value
    return all(
        _is_empty(inner, item.get(name))
        for item in (value if isinstance(value, list) else [value])
        for name, inner in body.fields.items()
        if inner.settable
    )


def to_terraform(type_: Type, value: Any, declare: Callable[[PlaceholderVariable], str]) -> Any:
    """`declare` gives the template that stands for a variable."""
    if isinstance(value, PlaceholderVariable):
        return declare(value)
    if isinstance(value, str):
        return as_template(value)
    if isinstance(value, Decimal):
        return f"${{{value}}}"
    inner = type_.element or type_
    if isinstance(value, list):
        return [to_terraform(inner, item, declare) for item in value]
    if not isinstance(value, dict):
        return value
    if body := type_.body:
        names = body.fields if body.padded else value
        return {name: to_terraform(body.fields[name].type, value.get(name), declare) for name in names}
    return {as_template(key): to_terraform(inner, item, declare) for key, item in value.items()}


def for_rules(body: Body, settings: Settings, unknown: object) -> dict[str, Any]:
    """As synthesis gives them to the rules: a single block is a dict."""

    def plain(field: Field, value: Any) -> Any:
        inner = field.type.innermost_body
        if isinstance(value, PlaceholderVariable):
            return unknown
        if inner is None or field.type.kind == "map" or not value:
            return value
        items = [for_rules(inner, item, unknown) for item in (value if isinstance(value, list) else [value])]
        return items[0] if field.single else items

    return {name: plain(body.fields[name], value) for name, value in settings.items()}


def leaves(body: Body | None, values: Any, path: AttributePath = ()) -> Iterator[tuple[AttributePath, Any]]:
    """Every attribute of a state that is not null, those that the bindings lack included."""
    if isinstance(values, list) and body:
        yield path, len(values)
        for item in values:
            yield from leaves(body, item, path)
    elif isinstance(values, dict) and body:
        for name, value in values.items():
            type_ = body.fields[name].type if name in body.fields else None
            inner = type_.innermost_body if type_ else None
            is_map = type_ and type_.kind == "map" and inner and isinstance(value, dict)
            yield from leaves(inner, list(value.values()) if is_map else value, (*path, name))
    elif values is not None:
        yield path, values


def changed_paths(body: Body, change: Mapping[str, Any]) -> tuple[set[AttributePath], set[AttributePath]]:
    """The attributes that a plan gives other values, and those that it leaves unknown."""
    if change.get("actions", ["no-op"]) == ["no-op"]:
        return set(), set()

    def spread(values: Any) -> dict[AttributePath, list[str]]:
        texts: dict[AttributePath, list[str]] = {}
        for path, value in leaves(body, values):
            texts.setdefault(path, []).append(json.dumps(value, sort_keys=True, default=str))
        return {path: sorted(each) for path, each in texts.items()}  # A set has no order.

    before, after = spread(change.get("before")), spread(change.get("after"))
    unknown = {path for path, mark in leaves(body, change.get("after_unknown")) if mark is True}
    differing = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    return {path for path in differing if not any(path[: len(each)] == each for each in unknown)}, unknown


def overlap(one: AttributePath, other: AttributePath) -> bool:
    """Whether one lies within the other."""
    return one[: len(other)] == other[: len(one)]
