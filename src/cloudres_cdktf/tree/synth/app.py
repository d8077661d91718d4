"""The root of a construct tree."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.collector import without_collections
from cloudres_cdktf.config import outdir, state
from cloudres_cdktf.config.context import KEEP_FILE_NAME, SHARED_STATE
from cloudres_cdktf.config.project import DEFAULT_OUTPUT, ENVIRONMENT, Project
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions.lazy import keep_producers_in
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import Body, ElementKind
from cloudres_cdktf.tree.base.places import Place, checked_construct, context, place_of
from cloudres_cdktf.tree.base.sites import LinkedValue, link
from cloudres_cdktf.tree.base.standins import StandIn
from cloudres_cdktf.tree.base.validation import validate_app
from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack, synthesize_in_memory
from cloudres_cdktf.tree.synth.writing import write_stacks

_HCL_SWITCHES = ("SYNTH_HCL_OUTPUT", "CLOUDRES_HCL_OUTPUT")


class App(StandIn, core.App, stands_for="App"):
    """Writes each stack as `stacks/NAME/main.tf.json`, or with `hcl_output` as `main.tf`."""

    _configuration_file = "main.tf.json"
    _reads_project = True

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
        folder = os.fspath(outdir or os.environ.get("CDKTF_OUTDIR") or DEFAULT_OUTPUT)
        self._output_folder = Path(folder).absolute()
        try:
            self._output_folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SynthError(
                f"Cannot make the output folder {self._output_folder}: {error.strerror}."
            ) from None
        writes_hcl = bool(hcl_output) or any(os.environ.get(name) in ("true", "1") for name in _HCL_SWITCHES)
        self._app_settings: dict[str, Any] = {
            "outdir": folder,
            "hclOutput": writes_hcl,
            "skipValidation": bool(skip_validation),
            "skipBackendValidation": bool(skip_backend_validation),
        }
        # Node keeps the directory that it started in, so a relative path could mean two places.
        version = host.start_app(self, {**self._app_settings, "outdir": str(self._output_folder)})
        self._tree_place = Place(self, None, "")
        self._manifest_version = version
        keep_producers_in(self._tree_place.keeper)
        settings = {**self._outer_context(context or {}), "cdktfVersion": version}
        if stack_traces is False:
            settings["@cdktf/disable_stack_trace_in_metadata"] = True
        node = self.node
        for key, value in settings.items():
            node.set_context(key, value)

    def _outer_context(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With what a command would pass, so that `python main.py` gives the same result."""
        if not isinstance(given, Mapping):
            raise InputError(f"App: context: expected a dict, got {type(given).__name__}.")
        passed = os.environ.get("CDKTF_CONTEXT_JSON")
        project = Project.locate() if passed is None and self._reads_project else None
        return {
            **(Project.read(project).in_environment(os.environ.get(ENVIRONMENT)).context if project else {}),
            **given,
            **json.loads(passed or "{}"),
        }

    @classmethod
    def is_app(cls, x: Any) -> bool:
        """Whether `x` is an app, ours or the core's."""
        return isinstance(x, core.App)

    @classmethod
    def of(cls, construct: Any) -> core.App:
        """The app that a construct is in."""
        place = place_of(checked_construct(construct))
        if not isinstance(place.app, core.App):
            raise SynthError(f"{place.path} is in no App.")
        return place.app

    @property
    def outdir(self) -> str:
        given: str = self._app_settings["outdir"]
        return given if Path(given).absolute() == self._output_folder else str(self._output_folder)

    @property
    def hcl_output(self) -> bool:
        return bool(self._app_settings["hclOutput"])

    @property
    def skip_validation(self) -> bool:
        return bool(self._app_settings["skipValidation"])

    @property
    def skip_backend_validation(self) -> bool:
        return bool(self._app_settings["skipBackendValidation"])

    @property
    def target_stack_id(self) -> str | None:
        return os.environ.get("CDKTF_TARGET_STACK_ID")

    def cross_stack_reference(
        self, from_stack: core.TerraformStack, to_stack: core.TerraformStack, identifier: str
    ) -> str:
        """Links two stacks, and gives what `to_stack` reads for an expression of `from_stack`."""
        return LinkedValue(*link(place_of(from_stack), place_of(to_stack), identifier)).token

    def synth(self) -> None:
        """Writes every stack, or on any error leaves the previous output as it was."""
        with without_collections():
            self._synthesize_and_publish()

    def _synthesize_and_publish(self) -> None:
        stacks = synthesize_in_memory(self, not self.skip_validation)
        if not self.skip_validation:
            validate_app(self)
        configurations = {stack.place.name: stack.configuration for stack in stacks}
        shared = {SHARED_STATE: context(self, SHARED_STATE)}
        state.refuse_shared_state(configurations, self._output_folder, shared)
        file_name = outdir.CDKTF_FILE if context(self, KEEP_FILE_NAME) else self._configuration_file
        with outdir.staging(self._output_folder) as staging:
            entries = write_stacks(stacks, staging, file_name, self._manifest_version)
            if self.hcl_output:
                from cloudres_cdktf.hcl.stacks import rewrite_as_hcl

                rewrite_as_hcl(staging, carried_schemas(stacks), outdir=self._output_folder)
            outdir.publish(staging, self._output_folder)
        host.record_stacks(self, entries, self._manifest_version)


def carried_schemas(stacks: Sequence[SynthesizedStack]) -> dict[tuple[ElementKind, str], Body]:
    bindings = {
        getattr(type(element), "_binding", None) for stack in stacks for element in stack.contents.elements
    }
    declarations = sorted(
        (binding.declaration for binding in bindings if binding), key=lambda found: found.class_name
    )
    return {(found.kind, found.type): found.body for found in declarations if found.kind != "module"}
