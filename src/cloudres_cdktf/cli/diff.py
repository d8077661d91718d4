"""`cloudres diff`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("diff", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.changing
@click.option("--detailed-exitcode", is_flag=True, help="Exit 2 when there are changes.")
@click.option("--save", metavar="FOLDER", help="Keep the plans there, for `deploy --plan`.")
@arguments.presenting
@with_flags
def command(flags: Flags, detailed_exitcode: bool, save: str | None) -> None:
    """Show what a deploy would change. Also called plan."""
    display = flags.display()
    with display.running():
        report = flags.open(display).plan(*flags.stacks, save=save, options=flags.options)
    display.finish(report)
    if save is not None:
        display.note(f"Saved the plans in {save}. They hold secrets." if report.ok else "No plan was saved.")
    sys.exit(1 if not report.ok else 2 if detailed_exitcode and report.has_changes else 0)
