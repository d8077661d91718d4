"""Bindings that are installed as a distribution, which `cloudres provider package` wrote."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import attrs

from cloudres_cdktf.codegen import HEADER, read_declaration
from cloudres_cdktf.codegen.source import package_source
from cloudres_cdktf.terraform.requirements import canonical_source

ENTRY_POINTS = "cloudres.providers"

# Type checkers see the same classes under both names, and Python sees one module.
_FORWARDER = """\
import importlib as _importlib
import sys as _sys
import typing as _typing

if _typing.TYPE_CHECKING:
    from {module} import *  # noqa: F403
else:
    _sys.modules[__name__] = _importlib.import_module("{module}")
"""


@attrs.frozen
class InstalledBindings:
    distribution: str
    package: str
    folder: Path
    name: str
    """The provider's local name."""
    source: str
    version: str

    @property
    def identity(self) -> str:
        return f"{self.distribution} {self.version}"

    def forwarders(self) -> Iterator[tuple[str, str]]:
        """The files of a package whose modules are these."""
        modules = sorted({file.stem for file in self.folder.glob("*.py")} - {"__init__"})
        for module in modules:
            yield f"{module}.py", HEADER + _FORWARDER.format(module=f"{self.package}.{module}")
        yield "__init__.py", package_source(modules)


def is_forwarder(module: Path) -> bool:
    return _FORWARDER.splitlines()[1].encode() in module.read_bytes()[:200]


def installed_bindings(project_folder: Path) -> list[InstalledBindings]:
    """Those that the project's app can import. They are read without running them."""
    found: dict[str, InstalledBindings] = {}
    for distribution in metadata.distributions(path=app_import_path(project_folder)):
        for entry in distribution.entry_points.select(group=ENTRY_POINTS):
            folder = Path(str(distribution.locate_file(entry.value)))
            if entry.value.isidentifier() and entry.value not in found and (folder / "provider.py").is_file():
                origin = read_declaration(folder / "provider.py").provider
                source = canonical_source(origin["source"])
                found[entry.value] = InstalledBindings(
                    distribution.name, entry.value, folder, origin["name"], source, origin["version"]
                )
    return [found[package] for package in sorted(found)]


def app_import_path(project_folder: Path) -> list[str]:
    """The app may run in another environment than this command, which `pipx` or `uv tool` installed."""
    environment = Path(os.environ.get("VIRTUAL_ENV") or project_folder / ".venv")
    if not environment.is_dir() or environment.samefile(sys.prefix):
        return sys.path
    packages = [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")]
    return [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), *map(str, packages)]
