"""Reads the literal that a generated module passes to `bind`.

Users commit generated modules, so every format ever written must stay readable here. The keys of format 1
are these, and those from `structs` on are left out when empty:

    kind        resource, data, ephemeral, action, provider or module
    type        The Terraform type, or the name of the provider or module
    class       The name of the construct, and `config` that of its arguments' struct
    provider    name, source, version, and the constraint for required_providers. The last two may be empty
    module      For a module, in place of `provider`: source and perhaps version
    fields      A row for each field
    structs     The rows of each object, by class name
    padded      Structs of plain object types, whose unset keys are written as null
    aliases     Further names, each for the class, the config or a struct
    deprecated  True for a deprecated type
    identity    Rows of what identifies a resource for import
    lookup      The sibling module and the class of the data source behind `get`
    functions   A provider's, by Python name: name, parameters, variadic and returns. A parameter is a
                Python name and a type
    outputs     A module's: Terraform's name by Python name

A row is `(name, type, flags)` or `(name, type, flags, options)`:

    type     "string", "number", "bool", "dynamic", ("list", type), ("set", type), ("map", type),
             ("tuple", [types]) or ("object", struct name)
    flags    Any of: required optional computed block sensitive deprecated write_only
    options  `min` and `max` items; the Python names `name`, `input`, `reset` and `put` where they are not
             the defaults; `spellings`, which are further dict keys
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.model import Body, ElementKind, Field, Function, Parameter, Type

FORMAT = 1


class Member(NamedTuple):
    """The Python names of one field."""

    field: Field
    name: str
    """The keyword and the property."""
    input_name: str
    reset_name: str
    put_name: str
    spellings: tuple[str, ...]
    """Further dict keys that mean this field, such as CDKTF's camel case."""


class Helper(NamedTuple):
    """A generated class that refers to an object, or to lists and maps of them."""

    struct: str
    nesting: tuple[str, ...]
    """`list` and `map`, outermost first; empty for an `OutputReference`."""


def nesting_of(field: Field) -> tuple[str, ...]:
    """The collections that Python sees around a field's objects, outermost first."""
    kinds = []
    type_ = field.type
    while type_.element and not field.single:
        kinds.append("map" if type_.kind == "map" else "list")
        type_ = type_.element
    return tuple(kinds)


class Declaration:
    def __init__(self, literal: Mapping[str, Any]) -> None:
        if literal["format"] > FORMAT:
            raise CloudresError(
                f"The bindings for {literal.get('type')} have format {literal['format']}, and this release "
                f"reads up to {FORMAT}. Upgrade cloudres-cdktf, or run `cloudres get --force`."
            )
        self.kind: ElementKind = literal["kind"]
        self.type: str = literal["type"]
        self.class_name: str = literal["class"]
        self.config_name: str = literal["config"]
        self.provider: Mapping[str, str] = literal.get("provider", {})
        self.module: Mapping[str, str] = literal.get("module", {})
        self.outputs: Mapping[str, str] = literal.get("outputs", {})
        self.lookup: tuple[str, str] | None = literal.get("lookup")
        self.aliases: Mapping[str, str] = literal.get("aliases", {})
        self._literal = literal
        self._structs: Mapping[str, Sequence[Any]] = literal.get("structs", {})
        self._bodies: dict[str, Body] = {}
        self._struct_names: dict[Body, str] = {}
        self._members: dict[Body, tuple[Member, ...]] = {}

    @cached_property
    def body(self) -> Body:
        return self._body(self._literal["fields"], deprecated=self._literal.get("deprecated", False))

    @cached_property
    def identity(self) -> Body | None:
        rows = self._literal.get("identity")
        return self._body(rows) if rows else None

    @cached_property
    def functions(self) -> dict[str, Function]:
        """By Python name."""

        def parameter(row: Sequence[Any]) -> Parameter:
            return Parameter(row[0], self._type(row[1]))

        return {
            python_name: Function(
                entry["name"],
                tuple(map(parameter, entry["parameters"])),
                self._type(entry["returns"]),
                parameter(entry["variadic"]) if entry.get("variadic") else None,
            )
            for python_name, entry in self._literal.get("functions", {}).items()
        }

    @property
    def struct_names(self) -> Sequence[str]:
        return list(self._structs)

    def struct_body(self, name: str) -> Body:
        if name not in self._bodies:
            body = self._body(self._structs[name], padded=name in self._literal.get("padded", ()))
            self._bodies[name] = body
            self._struct_names[body] = name
        return self._bodies[name]

    def struct_name(self, body: Body) -> str:
        return self._struct_names[body]

    def owns(self, body: Body) -> bool:
        """Whether the body is one of this module's structs."""
        return body in self._struct_names

    def members(self, body: Body) -> tuple[Member, ...]:
        return self._members[body]

    @cached_property
    def helper_names(self) -> dict[Helper, str]:
        """The class name of each helper, for structs and their aliases alike."""
        nestings: dict[str, set[tuple[str, ...]]] = {name: {()} for name in self._structs}
        for body in [self.body, *map(self.struct_body, self._structs)]:
            for field in body.fields.values():
                if inner := field.type.innermost_body:
                    nesting = nesting_of(field)
                    nestings[self.struct_name(inner)].update(nesting[i:] for i in range(len(nesting)))
        nestings |= {alias: nestings[name] for alias, name in self.aliases.items() if name in nestings}
        taken = {self.class_name, self.config_name, *self._structs, *self.aliases}
        return {
            Helper(struct, nesting): _claim(struct + _suffix(nesting), taken)
            for struct, used in nestings.items()
            for nesting in sorted(used)
        }

    @cached_property
    def dict_names(self) -> dict[str, str]:
        """The name of each struct's `TypedDict` form."""
        taken = {self.class_name, self.config_name, *self._structs, *self.aliases}
        taken.update(self.helper_names.values())
        aliases = [alias for alias, name in self.aliases.items() if name in self._structs]
        return {struct: _claim(f"{struct}Dict", taken) for struct in [*self._structs, *aliases]}

    def _body(self, rows: Sequence[Any], *, padded: bool = False, deprecated: bool = False) -> Body:
        members = tuple(self._member(*row) for row in rows)
        body = Body({member.field.name: member.field for member in members}, padded, deprecated)
        self._members[body] = members
        return body

    def _member(self, name: str, type_: Any, flags: str, options: Mapping[str, Any] | None = None) -> Member:
        options = options or {}
        switches: dict[str, Any] = dict.fromkeys(flags.split(), True)
        field = Field(
            name,
            self._type(type_),
            min_items=options.get("min", 0),
            max_items=options.get("max", 0),
            path=options.get("path"),
            **switches,
        )
        python_name = options.get("name", name)
        return Member(
            field,
            python_name,
            options.get("input", f"{python_name}_input"),
            options.get("reset", f"reset_{python_name}"),
            options.get("put", f"put_{python_name}"),
            tuple(options.get("spellings", ())),
        )

    def _type(self, type_: Any) -> Type:
        if isinstance(type_, str):
            return Type(type_)  # type: ignore[arg-type]
        kind, inner = type_
        if kind == "object":
            return Type(kind, body=self.struct_body(inner))
        if kind == "tuple":
            return Type(kind, items=tuple(map(self._type, inner)))
        return Type(kind, self._type(inner))


def _suffix(nesting: tuple[str, ...]) -> str:
    return "".join(kind.title() for kind in reversed(nesting)) or "OutputReference"


def _claim(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "A"
    taken.add(name)
    return name
