"""`cloudres diff`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("diff", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.changing
@click.option("--detailed-exitcode", is_flag=True, help="Exit 2 when there are changes.")
@click.option("--markdown", is_flag=True, help="Print the result as a comment for a pull request.")
@click.option("--summary", is_flag=True, help="Print only the summary, without the changed values.")
def command(detailed_exitcode: bool, **flags: Any) -> None:
    """Show what a deploy would change. Also called plan."""
    display = arguments.display(flags)
    with display.running():
        report = arguments.open_workspace(flags, display).plan(
            *flags["stacks"], options=arguments.options(flags)
        )
    display.finish(report)
    sys.exit(1 if not report.ok else 2 if detailed_exitcode and report.has_changes else 0)
