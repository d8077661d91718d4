"""The base of generated structs, and the form in which stored values are shown to Python."""

from __future__ import annotations

import threading
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from cloudres_cdktf.bindings.checks import check_fields
from cloudres_cdktf.bindings.copies import is_copy
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.hosts.core import SendableStruct
from cloudres_cdktf.schema.model import Body

# Structs are frozen.
_keep = object.__setattr__


class StructType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return super().__instancecheck__(instance) or is_copy(type(instance), cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return super().__subclasscheck__(subclass) or is_copy(subclass, cls)


class Struct(Structured, SendableStruct, metaclass=StructType):
    """The arguments of one block or object, checked and copied when it is made."""

    _binding: ClassVar[Binding]
    _schema_body: ClassVar[Body]
    _extra_keywords: ClassVar[tuple[str, ...]] = ()
    """A Config's meta-arguments, which its construct checks."""

    _stored_fields: Fields
    _has_lent = False
    """Whether a list, a dict or a struct inside it has been read, and so may have been changed."""

    def __init__(self, /, **arguments: Any) -> None:
        struct = type(self)
        for name in struct._extra_keywords:
            _keep(self, name, arguments.pop(name, None))
        _keep(self, "_stored_fields", _checked(struct, arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **vars(self)), ()

    # Type checkers would take this to mean that a struct has any attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Most structs are never read, so an attribute is made when it is first asked for."""
            member = None if name.startswith("__") else self._binding.shape(self._schema_body).keys.get(name)
            if member is None or member.name != name or not member.field.settable:
                raise AttributeError(
                    f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self
                )
            stored = self._stored_fields.get(member.field.name)
            _keep(self, name, shown := present(self._binding, stored))
            if shown is not stored:
                _keep(self, "_has_lent", True)
            return shown

        @property
        def __dict__(self) -> dict[str, Any]:
            return {field.name: getattr(self, field.name) for field in self.__attrs_attrs__}

    def to_terraform(self) -> dict[str, Any]:
        """The values that are set, under Terraform's names."""
        plain: dict[str, Any] = _plain(self._as_fields())
        return plain

    def _unchanged_fields(self, body: Body) -> Fields | None:
        fields = self._stored_fields
        return fields if fields.body is body and not self._has_lent else None

    def _as_fields(self) -> Fields:
        fields = self._unchanged_fields(self._schema_body)
        return _checked(type(self), self._entries()) if fields is None else fields

    def _entries(self) -> dict[str, Any]:
        members = self._binding.shape(self._schema_body).by_field
        return {members[name].name: getattr(self, members[name].name) for name in self._stored_fields}


def _checked(struct: type[Struct], entries: dict[str, Any]) -> Fields:
    try:
        return check_fields(struct._binding, struct._schema_body, entries)
    except Problem as problem:
        raise problem.at(struct.__name__) from None


def make_struct(binding: Binding, name: str, body: Body, extra_keywords: tuple[str, ...] = ()) -> type:
    members = {"_binding": binding, "_schema_body": body, "_extra_keywords": extra_keywords}
    return StructType(name, (Struct,), {**members, **_UNTIL_DEFINED, "__module__": binding.module})


def _defined(struct: type[Struct]) -> Any:
    """The generated class that `struct` is or inherits from, once `attrs` has given it its fields."""
    import attrs

    generated = next(base for base in struct.__mro__ if Struct in base.__bases__ and "_binding" in vars(base))
    with _defining:
        if vars(generated).get("__attrs_attrs__") is _UNTIL_DEFINED["__attrs_attrs__"]:
            members = struct._binding.shape(vars(generated)["_schema_body"]).members
            secrets = {member.name for member in members if member.field.sensitive}
            keywords = [member.name for member in members if member.field.settable]
            fields = {
                keyword: attrs.field(
                    default=None,
                    alias=keyword,
                    repr=(lambda _: "<sensitive>") if keyword in secrets else True,
                )
                for keyword in [*keywords, *struct._extra_keywords]
            }
            options = {"init": False, "slots": False, "auto_detect": False, "unsafe_hash": True}
            attrs.define(generated, these=fields, frozen=True, kw_only=True, **options)  # type: ignore[call-overload]
    return generated


class _DefinedOnUse:
    """Stands for what `attrs` adds to a struct. Most apps need none of it, nor the time that it takes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: Struct | None, owner: type[Struct]) -> Any:
        member = vars(_defined(owner))[self._name]
        return member.__get__(instance, owner) if callable(member) else member


_defining = threading.RLock()
_UNTIL_DEFINED = {
    name: _DefinedOnUse(name)
    for name in ("__attrs_attrs__", "__repr__", "__eq__", "__hash__", "__setattr__", "__delattr__")
}


def present(binding: Binding, value: Any) -> Any:
    """A copy of a stored value, with structs for its blocks."""
    if type(value) is Fields and binding.declaration.owns(value.body):
        struct = object.__new__(binding.struct_class(value.body))
        _keep(struct, "_stored_fields", value.copy())
        return struct
    if type(value) is list:
        return [present(binding, item) for item in value]
    if type(value) in (dict, Fields):
        return {key: present(binding, item) for key, item in value.items()}
    return value


def _plain(value: Any) -> Any:
    if type(value) is list:
        return [_plain(item) for item in value]
    if type(value) is Fields and value.body.in_request:
        value = value.completed()
    if type(value) in (dict, Fields):
        return {key: _plain(item) for key, item in value.items()}
    return value
