"""Holds one stack's `init` to the versions in cloudres.lock, and records there what it installed."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.blocks import blocks, required_provider
from cloudres_cdktf.config.outdir import RUN_OVERRIDE
from cloudres_cdktf.config.project import PIN_FILE, Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.pinning import off_their_pins
from cloudres_cdktf.terraform import Diagnostic, Terraform
from cloudres_cdktf.terraform.cli_arguments import flags_for
from cloudres_cdktf.terraform.lock_file import (
    LOCK_FILE,
    conflicting_constraints,
    has_mismatch,
    locked_versions,
    read_locks,
    refused_unpacked,
    write_locks,
)
from cloudres_cdktf.terraform.pins import MISMATCH_ADVICE, Pins
from cloudres_cdktf.terraform.requirements import Requirement, is_exact
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, members
from cloudres_cdktf.workflow.state.data_folder import DataFolder

_EDITING = threading.Lock()


def requirements(configuration: Mapping[str, Any]) -> dict[str, str]:
    """By canonical source, the constraints that a stack itself puts on providers."""
    found: dict[str, list[str]] = {}
    for settings in blocks(configuration, "terraform"):
        for name, _ in members(settings.body.get("required_providers")):
            with suppress(CloudresError, TypeError):  # Terraform says better what is wrong with it.
                wanted = Requirement(*required_provider(configuration, name))
                found.setdefault(wanted.canonical_source, []).append(wanted.constraint)
    return {source: ", ".join(filter(None, constraints)) for source, constraints in found.items()}


class StackPins:
    def __init__(
        self,
        project: Project,
        stack: Stack,
        terraform: Terraform,
        data: DataFolder,
        say: Callable[[str], None],
    ) -> None:
        self._project, self._stack, self._terraform, self._data = project, stack, terraform, data
        self._say = say
        self._name = stack.directory.name
        self._unpacked: set[str] = set()
        self._conflicts: dict[str, str] = {}

    def refuse_stale_bindings(self) -> None:
        """Bindings require their own version, which would take the pinned one's place."""
        if stale := off_their_pins(self._project, Pins.read(self._project)):
            raise WorkflowError(f"{' '.join(stale)} Run `cloudres get`.")

    def fingerprint(self) -> object:
        """Changes when a pin of this stack does."""
        pins = Pins.read(self._project)
        hashes = [pins.hashes(lock) for lock in read_locks(self._stack.directory)]
        return [pins.providers.get(self._name), pins.modules.get(self._name), hashes]

    def install(self, init: Callable[[], list[Diagnostic]], *, retry: bool = True) -> list[Diagnostic]:
        """If `init` fails, the lock file is left as it was."""
        folder, pins = self._stack.directory, Pins.of(self._project)
        lock, override = folder / LOCK_FILE, folder / RUN_OVERRIDE
        before, versions = lock.read_bytes() if lock.exists() else None, locked_versions(folder)
        calls, errors = self._pinned_calls(pins), None
        try:
            if not _keeps_its_own_lock_file(self._terraform):
                self._write_locks(pins)
            if calls:
                replace_text(override, json.dumps({"module": calls}))
            diagnostics = init()
            errors = "\n".join(f"{each.summary}\n{each.detail}" for each in diagnostics if each.is_error)
        finally:
            if calls:
                override.unlink(missing_ok=True)
            if errors != "":
                lock.unlink(missing_ok=True) if before is None else lock.write_bytes(before)
        if not errors:
            self._record(versions)
        elif retry and self._learn_from(errors):
            return self.install(init)
        elif has_mismatch(errors):
            diagnostics.append(
                Diagnostic("error", "A provider is not the build that is pinned", MISMATCH_ADVICE)
            )
        return diagnostics

    def _learn_from(self, errors: str) -> bool:
        """Whether a failed `init` has told something with which the next may succeed."""
        known = dict(self._conflicts), set(self._unpacked)
        self._conflicts |= conflicting_constraints(errors)
        self._unpacked |= refused_unpacked(errors)
        return known != (self._conflicts, self._unpacked)

    def _record(self, before: Mapping[str, str]) -> None:
        """A pin stays when its provider goes: another context or workspace may still need it."""
        with _EDITING:
            pins = Pins.of(self._project)
            for lock in read_locks(self._stack.directory):
                if before.get(lock.source, lock.version) != lock.version:
                    self._say(f"Moved {lock.source} from {before[lock.source]} to {lock.version}")
                pins.pin_stack(self._name, lock.source, lock.version)
                pins.add_checksums(lock, [self._terraform.platform()])
            pins.modules.pop(self._name, None)
            if installed := self._installed_modules():
                pins.modules[self._name] = installed
            try:
                if self._project.file.exists() and pins.save():
                    self._say(f"Updated {PIN_FILE}. Commit it")
            except OSError as error:
                self._say(f"Cannot record the versions in {pins.file}: {error.strerror}")

    def _write_locks(self, pins: Pins) -> None:
        folder = self._stack.directory
        constraints = requirements(self._stack.configuration) | self._conflicts
        existing = read_locks(folder)
        versions = pins.versions_for(self._name, constraints, existing)
        platform = self._terraform.platform() if pins.checksums else ""
        # Modules and the state bring providers that the stack does not declare, so every pin goes in.
        if locks := list(pins.locks(versions, platform, existing=existing, unpacked=self._unpacked)):
            write_locks(folder, locks)
        else:
            (folder / LOCK_FILE).unlink(missing_ok=True)

    def _calls(self) -> Iterator[tuple[str, str]]:
        """The name and the `SOURCE@CONSTRAINT` of each module whose version is a range."""
        for block in blocks(self._stack.configuration, "module"):
            call = f"{block.body.get('source')}@{block.body.get('version')}"
            is_range = block.body.get("version") and not is_exact(str(block.body["version"]))
            if is_range and "${" not in call:
                yield block.labels[0], call

    def _pinned_calls(self, pins: Pins) -> dict[str, dict[str, str]]:
        """Terraform has no lock file for modules, but it keeps an installed version that is allowed."""
        versions = {name: pins.module_version(self._name, call) for name, call in self._calls()}
        return {name: {"version": version} for name, version in versions.items() if version}

    def _installed_modules(self) -> dict[str, str]:
        ranges = dict(self._calls())
        records = self._data.modules() if ranges else []
        return {
            ranges[each["Key"]]: each["Version"]
            for each in records
            if each["Key"] in ranges and "Version" in each
        }


class SavedLocks:
    """In place of the pins for a saved plan, which Terraform applies only with its own lock file."""

    def __init__(self, stack: Stack) -> None:
        self._lock = stack.directory / LOCK_FILE

    def refuse_stale_bindings(self) -> None:
        """No app has run."""

    def fingerprint(self) -> object:
        return None

    def install(self, init: Callable[[], list[Diagnostic]], *, retry: bool = True) -> list[Diagnostic]:
        saved = self._lock.read_bytes() if self._lock.exists() else None
        try:
            return init()
        finally:
            if saved is not None:  # `init` adds the checksums that it meets.
                self._lock.write_bytes(saved)


def _keeps_its_own_lock_file(terraform: Terraform) -> bool:
    return any(flag[:2] == ("-lockfile", "readonly") for flag in flags_for("init", terraform.env))
