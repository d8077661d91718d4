"""One import, from the stack to the saved file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from cloudres_cdktf.adopt import writer
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.importing import trials
from cloudres_cdktf.adopt.importing.azure import ConstructCall, construct_call
from cloudres_cdktf.adopt.importing.discovery.elsewhere import OtherEnvironments
from cloudres_cdktf.adopt.importing.discovery.finding import Discovery, Search, discover
from cloudres_cdktf.adopt.importing.lists import read_list
from cloudres_cdktf.adopt.importing.plans import planner_for
from cloudres_cdktf.adopt.importing.reading import Found, Reader
from cloudres_cdktf.adopt.importing.references import References
from cloudres_cdktf.adopt.importing.results import ImportedObject, ImportReport
from cloudres_cdktf.adopt.importing.source import ImportEntry, SourceWriter
from cloudres_cdktf.adopt.importing.wanted import Wanted, bind, marked_in
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.rules import Doubt
from cloudres_cdktf.workflow import Options, Stack, Workspace
from cloudres_cdktf.workflow.engine.arguments import check_options
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.workspace import context_of

_DEFAULTS = Options()
_MANY = 100
"""With this many objects Terraform spends much of its time collecting garbage, so we let more pile up."""


def import_objects(
    workspace: Workspace,
    stack: str | None = None,
    *,
    out: Path | str | None,
    from_list: Path | str | None = None,
    search: Search | None = None,
    force: bool = False,
    options: Options = _DEFAULTS,
) -> ImportReport:
    """Write Python that adopts the objects in `from_list`, those that `search` finds, and the stack's marks.

    No state and no object changes. An object that cannot be read is in the report; whatever stops the whole
    import raises `CloudresError`. `stack` may be left out for an only stack. With None as `out`, it only
    reports what `search` finds.

    The code leaves out computed and null values. It leaves out empty, zero, false and deprecated ones too,
    unless Terraform then plans a change. Of two values that conflict, it leaves out an empty or
    provider-filled one. Text with `${` or `%{` is kept as text, and a required value that the provider
    cannot read becomes a variable.

    Another imported object's `id`, `arn`, `self_link` or `target_id` becomes a reference. A short id such
    as `42` could match by chance, so it counts only in an attribute that is named after the object's type,
    such as `network_id`. A value stays literal if it matches two objects, or if the reference would make a
    cycle. Where both generated and shipped bindings cover a provider, the code uses those from which the
    app imports its provider class. It is formatted with the project's ruff settings.

    All objects are read in one plan. Plans and values are kept only in private folders, which are removed
    at the end. From 100 objects on, Terraform runs with `GOGC=300`, which trades memory for time, unless
    you have set `GOGC`.
    """
    file = None if out is None else _writable(Path(out), force=force)
    if options.targets or options.replace or options.refresh_only or options.migrate_state:
        raise CloudresError("An import takes none of targets, replace, refresh_only and migrate_state.")
    listed = read_list(Path(from_list)) if from_list else []
    context = context_of(workspace, options)
    if (search or len(listed) >= _MANY) and "GOGC" not in context.env:
        context = context.adding({"GOGC": "300"})
    others = OtherEnvironments(workspace, search.ignored_environments) if search else None
    # A search reads every stack's state.
    with open_engine(context, ["*" if search else stack or "*"]) as engine, _told_once(workspace, engine):
        runner = engine.runners[selection.only(selection.select(engine.chosen, [stack or "*"])).name]
        check_options(runner.context, [runner.stack])
        if file:
            _refuse_a_file_in_use(engine.stacks, file)
        wanted = [*marked_in(runner.stack), *listed]
        if not (wanted or search):
            raise CloudresError(
                f"{runner.stack.name} has nothing to import. Give a list with --from, or types with "
                "--discover, or mark objects in the app with generate_config_for_import."
            )
        found = discover(search, runner, engine, others, wanted) if search and others else Discovery()
        report = (
            _import(workspace, runner, [*wanted, *found.wanted], file, force)
            if file
            else ImportReport(file=None)
        )
    return attrs.evolve(
        report,
        discovered=tuple(found.objects),
        failed=(*found.failed, *report.failed),
        notes=tuple(found.notes),
    )


@contextmanager
def _told_once(workspace: Workspace, engine: Engine) -> Iterator[None]:
    """Terraform's errors have been events already."""
    try:
        yield
    except StackError as error:
        told = [problem for runner in engine.runners.values() for problem in runner.problems]
        if workspace.on_event and all(problem in told for problem in error.problems):
            summaries = dict.fromkeys(each.summary for each in error.problems if each.severity == "error")
            raise CloudresError(f"Nothing was written: {'; '.join(summaries)}") from None
        raise


