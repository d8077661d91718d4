"""An asset's path is relative to a stack's folder, so another stack that names it needs a copy."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.tree.elements.assets.hashes import hash_of
from cloudres_cdktf.tree.elements.assets.listing import Entry, copy_entries, entries_of

# A path that goes through `../STACK/` reaches that stack's own copy.
_MENTION = re.compile(r"(\.\./[^/\"]+/)?(assets/[\w-]*)", re.ASCII)


class WrittenAsset(NamedTuple):
    construct_path: str
    stack_folder: Path
    folder: str
    """`assets/ID/HASH`."""

    def entries(self) -> list[Entry]:
        return entries_of(self.stack_folder / self.folder)


def share(assets: Iterable[WrittenAsset], configurations: Mapping[Path, str]) -> None:
    """`configurations` has each stack's JSON text by its folder."""
    by_start: defaultdict[str, defaultdict[str, list[WrittenAsset]]] = defaultdict(lambda: defaultdict(list))
    for asset in assets:
        _, start = _MENTION.findall(asset.folder)[0]
        by_start[start][asset.folder].append(asset)
    for stack_folder, text in configurations.items() if by_start else ():
        for mention in _MENTION.finditer(text):
            for folder, owners in by_start.get(mention[2], {}).items() if not mention[1] else ():
                if _names(text, mention.start(), folder) and not (stack_folder / folder).exists():
                    _refuse_ambiguity(owners, stack_folder.name)
                    copy_entries(owners[0].entries(), stack_folder / folder)


def with_folder(text: str, folder: str, other: str) -> str:
    """A stack's JSON text, naming `other` wherever it named its own `folder`. Only their ids differ."""
    (_, start), (_, other_start) = _MENTION.findall(folder)[0], _MENTION.findall(other)[0]

    def replace(mention: re.Match[str]) -> str:
        is_named = mention[0] == start and _names(text, mention.start(), folder)
        return other_start if is_named else mention[0]

    return _MENTION.sub(replace, text)


def _names(text: str, start: int, folder: str) -> bool:
    """Whether the text has this folder here, and not one whose hash only starts like it."""
    spellings = {json.dumps(folder, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
    return any(
        text.startswith(spelling, start) and not text[start + len(spelling)].isalnum()
        for spelling in spellings
    )


def _refuse_ambiguity(owners: list[WrittenAsset], stack: str) -> None:
    if len(owners) > 1 and len({hash_of(owner.entries()) for owner in owners}) > 1:
        names = " and ".join(owner.construct_path for owner in owners)
        raise SynthError(
            f"{stack} uses {owners[0].folder}, which is the path of {names}, and their files differ. "
            "Give one of them another id or asset_hash."
        )
