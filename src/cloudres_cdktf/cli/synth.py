"""`cloudres synth`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.display import Display
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.errors import CloudresError


@click.command("synth")
@arguments.app
@click.option("--hcl", is_flag=True, help="Write main.tf in place of JSON.")
@click.option("--watch", is_flag=True, help="Synthesize again whenever a source file is saved.")
@with_flags
def command(flags: Flags, hcl: bool, watch: bool) -> None:
    """Run the app and write each stack's Terraform configuration."""
    display = flags.display()
    if not watch:
        _synthesize(flags, display, hcl=hcl)
        return

    for changed in flags.open(display).watch():
        if changed:
            display.note(f"Changed: {', '.join(map(str, changed[:3]))}{' and more' if changed[3:] else ''}")
        try:
            _synthesize(flags, display, hcl=hcl)
        except CloudresError as error:
            display.note(f"Error: {error}")
        display.note("Watching for changes. Ctrl-C stops.")


def _synthesize(flags: Flags, display: Display, *, hcl: bool) -> None:
    workspace = flags.open(display, app_output=sys.stdout)
    names = ", ".join(stack.name for stack in workspace.synth(hcl=hcl, options=flags.options)) or "no stacks"
    display.result(f"Synthesized {names} into {workspace.project.output_as_written}")
