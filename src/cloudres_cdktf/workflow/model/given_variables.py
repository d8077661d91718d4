"""All ways in which a command gives variables to a stack, but for `TF_VAR_NAME`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.terraform.cli_arguments import Flag, flags, flags_for
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.stacks import Stack

_LOADED_UNASKED = ("terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json")


class GivenVariables(NamedTuple):
    assignments: list[tuple[str, str]]
    files: list[Path]


def given_variables(context: CommandContext, stack: Stack) -> GivenVariables:
    """Each in the order in which Terraform takes them."""
    exported, passed = flags_for("plan", context.env), flags(list(context.options.terraform_arguments))

    def values(given: Sequence[Flag], name: str) -> list[str]:
        return [flag.value for flag in given if flag.name == name and flag.value]

    return GivenVariables(
        [
            *(text.partition("=")[::2] for text in values(exported, "-var")),
            *context.options.variables.items(),
            *(text.partition("=")[::2] for text in values(passed, "-var")),
        ],
        [
            *(file for pattern in _LOADED_UNASKED for file in sorted(stack.directory.glob(pattern))),
            *(stack.directory / name for name in values(exported, "-var-file")),
            *context.environment.var_files,
            *(stack.directory / name for name in values(passed, "-var-file")),
        ],
    )
