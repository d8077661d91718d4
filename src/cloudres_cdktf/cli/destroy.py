"""`cloudres destroy`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("destroy", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.auto_approve
@with_flags
def command(flags: Flags) -> None:
    """Delete what the stacks deployed, dependants first."""
    display = flags.display()
    approve = flags.approval(display)
    with display.running():
        workspace = flags.open(display)
        report = workspace.destroy(*flags.stacks, approve=approve, options=flags.options)
    display.finish(report)
    sys.exit(0 if report.ok else 1)
