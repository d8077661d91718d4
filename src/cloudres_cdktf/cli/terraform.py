"""`cloudres terraform`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("terraform", cls=arguments.TerraformCommand)
@click.argument("stack", required=False)
@arguments.synthesized
@arguments.reconfigure
@arguments.variables
@with_flags
def command(flags: Flags, stack: str | None) -> None:
    """Run Terraform in one initialised stack, with its workspace and variables."""
    if not flags.terraform_arguments:
        raise click.UsageError(
            "Give Terraform's command after `--`, as in `cloudres terraform STACK -- state list`."
        )
    workspace = flags.open(flags.display(animated=False))
    options = flags._replace(terraform_arguments=()).options
    sys.exit(workspace.terraform(stack, *flags.terraform_arguments, options=options))
