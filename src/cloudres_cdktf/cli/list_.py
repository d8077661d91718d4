"""`cloudres list`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.state.deployments import Deployment


@click.command("list")
@arguments.synthesized
@click.option("--json", "as_json", is_flag=True, help="Print the stacks as JSON.")
def command(**flags: Any) -> None:
    """Show the stacks in the order of deployment, with what each depends on."""
    display = arguments.display(flags)
    project = arguments.project(flags)
    with open_session(
        project,
        arguments.options(flags),
        on_event=display.show,
        skip_synth=flags["skip_synth"],
        app_output=sys.stderr,
    ) as session:
        stacks, departed = session.stacks, _workspaces_by_stack(session.departed)
    if display.as_json:
        entries: list[dict[str, Any]] = [
            {"name": each.name, "directory": str(each.directory), "dependencies": each.dependencies}
            for each in stacks
        ]
        for name, workspaces in departed.items():
            directory = str(project.output / "stacks" / name)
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


def _workspaces_by_stack(records: Sequence[Deployment]) -> dict[str, list[str]]:
    names = sorted({each.stack for each in records})
    return {name: sorted({each.workspace for each in records if each.stack == name}) for name in names}
