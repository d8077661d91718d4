"""The annotation for each type. Every name in one starts with `_` or a capital, so no field shadows it."""

from __future__ import annotations

from cloudres_cdktf.schema.declaration import Declaration, Helper, nesting_of
from cloudres_cdktf.schema.model import Field, Type

IMPORTS = """\
import builtins as _b

import attrs as _attrs
import typing_extensions as _typing

from cloudres_cdktf.runtime import annotations as _t
"""
ANY = "_typing.Any"

_ACCEPTED = {"string": "_t.Str", "number": "_t.Num", "bool": "_t.Bool", "dynamic": ANY}
_STORED = {"string": "_b.str", "number": "_b.float", "bool": "_t.Bool", "dynamic": ANY}
_REFERENCES = {"string": "_t.StringRef", "number": "_t.NumberRef", "bool": "_t.Ref", "dynamic": ANY}
_COLLECTIONS = {"string": "_t.Str", "number": "_t.Num", "dynamic": "_t.Any"}
_COMPUTED_MAPS = {"string": "_t.StringMap", "number": "_t.NumberMap", "bool": "_t.BooleanMap"}


class Hints:
    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration

    def accepted(self, field: Field) -> str:
        """What a keyword or a setter takes."""
        hint = self.accepted_type(_visible_type(field))
        if field.required or hint == ANY:
            return hint
        return (
            hint.replace("Objects", "OptionalObjects", 1)
            if hint.startswith("_t.Objects[")
            else f"{hint} | None"
        )

    def accepted_type(self, type_: Type) -> str:
        if type_.body:
            return self.accepted_objects(self._declaration.struct_name(type_.body), ())
        if type_.kind == "tuple":
            items = sorted({self.accepted_type(item) for item in type_.items})
            return f"_t.Values[{' | '.join(items) or ANY}]"
        if not type_.element:
            return _ACCEPTED[type_.kind]
        element = type_.element
        if element.kind in _COLLECTIONS:
            return _COLLECTIONS[element.kind] + ("MapInput" if type_.kind == "map" else "ListInput")
        if element.body:
            nesting = ("map" if type_.kind == "map" else "list",)
            return self.accepted_objects(self._declaration.struct_name(element.body), nesting)
        return f"_t.{'Entries' if type_.kind == 'map' else 'Values'}[{self.accepted_type(element)}]"

    def accepted_objects(self, struct: str, nesting: tuple[str, ...]) -> str:
        hint = f"{struct} | {self._declaration.dict_names[struct]}"
        if not nesting:
            return f"_t.Object[{hint}]"
        hint = f"_t.{'ObjectsByKey' if nesting[-1] == 'map' else 'Objects'}[{hint}]"
        for kind in reversed(nesting[:-1]):
            hint = f"_t.{'Entries' if kind == 'map' else 'Values'}[{hint}]"
        return hint

    def stored(self, field: Field, *, optional: bool = True) -> str:
        """What was set. As in CDKTF, a reference counts as the type that it stands for."""
        hint = self._stored_type(_visible_type(field))
        if field.type.innermost_body and not field.single:
            hint += " | _t.IResolvable"
        return f"{hint} | None" if optional and hint != ANY else hint

    def reference(self, field: Field) -> str:
        """What a getter gives."""
        type_ = field.type
        if body := type_.innermost_body:
            helper = Helper(self._declaration.struct_name(body), nesting_of(field))
            return self._declaration.helper_names[helper]
        element = type_.element.kind if type_.element else None
        if type_.kind == "dynamic" or (type_.kind, element) == ("map", "dynamic"):
            return f"_t.MapRef[{ANY}, {ANY}]" if field.settable else "_t.AnyMap"
        if type_.kind == "map" and element in _COMPUTED_MAPS and not field.settable:
            return _COMPUTED_MAPS[element]
        return self.reference_type(type_)

    def reference_type(self, type_: Type) -> str:
        element = type_.element.kind if type_.element else None
        if element in _REFERENCES and (type_.kind == "map" or element != "bool"):
            plain = "_b.bool" if element == "bool" else _STORED[element]
            return f"_t.{'MapRef' if type_.kind == 'map' else 'ListRef'}[{plain}, {_REFERENCES[element]}]"
        return _REFERENCES.get(type_.kind, "_t.Ref")

    def _stored_type(self, type_: Type) -> str:
        if type_.body:
            return self._declaration.struct_name(type_.body)
        if type_.element:
            return stored_collection(type_.kind, self._stored_type(type_.element))
        return _STORED.get(type_.kind, f"_b.list[{ANY}]")


def stored_collection(kind: str, element: str) -> str:
    return f"_b.dict[_b.str, {element}]" if kind == "map" else f"_b.list[{element}]"


def _visible_type(field: Field) -> Type:
    return field.type.element or field.type if field.single else field.type
