"""`cloudres import`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

import click

from cloudres_cdktf.adopt.importing import ImportReport, Search, import_objects
from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow.views.plan_text import counted
from cloudres_cdktf.workflow.views.values import printable


@click.command("import", cls=arguments.TerraformCommand)
@click.argument("stack", required=False)
@click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="The Python file to write.")
@click.option(
    "--from",
    "from_list",
    metavar="LIST",
    type=click.Path(path_type=Path),
    help="A CSV or JSON list of type, name and id.",
)
@click.option(
    "--discover", "types", metavar="TYPE", multiple=True, help="Find the objects of a type or a glob."
)
@click.option(
    "--filter", "filters", metavar="KEY=VALUE", multiple=True, help="An argument of those types' lists."
)
@click.option("--provider", metavar="NAME.ALIAS", help="Discover through this provider alone.")
@click.option(
    "--ignore-env",
    "ignored",
    metavar="NAME",
    multiple=True,
    help="Do not read what this other environment or workspace manages.",
)
@click.option("--dry-run", is_flag=True, help="Only show what is discovered.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@arguments.synthesized
@arguments.variables
@click.option("--terraform-parallelism", type=int, help="Objects to read at a time.")
@with_flags
def command(
    flags: Flags,
    stack: str | None,
    out: Path | None,
    from_list: Path | None,
    types: tuple[str, ...],
    filters: tuple[str, ...],
    provider: str | None,
    ignored: tuple[str, ...],
    dry_run: bool,
    force: bool,
) -> None:
    """Write the Python that adopts existing objects.

    It reads those in LIST, those that it discovers, and those that the stack marks with
    generate_config_for_import. State changes only when you deploy the written code.

    LIST is UTF-8, with or without a byte order mark, and at most 5 MB. CSV may use commas, semicolons, tabs
    or bars, and its columns may come in any order and case. Other columns, title rows, empty rows and #
    comments are ignored. Without headings, the columns are type, name and id. JSON is a list, or an object
    that holds one list. A name that Terraform cannot take is put in snake case, and an id is always text. A
    list is refused if two objects share a name, if one object has two names, or if a spreadsheet has turned
    an id into 1.23457E+11 or 42.0. Write ="42.0" if that is the id.

    `--filter region=eu-west-1` sets that argument for each discovered type that has it, and
    `aws_iam_policy.path_prefix=/team/` sets one for one type. A key that is given twice makes a list.
    `filter.name=tag:Team` and then `filter.values=web` set the parts of a block, and a second `filter.name`
    starts the next. Keys and values are checked against the schema, and a type that needs an argument is
    left out of a glob, with a note. Discovered objects are imported by their identity. Those that share a
    label, or whose address is taken, also get six digits of a hash in their names.

    The exit status is 1 if a type cannot be listed, if no code could be written for an object, if its code
    would replace it, or if the provider refuses that code. Even --force never replaces a file whose
    constructs the app uses, since the next deploy would destroy them.
    """
    if not types and (filters or provider or ignored or dry_run):
        raise click.UsageError("--filter, --provider, --ignore-env and --dry-run need --discover.")
    if not (out or dry_run):
        raise click.UsageError("Missing option '--out'.")
    pairs = [item.partition("=") for item in filters]
    if not all(key and equals for key, equals, _ in pairs):
        raise click.UsageError("Write each --filter as KEY=VALUE.")
    search = Search(types, [(key, value) for key, _, value in pairs], provider, ignored) if types else None
    display = flags.display()
    with display.running():
        report = import_objects(
            flags.open(display),
            stack,
            out=None if dry_run else out,
            search=search,
            from_list=from_list,
            force=force,
            options=flags.options,
        )
    for line in _problems(report):
        click.echo(line, err=True)
    lines = [*(_discoveries(report, each=dry_run) if search else ()), *(() if dry_run else _summary(report))]
    click.echo("\n".join(lines))
    sys.exit(0 if report.ok else 1)


def _problems(report: ImportReport) -> Iterator[str]:
    """What many objects have in common is said once."""
    yield from (f"Note: {note}" for note in report.notes)
    warned: dict[str, list[str]] = {}
    for each in report.imported:
        for warning in each.warnings:
            warned.setdefault(warning, []).append(each.address)
    for warning, addresses in warned.items():
        yield f"Warning: {', '.join(addresses)}\n{indent(warning, '  ')}"
    failed: dict[str, list[str]] = {}
    for failure in report.failed:
        place = f" ({failure.place})" if failure.place else ""
        failed.setdefault(failure.reason, []).append(failure.address + place)
    for reason, addresses in failed.items():
        yield f"Not imported: {', '.join(addresses)}\n{indent(reason, '  ')}"


def _discoveries(report: ImportReport, *, each: bool) -> Iterator[str]:
    width = max((len(found.address) for found in report.discovered), default=0)
    for found in report.discovered if each else ():
        managed = f"  (managed as {found.managed_at})" if found.managed_at else ""
        yield f"{found.address:<{width}}  {printable(found.label)}{managed}"
    left_out = sum(found.managed_at is not None for found in report.discovered)
    yield f"Found {counted(len(report.discovered), 'object')}, of which the app manages {left_out}."


def _summary(report: ImportReport) -> Iterator[str]:
    if report.file is None:
        yield "No object could be read, so nothing was written." if report.failed else "Nothing was written."
        return
    yield f"Wrote {len(report.imported)} of {len(report.imported) + len(report.failed)} to {report.file}."
    yield f"Call its {report.call} in the stack, in place of any generate_config_for_import."
    if report.variables:
        yield f"Give values to the variables {', '.join(report.variables)}, for example as TF_VAR_NAME."
    yield "Then `cloudres diff` shows the imports, and `cloudres deploy` carries them out."
