"""Finds the fewest settings that leave each object as it is, with Terraform as the judge.

A schema shows neither defaults nor conflicts. So a draft starts without its doubtful values and is planned:
what then changes is put back, and what conflicts is taken out.
"""

from __future__ import annotations

import json
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from cloudres_cdktf.adopt.importing.plans import Planner
from cloudres_cdktf.adopt.importing.reading import Found
from cloudres_cdktf.adopt.importing.settings import (
    AttributePath,
    AttributePlaces,
    Gatherer,
    PlaceholderVariable,
    changed_paths,
    for_rules,
    leaves,
    overlap,
    to_terraform,
)
from cloudres_cdktf.config.values.unknown import Unknown
from cloudres_cdktf.schema.model import Type
from cloudres_cdktf.schema.rules import broken_rules, rules_for
from cloudres_cdktf.workflow.secrets.masking import Secrets

_MOST_PLANS = 6
_EXCLUSIVE = re.compile(
    r"conflict|only one|at most one|more than one|cannot be (specified|set)", re.IGNORECASE
)
_NOT_YET_KNOWN = "${jsondecode(timestamp())}"


class Draft:
    """What to leave out of objects that are alike. Terraform tries it on the first of them."""

    def __init__(self, found: Found, secrets: Secrets) -> None:
        self.sample = found
        self._secrets = secrets
        self._body = found.binding.declaration.body
        self._slots = list(Gatherer(found, secrets).slots)
        self._omitted = {slot for slot in self._slots if slot.doubtful}
        self._refused: set[AttributePlaces] = set()
        self.errors: list[str] = []
        self.changes: list[str] = []
        self.replaced = False
        self.unknown: set[AttributePath] = set()
        """What the plan knows only after apply."""
        while self.broken_rules(found) and self._mend([(text, ()) for text in self.broken_rules(found)]):
            pass

    def gather(self, found: Found) -> Gatherer:
        return Gatherer(found, self._secrets, self._omitted)

    def broken_rules(self, found: Found) -> list[str]:
        """What synthesis would refuse or warn of."""
        rules = rules_for(found.binding.declaration.provider["source"], "resource", found.wanted.type)
        values = for_rules(self._body, self.gather(found).settings, Unknown("a secret")) if rules else {}
        return broken_rules(rules, values)

    def learn(
        self, errors: Sequence[tuple[str, AttributePath]], change: Mapping[str, Any], *, last: bool
    ) -> bool:
        """Takes what a plan said of the draft. True if that has changed the draft."""
        changed, self.unknown = changed_paths(self._body, change)
        forcing = {_names(path) for path in change.get("replace_paths") or ()}
        mask = self.gather(self.sample).mask
        self.errors = list(dict.fromkeys(" ".join(mask(text).split()) for text, _ in errors))
        self.replaced = "delete" in change.get("actions", ())
        self.changes = self._describe(forcing if self.replaced and forcing else changed, change)
        if last:
            return False
        if errors:
            return self._mend(errors)
        suspects = (changed or self.unknown) | {path for path in self.unknown if _touches(path, forcing)}
        return self._restore(slot for slot in self._slots if _touches(slot.path, suspects))

    def _describe(self, paths: set[AttributePath], change: Mapping[str, Any]) -> list[str]:
        if change.get("actions", ["no-op"]) == ["no-op"]:
            return []
        if not self.replaced:
            paths = paths | {path for path in self.unknown if path in {slot.path for slot in self._written()}}
            paths |= {
                each.path for each in _variables(self.gather(self.sample).settings) if each.value is None
            }
        outermost = {path for path in paths or self.unknown if not _lies_within(path, paths)}
        return [
            ".".join(path) + ("" if self._in_bindings(path) else " (newer than the bindings)")
            for path in sorted(outermost)
        ] or ["which values are marked as sensitive"]

    def _in_bindings(self, path: AttributePath) -> bool:
        type_ = Type("object", body=self._body)
        for name in path:
            if (body := type_.innermost_body) is None or type_.kind == "map":
                break
            if name not in body.fields:
                return False
            type_ = body.fields[name].type
        return True

    def _written(self) -> list[AttributePlaces]:
        return [slot for slot in self._slots if slot not in self._omitted]

    def _restore(self, slots: Iterable[AttributePlaces]) -> bool:
        restored = (self._omitted - self._refused).intersection(slots)
        # What is empty within a block that comes back may yet be needless.
        blocks = {slot.path for slot in restored}
        self._omitted -= {slot for slot in restored if not _lies_within(slot.path, blocks)}
        return bool(restored)

    def _mend(self, errors: Sequence[tuple[str, AttributePath]]) -> bool:
        """Errors carry no codes, so the attributes that they name are all there is to go by."""
        flipped: set[AttributePlaces] = set()
        for text, path in errors:
            words = set(re.findall(r"\w+", text))
            named = [slot for slot in self._slots if slot.path == path or slot.path[-1] in words]
            if flipped.intersection(named):
                continue  # A conflict is reported once from each side.
            exclusive = bool(_EXCLUSIVE.search(text))
            spare = [
                slot
                for slot in named
                if slot not in self._omitted
                and not slot.field.required
                and (slot.doubtful or (slot.field.computed and (exclusive or slot.path == path)))
                and (exclusive or not path or slot.path == path)
            ]
            absent = [slot for slot in named if slot in self._omitted - self._refused]
            clash = exclusive and sum(slot not in self._omitted for slot in named) > 1
            if spare and (clash or not absent):
                slot = max(
                    spare, key=lambda slot: (slot.path == path and not exclusive, slot.doubtful, slot.path)
                )
                self._omitted.add(slot)
                self._refused.add(slot)
                flipped.add(slot)
            elif absent and not clash:
                # Where any one of several will do, the rest stay out.
                chosen = absent[:1] if re.search(r"\bone\b", text, re.IGNORECASE) else absent
                self._restore(chosen)
                flipped.update(chosen)
        return bool(flipped)


