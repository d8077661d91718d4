"""`cloudres validate`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("validate", cls=arguments.TerraformCommand)
@arguments.stacks
def command(**flags: Any) -> None:
    """Have Terraform check the stacks, all by default. Needs no credentials."""
    display = arguments.display(flags)
    with display.running():
        report = arguments.open_workspace(flags, display).validate(
            *flags["stacks"], options=arguments.options(flags)
        )
    display.finish(report)
    sys.exit(0 if report.ok else 1)
