"""`cloudres provider`"""

from __future__ import annotations

import json

import attrs
import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.cli.get import progress_display, report, require_python
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.fetch import add_providers, list_providers, package_provider
from cloudres_cdktf.workflow.views import upgrade_text


@click.group("provider")
def command() -> None:
    """Add, list, upgrade and package providers."""


@command.command("add")
@click.argument("providers", metavar="SOURCE[@CONSTRAINT]...", nargs=-1, required=True)
@click.option("--force-local", is_flag=True, hidden=True, expose_value=False)
def add(providers: tuple[str, ...]) -> None:
    """Add providers, or change their constraints, and generate their bindings.

    Without a constraint, a new provider gets `~> MAJOR.MINOR` of its newest release.

    cdktf.json changes only if the bindings could be generated.
    """
    project = Project.find()
    require_python(project)
    with progress_display() as progress:
        outcome = add_providers(project, providers, progress)
    report(project, outcome)
    if not outcome.generated:
        click.echo("The bindings are up to date.")


@command.command("upgrade")
@click.argument("providers", metavar="[NAME[@CONSTRAINT]]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Print the report and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as a JSON list.")
@arguments.synthesized
@with_flags
def upgrade(flags: Flags, providers: tuple[str, ...], dry_run: bool) -> None:
    """Move providers to the newest allowed versions, and report what that means for this app.

    Without names, every provider moves. A constraint replaces the one in cdktf.json.

    The report names each line that uses something that was removed, has another type, is now read-only or
    is newly deprecated, and each that leaves out what is now required. A block that may now be repeated has
    another type, since Python then takes a list. Prebuilt classes record no line, so they are named by
    path. The exit status is 0 whatever the report says.

    A provider that cdktf.json does not list, such as a shipped one, moves within each stack's own
    constraint, which a constraint given here narrows for this run. A module's constraint is known only once
    the stack has been initialised. If it rules out the new version, the next command moves the provider
    back.
    """
    display = flags.display()
    workspace = flags.open(display)
    require_python(workspace.project)
    upgrades = workspace.upgrade_providers(*providers, dry_run=dry_run, options=flags.options)
    if flags.as_json:
        display.result(json.dumps([attrs.asdict(each) for each in upgrades], indent=2))
    else:
        display.result("\n".join(upgrade_text.lines(upgrades, dry_run=dry_run)))


@command.command("package")
@click.argument("provider", metavar="NAME[@CONSTRAINT]")
@click.option(
    "-o", "--output", metavar="FOLDER", default="dist", show_default=True, help="Where to write the wheel."
)
@click.option("--name", help="The distribution's name, in place of cloudres-provider-NAME.")
@click.option("--force", is_flag=True, help="Replace a wheel of the same name.")
def package(provider: str, output: str, name: str | None, force: bool) -> None:
    """Write a provider's bindings as a wheel, so that libraries and apps can share one copy.

    Without a constraint, the provider is at the project's version, or else at the newest. The wheel has the
    whole provider and its version, and is the same bytes each time. This project publishes no such
    distributions, so choose a --name that you own.
    """
    project = Project.find() if Project.locate() else Project(".")
    with progress_display() as progress:
        wheel = package_provider(project, provider, output, name=name, force=force, progress=progress)
    click.echo(f"Wrote {wheel}. Once it is installed, import from {wheel.name.partition('-')[0]}.")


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
