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
    """Write a stack as a Terraform module, for callers that use HCL.

    The backend, import blocks and the outputs that only other stacks read are left out. A provider's
    settings are left out too, with the variables that only they use. A provider with an alias becomes an
    entry of configuration_aliases, and an exact version such as 3.9.0 becomes the range ">= 3.9.0, <
    4.0.0". A value from another stack becomes a variable, such as base_network_id for base/network.id.

    The path of an asset, or of a SourceFolder's file that a function reads, starts at path.module. No
    .tfvars file is copied, and any other relative path starts in the caller's folder. A local module is
    copied into assets/ if cdktf.json lists it, and is an error if not. An absolute path into the project is
    an error, as is a function that reads a file that would not go along.

    Terraform may be asked for a provider's schema. Other files in the folder always stay, so delete assets/
    first to be rid of earlier versions.
    """
    display = flags.display()
    workspace = flags.open(display)
    module = workspace.export(stack, folder, force=force, options=flags.options)
    for note in module.notes:
        display.note(f"Note: {note}")
    display.result(f"Exported {stack} as {counted(len(module.files), 'file')} into {folder}")
