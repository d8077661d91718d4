"""Decides where a value is another imported object's id, and not equal to it by chance."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.adopt.importing.reading import Found

# A path, an ARN or a URL; or letters and digits, as in `vpc-0a1b2c3d`.
_DISTINCTIVE = re.compile(r"(?=[^A-Za-z]*[A-Za-z])(?:(?=[^/:]*[/:])\S{8,}|(?=(?:\D*\d){3})[\w-]{12,})")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT")


@attrs.frozen
class FoundAttribute:
    target: Found
    attribute: str


class References:
    def __init__(self, unsettled: Mapping[Found, Iterable[str]]) -> None:
        """Takes each object with its attributes that are secret or not known until apply."""
        self._owners: dict[str, list[FoundAttribute]] = {}
        self._needs: dict[Found, dict[Found, None]] = {found: {} for found in unsettled}
        for found, excluded in unsettled.items():
            for value, attribute in dict(reversed(list(_identifiers(found, set(excluded))))).items():
                self._owners.setdefault(value, []).append(FoundAttribute(found, attribute))

    def find(self, holder: Found, attribute: str, value: Any) -> FoundAttribute | None:
        """The reference for a value, which `order` then takes into account."""
        if type(value) not in (str, int) or not (owners := self._owners.get(str(value))):
            return None
        others = [owner for owner in owners if owner.target is not holder]
        noun = re.sub(r"(_ids?|_arns?|_name)$", "", attribute)
        named = [
            owner
            for owner in others
            if re.search(rf"(^|_){re.escape(_noun(owner.target))}(e?s)?$", noun)
            and owner.target.wanted.other_provider == holder.wanted.other_provider
        ]
        distinctive = _DISTINCTIVE.fullmatch(str(value)) and not _TIME.match(str(value))
        chosen = named or (others if distinctive and others == owners else [])
        if len(chosen) != 1 or self._leads(chosen[0].target, holder):
            return None
        self._needs[holder][chosen[0].target] = None
        return chosen[0]

    def order(self) -> list[Found]:
        """As they were given, except that an object comes after those it refers to."""
        ordered: dict[Found, None] = {}
        pending = list(reversed(self._needs))
        while pending:
            if needed := [other for other in self._needs[pending[-1]] if other not in ordered]:
                pending += reversed(needed)
            else:
                ordered[pending.pop()] = None
        return list(ordered)

    def _leads(self, start: Found, end: Found) -> bool:
        seen, pending = {start}, [start]
        while pending:
            new = self._needs[pending.pop()].keys() - seen
            seen |= new
            pending += new
        return end in seen


def _noun(found: Found) -> str:
    return found.wanted.type.rpartition("_")[2]


def _identifiers(found: Found, excluded: set[str]) -> Iterator[tuple[str, str]]:
    fields = found.binding.declaration.body.fields
    for attribute in ("id", "arn", "self_link", f"{_noun(found)}_id"):
        value = found.values.get(attribute)
        # A settable `x_id` names something else.
        is_own = attribute in fields and (attribute == "id" or not fields[attribute].settable)
        if is_own and attribute not in excluded and value and type(value) in (str, int):
            yield str(value), attribute
