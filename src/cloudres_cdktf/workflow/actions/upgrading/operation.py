"""Chooses the new versions, compares the schemas, and only then changes the project."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.fetch.provider_list import with_constraint
from cloudres_cdktf.fetch.records import read_records
from cloudres_cdktf.fetch.targets import ProviderTarget
from cloudres_cdktf.fetch.update import FetchOptions, update_bindings
from cloudres_cdktf.terraform.lock_file import read_locks
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source
from cloudres_cdktf.terraform.schemas import ProviderSchema, load_schema
from cloudres_cdktf.workflow.actions.upgrading.differences import SchemaComparison, SchemaDifference
from cloudres_cdktf.workflow.actions.upgrading.lines import CallFinder
from cloudres_cdktf.workflow.actions.upgrading.uses import AttributeUse, UseFinder
from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.pinning import requirements
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Progress
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.model.upgrades import ProviderUpgrade, SchemaChange


def upgrade_providers(
    context: CommandContext, wanted: Sequence[str], *, dry_run: bool
) -> list[ProviderUpgrade]:
    with open_session(context) as session:
        return _Upgrader(context, session.stacks).upgrade(wanted, dry_run=dry_run)


class _Upgrader:
    def __init__(self, context: CommandContext, stacks: Sequence[Stack]) -> None:
        project, self._context = context.project, context
        # The caller may have read the file before an earlier upgrade changed it.
        listed = Project.read(project.directory).settings.get("terraformProviders")
        project = project.overridden({"terraformProviders": listed})
        self._project, self._stacks = project, stacks
        self._pins = Pins.of(project)
        self._targets = [ProviderTarget(entry) for entry in project.providers]
        self._records = read_records(project.bindings)
        self._entries: list[Any] = [target.entry.entry for target in self._targets]
        self._versions: dict[str, str] = {}
        self._schemas: dict[Requirement, ProviderSchema] = {}
        self._moves: dict[tuple[str, str, str, str], list[Stack]] = {}
        """By source, old version, new version and constraint."""
        self._required = {
            stack.name: dict.fromkeys(self._pins.providers.get(stack.directory.name, ()), "")
            # Only Terraform knows what a module asks for.
            | {lock.source: lock.constraints for lock in read_locks(stack.directory)}
            | requirements(stack.configuration)
            for stack in stacks
        }

    def upgrade(self, wanted: Sequence[str], *, dry_run: bool) -> list[ProviderUpgrade]:
        for source, constraint in self._chosen(wanted).items():
            self._choose_versions(source, constraint)
        upgrades = [self._compare(*move, stacks) for move, stacks in self._moves.items()]
        if not dry_run:
            self._write()
        return upgrades

    def _progress(self, text: str) -> None:
        self._context.emit(Progress(None, text, transient=True))

    def _chosen(self, wanted: Sequence[str]) -> dict[str, str]:
        """By source, the constraint that was given."""
        sources = {target.requirement.canonical_source for target in self._targets}.union(
            *self._required.values()
        )
        sources = {source for source in sources if not source.startswith("terraform.io/builtin/")}
        if not wanted:
            return dict.fromkeys(sorted(sources), "")
        packages = {
            name: t.requirement.canonical_source for t in self._targets for name in (t.entry.name, t.package)
        }
        chosen: dict[str, str] = {}
        for name, _, constraint in (each.partition("@") for each in wanted):
            name, constraint = name.strip(), constraint.strip()
            spelt = canonical_source(name) if "/" in name else None
            found = (
                [packages[name]]
                if name in packages
                else sorted(
                    source
                    for source in sources
                    if source == spelt or source.rpartition("/")[2] == name.lower()
                )
            )
            if not found:
                raise WorkflowError(f"The project has no provider {name!r}. {_hint(name, sources)}")
            if len(found) > 1:
                raise WorkflowError(f"{name!r} could be {' or '.join(found)}. Write the one that you mean.")
            Requirement(found[0], "" if constraint == "*" else constraint)
            if chosen.setdefault(found[0], constraint) != constraint:
                raise WorkflowError(f"{found[0]} is given twice with different constraints. Keep one.")
        return chosen

    def _choose_versions(self, source: str, given: str) -> None:
        waiting = [stack for stack in self._stacks if source in self._required[stack.name]]
        bound: list[str] = []
        for index, target in enumerate(self._targets):
            if target.requirement.canonical_source != source:
                continue
            if given:
                self._entries[index] = with_constraint(self._entries[index], given)
            constraint = (given or target.requirement.constraint).replace("*", "")
            old = self._records[target.package].version if target.package in self._records else ""
            new = self._versions[target.package] = self._schema(target.entry.source, constraint).version
            # Generated bindings write their own version into a stack, so the stack follows them.
            following = [stack for stack in waiting if old and self._required[stack.name][source] == old]
            waiting = [stack for stack in waiting if stack not in following]
            self._moves.setdefault((source, old, new, constraint), []).extend(following)
            bound.append(new)
        for stack in waiting:
            own = Requirement(source, self._required[stack.name][source])
            old = self._pins.versions_for(stack.directory.name, {source: own.constraint}).get(source, "")
            old = own.exact_version or old
            if bound:
                new, constraint = next(filter(own.allows, bound), old), own.constraint
            else:
                constraint = ", ".join(filter(None, [own.constraint, given.replace("*", "")]))
                new = self._newest_for(stack, own, Requirement(source, constraint))
            same = (move for move in self._moves if move[:3] == (source, old, new) and old != new)
            self._moves.setdefault(next(same, (source, old, new, constraint)), []).append(stack)

    def _newest_for(self, stack: Stack, own: Requirement, wanted: Requirement) -> str:
        if own.exact_version and not wanted.allows(own.exact_version):
            raise WorkflowError(
                f"The stack {stack.name} requires exactly {own}, and cdktf.json does not list that provider. "
                "Upgrade the Python package that its classes come from, or change its version_constraint."
            )
        return own.exact_version or self._schema(wanted.source, wanted.constraint).version

    def _schema(self, source: str, constraint: str) -> ProviderSchema:
        requirement = Requirement(source, constraint)
        if requirement not in self._schemas:
            self._progress(f"Reading {requirement}")
            schema = load_schema(
                requirement,
                terraform=self._context.terraform(),
                cwd=self._project.directory,
                newest=True,
                pins=self._pins,
            )
            self._schemas[requirement] = self._schemas[Requirement(source, schema.version)] = schema
        return self._schemas[requirement]

    def _compare(
        self, source: str, old: str, new: str, constraint: str, stacks: list[Stack]
    ) -> ProviderUpgrade:
        upgrade = ProviderUpgrade(source, old, new, constraint, tuple(stack.name for stack in stacks))
        if old in ("", new) or not new:
            return upgrade
        comparison = SchemaComparison(self._schema(source, old), self._schema(source, new))
        self._progress(f"Comparing {source} {old} with {new}")
        uses = UseFinder(self._stacks, stacks, source, comparison.old).uses()
        hits = [(use, difference) for use in uses for difference in _affecting(use, comparison)]
        used = {(use.place.kind, use.place.type, difference) for use, difference in hits}
        return attrs.evolve(
            upgrade,
            changes=_located(hits),
            other_changes=comparison.count() - len(used),
            added_types=comparison.added_types(),
        )

    def _write(self) -> None:
        pins, changes = self._pins, {"terraformProviders": self._entries}
        for (source, _, new, _), stacks in self._moves.items():
            for stack in stacks if new else ():
                pins.pin_stack(stack.directory.name, source, new)
        options = FetchOptions(versions=self._versions)
        outcome = update_bindings(
            self._project.overridden(changes), pins, options, self._progress, self._context.terraform()
        )
        if self._entries != [target.entry.entry for target in self._targets]:
            Project.read(self._project.directory).update(changes)
        edited = [f"{path} had been edited. That text is in {outcome.backup}." for path in outcome.edited]
        for warning in [*edited, *outcome.passed_over]:
            self._progress(warning)


def _hint(name: str, sources: set[str]) -> str:
    names = sorted({source.rpartition("/")[2] for source in sources})
    return suggestion(name, names) if names else "Add one with `cloudres provider add SOURCE`."


def _affecting(use: AttributeUse, comparison: SchemaComparison) -> Iterator[SchemaDifference]:
    place = use.place
    for difference in comparison.of(place.kind, place.type):
        if difference.kind == "required":
            if (
                use.given is not None
                and difference.keys[:-1] == place.keys
                and difference.keys[-1] not in use.given
            ):
                yield difference
        elif difference.keys == place.keys and not (use.is_read and difference.kind == "read-only"):
            yield difference


def _located(hits: Sequence[tuple[AttributeUse, SchemaDifference]]) -> tuple[SchemaChange, ...]:
    """One for each line, however many constructs were made there."""
    calls = CallFinder()
    paths: dict[SchemaChange, set[str]] = {}
    for use, difference in hits:
        construct, place = use.stack.constructs[use.address], use.place
        file, line = construct.file, construct.line
        if file and line:
            line = calls.line_of(file, line, place.keys, is_read=use.is_read)
        root = "provider" if place.kind == "provider" else ADDRESS_PREFIXES[place.kind] + place.type
        change = SchemaChange(
            difference.kind, ".".join([root, *difference.keys]), difference.text, (), file, line
        )
        paths.setdefault(change, set()).add(construct.path)
    changes = (attrs.evolve(change, paths=tuple(sorted(found))) for change, found in paths.items())
    return tuple(sorted(changes, key=lambda each: (each.file or "", each.line or 0, each.subject, each.kind)))
