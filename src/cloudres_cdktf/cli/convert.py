"""`cloudres convert`."""

from __future__ import annotations

import json
import keyword
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from cloudres_cdktf.adopt import writer
from cloudres_cdktf.adopt.convert import STANDARD_INPUT, Document, Origin, convert, is_whole, read_documents
from cloudres_cdktf.config.project import ModuleEntry, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import get_bindings
from cloudres_cdktf.hcl_syntax.reading import MAX_BYTES, decode

_STACK_NAME = re.compile(r"\w[\w-]*", re.ASCII)


@click.command("convert")
@click.argument("path", type=click.Path(allow_dash=True, path_type=Path), required=False)
@click.option("--stack", metavar="NAME", default="main", show_default=True, help="The name of the stack.")
@click.option(
    "--out", metavar="FILE", type=click.Path(path_type=Path), help="Write here, not to standard output."
)
@click.option("--split", is_flag=True, help="Make --out a package, with a module for each source file.")
@click.option("--force", is_flag=True, help="Replace the files that exist.")
@click.option(
    "--add-modules",
    is_flag=True,
    help="List the called modules in cdktf.json, and use classes made for them.",
)
@click.option("--add-environments", is_flag=True, help="List the folder's environments in cdktf.json.")
def command(
    path: Path | None,
    stack: str,
    out: Path | None,
    split: bool,
    force: bool,
    add_modules: bool,
    add_environments: bool,
) -> None:
    """Turn HCL into a Python app with the same addresses.

    PATH is a folder, a .tf or .tf.json file, or - for standard input.

    A folder's override files are applied. Its .tofu files count under OpenTofu, and under Terraform a note
    lists them as left out. Code on standard output has paths that suit a file in the project's folder.

    Environments are looked for down to two folders deep. Files such as prod.tfvars, vars/prod.tfvars.json
    and envs/prod/terraform.tfvars are the varFiles of prod. Files such as prod.tfbackend,
    prod.s3.tfbackend, backend-prod.hcl and envs/prod/backend.conf are its backendConfig. Files such as
    common.tfvars, shared.tfvars and backend.hcl come first in every environment. A local state's path is
    repeated as a setting that starts at the project's folder. An environment gets the workspace of its name
    if terraform.tfstate.d has one. With another backend it gets that workspace if it has no backend file
    and the configuration uses workspaces.
    """
    if not _STACK_NAME.fullmatch(stack):
        raise CloudresError(f"{stack!r} cannot name a stack. Use letters, digits, `_` and `-`.")
    if split and not out:
        raise click.UsageError("--split needs --out, which names the package's folder.")
    if split and out and (not out.name.isidentifier() or keyword.iskeyword(out.name) or out.is_file()):
        raise CloudresError(
            f"{out} cannot be imported as a package. Name a folder, with letters, digits and `_`."
        )
    if out and not (force or split):
        writer.refuse_to_overwrite([out])
    if path is None and sys.stdin.isatty():
        raise click.UsageError("Name a folder or a file, or pipe HCL in.")
    path = None if path == Path("-") else path
    text = "" if path else decode(sys.stdin.buffer.read(MAX_BYTES + 1), STANDARD_INPUT)

    def read() -> list[Document]:
        return read_documents(path) if path else [Document.of(STANDARD_INPUT, text)]

    documents, origin = read(), Origin(Path.cwd(), has_state=False)
    if path:
        origin = Origin(path if path.is_dir() else path.parent, has_state=is_whole(path))
    if out and any(Path(document.name).resolve() == out.resolve() for document in documents):
        raise CloudresError(f"{out} is one of the files being converted. Name a Python file.")
    folder = (Project.locate(out.parent) if out else None) or Project.locate()
    project = Project.read(folder) if folder else Project.find() if add_modules or add_environments else None
    conversion = convert(documents, origin, stack=stack, project=project, destination=out, split=split)
    if out and not force:
        writer.refuse_to_overwrite(conversion.files)
    if add_modules and project:
        project = _with_modules(project, conversion.unlisted_modules)
        conversion = convert(read(), origin, stack=stack, project=project, destination=out, split=split)
    if out:
        for file, source in conversion.files.items():
            writer.save(file, source, force=force)
        click.echo(f"Wrote {out}.", err=True)
    else:
        click.echo(conversion.source.encode(), nl=False)
    _offer_environments(project, conversion.environments, add=add_environments)
    for note in conversion.notes:
        click.echo(f"Note: {note}", err=True)
    if conversion.unlisted_modules:
        click.echo("Note: To call modules through typed classes, convert with --add-modules.", err=True)


def _offer_environments(project: Project | None, found: Mapping[str, Any], *, add: bool) -> None:
    listed = (project and project.settings.get("environments")) or {}
    new = {name: entry for name, entry in found.items() if name not in listed}
    if new and add and project:
        project.update({"environments": {**listed, **new}})
        click.echo(
            f"Added the environments {', '.join(new)} to {project.file}. Choose one with --env.", err=True
        )
    elif new:
        click.echo(
            "Note: Put these in cdktf.json, or convert with --add-environments, and choose one with --env:\n"
            f'"environments": {json.dumps(new, indent=2, ensure_ascii=False)}',
            err=True,
        )


def _with_modules(project: Project, modules: Sequence[ModuleEntry]) -> Project:
    """cdktf.json changes only once the bindings are there."""
    entries = [
        {"name": m.name, "source": m.source} | ({"version": m.version} if m.version else {}) for m in modules
    ]
    changes = {"terraformModules": [*(module.entry for module in project.modules), *entries]}
    get_bindings(project.overridden(changes))
    for module in modules:
        click.echo(f"Added the module {module.name} to {project.file}.", err=True)
    return project.update(changes) if modules else project
