"""`cloudres import`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

import click

from cloudres_cdktf.adopt.importing import ImportReport, import_objects
from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags


@click.command("import", cls=arguments.TerraformCommand)
@click.argument("stack", required=False)
@click.option(
    "--out", metavar="FILE", type=click.Path(path_type=Path), required=True, help="The Python file to write."
)
@click.option(
    "--from",
    "from_list",
    metavar="LIST",
    type=click.Path(path_type=Path),
    help="A CSV or JSON list of type, name and id.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@arguments.synthesized
@arguments.variables
@click.option("--terraform-parallelism", type=int, help="Objects to read at a time.")
@with_flags
def command(flags: Flags, stack: str | None, out: Path, from_list: Path | None, force: bool) -> None:
    """Write the Python that adopts existing objects.

    It reads those in LIST and those that the stack marks with generate_config_for_import. State changes
    only when you deploy the written code.
    """
    display = flags.display()
    with display.running():
        report = import_objects(
            flags.open(display),
            stack,
            out=out,
            from_list=from_list,
            force=force,
            options=flags.options,
        )
    for line in _problems(report):
        click.echo(line, err=True)
    click.echo("\n".join(_summary(report)))
    sys.exit(0 if report.ok else 1)


def _problems(report: ImportReport) -> Iterator[str]:
    """What many objects have in common is said once."""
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


def _summary(report: ImportReport) -> Iterator[str]:
    if report.file is None:
        yield "No object could be read, so nothing was written."
        return
    yield f"Wrote {len(report.imported)} of {len(report.imported) + len(report.failed)} to {report.file}."
    yield f"Call its {report.call} in the stack, in place of any generate_config_for_import."
    if report.variables:
        yield f"Give values to the variables {', '.join(report.variables)}, for example as TF_VAR_NAME."
    yield "Then `cloudres diff` shows the imports, and `cloudres deploy` carries them out."
