"""Which providers a configuration uses, and the bindings that the written code imports for each."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import cast

import attrs

from cloudres_cdktf.adopt.bindings import Bindings, GeneratedModule, Package
from cloudres_cdktf.adopt.convert.source.verbatim import traversal
from cloudres_cdktf.codegen import read_declaration
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import SourceError, constant, syntax
from cloudres_cdktf.schema.model import Body, ElementKind
from cloudres_cdktf.terraform.requirements import Requirement
from cloudres_cdktf.terraform.schemas import load_schema, locked_versions

BUILT_IN = "terraform"
TYPED = ("resource", "data", "ephemeral", "action")


@attrs.define
class Usage:
    """One provider, under the name that the configuration has for it."""

    name: str
    source: str
    constraints: list[str] = attrs.Factory(list)
    types: dict[tuple[ElementKind, str], syntax.Block] = attrs.Factory(dict)
    configured: bool = False
    caller: syntax.Node | None = None
    """A call of one of its functions."""
    package: Package | None = None

    @property
    def constraint(self) -> str:
        return ", ".join(dict.fromkeys(self.constraints))


def provider_address(block: syntax.Block) -> tuple[str, ...]:
    """The name of the provider of a resource or an import, and its alias if it has one."""
    chosen = block.attributes.get("provider")
    return provider_reference(chosen.value) if chosen else (block.labels[0].partition("_")[0],)


def provider_reference(node: syntax.Node) -> tuple[str, ...]:
    names = (
        tuple(node.text.split(".")) if isinstance(node, syntax.Template) and node.text else traversal(node)
    )
    if not names or len(names) > 2:
        raise SourceError(
            node.span, f"Cannot convert the provider `{node.span.text}`. Write NAME or NAME.ALIAS."
        )
    return names


@cache
def _terraform_data() -> GeneratedModule:
    return GeneratedModule(
        "cloudres_cdktf", read_declaration(Path(__file__).parents[3] / "runtime" / "builtin.py")
    )


class Providers:
    def __init__(self, blocks: Sequence[syntax.Block], bindings: Bindings, folder: Path) -> None:
        self.usages: dict[str, Usage] = {}
        self.missing: list[Requirement] = []
        """What the project has no bindings for yet."""
        for block in blocks:
            self._read(block)
            for call in block.walk() if "::" in block.span.source.text else ():
                if isinstance(call, syntax.FunctionCall) and call.name.startswith("provider::"):
                    self._usage(call.name.split("::")[1]).caller = call
        if (built_in := self.usages.pop(BUILT_IN, None)) and built_in.caller:
            self.usages[BUILT_IN] = Usage(BUILT_IN, "terraform.io/builtin/terraform")
        for usage in self.usages.values():
            if usage.types or usage.configured:
                usage.package = bindings.find(usage.source, usage.types) or self._plan(
                    usage, bindings, folder
                )
            elif usage.caller and (package := bindings.find(usage.source, ())):
                needs_settings = any(f.required for f in package.provider.declaration.body.fields.values())
                usage.package = None if needs_settings else package

    @property
    def command(self) -> str:
        """Generates the missing bindings."""
        return shlex.join(["cloudres", "provider", "add", *map(str, self.missing)])

    def mismatches(self) -> Iterator[str]:
        for usage in self.usages.values():
            version = usage.package.provider.declaration.provider["version"] if usage.package else ""
            if version and not Requirement(usage.source, usage.constraint).allows(version):
                yield (
                    f"The bindings are for {usage.source} {version}, and the configuration requires "
                    f"{usage.constraint}. The app keeps that requirement; generate bindings that meet it."
                )

    def binding(self, kind: str, type_: str, provider: str) -> GeneratedModule | None:
        if (kind, type_) == ("resource", "terraform_data"):
            return _terraform_data()
        usage = self.usages.get(provider)
        return usage.package.binding(cast(ElementKind, kind), type_) if usage and usage.package else None

    def written_name(self, name: str) -> str:
        """The bindings may know the provider by another name, which state does not record."""
        usage = self.usages.get(name)
        return usage.package.provider.declaration.provider["name"] if usage and usage.package else name

    def body(self, kind: str, type_: str, provider: str) -> Body | None:
        binding = self.binding(kind, type_, provider)
        return binding.declaration.body if binding else None

    def _usage(self, name: str) -> Usage:
        return self.usages.setdefault(name, Usage(name, f"hashicorp/{name}"))

    def _read(self, block: syntax.Block) -> None:
        if block.name == "terraform":
            for required in block.blocks("required_providers"):
                for attribute in required.attributes.values():
                    self._require(attribute)
        elif block.name == "provider" and block.labels:
            usage = self._usage(block.labels[0])
            usage.configured = True
            if version := block.attributes.get("version"):
                usage.constraints.append(str(constant(version.value)))
        elif block.name in TYPED and block.labels:
            key = (cast(ElementKind, block.name), block.labels[0])
            self._usage(provider_address(block)[0]).types.setdefault(key, block)
        elif block.name == "check":
            for data in block.blocks("data"):
                self._read(data)

    def _require(self, attribute: syntax.Argument) -> None:
        usage, entry = self._usage(attribute.name), attribute.value
        if not isinstance(entry, syntax.Object):
            usage.constraints.append(str(constant(entry)))
            return
        for element in entry.elements:
            key = constant(element.key) if element.key else None
            if key == "source":
                usage.source = str(constant(element.value))
            elif key == "version":
                usage.constraints.append(str(constant(element.value)))
            else:
                raise SourceError(
                    element.span,
                    f"Cannot convert `{key}`, since a stack is a root module. "
                    "Convert the configuration that calls this module.",
                )

    def _plan(self, usage: Usage, bindings: Bindings, folder: Path) -> Package:
        """Reads the schema through Terraform, and names things as `cloudres get` will."""
        requirement = Requirement(usage.source, usage.constraint)
        locked = locked_versions(folder).get(requirement.canonical_source)
        if locked and requirement.allows(locked):
            requirement = Requirement(usage.source, locked)
        try:
            schema = load_schema(requirement)
        except CloudresError as error:
            raise CloudresError(
                f"The project has no bindings for all that this uses of {usage.source}, "
                f"and its schema cannot be read. {error}"
            ) from None
        problems = []
        for (kind, type_), block in usage.types.items():
            if type_ not in schema.types(kind):
                close = closest(type_, schema.types(kind))
                hint = f" Did you mean `{close}`?" if close else ""
                problems.append(
                    f"{block.span.place}: {usage.source} {schema.version} has no {kind} `{type_}`.{hint}"
                )
        if problems:
            raise CloudresError("\n".join(problems))
        self.missing.append(requirement)
        return bindings.planned(schema.provider(name=requirement.type, source=usage.source))
