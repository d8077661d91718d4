"""The operations on a project, as the CLI and scripts call them."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import attrs

from cloudres_cdktf.config.manifest import configuration_files
from cloudres_cdktf.project import Project
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.cli_arguments import refuse_other_plans
from cloudres_cdktf.workflow import graph, selection
from cloudres_cdktf.workflow.operation import Operation
from cloudres_cdktf.workflow.options import Options, check, flag_name
from cloudres_cdktf.workflow.results import Event, Plan, Report
from cloudres_cdktf.workflow.stacks import (
    Annotation,
    Stack,
    WorkflowError,
    imports_without_resource,
    read_stacks,
)
from cloudres_cdktf.workflow.synthesis import synthesize

_DEFAULTS = Options()


@attrs.frozen
class Workspace:
    """A project and its stacks.

    Each operation synthesizes first, and takes stack globs, which may be left out for an only stack. A
    request that cannot be carried out raises `CloudresError` before anything changes. A failure of
    Terraform is in the returned `Report`.
    """

    project: Project
    skip_synth: bool = False
    on_event: Callable[[Event], None] | None = None
    app_output: IO[str] | None = None

    @classmethod
    def open(
        cls,
        directory: Path | str = ".",
        *,
        app: str | None = None,
        output: Path | str | None = None,
        skip_synth: bool = False,
        on_event: Callable[[Event], None] | None = None,
        app_output: IO[str] | None = None,
    ) -> Workspace:
        """`app` and `output` take the place of the settings in cdktf.json. With `app`, it may be missing."""
        standalone = (app or (output and skip_synth)) and Project.locate(directory) is None
        project = Project(directory) if standalone else Project.find(directory)
        if output and not project.directory.samefile(directory):
            output = Path(directory, output).absolute()
        overrides = {name: str(value) for name, value in (("app", app), ("output", output)) if value}
        return cls(project.overridden(overrides), skip_synth, on_event, app_output)

    def synth(self, *, hcl: bool = False) -> list[Stack]:
        """Run the app, and give its stacks in dependency order."""
        previous = configuration_files(self.project.output)
        stacks = synthesize(self.project, hcl=hcl, app_output=self.app_output)
        gone = sorted(previous.keys() - {stack.name for stack in stacks})
        message = "This stack has left the app. Its state and whatever it deployed are untouched."
        self._annotate(stacks, [Annotation("warn", name, message) for name in gone])
        return stacks

    def stacks(self) -> list[Stack]:
        """In dependency order."""
        if not self.skip_synth:
            return self.synth()
        stacks = read_stacks(self.project.output)
        self._annotate(stacks, [])
        return stacks

    def graph(self, *stacks: str, format: graph.Format = "mermaid") -> str:
        """Constructs, references and stacks. Without globs, of every stack."""
        everything = self.stacks()
        return graph.draw(selection.select(everything, stacks or ["*"]), everything, format)

    def validate(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        """Needs no backend, state or credentials. Without globs, of every stack."""
        everything, _, operation = self._prepare(stacks or ["*"], options)
        return operation.run(operation.validate, {stack.name: () for stack in everything}, backend=False)

    def plan(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        everything, _, operation = self._prepare(stacks, options)
        return operation.run(operation.diff, selection.prerequisites(everything, reverse=False))

    def deploy(self, *stacks: str, approve: Callable[[Plan], bool], options: Options = _DEFAULTS) -> Report:
        """Plan each stack in its turn, and apply that very plan if `approve` returns true for it."""
        return self._apply(stacks, approve, options, destroy=False)

    def destroy(self, *stacks: str, approve: Callable[[Plan], bool], options: Options = _DEFAULTS) -> Report:
        return self._apply(stacks, approve, options, destroy=True)

    def outputs(self, *stacks: str, options: Options = _DEFAULTS) -> Report:
        everything, _, operation = self._prepare(stacks, options)
        return operation.run(operation.outputs, {stack.name: () for stack in everything})

    def _apply(
        self, patterns: Sequence[str], approve: Callable[[Plan], bool], options: Options, *, destroy: bool
    ) -> Report:
        if "-destroy" in map(flag_name, options.terraform_arguments):
            raise WorkflowError(
                "-destroy cannot be passed to Terraform: `cloudres destroy` keeps the right order."
            )
        refuse_other_plans(os.environ, applying="destroy" if destroy else "apply", may_destroy=destroy)
        everything, chosen, operation = self._prepare(patterns, options)
        before = selection.prerequisites(everything, reverse=destroy)
        if not options.ignore_missing_dependencies:
            selection.require_complete(chosen, before, destroy=destroy)
        for stack in chosen:
            # Imported with no resource to stand for it, the object would be deleted by the next deploy.
            if not destroy and imports_without_resource(stack):
                raise WorkflowError(
                    f"{stack.name} imports objects that have no resource yet. Write them with "
                    f"`cloudres import {stack.name} --out FILE`, "
                    "and use those in place of generate_config_for_import."
                )
        return operation.run(partial(operation.apply, approve=approve, destroy=destroy), before)

    def _prepare(
        self, patterns: Sequence[str], options: Options
    ) -> tuple[list[Stack], list[Stack], Operation]:
        terraform = Terraform.find()
        everything = self.stacks()
        chosen = selection.select(everything, patterns)
        check(options, everything)
        return everything, chosen, Operation(everything, chosen, terraform, options, self.on_event)

    def _annotate(self, stacks: Sequence[Stack], more: Sequence[Annotation]) -> None:
        for annotation in (*(note for stack in stacks for note in stack.annotations), *more):
            if self.on_event:
                self.on_event(annotation)
