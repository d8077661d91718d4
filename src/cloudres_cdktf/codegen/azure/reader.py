"""Reads the objects of one `types.json` into the schema model, with `properties` flattened."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from cloudres_cdktf.codegen.azure.names import IN_STRUCT, member_name
from cloudres_cdktf.codegen.case import claim
from cloudres_cdktf.codegen.literals import DEEPEST_COLLECTION
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Body, Field, Type

Definition = Mapping[str, Any]
Properties = Mapping[str, Definition]

REQUIRED, READ_ONLY, WRITE_ONLY = 1, 2, 4
ENVELOPE = "properties"
_OBJECTS = ("ObjectType", "DiscriminatedObjectType")


@attrs.frozen(eq=False)
class Role:
    """Where an object is used: inside a value, or as the members of a construct."""

    reserved: frozenset[str]
    own: Mapping[str, Field | None] = attrs.Factory(dict)
    """What stands for the properties that the construct itself handles, by key."""


_NESTED = Role(IN_STRUCT)


class _Unfilled(NamedTuple):
    fields: dict[str, Field]
    properties: Properties
    further: Definition | None
    role: Role


class TypeReader:
    """Objects refer to each other in cycles, so a body is empty until `finish`."""

    def __init__(self, definitions: Sequence[Definition], limits: Mapping[str, Mapping[str, Any]]) -> None:
        """`limits` adds to those of some properties, each named as `OBJECT.key`."""
        self._definitions, self._added_limits = definitions, limits
        self.titles: dict[Body, str] = {}
        """Microsoft's name for each body."""
        self._bodies: dict[tuple[int, Role], Body] = {}
        self._types: dict[int, Type] = {}
        self._unfilled: dict[Body, _Unfilled] = {}
        self._unions: list[tuple[Body, dict[str, Field]]] = []

    def target(self, reference: Definition) -> Definition:
        position = reference["$ref"].removeprefix("#/")
        if not position.isdecimal():
            raise ValueError(f"{reference['$ref']!r} is no position")
        return self._definitions[int(position)]

    def is_object(self, definition: Definition) -> bool:
        """As opposed to a map."""
        is_map = "additionalProperties" in definition and not definition.get("properties")
        return definition["$type"] in _OBJECTS and not is_map

    def properties_of(self, definition: Definition) -> Properties:
        found: Properties = definition.get("properties") or definition.get("baseProperties") or {}
        return found

    def body(self, definition: Definition, role: Role = _NESTED) -> Body:
        key = id(definition), role
        if key not in self._bodies:
            if definition.get("elements"):
                self._bodies[key] = self._union(definition, role)
            else:
                self._bodies[key] = self._plain(definition, self.properties_of(definition), role)
        return self._bodies[key]

    def single(self, title: str, field: Field) -> Body:
        """An object around a value that is none."""
        body = Body({field.name: field}, in_request=True)
        self.titles[body] = title
        return body

    def finish(self) -> None:
        while self._unfilled:
            body = next(iter(self._unfilled))
            fields, properties, further, role = self._unfilled.pop(body)
            fields.update((field.name, field) for field in self._fields(body, properties, further, role))
        while self._unions:
            _merge_outputs(*self._unions.pop())

    def type(self, definition: Definition, depth: int = 0) -> Type:
        if id(definition) not in self._types:
            # A list or a map that holds itself ends here, as any value.
            self._types[id(definition)] = DYNAMIC
            if depth < DEEPEST_COLLECTION:
                self._types[id(definition)] = self._type(definition, depth)
        return self._types[id(definition)]

    def is_sensitive(self, definition: Definition) -> bool:
        for _ in range(DEEPEST_COLLECTION):
            inner = definition.get("itemType") or definition.get("additionalProperties")
            if definition.get("sensitive") or not inner or self.is_object(definition):
                break
            definition = self.target(inner)
        return bool(definition.get("sensitive"))

    def _type(self, definition: Definition, depth: int) -> Type:
        match definition["$type"]:
            case "StringType":
                return Type("string", limits=_limits(definition, definition.get("pattern", "")))
            case "StringLiteralType":
                return Type("string", limits=Limits((plain_text(definition["value"]),)))
            case "UnionType":
                return self._choice([self.target(each) for each in definition["elements"]])
            case "IntegerType":
                return NUMBER
            case "BooleanType":
                return BOOL
            case "ArrayType":
                item = self.type(self.target(definition["itemType"]), depth + 1)
                return Type("list", item, limits=_limits(definition))
            case "ObjectType" if not self.is_object(definition):
                return Type("map", self.type(self.target(definition["additionalProperties"]), depth + 1))
        return Type("object", body=self.body(definition)) if self.is_object(definition) else DYNAMIC

    def _choice(self, elements: Sequence[Definition]) -> Type:
        kinds = {each["$type"] for each in elements}
        if not kinds or kinds - {"StringLiteralType", "StringType"}:
            return DYNAMIC
        choices = tuple(dict.fromkeys(_text(each["value"]) for each in elements if "value" in each))
        return Type("string", limits=Limits(choices, "StringType" in kinds)) if choices else STRING

    def _plain(self, definition: Definition, properties: Properties, role: Role) -> Body:
        fields: dict[str, Field] = {}
        envelope = properties.get(ENVELOPE)
        is_sent = envelope and envelope.get("flags", 0) & REQUIRED and self._is_flattened(envelope)
        body = Body(fields, in_request=True, envelope=ENVELOPE if is_sent else "")
        self.titles[body] = _text(definition.get("name", ""))
        self._unfilled[body] = _Unfilled(fields, properties, definition.get("additionalProperties"), role)
        return body

    def _union(self, definition: Definition, role: Role) -> Body:
        key, base = definition["discriminator"], self.properties_of(definition)
        variants = {}
        for tag, reference in definition["elements"].items():
            element = self.target(reference)
            chosen = {
                "flags": REQUIRED,
                "description": self.properties_of(element).get(key, {}).get("description"),
                "tag": tag,
            }
            # azapi judges a key that both have by the base.
            properties = {key: chosen, **self.properties_of(element), **base} | {key: chosen}
            variants[plain_text(tag)] = self._plain(element, properties, role)
        fields: dict[str, Field] = {}
        own = role.own.get(key)
        name = own.name if own else _free_name(key, (), set(role.reserved))
        body = Body(fields, in_request=True, discriminator=name, variants=variants)
        self.titles[body] = _text(definition.get("name", ""))
        self._unions.append((body, fields))
        return body

    def _is_flattened(self, envelope: Definition) -> bool:
        if "tag" in envelope:
            return False
        inner = self.target(envelope["type"])
        return inner["$type"] == "ObjectType" and "additionalProperties" not in inner

    def _fields(
        self, body: Body, properties: Properties, further: Definition | None, role: Role
    ) -> Iterator[Field]:
        taken = {*role.reserved, *(field.name for field in role.own.values() if field)}
        envelope = properties.get(ENVELOPE)
        envelope = envelope if envelope and self._is_flattened(envelope) else None
        for key, own in role.own.items():
            if own and "tag" not in properties.get(key, ()):
                yield own
        for key, entry in properties.items():
            if "tag" in entry:
                own = role.own.get(key)
                yield Field(
                    own.name if own else _free_name(key, (), taken),
                    Type("string", limits=Limits((entry["tag"],))),
                    required=True,
                    computed=own is None,
                    description=_text(entry["description"] or ""),
                    path=(plain_text(key),),
                )
            elif key not in role.own and entry is not envelope:
                yield self.field(_free_name(key, (), taken), (key,), entry, self.titles[body])
        if envelope:
            yield from self._flattened(envelope, taken)
        if further:
            inner = self.target(further)
            type_, sensitive = Type("map", self.type(inner)), self.is_sensitive(inner)
            description = "Entries under keys that the API does not declare."
            yield Field(
                "additional_properties",
                type_,
                optional=True,
                sensitive=sensitive,
                description=description,
                path=(),
            )

    def _flattened(self, envelope: Definition, taken: set[str]) -> Iterator[Field]:
        inner, outer = self.target(envelope["type"]), envelope.get("flags", 0)
        is_settable, is_readable = _access(outer)
        for key, entry in self.properties_of(inner).items():
            name = _free_name(key, (ENVELOPE,), taken)
            field = self.field(name, (ENVELOPE, key), entry, inner.get("name", ""))
            if outer != REQUIRED or inner.get("sensitive"):
                required = field.required and _is_demanded(outer)
                field = field._replace(
                    required=required,
                    optional=is_settable and field.settable and not required,
                    needed=is_settable and field.required and not required,
                    computed=is_readable and field.computed,
                    sensitive=field.sensitive or bool(inner.get("sensitive")),
                )
            yield field

    def field(self, name: str, path: tuple[str, ...], entry: Definition, owner: str = "") -> Field:
        flags, definition = entry.get("flags", 0), self.target(entry["type"])
        is_settable, is_readable = _access(flags)
        type_ = self.type(definition)
        if path and (added := self._added_limits.get(f"{owner}.{path[-1]}")):
            type_ = type_._replace(limits=attrs.evolve(type_.limits or Limits(), **added))
        return Field(
            name,
            type_,
            required=_is_demanded(flags),
            optional=is_settable and not _is_demanded(flags),
            computed=is_readable,
            sensitive=self.is_sensitive(definition),
            description=_text(entry.get("description") or ""),
            path=tuple(map(plain_text, path)),
        )