def _writable(out: Path, *, force: bool) -> Path:
    if out.suffix != ".py" or out.is_dir():
        raise CloudresError(f"{out} cannot be a Python module. Name a file that ends in .py.")
    if not force:
        writer.refuse_to_overwrite([out])
    return out


def _import(
    workspace: Workspace, runner: StackRunner, wanted: Sequence[Wanted], out: Path, force: bool
) -> ImportReport:
    chosen = runner.stack
    bindings = Bindings(workspace.project)
    bound, failed = bind(wanted, chosen, bindings)
    if not bound:
        return ImportReport(file=None, failed=tuple(failed))

    with planner_for(runner) as planner:
        runner.progress(f"Reading {len(bound)} object(s)")
        objects, unread = Reader(planner, bound).read()
        drafts = trials.draft(objects, runner.secrets)
        constructs = {found: call for found in objects if (call := _construct_for(found, bindings))}
        trials.try_out((drafts[found] for found in objects if found not in constructs), planner)
    if not objects:
        return ImportReport(file=None, failed=(*failed, *unread))

    imported = [_outcome(found, drafts[found], constructs) for found in objects]
    entries = [
        ImportEntry(found, drafts[found].gather(found), constructs.get(found), outcome.warnings)
        for found, outcome in zip(objects, imported, strict=True)
    ]
    references = References({entry.found: _unsettled(entry, drafts[entry.found]) for entry in entries})
    source = SourceWriter(chosen, out, references)
    writer.save(out, source.write(entries), force=force)
    return ImportReport(
        file=out,
        call=source.call,
        imported=tuple(imported),
        failed=(*failed, *unread),
        variables=tuple(source.variables),
    )


def _refuse_a_file_in_use(stacks: Sequence[Stack], out: Path) -> None:
    files = {construct.file for each in stacks for construct in each.constructs.values() if construct.file}
    if out.resolve() in {Path(file).resolve() for file in files}:
        raise CloudresError(
            f"The app uses {out}. Replacing it would take its constructs out of their stack, "
            "and the next deploy would destroy them. Choose another file."
        )


def _construct_for(found: Found, bindings: Bindings) -> ConstructCall | None:
    return construct_call(found.values, bindings) if found.wanted.type == "azapi_resource" else None


def _outcome(found: Found, draft: trials.Draft, constructs: Mapping[Found, ConstructCall]) -> ImportedObject:
    if found in constructs:
        return ImportedObject(found.wanted.address, constructs[found].changes, also_at=found.also_at)
    errors = (*draft.errors, *(each for each in draft.broken_rules(found) if not isinstance(each, Doubt)))
    return ImportedObject(found.wanted.address, tuple(draft.changes), draft.replaced, errors, found.also_at)


def _unsettled(entry: ImportEntry, draft: trials.Draft) -> list[str]:
    """A reference to one of these would change the object that holds it, if only in its marks."""
    marked = [name for name, mark in entry.found.marks.items() if mark is True]
    return [*marked, *(path[0] for path in draft.unknown | entry.gathered.secret_paths)]
