"""Turns a provider or a module into the files of one Python package."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from cloudres_cdktf.codegen.case import python_name
from cloudres_cdktf.codegen.literals import LiteralWriter
from cloudres_cdktf.codegen.members import name_members, name_outputs
from cloudres_cdktf.codegen.names import ModulePlan, Namer
from cloudres_cdktf.codegen.source import module_source, package_source
from cloudres_cdktf.codegen.stubs import StubWriter
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.declaration import Declaration
from cloudres_cdktf.schema.model import Body, ElementKind, Function, ProviderModel

File = tuple[str, str]
"""A name inside the package's folder, and the text."""


class ProviderBindings:
    """The bindings of one provider. `taken` has class names that belong to types left out of `provider`."""

    def __init__(self, provider: ProviderModel, *, constraint: str = "", taken: Iterable[str] = ()) -> None:
        self._provider = provider
        self._constraint = constraint
        self._namer = Namer(taken)
        self._bindings = {(each.kind, each.type): each for each in self._namer.provider(provider)}

    def module_name(self, kind: ElementKind, type_: str) -> str:
        return self._binding(kind, type_).module

    def declaration(self, kind: ElementKind, type_: str) -> Declaration:
        return Declaration(self._literal(self._binding(kind, type_)))

    def matching(self, globs: Collection[str]) -> list[tuple[ElementKind, str]]:
        """The types whose Terraform name or module name matches any of `globs`."""
        return [
            key
            for key, binding in self._bindings.items()
            if binding.kind != "provider"
            and any(fnmatchcase(binding.type, glob) or fnmatchcase(binding.module, glob) for glob in globs)
        ]

    def subset(self, only: Collection[str] | None) -> list[tuple[ElementKind, str]]:
        """What `files` writes: the matches, the data sources behind their `get`, and the provider."""
        if only is None:
            return list(self._bindings)
        wanted = {("provider", self._provider.name), *self.matching(only)}
        wanted |= {("data", type_) for kind, type_ in wanted if self._lookup(self._bindings[kind, type_])}
        return [key for key in self._bindings if key in wanted]

    def taken_outside(self, only: Collection[str] | None) -> list[str]:
        """The `taken` with which a subset, read alone, is named as it is here."""
        inside = {self._bindings[key].module for key in self.subset(only)}
        owners = self._namer.owners
        return sorted(
            {name for module, name in self._namer.clashes if module in inside and owners[name] not in inside}
        )

    def files(self, only: Collection[str] | None = None) -> Iterator[File]:
        bindings = [self._bindings[key] for key in self.subset(only)]
        for binding in bindings:
            yield from _files(binding, self._literal(binding), functions=self._provider.functions, outputs={})
        yield "__init__.py", package_source(binding.module for binding in bindings)

    def _binding(self, kind: ElementKind, type_: str) -> ModulePlan:
        provider = self._provider
        binding = self._bindings.get((kind, provider.name if kind == "provider" else type_))
        if binding is None:
            raise CloudresError(f"{provider.source} {provider.version} has no {kind} type {type_!r}.")
        return binding

    def _literal(self, binding: ModulePlan) -> dict[str, Any]:
        provider, writer = self._provider, LiteralWriter(binding)
        extras: dict[str, Any] = {}
        if binding.kind == "provider":
            extras["functions"] = writer.functions(provider.functions)
        if binding.kind == "resource" and binding.type in provider.identities:
            extras["identity"] = writer.rows(provider.identities[binding.type])
        if lookup := self._lookup(binding):
            extras["lookup"] = (lookup.module, lookup.class_name)
        origin = {
            "name": provider.name,
            "source": provider.source,
            "version": provider.version,
            "constraint": self._constraint,
        }
        return writer.literal({"provider": origin}, extras)

    def _lookup(self, binding: ModulePlan) -> ModulePlan | None:
        """The data source that can read this resource from its `id` alone."""
        data = self._bindings.get(("data", binding.type))
        if binding.kind != "resource" or not data or "get" in map(python_name, binding.body.fields):
            return None
        fields = data.body.fields
        needs_more = any(field.required for name, field in fields.items() if name != "id")
        return data if "id" in fields and fields["id"].settable and not needs_more else None


def generate_provider(
    provider: ProviderModel, *, constraint: str, only: Collection[str] | None = None
) -> Iterator[File]:
    """`only` has globs of Terraform types or module names. A subset has the names that the whole has."""
    return ProviderBindings(provider, constraint=constraint).files(only)


def generate_module(
    name: str, inputs: Body, outputs: Mapping[str, str], *, source: str, version: str | None = None
) -> Iterator[File]:
    """`outputs` maps each output's name to its description."""
    binding = Namer().binding("module", name, inputs, name, "__init__")
    literal = LiteralWriter(binding).literal(
        {"module": {"source": source, **({"version": version} if version else {})}},
        {"outputs": name_outputs(outputs, name_members(inputs, "module"))},
    )
    return _files(binding, literal, functions={}, outputs=outputs)


def package_name(name: str) -> str:
    """The folder for a provider or module of this name."""
    return python_name(name)


def _files(
    binding: ModulePlan,
    literal: Mapping[str, Any],
    *,
    functions: Mapping[str, Function],
    outputs: Mapping[str, str],
) -> Iterator[File]:
    yield f"{binding.module}.py", module_source(literal)
    structs = {name: body for (_, body), name in binding.structs.names.items()}
    stubs = StubWriter(Declaration(literal), binding.body, structs)
    yield f"{binding.module}.pyi", stubs.text(functions, outputs)
