"""`cloudres migrate`"""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from typing import Any

import attrs
import click

from cloudres_cdktf.adopt.migrating import MigrationReport, ValueDifference, migrate
from cloudres_cdktf.cli import arguments
from cloudres_cdktf.cli.get import progress_display
from cloudres_cdktf.common.files import from_here
from cloudres_cdktf.config.context import KEEP_FILE_NAME, MOVED_FILE

_DIFFERS = 2
_LONGEST_VALUE = 240
_LEAD = 60


@click.command("migrate")
@click.option("--write", is_flag=True, help="Make the changes, if the configurations mean the same.")
@click.option("--force", is_flag=True, help="With --write, make them even if not.")
@click.option("-a", "--app", metavar="COMMAND", help="Runs the app, instead of the one in cdktf.json.")
@click.option("--old-app", metavar="COMMAND", help="Runs the old program, if it has its own environment.")
@arguments.environment
@arguments.context
@click.option("--json", "as_json", is_flag=True, help="Print one JSON report.")
def command(write: bool, force: bool, as_json: bool, **programs: Any) -> None:
    """Move a CDKTF or cdktn project over, and compare what the old and the new program write.

    Nothing changes without --write. The exit status is 0 if both mean the same, and 2 if not.

    It is also 2 if inputs are refused or the new program fails, even with --force. After --force, only
    `cloudres diff` shows what differs. An old program that does not run gives 1. --app and --context apply
    to both programs, and --json has long values whole.
    """
    if force and not write:
        raise click.UsageError("--force goes with --write.")
    with progress_display() as progress:
        report = migrate(write=write, force=force, progress=progress, **programs)
    if as_json:
        content = {"format": 1, "same": report.same, "written": report.written, **attrs.asdict(report)}
        click.echo(json.dumps(content, indent=2, default=str))
    else:
        click.echo("\n\n".join(filter(None, map("\n".join, _sections(report, write)))))
    if not report.same:
        click.get_current_context().exit(_DIFFERS)


def _sections(report: MigrationReport, write: bool) -> Iterator[list[str]]:
    if report.changed_files:
        yield ["Changed:" if report.written else "Would change:", *(f"  {line}" for line in _changes(report))]
    if report.file_name_uses:
        yield [
            f'This code names cdk.tf.json. The file keeps that name while "{KEEP_FILE_NAME}" is true:',
            *(f"  {use}" for use in report.file_name_uses),
        ]
    if report.refusals:
        yield [f"Inputs that are now refused: {len(report.refusals):,}"]
    for refusal in report.refusals:
        yield [
            f"  {refusal.source}: {refusal.message}",
            *([f"    {refusal.remedy}"] if refusal.remedy else []),
        ]
    if report.failure:
        yield ["The new program failed:", textwrap.indent(report.failure, "  ")]
    if report.differences:
        yield [f"Values that differ: {len(report.differences):,}"]
    for cause, remedy in dict.fromkeys((each.cause, each.remedy) for each in report.differences):
        values = [line for each in report.differences if each.cause == cause for line in _difference(each)]
        yield [*values, f"  Cause: {cause}", f"  To keep the old value: {remedy}"]
    yield [f"Note: {note}" for note in report.notes]
    yield list(_verdict(report, write))


def _changes(report: MigrationReport) -> Iterator[str]:
    yield from (f"{file}: imports" for file in report.rewritten)
    yield from (f"{old} -> {new}" for old, new in report.packages.items())
    yield from (f"Bindings for {source}" for source in report.bindings)
    yield from (f"Moved blocks for {stack}: {len(moves):,}" for stack, moves in report.moves.items())
    for key, value in report.settings.items():
        # The rest of the context is as it was, and may be private.
        ours = {
            name: value[name] for name in (KEEP_FILE_NAME, MOVED_FILE) if key == "context" and name in value
        }
        text = json.dumps(ours or value, ensure_ascii=False)
        yield f'cdktf.json: "{key}" {"gains" if key == "context" else "is"} {text}'


def _difference(difference: ValueDifference) -> Iterator[str]:
    place = " ".join(filter(None, [difference.path, difference.address and f"({difference.address})"]))
    yield "  " + ": ".join(map(str, filter(None, [difference.source, place, difference.attribute])))
    old, new = difference.old or "(not set)", difference.new or "(not set)"
    equal = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), 0)
    start = max(equal - _LEAD, 0) if max(len(old), len(new)) > _LONGEST_VALUE else 0
    for label, text in (("old", old), ("new", new)):
        end = start + _LONGEST_VALUE
        yield f"    {label}: {'...' * bool(start)}{text[start:end]}{'...' * (len(text) > end)}"


def _verdict(report: MigrationReport, write: bool) -> Iterator[str]:
    if not report.compared:
        yield "The values can be compared once the new program runs."
    elif report.same:
        yield "The configurations mean the same." if report.changed_files else "There is nothing to migrate."
    if report.python_core_obstacle is None and report.core != "python":
        who = "Once migrated, the project" if report.changed_files and not report.written else "The project"
        yield f'{who} can use the Python core, without Node.js: set "core": "python" in cdktf.json.'
    elif report.python_core_obstacle and report.compared and not report.refusals:
        yield f"The project cannot use the Python core, because {report.python_core_obstacle}."
    if report.backup:
        unneeded = f", and remove {', '.join(report.packages)} if no library needs it" * bool(report.packages)
        yield f"The originals are in {from_here(report.backup)}."
        yield f"Add cloudres-cdktf to the project's requirements{unneeded}. Then run `cloudres diff '*'`."
    elif report.changed_files and report.same:
        yield "Nothing was changed. Run `cloudres migrate --write` to migrate."
    elif report.changed_files:
        yield "Nothing was changed. Mend these and run this again, or accept them with --write --force."
