"""`cloudres deploy`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("deploy", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.changing
@arguments.auto_approve
@arguments.allow_recreate
@arguments.outputs_file
@click.option("--plan", "plans", metavar="FOLDER", help="Apply the plans that `diff --save` kept there.")
@with_flags
def command(flags: Flags, plans: str | None, outputs_file: str | None, include_sensitive: bool) -> None:
    """Plan each stack in its turn, and apply the plan once approved. Also called apply."""
    if plans is not None and (flags.context or flags.app):
        raise click.UsageError("--plan does not run the app, so it takes no --context or --app.")
    display = flags.display()
    approve = flags.approval(display)
    with display.running():
        workspace = flags.open(display)
        options = flags.options
        report = workspace.deploy(*flags.stacks, approve=approve, plans=plans, options=options)
    display.finish(report)
    if outputs_file and report.ok:
        report.write_outputs(outputs_file, include_sensitive=include_sensitive)
    sys.exit(0 if report.ok else 1)
