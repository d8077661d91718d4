"""The base of generated structs, and the form in which stored values are shown to Python."""

from __future__ import annotations

from typing import Any, ClassVar

import attrs

from cloudres_cdktf.bindings.checks import check_fields
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.hosts import host
from cloudres_cdktf.schema.model import Body


class Struct(Structured, host.SendableStruct):
    """The arguments of one block or object, checked and copied when it is made."""

    _binding: ClassVar[Binding]
    _schema_body: ClassVar[Body]
    _extra_keywords: ClassVar[tuple[str, ...]] = ()
    """A Config's meta-arguments, which its construct checks."""

    def __init__(self, /, **arguments: Any) -> None:
        extras = {name: arguments.pop(name, None) for name in self._extra_keywords}
        self._fill(self._checked(arguments))
        vars(self).update(extras)

    def to_terraform(self) -> dict[str, Any]:
        """The values that are set, under Terraform's names."""
        plain: dict[str, Any] = _plain(self._as_fields())
        return plain

    def _as_fields(self) -> Fields:
        return self._checked(self._entries())

    def _entries(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if value is not None and name not in self._extra_keywords
        }

    def _checked(self, entries: dict[str, Any]) -> Fields:
        try:
            return check_fields(self._binding, self._schema_body, entries)
        except Problem as problem:
            raise problem.at(type(self).__name__) from None

    def _fill(self, fields: Fields) -> None:
        for member in self._binding.shape(self._schema_body).members:
            if member.field.settable:
                vars(self)[member.name] = present(self._binding, fields.get(member.field.name))


def make_struct(binding: Binding, name: str, body: Body, extra_keywords: tuple[str, ...] = ()) -> type:
    keywords = [member.name for member in binding.shape(body).members if member.field.settable]
    secrets = {member.name for member in binding.shape(body).members if member.field.sensitive}
    attributes = {
        keyword: attrs.field(
            default=None, alias=keyword, repr=(lambda _: "<sensitive>") if keyword in secrets else True
        )
        for keyword in [*keywords, *extra_keywords]
    }
    class_body = {"_binding": binding, "_schema_body": body, "_extra_keywords": extra_keywords}
    struct: type = attrs.make_class(
        name, attributes, (Struct,), class_body, init=False, frozen=True, kw_only=True, order=False
    )
    struct.__module__ = binding.module
    return struct


def present(binding: Binding, value: Any) -> Any:
    """A copy of a stored value, with structs for its blocks."""
    if type(value) is Fields and binding.declaration.owns(value.body):
        struct = object.__new__(binding.struct_class(value.body))
        struct._fill(value)
        return struct
    if type(value) is list:
        return [present(binding, item) for item in value]
    if type(value) in (dict, Fields):
        return {key: present(binding, item) for key, item in value.items()}
    return value


def _plain(value: Any) -> Any:
    if type(value) is list:
        return [_plain(item) for item in value]
    if type(value) in (dict, Fields):
        return {key: _plain(item) for key, item in value.items()}
    return value
