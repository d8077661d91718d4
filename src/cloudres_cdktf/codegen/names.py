"""Module and class names. CDKTF's depend on every type that comes earlier in the provider."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import attrs

from cloudres_cdktf.codegen.case import claim, class_name, pascal, python_name
from cloudres_cdktf.schema.model import Body, ElementKind, Field, ProviderModel, Type

_RESERVED_BASES = frozenset(
    {"string", "object", "function", "implements", "interface", "let", "package", "private", "protected"}
    | {"public", "static", "yield", "await", "license", "version", "provider"}
)
# File systems allow 255 bytes, and bytecode files add to the name.
LONGEST_MODULE_NAME = 200

# CDKTF left these trees untyped, so their thousands of paths have no names to keep.
_UNTYPED_IN_CDKTF = frozenset(
    {
        "QuicksightAnalysisDefinition",
        "QuicksightDashboardDefinition",
        "QuicksightTemplateDefinition",
        "DataAwsQuicksightAnalysisDefinition",
        "Wafv2RuleGroupRuleStatement",
        "Wafv2WebAclRuleStatement",
    }
)

Shape = tuple[str, Body]
"""A field's name and the body of its objects. One class serves every place that a shape appears."""


class _Place(NamedTuple):
    """Where CDKTF has a struct."""

    depth: int
    shape: Shape
    name: str
    natural_name: str


@attrs.frozen
class Structs:
    names: dict[Shape, str]
    aliases: dict[str, str]


@attrs.frozen(eq=False, slots=False)
class ModulePlan:
    """One generated module."""

    kind: ElementKind
    type: str
    body: Body
    module: str
    natural_name: str
    class_name: str
    config_name: str
    _places: list[_Place]
    _extras: tuple[Field, ...] = ()
    """Values beside the body that may hold objects, such as what functions return."""

    @cached_property
    def structs(self) -> Structs:
        taken = {self.class_name, self.config_name}
        names: dict[Shape, str] = {}
        aliases: dict[str, str] = {}
        for place in sorted(self._places, key=lambda place: place.depth):
            name = claim(place.name, taken, "A")
            if names.setdefault(place.shape, name) != name:
                aliases[name] = names[place.shape]
        natural_names = [
            (self.natural_name, self.class_name),
            (f"{self.natural_name}Config", self.config_name),
            *((place.natural_name, names[place.shape]) for place in self._places),
        ]
        for natural_name, name in natural_names:
            if natural_name not in taken:
                taken.add(natural_name)
                aliases[natural_name] = name
        return Structs(self._name_the_rest(names, taken), aliases)

    def _name_the_rest(self, kept: dict[Shape, str], taken: set[str]) -> dict[Shape, str]:
        """A shape with no name in CDKTF takes the shortest free end of its shortest path."""
        names: dict[Shape, str] = {}
        queue = deque[tuple[list[str], Iterable[Field]]]([([], (*self.body.fields.values(), *self._extras))])
        while queue:
            parents, fields = queue.popleft()
            for field in fields:
                for body in bodies_in(field.type):
                    if (shape := (field.name, body)) not in names:
                        path = [*parents, pascal(field.name)]
                        names[shape] = kept.get(shape) or self._short_name(path, taken)
                        queue.append((path, body.fields.values()))
        return names

    def _short_name(self, path: list[str], taken: set[str]) -> str:
        ends = [_struct_name(self.natural_name + "".join(path[start:])) for start in range(len(path))]
        return claim(next((end for end in reversed(ends) if end not in taken), ends[0]), taken, "A")


class Namer:
    """Names types in the order given, as CDKTF does."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.owners: dict[str, str] = dict.fromkeys(taken, "")
        """The module that first took each class name."""
        self.clashes: list[tuple[str, str]] = []
        """Each module that found a class name taken, with that name."""
        self._modules = {"provider"}
        self._outlines: dict[Shape, object] = {}

    def provider(self, provider: ProviderModel) -> list[ModulePlan]:
        prefix = provider.source.rpartition("/")[2] + "_"

        def bindings(kind: ElementKind, marker: str, bodies: Iterable[tuple[str, Body]]) -> list[ModulePlan]:
            named = []
            for type_, body in bodies:
                base = (marker + type_).removeprefix(prefix)
                base += "_resource" if base.lower() in _RESERVED_BASES else ""
                module = "index_resource" if base == "index" else python_name(base)
                module = module.encode()[:LONGEST_MODULE_NAME].decode(errors="ignore")
                named.append(self.binding(kind, type_, body, base, claim(module, self._modules, "_")))
            return named

        return [
            *bindings("resource", "", provider.resources.items()),
            *bindings("data", "data_", provider.data_sources.items()),
            attrs.evolve(
                self.binding(
                    "provider", provider.name, provider.config, f"{provider.name}_provider", "provider"
                ),
                extras=tuple(_function_values(provider)),
            ),
            *bindings("ephemeral", "ephemeral_", provider.ephemeral_resources.items()),
            *bindings("action", "action_", provider.actions.items()),
        ]

    def binding(self, kind: ElementKind, type_: str, body: Body, base: str, module: str) -> ModulePlan:
        natural_name = class_name(base)
        name = self._take(natural_name, module)
        config_name = self._take(f"{name}Config", module)
        places: list[_Place] = []

        def visit(parent: Body, prefix: str, ancestors: tuple[object, ...], kept: bool) -> None:
            for field in parent.fields.values():
                inner = field.type.innermost_body
                if not inner or (path := prefix + pascal(field.name)) in _UNTYPED_IN_CDKTF:
                    continue
                shape = (field.name, inner)
                outline = self._outline(shape)
                # CDKTF takes a name for a struct that resembles its ancestor, and then drops the struct.
                keep = kept and outline not in ancestors
                visit(inner, path, (*ancestors, outline), keep)
                natural = _struct_name(path)
                struct = self._take(natural, module)
                if keep:
                    places.append(_Place(len(ancestors), shape, struct, natural))

        visit(body, natural_name, (), True)
        return ModulePlan(kind, type_, body, module, natural_name, name, config_name, places)

    def _take(self, name: str, module: str) -> str:
        if name in self.owners:
            self.clashes.append((module, name))
            name += "A"
        self.owners.setdefault(name, module)
        return name

    def _outline(self, shape: Shape) -> object:
        """What CDKTF compares to find recursion: two levels of names."""
        if shape not in self._outlines:
            name, body = shape
            self._outlines[shape] = (
                name,
                frozenset(
                    (field.name, field.type.kind, frozenset(inner.fields))
                    if (inner := field.type.innermost_body)
                    else (field.name, field.type)
                    for field in body.fields.values()
                ),
            )
        return self._outlines[shape]


def bodies_in(type_: Type) -> Iterator[Body]:
    if type_.body:
        yield type_.body
    elif type_.element:
        yield from bodies_in(type_.element)
    for item in type_.items:
        yield from bodies_in(item)


def value_name(function: str, parameter: str = "result") -> str:
    """Stands for a field's name in the shape of a function's parameter or result."""
    return f"{function}_{parameter}"


def _function_values(provider: ProviderModel) -> Iterator[Field]:
    for function in provider.functions.values():
        yield Field(value_name(function.name), function.returns)
        for parameter in filter(None, (*function.parameters, function.variadic)):
            yield Field(value_name(function.name, parameter.name), parameter.type)


def _struct_name(path: str) -> str:
    return f"{path}Struct" if path[-4:].lower() == "list" else path
