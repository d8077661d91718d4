"""`cloudres export`."""

from __future__ import annotations

from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.workflow.views.plan_text import counted


@click.command("export")
@click.argument("stack")
@click.argument("folder")
@arguments.synthesized
@click.option("--force", is_flag=True, help="Replace the module's files where they exist.")
def command(stack: str, folder: str, force: bool, **flags: Any) -> None:
    """Write a stack as a Terraform module, for callers that use HCL."""
    display = arguments.display(flags)
    workspace = arguments.open_workspace(flags, display)
    module = workspace.export(stack, folder, force=force, options=arguments.options(flags))
    for note in module.notes:
        display.note(f"Note: {note}")
    display.result(f"Exported {stack} as {counted(len(module.files), 'file')} into {folder}")
