"""Reads the literal that a generated Azure module passes to `cloudres_cdktf.azure.bindings.bind`.

It is like that of declaration.py. Its `type` is Azure's, and its `kind` is `data` if the type is read-only.
It has no `fields`: the resource's rows are the struct that has the name of the `class`. Structs may refer
to each other in cycles. These keys are its own:

    api        The default `version`, the limits of a name in each of the `versions`, the `scopes`, the form
               of the `default_name`, and whether the type is `located` and has `tags` or an `identity`
    envelopes  The structs whose `properties` is sent even when it is empty
    unions     For an object of several kinds: the field that picks one, and the struct for each value
    actions    By method: Azure's `name`, the `class_name`, the `input` and `output` structs, and whether it
               `reads` or has a `secret` result
    enums      The members of each enum class

A row has the Python name, and the option `path` has the keys in Azure's JSON where they differ. `computed`
marks what can be read, and `needed` what is required once a sibling in `properties` is set. A type may end
in its limits, as in `("string", {"low": 3, "high": 24, "pattern": "^[a-z]+$"})` and `("string", {"choices":
("A", "B"), "open": True})`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import attrs

from cloudres_cdktf.schema.arm_api import ApiVersion, NameForm, ResourceApi
from cloudres_cdktf.schema.declaration import Declaration, Member
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field, Type

IDENTITY_NAMES = ("ManagedServiceIdentity", "ManagedServiceIdentityDict", "ManagedServiceIdentityType")
"""Every module whose type takes azapi's identity block has these same classes."""

EMPTY_ENVELOPE = Field(
    "properties",
    Type("map", DYNAMIC, limits=Limits(high=0)),
    optional=True,
    description="`{}` sends an empty `properties`, where nothing in it is set.",
)
"""Every object that has its `properties` flattened also takes this."""

_UNMARKED_SECRETS = {("microsoft.keyvault/vaults/secrets", "value")}


@attrs.frozen
class ArmAction:
    name: str
    """As Azure spells it."""
    class_name: str
    input: str = ""
    output: str = ""
    """The names of two structs."""
    whole: bool = False
    """Whether the input's only field is the whole request."""
    reads: bool = False
    """Whether it changes nothing, and so is a data source."""
    secret: bool = False


