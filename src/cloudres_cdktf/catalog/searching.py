"""Ranks types by how well their names match some words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from cloudres_cdktf.catalog.listing import CatalogEntry, all_entries, under_its_stable_name
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.errors import CloudresError

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")
_PLURAL = re.compile(r"(?<=...)(ies|y|(?<=ss)es|(?<!s)s)$")


def search_types(words: str, directory: Path | str = ".", *, limit: int | None = None) -> list[CatalogEntry]:
    """The types whose names have all of the words, best first. A misspelt word counts as the closest one."""
    if not _WORD.search(words):
        raise CloudresError("Give a word to search for, as in `cloudres search bucket policy`.")
    return list(map(under_its_stable_name, ranked(words, all_entries(directory))[:limit]))


def ranked(words: str, entries: Sequence[CatalogEntry]) -> list[CatalogEntry]:
    names = [(entry, own, "".join(own)) for entry in entries for own in [_words(entry.name)]]
    wanted = _words(words)
    for position, word in enumerate(wanted):
        if not any(_stem(word) in whole for _, _, whole in names):
            wanted[position] = closest(word, {each for _, own, _ in names for each in own}, 0.75) or word
    stems = list(map(_stem, wanted))

    def rank(found: tuple[CatalogEntry, list[str], str]) -> tuple[object, ...]:
        """Whole words come before parts of words, and then the name that says least besides."""
        entry, own, _ = found
        runs = {_stem("".join(own[start : start + size])) for start in range(len(own)) for size in (1, 2, 3)}
        in_part = 0 if _stem("".join(wanted)) in runs else sum(stem not in runs for stem in stems)
        return in_part, len(_words(entry.type)), entry.kind != "resource", len(entry.type), entry.name

    matching = [found for found in names if all(stem in found[2] for stem in stems)]
    return [entry for entry, _, _ in sorted(matching, key=rank)]


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _stem(word: str) -> str:
    """The same for a singular and its plural."""
    return _PLURAL.sub("", word)
