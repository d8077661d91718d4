"""Logical ids, which are the names in Terraform's addresses. Users' state depends on every detail here."""

from __future__ import annotations

from collections.abc import Sequence

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.errors import SynthError

Ids = tuple[str, ...]
"""A construct's path below its stack."""

_UNUSABLE = lazy_pattern(r"[^A-Za-z0-9_-]")
_LONGEST = 255
_LONGEST_BEFORE_HASH = 240


def logical_id(ids: Sequence[str]) -> str:
    """For the construct ids from below the stack down to the element."""
    counted = [id for id in ids if id != "Default"]
    if not counted:
        raise SynthError(f'{"/".join(ids)}: "Default" adds nothing to a name, so it needs a named scope.')
    if len(counted) == 1 and len(plain := _UNUSABLE.sub("", counted[0])) <= _LONGEST:
        return plain
    return f"{readable_part(counted)}_{short_hash('/'.join(counted))}"


def readable_part(ids: Sequence[str]) -> str:
    """What a logical id shows of a path, before its hash."""
    shown: list[str] = []
    for id in ids:
        if id != "Default" and not (shown and shown[-1].endswith(id)):
            shown.append(id)
    return "_".join(_UNUSABLE.sub("", id) for id in shown if id != "Resource")[:_LONGEST_BEFORE_HASH]


def short_hash(text: str) -> str:
    import hashlib  # It loads OpenSSL, which a small app does without.

    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:8].upper()
