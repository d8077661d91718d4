"""`cloudres graph`."""

from __future__ import annotations

from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("graph")
@click.argument("stacks", nargs=-1)
@arguments.synthesized
@click.option("--format", type=click.Choice(["mermaid", "dot"]), default="mermaid", show_default=True)
@click.option("--stacks", "stacks_only", is_flag=True, help="Draw only the stacks.")
def command(stacks_only: bool, **flags: Any) -> None:
    """Draw constructs, references and stacks, of all stacks by default."""
    workspace = arguments.open_workspace(flags, arguments.display(flags))
    drawing = workspace.graph(
        *flags["stacks"], format=flags["format"], stacks_only=stacks_only, options=arguments.options(flags)
    )
    click.echo(drawing.encode(), nl=False)
