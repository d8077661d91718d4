"""`cloudres deploy`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("deploy", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.changing
@arguments.auto_approve
@arguments.outputs_file
def command(outputs_file: str | None, include_sensitive: bool, **flags: Any) -> None:
    """Plan each stack in its turn, and apply the plan once approved. Also called apply."""
    display = arguments.display(flags)
    approve = arguments.approval(flags, display)
    with display.running():
        workspace = arguments.open_workspace(flags, display)
        report = workspace.deploy(*flags["stacks"], approve=approve, options=arguments.options(flags))
    display.finish(report)
    if outputs_file and report.ok:
        report.write_outputs(outputs_file, include_sensitive=include_sensitive)
    sys.exit(0 if report.ok else 1)
