"""`cloudres state`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.workflow import StackResult, StateMove
from cloudres_cdktf.workflow.views import plan_text

_OUTCOMES = {
    "moved": "Moved. Backups of the states are in {move.backups}\nNext, run `cloudres diff '*'`, and deploy.",
    "unchanged": "{move.source} has already been moved to {move.destination}.",
    "declined": "Not approved; nothing was changed.",
}


@click.group("state")
def command() -> None:
    """Look at what is deployed, and move it between stacks."""


@command.command("list")
@arguments.stacks
@arguments.variables
@with_flags
def list_resources(flags: Flags) -> None:
    """Show each state's addresses beside their construct paths, of all stacks by default."""
    display = flags.display()
    with display.running():
        workspace = flags.open(display)
        report = workspace.resources(*flags.stacks, options=flags.options)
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


@command.command("move", cls=arguments.TerraformCommand)
@click.argument("source", metavar="STACK[/PATH]")
@click.argument("destination", metavar="STACK[/PATH]")
@arguments.synthesized
@arguments.variables
@click.option("--auto-approve", is_flag=True, help="Move without asking.")
@with_flags
def move(flags: Flags, source: str, destination: str) -> None:
    """Move a construct's objects, or a whole stack's, to another stack's state. Move the code first."""
    display = flags.display(animated=False)
    flags.approval(display)

    def approve(planned: StateMove) -> bool:
        display.result("\n".join(_move_lines(planned)))
        return flags.auto_approve or display.ask("Move these? Only 'yes' goes ahead: ")

    workspace = flags.open(display)
    done = workspace.move_state(source, destination, approve=approve, options=flags.options)
    display.result(_OUTCOMES[done.status].format(move=done))
    sys.exit(1 if done.status == "declined" else 0)


def _move_lines(move: StateMove) -> list[str]:
    verb = "Finish moving" if move.resumed else "Move"
    return [
        click.style(
            f"{verb} {move.source} to {move.destination}{plan_text.in_workspace(move.workspace)}", bold=True
        ),
        *(
            f"  {each.old_address} -> {each.address}  {each.path or '(not in the app)'}"
            for each in move.elements
        ),
        *(f"{click.style('Warning', fg='yellow')}: {text}" for text in move.warnings),
    ]


@command.command("forget")
@click.argument("stack")
@arguments.synthesized
@arguments.variables
@with_flags
def forget(flags: Flags, stack: str) -> None:
    """Stop reporting a stack that has left the app. Its state and its objects stay as they are."""
    for each in flags.open(flags.display()).forget(stack, options=flags.options):
        click.echo(f"Forgot {stack}. Its state is still in {each.state}")
