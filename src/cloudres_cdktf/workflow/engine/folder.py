"""Terraform in one stack's folder, before it is known which state that folder is to use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final

import attrs

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.terraform import Diagnostic, Interruption, Message, Result, Terraform
from cloudres_cdktf.terraform.messages import init_news
from cloudres_cdktf.terraform.plugin_cache import default_plugin_cache
from cloudres_cdktf.workflow.engine.pinning import SavedLocks, StackPins
from cloudres_cdktf.workflow.state.stack_backend import StackBackend

IN_DEFAULT = {"TF_WORKSPACE": DEFAULT_WORKSPACE}
_ONE_PLATFORM = "Incomplete lock file information"


def says(diagnostics: Sequence[Diagnostic], phrase: re.Pattern[str]) -> bool:
    """Diagnostics carry no codes, so their words are all that tells them apart."""
    return any(phrase.search(f"{d.summary}\n{d.detail}") for d in diagnostics if d.is_error)


def failed(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.is_error for diagnostic in diagnostics)


def workspaces_in(listing: Result) -> list[str]:
    return re.findall(r"^[* ] (\S+)\s*$", listing.stdout, re.MULTILINE)


class StackFolder:
    def __init__(
        self,
        backend: StackBackend,
        terraform: Terraform,
        early_arguments: Sequence[str],
        progress: Callable[[str, bool], None],
        *,
        restored: bool,
    ) -> None:
        self.backend: Final = backend
        self.terraform: Final = terraform
        self.early_arguments: Final = early_arguments
        self.progress: Final = progress
        project, stack = backend.context.project, backend.stack
        self.pins: Final = (
            SavedLocks(stack)
            if restored
            else StackPins(project, stack, terraform, backend.data, lambda text: progress(text, False))
        )

    def workspaces(self, env: Mapping[str, str] | None = None) -> list[str] | None:
        """None if the backend does not tell."""
        result = self.run(["workspace", "list", *self.early_arguments], {**(env or {}), **IN_DEFAULT})
        return None if result.returncode else workspaces_in(result)

    def run(self, arguments: Sequence[str], env: Mapping[str, str], **more: Any) -> Result:
        if not self.terraform.interruption.requested:
            result = self.terraform.run(
                arguments, cwd=self.backend.stack.directory, env=env, check=False, **more
            )
            if not self.terraform.interruption.requested:
                return result
        raise KeyboardInterrupt

    def init(self, arguments: Sequence[str], env: Mapping[str, str]) -> list[Diagnostic]:
        self.progress(f"Running {self.terraform.name} init", False)
        diagnostics = self.pins.install(lambda: self._init_once(arguments, env))
        # It warns that other platforms will fail. With pins, only a remote run can.
        return [each for each in diagnostics if self.backend.is_hcp or _ONE_PLATFORM not in each.summary]

    def _init_once(self, arguments: Sequence[str], env: Mapping[str, str]) -> list[Diagnostic]:
        command, env = ["init", "-no-color", *arguments, *self.early_arguments], {**self._cache(), **env}
        result = self.run([*command, "-json"], env, on_message=self._show)
        if "flag provided but not defined: -json" in result.stdout + result.stderr:  # Before 1.9.
            result = self.run(command, env)
        return result.diagnostics

    def _show(self, message: Message) -> None:
        text = str(message.get("@message", "")).strip("- \n")
        if text.startswith(("Installing", "Downloading")):
            self.progress(text, True)
        elif remark := init_news(message):
            self.progress(remark.text, False)

    def _cache(self) -> dict[str, str]:
        """The `cdktf` CLI's default. Remote runs do without: they need checksums for their own platform."""
        return {} if self.backend.is_hcp else default_plugin_cache(self.terraform)

    def init_to_the_end(self, arguments: Sequence[str], env: Mapping[str, str]) -> list[Diagnostic]:
        """No interrupt stops it, and it is not tried again."""
        steady = attrs.evolve(self.terraform, interruption=Interruption())
        command, env = ["init", "-no-color", *arguments, *self.early_arguments], {**self._cache(), **env}
        directory = self.backend.stack.directory
        return self.pins.install(
            lambda: steady.run(command, cwd=directory, env=env, check=False).diagnostics, retry=False
        )

    def tell_of_moves(self, moved: Iterable[StateLocation]) -> None:
        for each in moved:
            what = "state" if each.workspace == DEFAULT_WORKSPACE else f"workspace {each.workspace}"
            self.progress(f"Moved the {what} out of the output folder, to {each.file}", False)
