"""What an import reports. Nothing here holds a secret, or an import id, which can be one."""

from __future__ import annotations

from pathlib import Path

import attrs


@attrs.frozen
class ImportedObject:
    """An object that is in the written file."""

    address: str
    changes: tuple[str, ...] = ()
    """The attributes that Terraform still plans to change, such as `rule.port`."""
    replaced: bool = False
    """Those changes would destroy the object and create another."""
    errors: tuple[str, ...] = ()
    """What the provider refuses in the object's own values. The code needs an edit before it plans."""
    also_at: str | None = None
    """An address in the stack's state that seems to manage the same object."""

    @property
    def warnings(self) -> list[str]:
        changes = ", ".join(self.changes)
        found = [f"The provider refuses these values: {error}" for error in self.errors]
        if self.replaced:
            found.append(f"Deploying this would REPLACE the object, because of: {changes}.")
        elif changes:
            found.append(f"The first deploy updates in place: {changes}.")
        if self.also_at:
            found.append(f"The state has {self.also_at} with the same id. Manage an object only once.")
        return found


@attrs.frozen
class FailedObject:
    """An object that is not in the written file."""

    address: str
    place: str | None
    """Where the list names it, such as `objects.csv:3`."""
    reason: str


@attrs.frozen
class DiscoveredObject:
    """An existing object that discovery found, and where it is already managed, if anywhere."""

    address: str
    """The one that it gets if it is imported."""
    label: str
    """What the provider calls it."""
    managed_at: str | None = None
    """The address and the stack that have it already, in which case it is left out."""


@attrs.frozen(kw_only=True)
class ImportReport:
    """The file that an import wrote, with the objects that it adopts and those that failed."""

    file: Path | None
    """None when nothing was written: in a dry run, or when there was no object or none could be read."""
    call: str = ""
    """How a stack calls the file's function."""
    imported: tuple[ImportedObject, ...] = ()
    failed: tuple[FailedObject, ...] = ()
    variables: tuple[str, ...] = ()
    """The variables that the file declares, which need values."""
    discovered: tuple[DiscoveredObject, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Every object was written, and its code neither fails to plan nor replaces it."""
        return not self.failed and not any(each.errors or each.replaced for each in self.imported)
