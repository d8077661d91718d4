"""`cloudres lookups`."""

from __future__ import annotations

import json

import attrs
import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow.views import lookup_text


@click.group("lookups")
def command() -> None:
    """Show and refresh the values that the app has looked up."""


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@with_flags
def list_(flags: Flags) -> None:
    """Show the entries of cloudres.lookups.json, of every environment."""
    display = flags.display()
    entries = flags.open(display).lookups()
    if flags.as_json:
        display.result(json.dumps([entry._asdict() for entry in entries], indent=2))
    else:
        display.result("\n".join(lookup_text.entry_lines(entries)))


@command.command("refresh")
@click.argument("paths", nargs=-1)
@click.option("--prune", is_flag=True, help="Remove the entries that the app no longer uses.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@arguments.app
@with_flags
def refresh(flags: Flags, paths: tuple[str, ...], prune: bool) -> None:
    """Run the app, read its lookups again, and show what changed.

    PATHS are globs of construct paths. Without them, all lookups of the environment are read.

    If anything fails, the file stays as it was.
    """
    display = flags.display()
    results = flags.open(display).refresh_lookups(*paths, prune=prune, options=flags.options)
    if flags.as_json:
        display.result(json.dumps([attrs.asdict(result) for result in results], indent=2))
    else:
        display.result("\n".join(lookup_text.refresh_lines(results)))
