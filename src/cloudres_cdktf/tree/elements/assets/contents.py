"""The files of one asset: which they are, their hash, and how they are written."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.archives import write_archive
from cloudres_cdktf.tree.elements.assets.exclusions import (
    Exclusions,
    holds_output,
    is_output,
    is_plan,
    is_state,
)
from cloudres_cdktf.tree.elements.assets.hashes import hash_of
from cloudres_cdktf.tree.elements.assets.listing import Entry, copy_entries, entries_of, refuse_broken_links


class AssetContents(NamedTuple):
    source: Path
    is_excluded: Exclusions
    outdirs: frozenset[Path]
    """Real paths."""

    def hash(self, *, archived: bool) -> str:
        entries = self.entries(archived)
        # In an archive, only an empty folder is content of its own.
        implied = {entry.name.rpartition("/")[0] for entry in entries} if archived else set()
        return hash_of(entry for entry in entries if entry.name not in implied)

    def write(self, target: Path, *, archived: bool) -> None:
        entries = self.entries(archived)
        target.parent.mkdir(parents=True, exist_ok=True)
        if self.source.is_file():
            shutil.copy(self.source, target)
        elif archived:
            write_archive(entries, target)
        else:
            copy_entries(entries, target)

    def entries(self, archived: bool) -> list[Entry]:
        if holds_output(self.source, self.outdirs):
            raise CloudresError(
                f"{self.source} is an output folder or one of saved plans, which no asset holds."
            )
        entries = entries_of(self.source, keep_inner_links=archived, is_left_out=self._is_left_out)
        refuse_broken_links(entries, keep_inner_links=archived)
        if self.source.is_dir():
            self.is_excluded.refuse_secrets(entries)
        elif is_plan(entries[0]):
            raise CloudresError(f"{self.source} is a saved plan, which holds secrets and is never shipped.")
        return entries

    def _is_left_out(self, entry: Entry) -> bool:
        return self.is_excluded(entry) or is_output(entry, self.outdirs) or is_state(entry)
