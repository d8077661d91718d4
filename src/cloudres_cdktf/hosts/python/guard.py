"""Refuses the libraries that need Node, whose constructs could not join the Python core's tree."""

from __future__ import annotations

from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, NoReturn

from cloudres_cdktf.config.core_choice import JSII_CORES
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hosts.chosen import CHOICE


class CoreImportError(CloudresError, ImportError):
    """A library was imported that the core in use cannot work with."""


class ImportGuard:
    """Every prebuilt provider imports one of these three, so they are refused too."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in ("constructs", *JSII_CORES) else None
        if spec is not None:
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> NoReturn:
        wanted = spec.name if spec.name in JSII_CORES else "cdktf"
        raise CoreImportError(
            f"`{spec.name}` and the libraries built on it need Node.js, but this app runs on the Python core "
            f'because {CHOICE.reason}: import from cloudres_cdktf instead, or set "core": "{wanted}" in '
            f"cdktf.json or CLOUDRES_CORE={wanted}."
        )

    exec_module = create_module
