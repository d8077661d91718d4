"""A provider schema, with blocks, nested attributes and object types in one shape.

Bodies compare by identity. Readers give equal shapes one `Body`, so a tree of 20,000 blocks stays a
small graph: walk it with a memo. The bodies of an API's requests may also refer to themselves.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Final, Literal, NamedTuple

if TYPE_CHECKING:
    from cloudres_cdktf.schema.limits import Limits

TypeKind = Literal["string", "number", "bool", "dynamic", "list", "set", "map", "tuple", "object"]
ElementKind = Literal["resource", "data", "ephemeral", "action", "provider", "module"]
WITHOUT_ATTRIBUTES = ("action", "provider", "module")
"""The kinds whose arguments Terraform cannot refer to, so that a getter gives what was set."""


class Type(NamedTuple):
    kind: TypeKind
    element: Type | None = None
    """Of a list, set or map."""
    items: tuple[Type, ...] = ()
    """Of a tuple."""
    body: Body | None = None
    """Of an object."""
    limits: Limits | None = None

    @property
    def innermost_body(self) -> Body | None:
        """The object at the bottom of any lists, sets and maps."""
        return self.element.innermost_body if self.element else self.body


STRING = Type("string")
NUMBER = Type("number")
BOOL = Type("bool")
DYNAMIC = Type("dynamic")


class Field(NamedTuple):
    """An attribute, or a block whose type is an object or a list, set or map of objects."""

    name: str
    type: Type
    required: bool = False
    optional: bool = False
    computed: bool = False
    block: bool = False
    sensitive: bool = False
    deprecated: bool = False
    write_only: bool = False
    min_items: int = 0
    max_items: int = 0
    """Zero is no limit."""
    description: str = ""
    path: tuple[str, ...] | None = None
    """In a request: its key, after that of an envelope. With none, its entries are the object's own."""
    needed: bool = False
    """In a request: required as soon as another field of its envelope is set."""

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.name,) if self.path is None else self.path

    @property
    def settable(self) -> bool:
        return self.required or self.optional

    @property
    def single(self) -> bool:
        """Python takes one struct here, even where Terraform keeps a list of at most one."""
        return self.type.kind == "object" or (self.block and self.max_items == 1 and self.type.kind != "map")


class Body:
    def __init__(
        self,
        fields: Mapping[str, Field],
        padded: bool = False,
        deprecated: bool = False,
        description: str = "",
        in_request: bool = False,
        envelope: str = "",
        discriminator: str = "",
        variants: Mapping[str, Body] | None = None,
    ) -> None:
        self.fields: Final = fields
        self.padded: Final = padded
        """A plain object type: Terraform wants every key present, so unset ones are written as null."""
        self.deprecated: Final = deprecated
        self.description: Final = description
        self.in_request: Final = in_request
        """JSON that a provider passes on to an API, with no conversion and under the keys of the fields."""
        self.envelope: Final = envelope
        """The key of an object that is sent even when it is empty."""
        self.discriminator: Final = discriminator
        self.variants: Final = variants
        """By the value of the field `discriminator`: the body that an input has."""

    @cached_property
    def is_flat(self) -> bool:
        """Whether its values are written as they are stored, with no nulls, envelope or `dynamic` blocks."""
        return not (self.in_request or self.padded or any(field.block for field in self.fields.values()))


class Parameter(NamedTuple):
    name: str
    type: Type
    description: str = ""


class Function(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    returns: Type
    variadic: Parameter | None = None
    description: str = ""


class ProviderModel(NamedTuple):
    name: str
    """The local name, as in `provider "google"`."""
    source: str
    """As written in `required_providers`, such as `hashicorp/google`."""
    version: str
    config: Body
    resources: Mapping[str, Body] = {}
    data_sources: Mapping[str, Body] = {}
    ephemeral_resources: Mapping[str, Body] = {}
    identities: Mapping[str, Body] = {}
    """What identifies each resource type for import."""
    functions: Mapping[str, Function] = {}
    actions: Mapping[str, Body] = {}
