"""`cloudres where`."""

from __future__ import annotations

import json
from pathlib import Path

import attrs
import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.common.files import from_here
from cloudres_cdktf.workflow import Workspace


@click.command("where")
@click.argument("address", required=False)
@click.option(
    "--sarif",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Print this scanner's report with its findings moved to the Python lines.",
)
@click.option("-o", "--output", metavar="FOLDER", help="The output folder.")
@arguments.environment
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def command(
    address: str | None, sarif: Path | None, output: str | None, environment: str | None, as_json: bool
) -> None:
    """Show the construct and the lines of Python behind a Terraform address, in the last synthesis."""
    if (address is None) == (sarif is None):
        raise click.UsageError("Give either an ADDRESS or --sarif FILE.")
    workspace = Workspace.open(output=output, environment=environment, skip_synth=True)
    if sarif:
        report = workspace.trace_findings(sarif)
        click.echo(json.dumps(report.sarif, indent=2))
        click.echo(f"Moved {report.moved} of {report.moved + report.left} findings to Python.", err=True)
        return
    found = workspace.where(address or "")
    if as_json:
        click.echo(json.dumps([attrs.asdict(each) for each in found], indent=2))
        return
    for each in found:
        click.echo(f"{each.path} ({each.address})")
        if each.file:
            click.echo(f"  created at:  {from_here(Path(each.file))}:{each.line}")
        for file, line in each.callers:
            click.echo(f"  called from: {from_here(Path(file))}:{line}")
