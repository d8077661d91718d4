"""Reads one resource type: its body, the form of its name, and its actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from cloudres_cdktf.codegen.azure.names import IN_ACTION, IN_RESOURCE
from cloudres_cdktf.codegen.azure.reader import REQUIRED, Definition, Role, TypeReader, plain_text
from cloudres_cdktf.schema.arm_api import HASH_LENGTH, SCOPE_IDS, STEM_ROOM, NameForm
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import STRING, Body, Field

_IN_ACTION = Role(IN_ACTION)
_BLOCK_KEYS = {"type", "userAssignedIdentities", "principalId", "tenantId", "delegatedResources"}
_BLOCK_TYPES = {"None", "SystemAssigned", "UserAssigned", "SystemAssigned, UserAssigned"}
# Azure wants a UUID for these, though their definitions do not say so.
_NAMED_BY_UUID = re.compile(
    r"microsoft\.(authorization/role(assignments|definitions|\w+schedulerequests)"
    r"|documentdb/databaseaccounts/sqlrole\w+|managedservices/registration\w+|insights/workbooks)"
)
_READS = re.compile("list(?!en)|get", re.IGNORECASE)
# The definitions seldom mark a result's secrets: not even a storage account's keys.
_SOUNDS_SECRET = re.compile(
    "^list|^get|key|secret|token|credential|password|passphrase|connectionstring|sas|certificate|kubeconfig|url",
    re.IGNORECASE,
)
_ALL_SCOPES = 31


@attrs.frozen
class Tailoring:
    """What a shipped type keeps from before it was generated."""

    description: str = ""
    name_argument: str = "name"
    exports_all: bool = False
    status: Sequence[str] = ()
    titles: Mapping[str, str] = attrs.Factory(dict)
    """Our names for some of Microsoft's objects."""
    limits: Mapping[str, Mapping[str, Any]] = attrs.Factory(dict)


@attrs.frozen
class ActionModel:
    name: str
    input: Body | None
    output: Body | None
    whole: bool

    @property
    def reads(self) -> bool:
        return bool(_READS.match(self.name))

    @property
    def secret(self) -> bool:
        """Whether its result may hold one."""
        if self.output is None:
            return False
        fields = (field for body in reachable([self.output]) for field in body.fields.values())
        return bool(_SOUNDS_SECRET.search(self.name)) or any(
            field.sensitive or _SOUNDS_SECRET.search(field.name.replace("_", "")) for field in fields
        )


class ResourceModel:
    def __init__(self, definitions: Sequence[Definition], position: int, tailoring: Tailoring) -> None:
        self._reader = reader = TypeReader(definitions, tailoring.limits)
        definition = definitions[position]
        self.type, _, self.version = plain_text(definition["name"]).partition("@")
        writable, readable = _scope_bits(definition)
        self.is_writable = bool(writable)
        self.scopes = tuple(scope for bit, scope in enumerate(SCOPE_IDS) if (writable or readable) >> bit & 1)

        top = reader.target(definition["body"])
        given = self._common_properties(top)
        location, tags, identity = (
            reader.field(key, (key,), given[key]) if key in given else None
            for key in ("location", "tags", "identity")
        )
        name_type = reader.type(reader.target(given["name"]["type"])) if "name" in given else STRING
        reader.finish()
        self.name_limits = (name_type.kind == "string" and name_type.limits) or Limits()
        is_discriminator = top.get("discriminator") == "name"
        self.default_name = None if is_discriminator else _name_form(self.type, self.name_limits)
        self.tags = bool(tags and tags.settable)
        self.located = bool(
            location and location.settable and (given["location"].get("flags", 0) & REQUIRED or self.tags)
        )
        self.identity = ""
        if identity and identity.settable and _fits_block(identity):
            self.identity = "required" if identity.required else "optional"
            identity = identity._replace(required=False, optional=False, computed=True)

        own: dict[str, Field | None] = dict.fromkeys(("id", "type", "apiVersion", "tags"))
        own["name"] = Field(
            tailoring.name_argument,
            STRING,
            required=not self.default_name,
            optional=bool(self.default_name),
            description=self._describe_name(),
            path=("name",),
        )
        is_settable = location is not None and location.settable
        own["location"] = Field("location", STRING, optional=True) if is_settable else None
        own["identity"] = identity
        self.body = reader.body(top, Role(IN_RESOURCE, own))
        self.actions = list(self._actions(definitions))
        reader.finish()
        self.titles = reader.titles

    def _common_properties(self, top: Definition) -> Mapping[str, Definition]:
        """Those that each variant has, if the body is one of several."""
        reader = self._reader
        elements = [reader.properties_of(reader.target(each)) for each in top.get("elements", {}).values()]
        shared = {key: entry for each in elements[:1] for key, entry in each.items()}
        shared = {key: entry for key, entry in shared.items() if key != top.get("discriminator")}
        return shared | dict(reader.properties_of(top))

    def _describe_name(self) -> str:
        limits, form = self.name_limits, self.default_name
        has_form = limits.pattern or limits.low or limits.high
        rule = f"The name: {limits.text_form()}." if has_form else "The name."
        if form is None:
            return rule
        return f"{rule} By default, {form.text if form.kind == 'fixed' else 'made from the construct path'}."

    def _actions(self, definitions: Sequence[Definition]) -> Iterator[ActionModel]:
        found: dict[str, Definition] = {}
        wanted = self.type.lower(), self.version
        for each in definitions:
            if "resourceType" in each and (each["resourceType"].lower(), each["apiVersion"]) == wanted:
                found.setdefault(plain_text(each["name"]).lower(), each)
        for _, action in sorted(found.items()):
            given, whole = self._action_body(action, "input", Field("body", STRING, path=("body",)))
            result, _ = self._action_body(action, "output", Field("value", STRING, path=()))
            yield ActionModel(action["name"], given, result, whole)

    def _action_body(self, action: Definition, key: str, around: Field) -> tuple[Body | None, bool]:
        """With whether the value is no object, and so is one field of the body."""
        if key not in action:
            return None, False
        reader = self._reader
        definition = reader.target(action[key])
        if reader.is_object(definition) and (key == "output" or "elements" not in definition):
            return reader.body(definition, _IN_ACTION), False
        is_required = key == "input" and definition["$type"] != "AnyType"
        entry = {"type": action[key], "flags": REQUIRED if is_required else 0}
        return reader.single(key, reader.field(around.name, around.keys, entry)), True


