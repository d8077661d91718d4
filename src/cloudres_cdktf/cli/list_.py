"""`cloudres list`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.flags import Flags, with_flags
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow import DepartedStack


@click.command("list")
@arguments.synthesized
@click.option("--json", "as_json", is_flag=True, help="Print the stacks as JSON.")
@with_flags
def command(flags: Flags) -> None:
    """Show the stacks in the order of deployment, with what each depends on."""
    display = flags.display()
    workspace = flags.open(display)
    listing = workspace.listing(options=flags.options)
    stacks, departed = listing.stacks, _workspaces_by_stack(listing.departed)
    if display.as_json:
        entries: list[dict[str, Any]] = [
            {"name": each.name, "directory": str(each.directory), "dependencies": each.dependencies}
            for each in stacks
        ]
        for name, workspaces in departed.items():
            directory = str(workspace.project.output / "stacks" / name)
            entries.append(
                {
                    "name": name,
                    "directory": directory,
                    "dependencies": [],
                    "departed": True,
                    "workspaces": workspaces,
                }
            )
        display.result(json.dumps(entries, indent=2))
        return
    width = max(map(len, [*(stack.name for stack in stacks), *departed]), default=0)
    for stack in stacks:
        needs = ", ".join(stack.dependencies)
        display.result(f"{stack.name:<{width}}  depends on {needs}" if needs else stack.name)
    for name, workspaces in departed.items():
        where = "" if workspaces == [DEFAULT_WORKSPACE] else f" in workspace {', '.join(workspaces)}"
        display.result(f"{name:<{width}}  left the app, and is still deployed{where}")


def _workspaces_by_stack(records: Sequence[DepartedStack]) -> dict[str, list[str]]:
    names = sorted({each.name for each in records})
    return {name: sorted({each.workspace for each in records if each.name == name}) for name in names}
