"""`cloudres list`."""

from __future__ import annotations

import json
from typing import Any

import click

from cloudres_cdktf.cli import arguments


@click.command("list")
@arguments.synthesized
@click.option("--json", "as_json", is_flag=True, help="Print the stacks as JSON.")
def command(**flags: Any) -> None:
    """Show the stacks in the order of deployment, with what each depends on."""
    display = arguments.display(flags)
    stacks = arguments.open_workspace(flags, display).stacks()
    if display.as_json:
        entries = [
            {"name": each.name, "directory": str(each.directory), "dependencies": each.dependencies}
            for each in stacks
        ]
        display.result(json.dumps(entries, indent=2))
        return
    width = max((len(stack.name) for stack in stacks), default=0)
    for stack in stacks:
        needs = ", ".join(stack.dependencies)
        display.result(f"{stack.name:<{width}}  depends on {needs}" if needs else stack.name)
