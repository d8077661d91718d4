"""`cloudres graph`."""

from __future__ import annotations

from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("graph")
@click.argument("stacks", nargs=-1)
@arguments.synthesized
@click.option("--format", type=click.Choice(["mermaid", "dot"]), default="mermaid", show_default=True)
def command(**flags: Any) -> None:
    """Draw constructs, references and stacks, of all stacks by default."""
    workspace = arguments.open_workspace(flags, arguments.display(flags))
    click.echo(
        workspace.graph(*flags["stacks"], format=flags["format"], options=arguments.options(flags)).encode(),
        nl=False,
    )
