"""`cloudres explain`."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Sequence

import attrs
import click

from cloudres_cdktf.catalog import ExplainedField, explain_type

_WIDTH = 100
_INDENT = " " * 6


@click.command("explain")
@click.argument("name", metavar="TYPE[.BLOCK]")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def command(name: str, as_json: bool) -> None:
    """Show a type's arguments and results, the link to its page, and a smallest call.

    TYPE is a name that `cloudres search` prints, such as aws_vpc or data.aws_vpc, or a class's name.
    """
    found = explain_type(name)
    title = ".".join(filter(None, [found.entry.name, found.block]))
    if as_json:
        parts = attrs.asdict(found, filter=attrs.filters.exclude("entry", "block"))
        click.echo(json.dumps({"name": title, **parts}, indent=2))
        return
    click.echo("\n".join(filter(None, [click.style(title, bold=True), found.link])))
    _show("Required arguments", [each for each in found.arguments if each.required])
    _show("Optional arguments", [each for each in found.arguments if not each.required])
    _show("Results", found.results)
    click.echo(f"\n{click.style('Smallest call', bold=True)}\n\n{found.example}")


def _show(heading: str, fields: Sequence[ExplainedField]) -> None:
    if fields:
        click.secho(f"\n{heading}", bold=True)
    for field in fields:
        click.echo(f"  {field.name}: {field.type}")
        for line in textwrap.wrap(field.description, _WIDTH, break_long_words=False, break_on_hyphens=False):
            click.echo(_INDENT + line)
