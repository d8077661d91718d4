"""`cloudres search`."""

from __future__ import annotations

import json

import click

from cloudres_cdktf.catalog import search_types


@click.command("search")
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="Show at most this many."
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def command(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find the types whose names have all of WORDS, best first, each with its import line.

    It looks in the project's bindings and in the shipped ones, and needs no network.
    """
    found = search_types(" ".join(words), limit=limit + 1)
    if as_json:
        entries = [
            {"name": each.name, "kind": each.kind, "import": each.import_line} for each in found[:limit]
        ]
        click.echo(json.dumps(entries, indent=2))
        return
    if not found:
        raise click.ClickException(
            "No type in the bindings has all of these words. Try fewer, or add types with "
            "`cloudres provider add NAME`. `cloudres azure list WORD` shows Azure's."
        )
    for entry in found[:limit]:
        click.echo(f"{click.style(entry.name, bold=True)}\n    {entry.import_line}")
    if found[limit:]:
        click.echo("There are more. Add a word, or raise --limit.", err=True)
