"""Keeps the record in each state true, before and after an apply."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import attrs

from cloudres_cdktf.config.addresses import element_of
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.files import module_files
from cloudres_cdktf.config.links import FLAGS
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.cli_arguments import Flag, flags, flags_for
from cloudres_cdktf.workflow.engine.arguments import given_flags
from cloudres_cdktf.workflow.engine.runner import StackError, StackRunner
from cloudres_cdktf.workflow.engine.state_reader import StoredOutputs
from cloudres_cdktf.workflow.engine.survey import StateSurvey
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, ListedStack, StateRecord
from cloudres_cdktf.workflow.model.stacks import inputs
from cloudres_cdktf.workflow.plans.fingerprint import fingerprint
from cloudres_cdktf.workflow.plans.recording import describe, following, prevent_destroy
from cloudres_cdktf.workflow.state.recorded import declare_record, listed, record_in
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


class Bookkeeper:
    def __init__(
        self,
        runners: Mapping[str, StackRunner],
        chosen: Sequence[str],
        survey: StateSurvey,
        reach: Callable[[StackRunner], bool],
    ) -> None:
        self._runners, self._chosen, self._survey, self._reach = runners, chosen, survey, reach
        self._stacks = {name: runner.stack for name, runner in runners.items()}
        self._described: dict[tuple[str, ...], StateRecord] = {}

    def code(self, name: str) -> StateRecord:
        runner = self._runners[name]
        # Of all that a record is made from, only the installed modules change while a command runs.
        kept = tuple(_kept_in_modules(runner.backend))
        if (key := (name, *kept)) not in self._described:
            self._described[key] = describe(runner.stack, self._stacks, runner.context.environment.id, kept)
        return self._described[key]

    def coming(self, name: str, selectors: Sequence[str]) -> StateRecord:
        """The record once the stack has been deployed."""
        runner, stored = self._runners[name], self._survey.record(name)
        narrowing = self.narrowing(name, selectors)
        targets = (
            {element_of(flag.value or "") for flag in narrowing if flag.name == "-target"}
            if narrowing
            else None
        )
        record = following(stored, self.code(name), runner.stack, targets=targets)
        made_from = "" if narrowing else self.fingerprint(name)
        return attrs.evolve(record, stacks=self._listing(name, stored), digest=made_from)

    def narrowing(self, name: str, selectors: Sequence[str]) -> list[Flag]:
        """The flags by which a plan leaves out a part of the stack."""
        context = self._runners[name].context
        given = [*flags(list(selectors)), *given_flags(context.options), *flags_for("plan", context.env)]
        return [
            flag for flag in given if flag.name.startswith(("-target", "-exclude", "-invoke", "-destroy"))
        ]

    def fingerprint(self, name: str) -> str:
        runner, read = self._runners[name], {}
        for link in inputs(runner.stack, self._stacks):
            if (state := self._survey.state(link.producer)) is None:
                return ""
            read[link.output + link.data_source] = [
                state.values.get(link.output + each) for each in ("", *FLAGS)
            ]
        return fingerprint(runner.stack, runner.context, read)

    @contextmanager
    def declaring(self, name: str, record: StateRecord | None) -> Iterator[None]:
        """Plans in the block write this record. Afterwards the folder has the one that the state has."""
        backend = self._runners[name].backend
        declare_record(backend, record and record.text)
        try:
            yield
        finally:
            state = self._survey.state(name)
            declare_record(backend, state and state.values.get(RECORD_OUTPUT))

    def settle(self, name: str, wanted: StateRecord | None) -> None:
        """After an apply, which leaves out the record if it has targets, and drops it as a destroy begins."""
        self._survey.read(name)
        if wanted and self._survey.state(name) and self._survey.stored(name) != wanted:
            self._amend(name, lambda _: wanted)

    def introduce(self, names: Collection[str], spared: Callable[[str], bool]) -> None:
        """List these stacks in the records that lack them, so that any stack which remains knows of them."""
        entries = [entry for name in names if self._survey.stored(name) and (entry := self._entry(name))]
        for name in self._runners:
            record = self._survey.stored(name)
            known = {each.state for each in record.stacks if not each.forgotten} if record else set()
            new = [each for each in entries if each.state not in known and each.name != name]
            if record and new and not spared(name):
                self.list_in(name, new)

    def list_in(self, name: str, entries: Sequence[ListedStack]) -> bool:
        """Whether the stack's record could be given these."""
        return self._amend(
            name, lambda record: record and attrs.evolve(record, stacks=_with(record.stacks, entries))
        )

    def _amend(self, name: str, change: Callable[[StateRecord | None], StateRecord | None]) -> bool:
        runner = self._runners[name]
        with suppress(StackError, OSError):
            if self._reach(runner):
                state = runner.pull()
                stored = record_in(state.outputs, name, runner.context)
                if not state.is_empty and (changed := change(stored)) != stored:
                    runner.push(state.with_record(changed), state)
                    self._survey.note(name, StoredOutputs(state.with_record(changed).outputs))
                record = self._survey.stored(name)
                declare_record(runner.backend, record and record.text)
                return True
        runner.progress("The record in its state could not be brought up to date. Its next deploy does that")
        return False

    def _entry(self, name: str) -> ListedStack | None:
        with suppress(CloudresError):
            return listed(self._runners[name].backend)
        return None

    def _listing(self, name: str, stored: StateRecord | None) -> tuple[ListedStack, ...]:
        survey, here = self._survey, self._runners[name].context.environment.id
        # One whose backend has changed stays listed at its old place until its state has followed.
        arriving = set(self._chosen) - {each.entry.name for each in survey.elsewhere}
        live = [n for n in self._runners if n != name and (n in arriving or survey.stored(n))]
        entries = list(filter(None, map(self._entry, live)))
        entries += [
            each.entry for each in survey.elsewhere if each.entry.name not in live and each.entry.name != name
        ]
        # Of this environment's, what was read and found empty is dropped.
        unread = {n for n in self._runners if survey.state(n) is None}
        kept = [
            each
            for each in (stored.stacks if stored else ())
            if each.environment != here or each.name in unread
        ]
        return _with(kept, [*survey.forgotten, *entries])


def _with(known: Iterable[ListedStack], added: Sequence[ListedStack]) -> tuple[ListedStack, ...]:
    """An entry takes the place of one for its state, and of one for its stack in its environment."""
    others = (
        each
        for each in known
        if not any((each.name, each.environment) == (new.name, new.environment) for new in added)
    )
    return tuple(entry for _, entry in sorted({each.state: each for each in (*others, *added)}.items()))


def _kept_in_modules(backend: StackBackend) -> Iterator[str]:
    """The addresses that have `prevent_destroy` in the stack's installed modules."""
    calls = {block.labels[0] for block in backend.stack.all_blocks("module")}
    for module in backend.data.modules() if calls else ():
        names, folder = module["Key"].split("."), backend.stack.directory / module["Dir"]
        for file in module_files.configuration_files(folder) if names[0] in calls and folder.is_dir() else ():
            if b"prevent_destroy" in (content := file.read_bytes()):
                prefix = "".join(f"module.{name}." for name in names)
                resources = blocks(module_files.read_configuration(file, content), "resource")
                yield from (prefix + address for address in prevent_destroy(resources))
