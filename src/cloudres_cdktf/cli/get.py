"""`cloudres get`"""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cloudres_cdktf.common.files import from_here
from cloudres_cdktf.config.project import PIN_FILE, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import Options, Outcome, get_bindings


@click.command("get")
@click.option("-o", "--output", metavar="FOLDER", help="Where to write, instead of codeMakerOutput.")
@click.option(
    "--force", is_flag=True, help="Move to the newest allowed versions, and generate everything again."
)
@click.option(
    "--only", metavar="GLOB", multiple=True, help="Generate only the types or modules that match. Repeatable."
)
@click.option(
    "--schema",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Read the output of `terraform providers schema -json` instead of running Terraform.",
)
@click.option(
    "--parallelism", default=4, show_default=True, help="Terraform processes at once; -1 for no limit."
)
@click.option("--silent", is_flag=True, help="Print errors and warnings only.")
@click.option("-l", "--language", type=click.Choice(["python"]), hidden=True)
def command(
    output: str | None,
    force: bool,
    only: tuple[str, ...],
    schema: Path | None,
    parallelism: int,
    silent: bool,
    language: str | None,
) -> None:
    """Generate bindings for the providers and modules in cdktf.json.

    It generates what is missing or out of date, and removes the bindings of entries that are gone. With
    nothing to do, it starts no other program. Only --force notices a Git branch that has moved or an
    archive that has changed. `cloudres doctor` reports stale bindings.

    --only takes a pattern for Terraform's type or for the module's name. It holds for one run, in the
    providers where it matches something, and a pattern that matches nothing is an error. The provider's own
    module is always generated. To keep a subset, put "only" in cdktf.json.

    --schema needs no Terraform for the providers in the file. If it holds none of those in cdktf.json, or
    there is no cdktf.json, all of its providers are generated. The file has no version numbers, so they
    come from a .terraform.lock.hcl beside it, or from an exact version in cdktf.json. With neither, the
    bindings write the entry's constraint as it is.

    .cloudres/PACKAGE.json in the bindings folder records what was written, and line ends do not count as a
    change. An edited file moves to .cloudres/replaced/, which git ignores and you may delete. Bindings from
    `cdktf get` move there too, since Python would import them first, and their providers stay at the
    versions in versions.json. Any other file is left alone.
    """
    # A large schema is millions of objects with no cycles. Collecting would cost a tenth of the run.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    if schema and not Project.locate():
        project = Project(".", {"codeMakerOutput": "imports"})
    else:
        project = Project.find()
    if output:
        project = project.overridden({"codeMakerOutput": os.path.abspath(output)})
    if not language:
        require_python(project)
    with progress_display(silent) as progress:
        options = Options(force, only, schema, parallelism if parallelism > 0 else sys.maxsize)
        outcome = get_bindings(project, options, progress)
    report(project, outcome, silent)
    if not (silent or outcome.generated or outcome.removed):
        listed = project.providers or project.modules or project.azure_types or schema
        click.echo(
            f"The bindings in {from_here(project.bindings)} are up to date."
            if listed
            else "cdktf.json lists no providers or modules. Add one with `cloudres provider add SOURCE`."
        )


def require_python(project: Project) -> None:
    language = project.settings.get("language") or "python"
    if language != "python":
        raise CloudresError(f'cloudres generates Python, and {project.file} has "language": "{language}".')


@contextmanager
def progress_display(silent: bool = False) -> Iterator[Callable[[str], object]]:
    """A spinner on a terminal, and a line for each step in a log."""
    if silent:
        yield lambda _: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            yield lambda step: status.update(Text(step))
    else:
        yield lambda step: click.echo(f"{step}...", err=True)


def report(project: Project, outcome: Outcome, silent: bool = False) -> None:
    lines = []
    for source, record in outcome.generated:
        modules = sum(name.endswith(".py") and name != "__init__.py" for name in record.files)
        folder = from_here(project.bindings.joinpath(*record.package.split(".")))
        lines.append(
            f"{source} {record.version}".strip()
            + f" -> {folder}"
            + (f" ({modules:,} module{'s' * (modules > 1)})" if modules else "")
            + (f", from the installed {record.inputs['installed']}" if "installed" in record.inputs else "")
        )
    lines += [f"Removed {package}, which cdktf.json no longer lists." for package in outcome.removed]
    if outcome.backup and outcome.from_cdktf:
        lines.append(
            f"CDKTF's bindings for {', '.join(outcome.from_cdktf)} are now in {from_here(outcome.backup)}. "
            "Delete that folder when you no longer need it."
        )
    if outcome.pinned:
        lines.append(f"Updated {PIN_FILE}. Commit it.")
    if lines and not silent:
        click.echo("\n".join(lines))
    if outcome.backup and outcome.edited:
        others = f" and {len(outcome.edited) - 1:,} more" if outcome.edited[1:] else ""
        click.echo(
            f"Warning: {from_here(outcome.edited[0])}{others} had changed since `get` wrote there. "
            f"The changed text is in {from_here(outcome.backup)}.",
            err=True,
        )
    for sentence in (*outcome.passed_over, *outcome.warnings):
        click.echo(f"Warning: {sentence}", err=True)
