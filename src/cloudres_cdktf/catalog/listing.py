"""Every generated module that an app can import: the project's own, and those that are shipped."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

import attrs

from cloudres_cdktf.codegen.source import read_declaration
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.fetch.installed import installed_bindings, is_forwarder

_PACKAGE = Path(__file__).parents[1]
# Parsing all of aws would take seconds, and these three entries come first.
_HEAD = re.compile(rb"""['"]kind['"]: .(\w+).,\s*.type.: .([^'"]+).,\s*.class.: .(\w+)""")
_HEAD_BYTES = 1000


@attrs.frozen
class CatalogEntry:
    """A Terraform or Azure type, and the class that stands for it."""

    type: str
    kind: str
    """`resource`, `data`, `ephemeral`, `action`, `provider` or `module`."""
    module: str
    class_name: str
    file: Path
    """The generated module."""

    @property
    def name(self) -> str:
        """What `explain_type` takes, such as `aws_vpc` or `data.aws_vpc`."""
        return self.type if self.kind == "resource" else f"{self.kind}.{self.type}"

    @property
    def import_line(self) -> str:
        return f"from {self.module} import {self.class_name}"


def all_entries(directory: Path | str) -> list[CatalogEntry]:
    """Where the project generates a type that is also shipped, only the project's."""
    found = [
        *(_own(Project.find(directory)) if Project.locate(directory) else ()),
        *_below(_PACKAGE / "providers", f"{_PACKAGE.name}.providers"),
        *_below(_PACKAGE / "azure", f"{_PACKAGE.name}.azure"),
        *_entry(_PACKAGE / "runtime" / "builtin.py", _PACKAGE.name),
    ]
    return list({entry.name: entry for entry in reversed(found)}.values())


def under_its_stable_name(entry: CatalogEntry) -> CatalogEntry:
    """A class that gained an `A` also has the name without it, which no other type can take away."""
    plain = entry.class_name.rstrip("A")
    if plain != entry.class_name and read_declaration(entry.file).aliases.get(plain) == entry.class_name:
        return attrs.evolve(entry, class_name=plain)
    return entry


def _own(project: Project) -> Iterator[CatalogEntry]:
    name = project.bindings.name
    yield from _below(project.bindings, name)
    for provider in project.bindings.glob("*/provider.py"):
        if is_forwarder(provider):
            text = provider.read_bytes()
            for installed in installed_bindings(project.directory):
                if f'"{installed.package}.provider"'.encode() in text:
                    yield from _below(installed.folder, f"{name}.{provider.parent.name}")


def _below(top: Path, package: str) -> Iterator[CatalogEntry]:
    for name, _, files in os.walk(top):
        folder = Path(name)
        prefix = ".".join([package, *folder.relative_to(top).parts])
        for file in files:
            if file.endswith(".py"):
                yield from _entry(folder / file, f"{prefix}.{file[:-3]}".removesuffix(".__init__"))


def _entry(file: Path, module: str) -> Iterator[CatalogEntry]:
    with file.open("rb") as stream:
        head = _HEAD.search(stream.read(_HEAD_BYTES))
    if head:
        kind, type_, class_name = (part.decode(errors="replace") for part in head.groups())
        yield CatalogEntry(type_, kind, module, class_name, file)
