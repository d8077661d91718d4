"""The files of one asset: which they are, their hash, and how they are written."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.archives import write_archive
from cloudres_cdktf.tree.elements.assets.exclusions import is_output, is_state
from cloudres_cdktf.tree.elements.assets.hashes import canonical_hash, legacy_hash
from cloudres_cdktf.tree.elements.assets.listing import Entry, copy_entries, entries_of, refuse_links


class AssetSettings(NamedTuple):
    """What an app decides for all of its assets."""

    outdirs: frozenset[Path]
    """Real paths."""
    canonical: bool
    cdktn: bool
    """That core follows no link and hashes permissions as they are, and its deployed hashes must stay."""


class AssetContents(NamedTuple):
    source: Path
    is_excluded: Callable[[Entry], bool]
    settings: AssetSettings

    def hash(self, *, archived: bool) -> str:
        cdktn = self.settings.cdktn
        if not self.settings.canonical:
            # CDKTF's hash follows even the links that an archive keeps.
            return legacy_hash(self._entries(follow_links=not cdktn) if archived else self._copied())
        if not archived:
            return canonical_hash(self._copied(), local_modes=cdktn)
        entries = self._entries(follow_links=False)
        # In an archive, cdktn counts no folder. An empty one is content, so the other cores count those.
        parents = {entry.name.rpartition("/")[0] for entry in entries}
        counted = (
            entry for entry in entries if entry.kind != "folder" or not (cdktn or entry.name in parents)
        )
        return canonical_hash(counted, local_modes=cdktn)

    def write(self, target: Path, *, archived: bool) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        if self.source.is_file():
            shutil.copy(self.source, target)
        elif archived:
            write_archive(self._entries(follow_links=False), target)
        else:
            copy_entries(self._copied(), target)

    def _copied(self) -> list[Entry]:
        entries = self._entries(follow_links=not self.settings.cdktn)
        if not self.settings.cdktn:
            refuse_links(entries)
        return entries

    def _entries(self, *, follow_links: bool) -> list[Entry]:
        if self.source.resolve() in self.settings.outdirs:
            raise CloudresError(f"{self.source} is the output folder, which no asset holds.")
        return entries_of(self.source, follow_links=follow_links, is_left_out=self._is_left_out)

    def _is_left_out(self, entry: Entry) -> bool:
        return self.is_excluded(entry) or is_output(entry, self.settings.outdirs) or is_state(entry)
