"""All that one command is given. Nothing below it asks the process or the caller for more."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import IO, TYPE_CHECKING

import attrs

from cloudres_cdktf.common.interruption import Interruption
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.workflow.model.environment import Environment
from cloudres_cdktf.workflow.model.options import Options

if TYPE_CHECKING:
    from cloudres_cdktf.terraform.runner import Terraform
    from cloudres_cdktf.workflow.model.results import Event


@attrs.frozen(kw_only=True)
class CommandContext:
    project: Project
    environment: Environment
    options: Options
    env: Mapping[str, str] = attrs.field(repr=False)
    """All variables of the app's and Terraform's processes."""
    emit: Callable[[Event], None]
    skip_synth: bool = False
    app_output: IO[str] | None = None
    """Takes what the app prints. Without it, that is kept for an error's message."""
    verbose: bool = False
    disposable: bool = False
    """Whether its states are a test's own, where `protect` does not hold."""
    interruption: Interruption = attrs.Factory(Interruption)

    def terraform(self, stack: str | None = None) -> Terraform:
        """`stack` labels its lines in the log."""
        from cloudres_cdktf.terraform.runner import Terraform  # A synthesis does without it.

        log = (lambda text: self.note(text, stack)) if self.verbose else None
        return attrs.evolve(Terraform.find(self.env), interruption=self.interruption, log=log)

    def note(self, text: str, stack: str | None = None) -> None:
        from cloudres_cdktf.workflow.model.results import Progress  # A synthesis does without the results.

        self.emit(Progress(stack, text))

    def adding(self, env: Mapping[str, str]) -> CommandContext:
        return attrs.evolve(self, env={**self.env, **env})