def draft(objects: Sequence[Found], secrets: Secrets) -> dict[Found, Draft]:
    drafts: dict[Hashable, Draft] = {}
    chosen = {}
    for found in objects:
        shape = _shape(found, secrets)
        if shape not in drafts:
            drafts[shape] = Draft(found, secrets)
        chosen[found] = drafts[shape]
    return chosen


def try_out(drafts: Iterable[Draft], planner: Planner) -> None:
    pending = list(dict.fromkeys(drafts))
    for number in range(1, _MOST_PLANS + 1):
        if not pending:
            break
        planner.runner.progress(f"Planning the code for {len(pending)} kind(s) of object", transient=True)
        pending = _try_once(pending, planner, last=number == _MOST_PLANS)


def _try_once(drafts: Sequence[Draft], planner: Planner, *, last: bool) -> list[Draft]:
    """Gives the drafts that need another plan."""
    variables: dict[str, Any] = {}

    def declare(variable: PlaceholderVariable) -> str:
        if variable.value is None:
            return _NOT_YET_KNOWN
        name = f"cloudres_import_{len(variables)}"
        variables[name] = {"sensitive": True, "default": json.loads(json.dumps(variable.value, default=str))}
        return f"${{var.{name}}}"

    bodies = {
        each.sample.wanted: to_terraform(
            Type("object", body=each.sample.binding.declaration.body),
            each.gather(each.sample).settings,
            declare,
        )
        for each in drafts
    }
    planned = planner.try_out(bodies, variables)
    errors: dict[str | None, list[tuple[str, AttributePath]]] = {}
    for problem in planner.problems(planned.errors):
        path = _names(re.sub(r"\[\d+\]", "", problem.attribute or "").split("."))
        errors.setdefault(problem.address, []).append((f"{problem.summary}. {problem.detail}", path))
    own = {each.sample.wanted.address for each in drafts}
    strays = [error for address in errors if address not in own for error in errors[address]]
    again = []
    for each in drafts:
        address = each.sample.wanted.address
        if address in errors or address in planned.changes or not errors:
            if each.learn(errors.get(address, []), planned.changes.get(address, {}), last=last):
                again.append(each)
        elif last or not own.intersection(errors):
            each.learn(strays or [("Terraform did not come to plan it.", ())], {}, last=True)
        else:
            again.append(each)  # Another draft's error stopped the run.
    return again


def _shape(found: Found, secrets: Secrets) -> Hashable:
    """Objects are alike if they have and lack the same values, and Terraform's own attempt fared the same."""
    body, gathered = found.binding.declaration.body, Gatherer(found, secrets)
    return (
        found.wanted.type,
        found.wanted.other_provider,
        frozenset((path, bool(value)) for path, value in leaves(body, found.values)),
        frozenset(gathered.secret_paths),
        frozenset(gathered.deprecated),  # One may be the default, and so safe to leave out, and another not.
        tuple(found.change.get("actions", ())),
        frozenset(changed_paths(body, found.change)[0]),
        found.complaints,
    )


def _variables(settings: Any) -> list[PlaceholderVariable]:
    if isinstance(settings, dict | list):
        items = settings.values() if isinstance(settings, dict) else settings
        return [variable for item in items for variable in _variables(item)]
    return [settings] if isinstance(settings, PlaceholderVariable) else []


def _names(steps: Iterable[Any]) -> AttributePath:
    return tuple(step for step in steps if isinstance(step, str) and step)


def _touches(path: AttributePath, others: Iterable[AttributePath]) -> bool:
    return any(overlap(path, other) for other in others)


def _lies_within(path: AttributePath, others: set[AttributePath]) -> bool:
    return any(path[:length] in others for length in range(len(path)))
