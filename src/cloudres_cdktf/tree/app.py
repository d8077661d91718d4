"""The root of a construct tree."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cloudres_cdktf.config import outdir
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.project import Project
from cloudres_cdktf.schema.model import Body, ElementKind
from cloudres_cdktf.tree import registry
from cloudres_cdktf.tree.configured import Configured
from cloudres_cdktf.tree.stacks import refuse_mangled

_HCL_SWITCHES = ("SYNTH_HCL_OUTPUT", "CLOUDRES_HCL_OUTPUT")


class App(core.App):
    """Writes each stack as `stacks/NAME/main.tf.json`, or with `hcl_output` as `main.tf`."""

    def __init__(
        self,
        *,
        context: Mapping[str, Any] | None = None,
        hcl_output: bool | None = None,
        outdir: str | os.PathLike[str] | None = None,
        skip_backend_validation: bool | None = None,
        skip_validation: bool | None = None,
        stack_traces: bool | None = None,
    ) -> None:
        folder = os.fspath(outdir or os.environ.get("CDKTF_OUTDIR") or "cdktf.out")
        # Node keeps the directory that it started in, so a relative path could mean two places.
        self._folder = Path(folder).absolute()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._writes_hcl = bool(hcl_output) or any(
            os.environ.get(name) in ("true", "1") for name in _HCL_SWITCHES
        )
        super().__init__(
            context={**_project_context(), **(context or {})},
            hcl_output=hcl_output,
            outdir=folder if bridge.call("workingDirectory") == os.getcwd() else str(self._folder),
            skip_backend_validation=skip_backend_validation,
            skip_validation=skip_validation,
            stack_traces=stack_traces,
        )

    def synth(self) -> None:
        """Writes every stack, or on any error leaves the previous output as it was."""
        with outdir.staging(self._folder) as staging:
            bridge.call("synthesize", self, str(staging))
            for file in sorted(staging.glob("stacks/*/main.tf.json")):
                refuse_mangled(file.parent.name, file.read_text(encoding="utf-8"))
            if self._writes_hcl:
                from cloudres_cdktf.hcl.stacks import rewrite_as_hcl

                rewrite_as_hcl(staging, _carried_schemas(), outdir=self._folder)
            outdir.publish(staging, self._folder)


def _project_context() -> dict[str, Any]:
    """What a CLI would pass, so that `python main.py` gives the same result."""
    folder = None if "CDKTF_CONTEXT_JSON" in os.environ else Project.locate()
    return Project.read(folder).context if folder else {}


def _carried_schemas() -> dict[tuple[ElementKind, str], Body]:
    bindings = {construct._binding for construct in registry.constructs if isinstance(construct, Configured)}
    declarations = sorted((binding.declaration for binding in bindings), key=lambda found: found.class_name)
    return {(found.kind, found.type): found.body for found in declarations if found.kind != "module"}
