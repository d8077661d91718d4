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
    """Show what a deploy would change. Also called plan.

    A stack that waits for another is previewed with each value that the other's plan wholly knows. If all
    are known and nothing would change, it has no changes. If a known value makes the plan fail, as in a
    lookup of what does not exist yet, all count as unknown. If Terraform needs an unknown value to plan at
    all, as for a count, the stack only says what it waits for. The preview runs in a copy of the stack's
    folder, where path.cwd differs.
    """
    display = flags.display()
    with display.running():
        report = flags.open(display).plan(*flags.stacks, save=save, options=flags.options)
    display.finish(report)
    if save is not None:
        display.note(f"Saved the plans in {save}. They hold secrets." if report.ok else "No plan was saved.")
    sys.exit(1 if not report.ok else 2 if detailed_exitcode and report.has_changes else 0)
