"""What an upgrade gives back."""

from __future__ import annotations

from typing import Literal

import attrs

ChangeKind = Literal["removed", "read-only", "retyped", "required", "deprecated"]


@attrs.frozen
class SchemaChange:
    """A change of a provider's schema, at one place in the app that it affects."""

    kind: ChangeKind
    subject: str
    """Such as `google_storage_bucket.retention_policy.retention_period` or `data.google_project`."""
    text: str
    """What completes the sentence, such as `was number, and is now string`."""
    paths: tuple[str, ...]
    """Of the constructs that were made there."""
    file: str | None = None
    line: int | None = None


@attrs.frozen
class ProviderUpgrade:
    """A provider's move to another version, and the changes in its schema that the app meets."""

    source: str
    old_version: str
    """Empty if no version had been chosen."""
    new_version: str
    """The old one, if the constraint allows nothing newer."""
    constraint: str
    stacks: tuple[str, ...]
    changes: tuple[SchemaChange, ...] = ()
    other_changes: int = 0
    """How many more of the same kinds the provider has, in what the app does not use."""
    added_types: int = 0
