"""`cloudres synth`."""

from __future__ import annotations

from typing import Any

import click

from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.display import Display
from cloudres_cdktf.cli.synthesizing import synthesize
from cloudres_cdktf.errors import CloudresError


@click.command("synth")
@arguments.app
@click.option("--hcl", is_flag=True, help="Write main.tf in place of JSON.")
@click.option("--watch", is_flag=True, help="Synthesize again whenever a source file is saved.")
def command(watch: bool, **flags: Any) -> None:
    """Run the app and write each stack's Terraform configuration."""
    display = arguments.display(flags)
    if not watch:
        _synthesize(flags, display)
        return
    from cloudres_cdktf.workflow.app.watching import saves  # A single synthesis does without its import time.

    for changed in saves(arguments.project(flags)):
        if changed:
            display.note(f"Changed: {', '.join(map(str, changed[:3]))}{' and more' if changed[3:] else ''}")
        try:
            _synthesize(flags, display)
        except CloudresError as error:
            display.note(f"Error: {error}")
        display.note("Watching for changes. Ctrl-C stops.")


def _synthesize(flags: dict[str, Any], display: Display) -> None:
    has_options = flags["workspace"] is not None or flags["backend_config"]
    project, options = arguments.project(flags), arguments.options(flags) if has_options else None
    display.result(synthesize(project, options, display.show, hcl=flags["hcl"]))
