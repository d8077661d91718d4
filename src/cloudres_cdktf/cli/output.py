"""`cloudres output`."""

from __future__ import annotations

import json
import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow import Report
from cloudres_cdktf.workflow.views import summary


@click.command("output", cls=arguments.TerraformCommand)
@arguments.stacks
@arguments.variables
@arguments.outputs_file
@click.option("--raw", metavar="NAME", help="Print only this output's value, for a script.")
@click.option("--show-sensitive", is_flag=True, help="Let --raw print a secret.")
@with_flags
def command(
    flags: Flags, outputs_file: str | None, include_sensitive: bool, raw: str | None, show_sensitive: bool
) -> None:
    """Show the deployed stacks' outputs. Also called outputs.

    --raw prints a text exactly as it is, with no line break after it, and any other value as JSON. It takes
    a construct path, with or without the stack, or Terraform's name of the output. If the output is missing
    or a stack cannot be read, nothing is printed and the exit status is 1.

    --outputs-file is written once every stack has succeeded, by stack and Terraform's name. That of
    `deploy` is nested by construct path.
    """
    if raw is not None and flags.as_json:
        raise click.UsageError("Give only one of --json and --raw.")
    if show_sensitive and raw is None:
        raise click.UsageError("--show-sensitive needs --raw NAME.")
    display = flags.display()
    with display.running(with_summary=raw is None):
        report = flags.open(display).outputs(*flags.stacks, options=flags.options)
    if raw is not None:
        if report.ok:
            click.echo(_raw(report, raw, show_sensitive).encode(), nl=False)
    elif display.as_json or not report.ok:
        display.finish(report)
    elif lines := list(summary.output_lines(report)):
        display.result("\n".join(lines))
    else:
        display.note("There are no outputs. A stack has them once it is deployed.")
    if outputs_file and report.ok:
        report.write_outputs(outputs_file, include_sensitive=include_sensitive, nested=False)
    sys.exit(0 if report.ok else 1)


def _raw(report: Report, name: str, show_sensitive: bool) -> str:
    outputs = summary.named_outputs(report)
    found = {
        path: output
        for path, (key, output) in outputs.items()
        if name in (key, path, "/".join(output.path[1:]))
    }
    if len(found) > 1:
        raise click.ClickException(f"{name!r} could be {' or '.join(found)}. Give the whole path.")
    if not found:
        known = f"There are: {', '.join(outputs)}." if outputs else "A stack has outputs once it is deployed."
        raise click.ClickException(f"No output {name!r} is deployed, or it is null. {known}")
    ((path, output),) = found.items()
    if output.sensitive and not show_sensitive:
        raise click.ClickException(f"{path} is sensitive. Add --show-sensitive to print it.")
    return output.value if isinstance(output.value, str) else json.dumps(output.value, ensure_ascii=False)
