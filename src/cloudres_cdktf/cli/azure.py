"""`cloudres azure add` and `cloudres azure list`"""

from __future__ import annotations

import gc
import json
from functools import partial

import attrs
import click

from cloudres_cdktf.cli.get import progress_display, report, require_python
from cloudres_cdktf.codegen.case import class_name
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.fetch import add_azure_types, list_azure_types

_MOST_SHOWN = 10


@click.group("azure")
def command() -> None:
    """Add and find typed classes for Azure's resource types."""
    # Modules and definitions are many small objects, which collecting would only walk again and again.
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(200_000)
    gc.freeze()


@command.command("add")
@click.argument("types", metavar="TYPE[@API_VERSION]...", nargs=-1, required=True)
def add(types: tuple[str, ...]) -> None:
    """Add resource types, or change their API versions, and generate their classes.

    A TYPE may be a glob, such as 'Microsoft.Network/*'. Without a version, a new type gets its newest
    stable one.

    Letter case does not matter. A version that azapi 2.9.0 refuses, such as 2026-02-01 of a vault's keys
    and secrets, is passed over. If new definitions change the form of a type's default name, which would
    replace the resources that have one, the command warns.

    Each file of definitions is downloaded once from azapi's repository on GitHub, into the cache that
    CLOUDRES_CACHE_DIR can move, and again by `cloudres get --force`. A busy server is asked again, for
    about two minutes or as long as it says. CLOUDRES_AZURE_TYPES names a folder or a URL to use instead. It
    must hold index.json and the files that it names, as internal/azure/generated in that repository does.
    """
    project = Project.find()
    require_python(project)
    with progress_display() as progress:
        added, outcome = add_azure_types(project, types, progress)
    report(project, outcome)
    for each in added[:_MOST_SHOWN]:
        name = class_name(each.module.rpartition(".")[2])
        click.echo(f"{each.type}@{each.added} is {project.bindings.name}.{each.module}.{name}")
    if len(added) > _MOST_SHOWN:
        click.echo(f"And {len(added) - _MOST_SHOWN:,} more. `cloudres azure list --json` has their modules.")


@command.command("list")
@click.argument("glob", default="*")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def list_(glob: str, as_json: bool) -> None:
    """Show the types that match GLOB or hold it, with their API versions. The default one comes first."""
    project = Project.find() if Project.locate() else Project(".")
    with progress_display() as progress:
        types = list_azure_types(project, glob, progress)
    if as_json:
        click.echo(json.dumps([attrs.asdict(each) for each in types], indent=2))
        return
    for each in types:
        versions = sorted(each.versions, key=lambda version: version != each.default_version)
        marked = (f"{version} (added)" if version == each.added else version for version in versions)
        click.echo(f"{each.type}  {', '.join(marked)}")
