"""The `.py` and `.pyi` of one resource type. schema/arm_declaration.py describes the literal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from cloudres_cdktf.codegen.azure.names import IN_RESOURCE, member_name
from cloudres_cdktf.codegen.azure.resources import ResourceModel, Tailoring, reachable
from cloudres_cdktf.codegen.azure.stubs import ArmStubWriter
from cloudres_cdktf.codegen.case import claim, class_name, pascal
from cloudres_cdktf.codegen.literals import RowWriter
from cloudres_cdktf.codegen.packages import File
from cloudres_cdktf.codegen.source import module_source
from cloudres_cdktf.schema.arm_declaration import IDENTITY_NAMES, ArmDeclaration
from cloudres_cdktf.schema.declaration import FORMAT, Member
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import Body, Type

_RUNTIME = "cloudres_cdktf.azure.bindings"
_FORMS = ("{}", "{}Dict", "{}OutputReference")


def generate_resource(module: str, versions: Sequence[ResourceModel], tailoring: Tailoring) -> Iterator[File]:
    """The first of `versions` is the default, and gives the inputs and outputs."""
    writer = _ArmLiteralWriter(module, versions, tailoring)
    literal = writer.literal()
    yield f"{module}.py", module_source(literal, _RUNTIME)
    schemas = {name: body for body, name in writer.names.items()}
    stubs = ArmStubWriter(ArmDeclaration(literal), versions[0].body, schemas)
    yield f"{module}.pyi", stubs.module_text(tailoring.description)


class _ArmLiteralWriter(RowWriter):
    def __init__(self, module: str, versions: Sequence[ResourceModel], tailoring: Tailoring) -> None:
        self._model = model = versions[0]
        super().__init__(model.type, lambda _, body: self.names[body])
        self._versions, self._tailoring = versions, tailoring
        self._class = class_name(module)
        self._enums: dict[str, dict[str, str]] = {}
        self._taken = {self._class, f"Data{self._class}", *IDENTITY_NAMES}
        self._taken.update(added["enum"] for added in tailoring.limits.values() if "enum" in added)
        self.names = {model.body: self._class}
        identity = model.body.fields["identity"].type.body if model.identity else None
        # Where only its outputs get a class, it can have the name of the shared identity.
        if identity and model.titles[identity] == IDENTITY_NAMES[0] and not self._is_an_input(identity):
            self.names[identity] = IDENTITY_NAMES[0]
            self._taken.add(f"{IDENTITY_NAMES[0]}OutputReference")
        for body in reachable([model.body, *self._action_bodies()]):
            if body not in self.names:
                self.names[body] = self._claim(model.titles[body])

    def literal(self) -> dict[str, Any]:
        model, names = self._model, self.names
        structs = {name: self._rows(body) for body, name in names.items()}
        optional = {
            "envelopes": {name: body.envelope for body, name in names.items() if body.envelope},
            "unions": {
                name: (body.discriminator, {tag: names[each] for tag, each in body.variants.items()})
                for body, name in names.items()
                if body.variants
            },
            "actions": dict(self._actions()),
            "enums": self._enums,
        }
        return {
            "format": FORMAT,
            "kind": "resource" if model.is_writable else "data",
            "type": model.type,
            "class": self._class,
            "api": self._api(),
            "structs": structs,
            **{key: value for key, value in optional.items() if value},
        }

    def _action_bodies(self) -> list[Body]:
        return [body for action in self._model.actions for body in (action.input, action.output) if body]

    def _is_an_input(self, identity: Body) -> bool:
        bodies = reachable([self._model.body, *self._action_bodies()])
        fields = (field for body in bodies for field in body.fields.values())
        return any(field.settable and field.type.innermost_body is identity for field in fields)

    def _claim(self, title: str) -> str:
        title = self._tailoring.titles.get(title, title).rpartition("/")[2].removeprefix("Common.")
        name = title if title.isascii() and title.isalnum() and title[0].isupper() else class_name(title)
        name = f"{name}Struct" if name in (self._class, *IDENTITY_NAMES, "None", "True", "False") else name
        candidates = (f"{name}{number if number > 1 else ''}" for number in range(1, len(self._taken) + 2))
        name = next(each for each in candidates if self._taken.isdisjoint(f.format(each) for f in _FORMS))
        self._taken.update(form.format(name) for form in _FORMS)
        return name

    def _api(self) -> dict[str, Any]:
        model, tailoring = self._model, self._tailoring
        optional = {
            "default_name": model.default_name and attrs.astuple(model.default_name),
            "name_argument": tailoring.name_argument != "name" and tailoring.name_argument,
            "located": model.located,
            "tags": model.tags,
            "identity": model.identity,
            "exports_all": tailoring.exports_all,
            "status": tuple(tailoring.status),
        }
        in_order = sorted(self._versions, key=lambda each: each.version)
        return {
            "version": model.version,
            "versions": {each.version: self._version(each) for each in in_order},
            "scopes": model.scopes,
            **{key: value for key, value in optional.items() if value},
        }

    def _version(self, other: ResourceModel) -> dict[str, Any]:
        ours, theirs = self._model.body.fields, other.body.fields
        entry = {
            "name": _changed(other.name_limits),
            "lacks": tuple(name for name in ours if name not in theirs),
            "unlisted": tuple(
                name
                for name, field in ours.items()
                if name in theirs and field.settable and _lists(field.type) and not _lists(theirs[name].type)
            ),
        }
        return {key: value for key, value in entry.items() if value}

    def _actions(self) -> Iterator[tuple[str, dict[str, Any]]]:
        taken = {*IN_RESOURCE, *self._model.body.fields}
        for action in self._model.actions:
            method = member_name(action.name)
            method = claim(f"{method.rstrip('_')}_action" if method in taken else method, taken, "_")
            entry = {
                "name": action.name,
                "class_name": claim(f"{self._class}{pascal(method)}Action", self._taken, "_"),
                "input": action.input and self.names[action.input],
                "output": action.output and self.names[action.output],
                "whole": action.whole,
                "reads": action.reads,
                "secret": action.secret,
            }
            yield method, {key: value for key, value in entry.items() if value}

    def _rows(self, body: Body) -> list[Any]:
        return [
            self.row(Member(field, name, f"{name}_input", f"reset_{name}", f"put_{name}", ()))
            for name, field in body.fields.items()
        ]

    def _type(self, type_: Type, field_name: str, depth: int = 0) -> Any:
        plain, limits = super()._type(type_, field_name, depth), type_.limits
        if limits is None:
            return plain
        if limits.enum:
            self._enums[limits.enum] = {member_name(choice).upper(): choice for choice in limits.choices}
        return (*plain, _changed(limits)) if type_.element else (plain, _changed(limits))


def _lists(type_: Type) -> bool:
    return bool(type_.limits and type_.limits.choices)


def _changed(limits: Limits) -> dict[str, Any]:
    return attrs.asdict(limits, recurse=False, filter=lambda field, value: value != field.default)
