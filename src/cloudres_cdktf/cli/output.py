"""`cloudres output`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow.views import summary


@click.command("output", cls=arguments.TerraformCommand)
@arguments.stacks
@arguments.variables
@arguments.outputs_file
@with_flags
def command(flags: Flags, outputs_file: str | None, include_sensitive: bool) -> None:
    """Show the deployed stacks' outputs. Also called outputs."""
    display = flags.display()
    with display.running():
        report = flags.open(display).outputs(*flags.stacks, options=flags.options)
    if display.as_json or not report.ok:
        display.finish(report)
    elif lines := list(summary.output_lines(report)):
        display.result("\n".join(lines))
    else:
        display.note("There are no outputs. A stack has them once it is deployed.")
    if outputs_file and report.ok:
        report.write_outputs(outputs_file, include_sensitive=include_sensitive, nested=False)
    sys.exit(0 if report.ok else 1)
