"""`cloudres output`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.workflow.views import summary


@click.command("output", cls=arguments.TerraformCommand)
@arguments.stacks
@arguments.variables
@arguments.outputs_file
def command(outputs_file: str | None, include_sensitive: bool, **flags: Any) -> None:
    """Show the deployed stacks' outputs. Also called outputs."""
    display = arguments.display(flags)
    with display.running():
        report = arguments.open_workspace(flags, display).outputs(
            *flags["stacks"], options=arguments.options(flags)
        )
    if display.as_json or not report.ok:
        display.finish(report)
    elif lines := list(summary.output_lines(report)):
        display.result("\n".join(lines))
    else:
        display.note("There are no outputs. A stack has them once it is deployed.")
    if outputs_file and report.ok:
        report.write_outputs(outputs_file, include_sensitive=include_sensitive, nested=False)
    sys.exit(0 if report.ok else 1)
