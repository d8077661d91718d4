"""Finds the bindings that a project uses, and reads them without running them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.codegen import HEADER, ProviderBindings, package_name, read_declaration
from cloudres_cdktf.codegen.azure.names import package_of
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.installed import installed_bindings, is_forwarder
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.declaration import Declaration, Member
from cloudres_cdktf.schema.model import Body, ElementKind, ProviderModel
from cloudres_cdktf.terraform.requirements import canonical_source

_SHIPPED = Path(__file__).parent.parent / "providers"
_DEFAULT_FOLDER = "imports"


@attrs.frozen
class GeneratedModule:
    """The generated module of one type."""

    module: str
    declaration: Declaration
    file: Path | None = None

    @property
    def is_current(self) -> bool:
        """Whether its stub has the keywords that came after the first release, such as `logical_id`."""
        stub = self.file and self.file.with_suffix(".pyi")
        return not (stub and stub.is_file()) or b" logical_id: " in stub.read_bytes()

    @property
    def symbol(self) -> py.Symbol:
        return py.Symbol(self.module, self.declaration.class_name)

    def struct(self, body: Body) -> py.Symbol:
        return py.Symbol(self.module, self.declaration.struct_name(body))

    def members(self, body: Body) -> dict[str, Member]:
        """By Terraform's name."""
        return {member.field.name: member for member in self.declaration.members(body)}


class Package:
    """The bindings of one provider."""

    def __init__(self, name: str, provider: Declaration) -> None:
        self.name = name
        self.provider = GeneratedModule(f"{name}.provider", provider)
        self._bindings: dict[tuple[ElementKind, str], GeneratedModule | None] = {}

    def binding(self, kind: ElementKind, type_: str) -> GeneratedModule | None:
        if kind == "provider":
            return self.provider
        if (kind, type_) not in self._bindings:
            self._bindings[kind, type_] = self._read(kind, type_)
        return self._bindings[kind, type_]

    def _read(self, kind: ElementKind, type_: str) -> GeneratedModule | None:
        raise NotImplementedError


class _WrittenPackage(Package):
    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name, read_declaration(folder / "provider.py"))
        self._folder = folder

    def _read(self, kind: ElementKind, type_: str) -> GeneratedModule | None:
        origin, alone = self.provider.declaration.provider, {type_: Body({})}
        stub = ProviderModel(
            origin["name"], origin["source"], origin["version"], Body({}), alone, alone, alone, actions=alone
        )
        module = ProviderBindings(stub).module_name(kind, type_)
        # Where two types want one module name, the later has `_` added.
        while (file := self._folder / f"{module}.py").is_file():
            if module != "provider":
                declaration = read_declaration(file)
                if (declaration.kind, declaration.type) == (kind, type_):
                    return GeneratedModule(f"{self.name}.{module}", declaration, file)
            module += "_"
        return None


class _PlannedPackage(Package):
    def __init__(self, name: str, provider: ProviderModel) -> None:
        self._generator = ProviderBindings(provider)
        super().__init__(name, self._generator.declaration("provider", provider.name))

    def _read(self, kind: ElementKind, type_: str) -> GeneratedModule | None:
        try:
            module = self._generator.module_name(kind, type_)
        except CloudresError:
            return None
        return GeneratedModule(f"{self.name}.{module}", self._generator.declaration(kind, type_))


class Bindings:
    """What code in a project can import. Without a project, `imports` is looked for in the working folder."""

    def __init__(self, project: Project | None) -> None:
        self._root = project.directory if project else Path.cwd()
        self._folder = project.bindings if project else self._root / _DEFAULT_FOLDER

    def packages(self, source: str) -> list[Package]:
        """The packages for a provider: the project's own, then installed ones, and then the shipped one."""
        return [
            package
            for package in self._packages
            if canonical_source(package.provider.declaration.provider["source"]) == canonical_source(source)
        ]

    def find(self, source: str, types: Collection[tuple[ElementKind, str]]) -> Package | None:
        """The first package that has all of these types."""
        return next((p for p in self.packages(source) if all(p.binding(*key) for key in types)), None)

    def module(self, package: str) -> GeneratedModule | None:
        """The class of a Terraform module, if it has been generated."""
        file = self._folder.joinpath(*package.split("."), "__init__.py")
        is_ours = file.is_file() and file.read_bytes().startswith(HEADER.strip().encode())
        return GeneratedModule(self._prefix + package, read_declaration(file), file) if is_ours else None

    def planned(self, provider: ProviderModel) -> Package:
        """The package that `cloudres get` would write for this schema."""
        return _PlannedPackage(self._prefix + package_name(provider.name), provider)

    def azure_modules(self, type_: str) -> Iterator[tuple[str, ArmDeclaration]]:
        """The modules for an Azure resource type: the project's own, and then the shipped one."""
        package, line = package_of(type_), f'"type": "{type_.lower()}",'.encode()
        places = {
            f"{self._prefix}azure.{package}": self._folder / "azure" / package,
            "cloudres_cdktf.azure": _SHIPPED.with_name("azure"),
        }
        for prefix, folder in places.items():
            for file in sorted(folder.glob("*.py")):
                if line in file.read_bytes()[:1000].lower():
                    declaration = read_declaration(file)
                    if isinstance(declaration, ArmDeclaration):
                        yield f"{prefix}.{file.stem}", declaration

    @cached_property
    def _packages(self) -> list[Package]:
        installed = [_WrittenPackage(each.package, each.folder) for each in installed_bindings(self._root)]
        return [
            *_written(self._folder, self._prefix),
            *installed,
            *_written(_SHIPPED, "cloudres_cdktf.providers."),
        ]

    @property
    def _prefix(self) -> str:
        """A folder such as `.gen` is no package, so the app has it on its path."""
        inside = self._folder.is_relative_to(self._root)
        parts = self._folder.relative_to(self._root).parts if inside else ()
        return "".join(f"{part}." for part in parts) if all(map(str.isidentifier, parts)) else ""


def _written(folder: Path, prefix: str) -> Iterator[Package]:
    for provider in sorted(folder.glob("[!.]*/provider.py")):
        if not is_forwarder(provider):
            yield _WrittenPackage(prefix + provider.parent.name, provider.parent)
