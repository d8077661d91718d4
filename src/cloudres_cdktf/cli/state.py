"""`cloudres state`."""

from __future__ import annotations

import sys
from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.workflow import StackResult, plan_text


@click.group("state")
def command() -> None:
    """Look at what is deployed."""


@command.command("list")
@arguments.stacks
@arguments.variables
def list_resources(**flags: Any) -> None:
    """Show each state's addresses beside their construct paths, of all stacks by default."""
    display = arguments.display(flags)
    with display.running():
        workspace = arguments.open_workspace(flags, display)
        report = workspace.resources(*flags["stacks"], options=arguments.options(flags))
    if display.as_json:
        display.finish(report)
    else:
        display.result("\n".join(line for result in report.stacks.values() for line in _lines(result)))
    sys.exit(0 if report.ok else 1)


def _lines(result: StackResult) -> list[str]:
    count = f"{len(result.resources) or 'nothing'} in the state" if result.ok else result.status
    width = max((len(each.address) for each in result.resources), default=0)
    return [
        f"{click.style(result.stack, bold=True)}{plan_text.in_workspace(result.workspace)}: {count}",
        *(f"  {each.address:<{width}}  {each.path or '(not in the app)'}" for each in result.resources),
    ]


@command.command("forget")
@click.argument("stack")
@click.option("-o", "--output", metavar="FOLDER", help="The output folder.")
def forget(stack: str, output: str | None) -> None:
    """Stop reporting a stack that has left the app. Its state and its objects stay as they are."""
    flags = {"app": None, "output": output, "no_color": False}
    for each in arguments.open_workspace(flags, arguments.display(flags)).forget(stack):
        click.echo(f"Forgot {stack}. Its state is still in {each.state}")
