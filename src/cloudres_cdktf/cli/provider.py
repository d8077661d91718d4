"""`cloudres provider add` and `cloudres provider list`"""

from __future__ import annotations

import json

import attrs
import click

from cloudres_cdktf.cli.get import progress_display, report, require_python
from cloudres_cdktf.fetch import add_providers, list_providers
from cloudres_cdktf.project import Project


@click.group("provider")
def command() -> None:
    """Add and list the providers in cdktf.json."""


@command.command("add")
@click.argument("providers", metavar="SOURCE[@CONSTRAINT]...", nargs=-1, required=True)
@click.option("--force-local", is_flag=True, hidden=True, expose_value=False)
def add(providers: tuple[str, ...]) -> None:
    """Add providers, or change their constraints, and generate their bindings.

    Without a constraint, a new provider gets `~> MAJOR.MINOR` of its newest release.
    """
    project = Project.find()
    require_python(project)
    with progress_display() as progress:
        outcome = add_providers(project, providers, progress)
    report(project, outcome)
    if not outcome.generated:
        click.echo("The bindings are up to date.")


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def list_(as_json: bool) -> None:
    """Show each provider's constraint, and the version of its bindings."""
    providers = list_providers(Project.find())
    if as_json:
        click.echo(json.dumps([attrs.asdict(provider) for provider in providers], indent=2))
    elif not providers:
        click.echo("cdktf.json lists no providers. Add one with `cloudres provider add SOURCE`.")
    else:
        rows = [("Package", "Source", "Constraint", "Version", "Bindings")] + [
            (
                each.package,
                each.source,
                each.constraint or "any",
                each.version or "-",
                each.stale or "up to date",
            )
            for each in providers
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
