"""`cloudres terraform`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("terraform", cls=arguments.TerraformCommand)
@click.argument("stack", required=False)
@arguments.synthesized
@arguments.reconfigure
@arguments.variables
def command(stack: str | None, terraform_arguments: list[str], **flags: Any) -> None:
    """Run Terraform in one initialised stack, with its workspace and variables."""
    if not terraform_arguments:
        raise click.UsageError(
            "Give Terraform's command after `--`, as in `cloudres terraform STACK -- state list`."
        )
    workspace = arguments.open_workspace(flags, arguments.display(flags, animated=False))
    sys.exit(workspace.terraform(stack, *terraform_arguments, options=arguments.options(flags)))