def reachable(tops: Sequence[Body]) -> list[Body]:
    """The nearest first."""
    found = dict.fromkeys(tops)
    pending = list(found)
    for body in pending:
        inside = (field.type.innermost_body for field in body.fields.values())
        for inner in (*(body.variants or {}).values(), *inside):
            if inner is not None and inner not in found:
                found[inner] = None
                pending.append(inner)
    return pending


def _scope_bits(definition: Definition) -> tuple[int, int]:
    """Where it can be written, and where read."""
    if "writableScopes" in definition:
        writable, readable = definition["writableScopes"], definition["readableScopes"]
        return writable, readable or _ALL_SCOPES
    # In older files no scope means any, and the lowest flag means read-only.
    scopes = definition["scopeType"] or _ALL_SCOPES
    return 0 if definition.get("flags", 0) & 1 else scopes & ~definition.get("readOnlyScopes", 0), scopes


def _fits_block(identity: Field) -> bool:
    """Whether azapi's `identity` block can say all that the type takes."""
    body = identity.type.body
    kind = body.fields.get("type") if body else None
    if body is None or kind is None or not kind.settable:
        return False
    limits, ids = kind.type.limits or Limits(), body.fields.get("user_assigned_identities")
    choices = {choice.replace("d,U", "d, U") if limits.open else choice for choice in limits.choices}
    keys = {key for field in body.fields.values() if field.settable for key in field.keys}
    return keys <= _BLOCK_KEYS and choices <= _BLOCK_TYPES and (ids is None or ids.type.kind == "map")


def _name_form(type_: str, limits: Limits) -> NameForm | None:
    if limits.choices:
        return NameForm("fixed", plain_text(limits.choices[0])) if len(limits.choices) == 1 else None
    if _NAMED_BY_UUID.fullmatch(type_.lower()):
        return NameForm("uuid")
    for joint in ("-", ""):
        room = min(STEM_ROOM, (limits.high or 100) - HASH_LENGTH - len(joint))
        # The extremes of what a construct's id and a hash can give.
        stems = ["r", *(stem[:room].rstrip("-") for stem in (f"a{joint}0" * room, "z" * room))]
        names = (stem + joint + digits for stem in stems for digits in ("01234567", "abcdefab"))
        if room > 0 and all(map(limits.fits_text, names)):
            return NameForm("hashed", joint, room)
    uuids = ("00000000-0000-4000-8000-000000000000", "ffffffff-ffff-4fff-bfff-ffffffffffff")
    return NameForm("uuid") if all(map(limits.fits_text, uuids)) else None
