"""Describes a resource type's API: its versions, names, IDs and request body."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping

import attrs

_GROUP_ID = re.compile(r"/subscriptions/[^/?]+/resourceGroups/(?P<group>[^/?]+)", re.IGNORECASE)
HASH_LENGTH = 8


@attrs.frozen
class ApiVersion:
    max_name_length: int
    lacks: frozenset[str] = frozenset()
    """Inputs and outputs that this version does not have."""


@attrs.frozen
class ResourceId:
    group_id: str
    group: str
    name: str


@attrs.frozen
class ResourceApi:
    type: str
    versions: Mapping[str, ApiVersion]
    default_version: str
    name_argument: str
    min_name_length: int
    body_paths: Mapping[str, str]
    """Where each input goes in the request body, as a dotted path."""
    status_paths: tuple[str, ...] = ()
    """Status that some version fails to mark read-only, so that an import copies it into the body."""

    def versions_with(self, member: str) -> list[str]:
        return [name for name, version in self.versions.items() if member not in version.lacks]

    def is_valid_name(self, name: str, version: str) -> bool:
        fits = self.min_name_length <= len(name) <= self.versions[version].max_name_length
        return fits and re.fullmatch("[A-Za-z0-9-]+", name) is not None

    def default_name(self, construct_id: str, construct_path: str) -> str:
        """A name that every version takes. Any change to this replaces users' resources."""
        room = min(version.max_name_length for version in self.versions.values()) - HASH_LENGTH - 1
        words = "-".join(re.findall("[a-z0-9]+", construct_id.lower()))
        stem = words.lstrip("0123456789-")[:room].rstrip("-") or "r"
        return f"{stem}-{hashlib.sha256(construct_path.encode()).hexdigest()[:HASH_LENGTH]}"

    def parse_id(self, text: str) -> ResourceId | None:
        pattern = rf"(?P<parent>{_GROUP_ID.pattern})/providers/{re.escape(self.type)}/(?P<name>[^/?]+)"
        match = re.fullmatch(pattern, text, re.IGNORECASE)
        return ResourceId(match["parent"], match["group"], match["name"]) if match else None

    @property
    def id_form(self) -> str:
        return f"/subscriptions/SUBSCRIPTION/resourceGroups/GROUP/providers/{self.type}/NAME"


def group_in(group_id: str) -> str | None:
    """The name in a resource group's ID; None if the text is not such an ID."""
    match = _GROUP_ID.fullmatch(group_id)
    return match["group"] if match else None
