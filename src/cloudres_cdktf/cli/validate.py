"""`cloudres validate`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("validate", cls=arguments.TerraformCommand)
@arguments.stacks
@with_flags
def command(flags: Flags) -> None:
    """Have Terraform check the stacks, all by default. Needs no credentials."""
    display = flags.display()
    with display.running():
        report = flags.open(display).validate(*flags.stacks, options=flags.options)
    display.finish(report)
    sys.exit(0 if report.ok else 1)