def _is_demanded(flags: int) -> bool:
    return flags & (REQUIRED | READ_ONLY) == REQUIRED


def _access(flags: int) -> tuple[bool, bool]:
    """Whether it can be set, and whether read. azapi takes a read-only property that is also required."""
    return bool(flags & REQUIRED or not flags & READ_ONLY), bool(flags & READ_ONLY or not flags & WRITE_ONLY)


def _free_name(key: str, above: tuple[str, ...], taken: set[str]) -> str:
    name = member_name(key)
    if name in taken:
        name = f"{ENVELOPE}_{name.rstrip('_')}" if above else f"{name.rstrip('_')}_attribute"
    return claim(name, taken, "_")


def _merge_outputs(union: Body, fields: dict[str, Field]) -> None:
    """What can be read of any variant. Where they disagree on a type, it is any value."""
    assert union.variants
    for variant in union.variants.values():
        for field in variant.fields.values():
            if not (field.computed or field.name == union.discriminator):
                continue
            type_ = Type(field.type.kind) if field.type.kind in ("string", "number") else field.type
            earlier = fields.get(field.name)
            if earlier is None:
                fields[field.name] = field._replace(type=type_, required=False, optional=False, needed=False)
            elif earlier.keys != field.keys:
                name = claim(field.name, set(fields), "_")
                if all(other.keys != field.keys for other in fields.values()):
                    fields[name] = earlier._replace(
                        name=name, type=DYNAMIC, path=field.path, sensitive=field.sensitive
                    )
            elif earlier.type != type_ or field.sensitive:
                merged = earlier.type if earlier.type == type_ else DYNAMIC
                fields[field.name] = earlier._replace(
                    type=merged, sensitive=earlier.sensitive or field.sensitive
                )


def _limits(definition: Definition, pattern: str = "") -> Limits | None:
    low, high = definition.get("minLength"), definition.get("maxLength")
    if low is None and high is None and not pattern:
        return None
    return Limits(low=low and int(low), high=high and int(high), pattern=_text(pattern))


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, got {type(value).__name__}")
    value.encode()
    return value


def plain_text(value: Any) -> str:
    """For text that goes into a configuration."""
    if "${" in _text(value) or "%{" in value:
        raise ValueError(f"Terraform would read {value[:80]!r} as a template")
    return str(value)
