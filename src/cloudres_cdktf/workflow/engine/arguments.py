"""The arguments that each stack's Terraform gets from a command's options."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.terraform.cli_arguments import Flag, flags, refuse_other_plans
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.options import Options
from cloudres_cdktf.workflow.model.stacks import Stack, variables

_ALSO_FOR_APPLY = ("-lock", "-lock-timeout", "-parallelism", "-state", "-state-out", "-backup")


_OURS = {
    "-out": "`cloudres diff` saves each plan as `plan` in its stack's folder",
    "-detailed-exitcode": "use `cloudres diff --detailed-exitcode`",
    "-auto-approve": "put --auto-approve before the `--`",
    "-generate-config-out": "`cloudres import` writes the configuration",
    "-refresh-only": "put --refresh-only before the `--`",
}


def check_options(context: CommandContext, stacks: Sequence[Stack]) -> None:
    """Refuse before anything runs what would otherwise fail half way."""
    options = context.options
    declared = {name for stack in stacks for name in variables(stack)} if options.variables else set()
    for name, value in options.variables.items():
        if name not in declared:
            raise WorkflowError(f"No stack declares the variable {name!r}.{suggestion(name, declared)}")
        if not isinstance(value, str):
            raise WorkflowError(f"Give the variable {name!r} as text, the way `-var` takes it.")
    for file in context.environment.var_files:
        if not file.is_file():
            raise WorkflowError(f"There is no variables file {file}.")
    if options.changed and (
        options.targets or options.replace or options.refresh_only or options.migrate_state
    ):
        raise WorkflowError(
            "--changed goes with none of --target, --replace, --refresh-only and --migrate-state."
        )
    if options.migrate_state and options.reconfigure:
        raise WorkflowError(
            "--migrate-state takes the state along, and --reconfigure leaves it. Give only one."
        )
    for flag in (flag.name for flag in given_flags(options)):
        if flag in _OURS:
            raise WorkflowError(f"{flag} cannot be passed to Terraform: {_OURS[flag]}.")


def variable_arguments(context: CommandContext, stack: Stack) -> list[str]:
    given = context.options.variables
    declared = variables(stack) if given else set()
    return [
        *(f"-var-file={file}" for file in context.environment.var_files),
        *(f"-var={name}={value}" for name, value in given.items() if name in declared),
    ]


def given_flags(options: Options) -> list[Flag]:
    """What the user has put after `--`."""
    return flags(list(options.terraform_arguments))


def passed_on(options: Options, *wanted: str) -> list[str]:
    """The user's own arguments with one of these flags."""
    return [word for flag in given_flags(options) if flag.name in wanted for word in flag.words]


def apply_arguments(options: Options) -> list[str]:
    """A saved plan has settled everything but these."""
    return [*parallelism_arguments(options), *passed_on(options, *_ALSO_FOR_APPLY)]


def parallelism_arguments(options: Options) -> list[str]:
    return (
        [f"-parallelism={options.terraform_parallelism}"] if (options.terraform_parallelism or 0) > 0 else []
    )


def refuse_other_kinds_of_plan(context: CommandContext, *, destroy: bool) -> None:
    """For a plan that is to be applied."""
    if any(flag.name == "-destroy" for flag in given_flags(context.options)):
        raise WorkflowError(
            "-destroy cannot be passed to Terraform: `cloudres destroy` keeps the right order."
        )
    refuse_other_plans(context.env, applying="destroy" if destroy else "apply", may_destroy=destroy)