class ArmDeclaration(Declaration):
    """Its structs refer to each other in cycles, so all are made before any is filled."""

    def __init__(self, literal: Mapping[str, Any]) -> None:
        super().__init__({"config": "", "provider": {"name": "azapi", "source": "Azure/azapi"}, **literal})
        self.api = _api(self.type, **literal["api"])
        self.actions = {name: ArmAction(**entry) for name, entry in literal.get("actions", {}).items()}
        self.enums: Mapping[str, Mapping[str, str]] = literal.get("enums", {})
        self.lookup_name = f"Data{self.class_name}" if self.kind == "resource" else self.class_name
        unions, envelopes = literal.get("unions", {}), literal.get("envelopes", {})
        fields: dict[str, dict[str, Field]] = {name: {} for name in self._structs}
        variants: dict[str, dict[str, Body]] = {name: {} for name in unions}
        for name in self._structs:
            self._bodies[name] = Body(
                fields[name],
                in_request=True,
                envelope=envelopes.get(name, ""),
                discriminator=unions[name][0] if name in unions else "",
                variants=variants.get(name),
            )
        tops = unions[self.class_name][1].values() if self.class_name in unions else [self.class_name]
        for name, body in self._bodies.items():
            self._struct_names[body] = name
            rows = (self._marked(name, *row) for row in self._structs[name])
            members = [self._member(*row) for row in rows]
            is_flat = body.envelope or name in tops or any(each.field.keys[1:] for each in members)
            if is_flat and name not in unions and all(each.name != "properties" for each in members):
                members.append(Member(EMPTY_ENVELOPE, "properties", "", "", "", ()))
            self._members[body] = tuple(members)
            fields[name].update((member.name, member.field) for member in self._members[body])
        for name, (_, structs) in unions.items():
            variants[name].update((tag, self._bodies[struct]) for tag, struct in structs.items())

    def _marked(self, struct: str, name: str, type_: Any, flags: str, *options: Any) -> tuple[Any, ...]:
        is_secret = struct == self.class_name and (self.type.lower(), name) in _UNMARKED_SECRETS
        return name, type_, f"{flags} sensitive" if is_secret else flags, *options

    @cached_property
    def flattens_properties(self) -> bool:
        bodies = (self.body.variants or {"": self.body}).values()
        return all(body.fields["properties"] is EMPTY_ENVELOPE for body in bodies)

    @cached_property
    def body(self) -> Body:
        return self._bodies[self.class_name]

    def readable(self, struct: str) -> list[Field]:
        return [field for field in self._bodies[struct].fields.values() if field.computed] if struct else []

    @cached_property
    def input_names(self) -> list[str]:
        """The structs that a program can give."""
        tops = [self.body, *(self._bodies[each.input] for each in self.actions.values() if each.input)]
        tops += (self.body.variants or {}).values()
        return self._reached(tops, lambda field: field.settable, with_variants=True)

    @cached_property
    def class_names(self) -> list[str]:
        """All that the module has."""
        return [
            *(self.class_name, self.lookup_name, *(action.class_name for action in self.actions.values())),
            *(*self.input_names, *self.dict_names.values(), *self.output_names.values(), *self.enums),
            *(IDENTITY_NAMES if self.api.identity else ()),
        ]

    @cached_property
    def dict_names(self) -> dict[str, str]:
        return {name: f"{name}Dict" for name in self.input_names}

    @cached_property
    def output_names(self) -> dict[str, str]:
        """The class through which each struct that a program can read is read."""
        tops = [self.body, *(self._bodies[each.output] for each in self.actions.values() if each.output)]
        reached = self._reached(tops, lambda field: field.computed, with_variants=False)
        return {name: f"{name}OutputReference" for name in reached}

    def may_hold_secret(self, type_: Type, *, read: bool) -> bool:
        """In a value that is read, or else in one that is sent."""
        return type_.innermost_body in (self._read_secrets if read else self._sent_secrets)

    @cached_property
    def _read_secrets(self) -> set[Body]:
        return self._leading_to_secrets(lambda field: field.computed)

    @cached_property
    def _sent_secrets(self) -> set[Body]:
        return self._leading_to_secrets(lambda field: field.settable)

    def _leading_to_secrets(self, follows: Callable[[Field], bool]) -> set[Body]:
        holders: dict[Body | None, list[Body]] = {}
        pending = []
        for body in self._bodies.values():
            fields = list(filter(follows, body.fields.values()))
            pending += [body] * any(field.sensitive for field in fields)
            for inner in [*(field.type.innermost_body for field in fields), *(body.variants or {}).values()]:
                holders.setdefault(inner, []).append(body)
        found = set()
        while pending:
            found.add(body := pending.pop())
            pending += holders.pop(body, ())
        return found

    def _reached(
        self, tops: Iterable[Body], follows: Callable[[Field], bool], *, with_variants: bool
    ) -> list[str]:
        found: dict[Body, None] = {}
        pending = list(tops)
        for body in pending:
            for field in filter(follows, body.fields.values()):
                if (inner := field.type.innermost_body) and inner not in found:
                    bodies = [inner, *(inner.variants.values() if with_variants and inner.variants else ())]
                    found.update(dict.fromkeys(bodies))
                    pending += bodies
        return [self._struct_names[body] for body in found]

    def _type(self, type_: Any) -> Type:
        if isinstance(type_[-1], dict):
            plain = super()._type(type_[0] if len(type_) == 2 else type_[:2])
            return Type(plain.kind, plain.element, limits=Limits(**type_[-1]))
        return super()._type(type_)


def _api(
    type_: str, versions: Mapping[str, Any], default_name: tuple[Any, ...] | None = None, **rest: Any
) -> ResourceApi:
    return ResourceApi(
        type_,
        versions={
            version: ApiVersion(**{**entry, "name": Limits(**entry.get("name", {}))})
            for version, entry in versions.items()
        },
        default_name=None if default_name is None else NameForm(*default_name),
        **rest,
    )
