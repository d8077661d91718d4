"""The generated classes of the modules that a configuration calls."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import Bindings, GeneratedModule
from cloudres_cdktf.config.files.module_files import is_local, module_source
from cloudres_cdktf.config.project import ModuleEntry, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.packages import module_name, module_package
from cloudres_cdktf.hcl_syntax import syntax
from cloudres_cdktf.terraform.requirements import Requirement

CALL_ARGUMENTS = ("source", "version", "providers", "count", "for_each", "depends_on")


class ModuleClasses:
    def __init__(self, project: Project | None, bindings: Bindings, folder: Path) -> None:
        self._project = project
        self._bindings = bindings
        self._folder = folder
        self.unlisted: list[ModuleEntry] = []
        """What cdktf.json would have to list, for every call to have a class."""

    def find(self, call: syntax.Block) -> GeneratedModule | None:
        """The class for the same source, at a version that the call would use, if it takes these inputs."""
        wanted = self._entry_for(call)
        if not (wanted and self._project):
            return None
        inputs = call.attributes.keys() - CALL_ARGUMENTS
        listed = [entry for entry in self._project.modules if _same_source(entry, wanted)]
        for found in filter(None, (self._bindings.module(module_package(entry)) for entry in listed)):
            fields = found.declaration.body.fields
            required = {name for name, field in fields.items() if field.required}
            if _suits(found.declaration.module.get("version"), wanted):
                return found if required <= inputs <= fields.keys() and found.is_current else None
        if not any(_same_source(e, wanted) and e.version == wanted.version for e in listed + self.unlisted):
            self.unlisted.append(self._named(wanted, self._project))
        return None

    def _entry_for(self, call: syntax.Block) -> ModuleEntry | None:
        source, version = module_source(call), call.attributes.get("version")
        if not (source and self._project):
            return None
        if is_local(source):
            path = os.path.relpath((self._folder / source).resolve(), self._project.directory.resolve())
            return ModuleEntry(("" if path.startswith("..") else "./") + Path(path).as_posix())
        constraint = version.value.text if version and isinstance(version.value, syntax.Template) else None
        if version and not constraint:
            return None
        return ModuleEntry(source, self._installed_version(call.labels[0], source) or constraint)

    def _installed_version(self, name: str, source: str) -> str | None:
        """Terraform stays with it until it is told to upgrade."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads((self._folder / ".terraform/modules/modules.json").read_bytes())
            for module in record["Modules"]:
                if module["Key"] == name and module["Source"].endswith(source):
                    return str(module["Version"])
        return None

    def _named(self, entry: ModuleEntry, project: Project) -> ModuleEntry:
        taken = [*map(module_package, project.modules + self.unlisted), *(p.name for p in project.providers)]
        wish = "module"
        with suppress(CloudresError):
            wish = module_name(entry)
        names = py.Names([*taken, *(path.name for path in project.bindings.glob("*"))])
        return ModuleEntry(entry.source, entry.version, names.claim(wish, f"{wish}_module"))


def _same_source(first: ModuleEntry, second: ModuleEntry) -> bool:
    sources = {os.path.normpath(entry.source) if entry.local else entry.source for entry in (first, second)}
    return first.local == second.local and len(sources) == 1


def _suits(version: str | None, wanted: ModuleEntry) -> bool:
    with suppress(CloudresError):
        return not wanted.version or Requirement("module", wanted.version).allows(version or "")
    return False
