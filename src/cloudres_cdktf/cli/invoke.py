"""`cloudres invoke`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("invoke", cls=arguments.TerraformCommand)
@click.argument("path")
@arguments.synthesized
@arguments.variables
@arguments.as_json
@arguments.auto_approve
@with_flags
def command(flags: Flags, path: str) -> None:
    """Run one action by itself, once approved.

    PATH is its construct path, such as site/reload.
    """
    display = flags.display()
    approve = flags.approval(display)
    with display.running():
        report = flags.open(display).invoke(path, approve=approve, options=flags.options)
    display.finish(report)
    sys.exit(0 if report.ok else 1)
