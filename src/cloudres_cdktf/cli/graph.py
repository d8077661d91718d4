"""`cloudres graph`."""

from __future__ import annotations

from typing import Literal

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("graph")
@click.argument("stacks", nargs=-1)
@arguments.synthesized
@click.option("--format", type=click.Choice(["mermaid", "dot"]), default="mermaid", show_default=True)
@click.option("--stacks", "stacks_only", is_flag=True, help="Draw only the stacks.")
@with_flags
def command(flags: Flags, format: Literal["mermaid", "dot"], stacks_only: bool) -> None:
    """Draw constructs, references and stacks, of all stacks by default."""
    workspace = flags.open(flags.display())
    drawing = workspace.graph(*flags.stacks, format=format, stacks_only=stacks_only, options=flags.options)
    click.echo(drawing.encode(), nl=False)
