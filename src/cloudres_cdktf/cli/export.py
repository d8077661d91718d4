"""`cloudres export`."""

from __future__ import annotations

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow.views.plan_text import counted


@click.command("export")
@click.argument("stack")
@click.argument("folder")
@arguments.synthesized
@click.option("--force", is_flag=True, help="Replace the module's files where they exist.")
@with_flags
def command(flags: Flags, stack: str, folder: str, force: bool) -> None:
    """Write a stack as a Terraform module, for callers that use HCL."""
    display = flags.display()
    workspace = flags.open(display)
    module = workspace.export(stack, folder, force=force, options=flags.options)
    for note in module.notes:
        display.note(f"Note: {note}")
    display.result(f"Exported {stack} as {counted(len(module.files), 'file')} into {folder}")
