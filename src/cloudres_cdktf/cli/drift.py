"""`cloudres drift`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("drift", cls=arguments.TerraformCommand)
@arguments.stacks
@arguments.variables
@arguments.presenting
@with_flags
def command(flags: Flags) -> None:
    """Show what has changed outside Terraform, and exit 2 if anything has. No state is changed."""
    display = flags.display()
    with display.running():
        report = flags.open(display).drift(*flags.stacks, options=flags.options)
    display.finish(report)
    sys.exit(1 if not report.ok else 2 if report.has_changes else 0)
