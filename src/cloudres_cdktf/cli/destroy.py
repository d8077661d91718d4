"""`cloudres destroy`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("destroy", cls=arguments.TerraformCommand)
@arguments.planning
@arguments.auto_approve
def command(**flags: Any) -> None:
    """Delete what the stacks deployed, dependants first."""
    display = arguments.display(flags)
    approve = arguments.approval(flags, display)
    with display.running():
        workspace = arguments.open_workspace(flags, display)
        report = workspace.destroy(*flags["stacks"], approve=approve, options=arguments.options(flags))
    display.finish(report)
    sys.exit(0 if report.ok else 1)
