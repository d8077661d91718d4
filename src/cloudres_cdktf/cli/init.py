"""`cloudres init`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Literal

import click

from cloudres_cdktf.config.project import CORES
from cloudres_cdktf.workflow import create_project

_SET_UP = {
    "venv": ["python3 -m venv .venv && . .venv/bin/activate && pip install -r requirements.txt"],
    "uv": [],
    "poetry": ["poetry install"],
}


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option(
    "--tool",
    type=click.Choice(list(_SET_UP)),
    help="What manages the dependencies. By default, what the folder already uses, or else venv.",
)
@click.option(
    "--core",
    type=click.Choice(CORES),
    help="What the app runs on. python needs no Node.js, and is the fastest.",
)
@click.option(
    "--provider",
    "--providers",
    "providers",
    metavar="NAME[@VERSION]",
    multiple=True,
    help="A provider to list in cdktf.json.",
)
def command(
    folder: Path, tool: Literal["venv", "uv", "poetry"] | None, core: str | None, providers: tuple[str, ...]
) -> None:
    """Start a project with one stack and a test. No file is overwritten.

    It writes cdktf.json, main.py, the test, .gitignore and the dependency file: requirements.txt for venv,
    or pyproject.toml for uv and Poetry 2. Where main.py exists, the app is infra.py. For any other file
    that exists, it prints what to add.
    """
    scaffold = create_project(folder, tool=tool, core=core, providers=providers)
    click.echo(f"Wrote {', '.join(scaffold.written)} in {folder.resolve()}")
    for note in scaffold.left_to_do:
        click.echo(note)
    commands = [*(["cloudres get"] if providers else []), "pytest", "cloudres deploy"]
    prefix = "" if scaffold.tool == "venv" else f"{scaffold.tool} run "
    steps = [] if folder.samefile(".") else [f"cd {shlex.quote(str(folder))}"]
    steps += [*_SET_UP[scaffold.tool], *(prefix + each for each in commands)]
    click.echo("\nNext:" + "".join(f"\n  {step}" for step in steps))
