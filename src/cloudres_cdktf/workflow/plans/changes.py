"""From the plan that `show -json` prints to our `Plan`, without its secrets."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

import attrs

from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_OUTPUT, FLAGS, NULL_FLAG, SECRET_FLAG
from cloudres_cdktf.terraform.plans import Invocation, ObjectChange, ShownPlan
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT
from cloudres_cdktf.workflow.model.results import Change, Hidden, Plan, ValueChange, value_name
from cloudres_cdktf.workflow.model.stacks import Stack, instance_path, variables
from cloudres_cdktf.workflow.secrets.masking import Secrets, marked, strings

LEFT_THE_APP = "no longer in the app"
_REASONS = {
    "replace_because_tainted": "its creation did not finish",
    "replace_by_request": "as requested",
    "replace_by_triggers": "replace_triggered_by changed",
    "delete_because_no_resource_config": LEFT_THE_APP,
    "delete_because_no_module": "its module is no longer in the app",
    "delete_because_count_index": "beyond its count",
    "delete_because_each_key": "its key left for_each",
    "delete_because_wrong_repetition": "count or for_each was added or removed",
    "delete_because_no_move_target": "moved to an address that is not in the app",
}
_LINK = f"data.terraform_remote_state.{CROSS_STACK_INPUT}"

_Path = tuple[str | int, ...]


def read_plan(shown: ShownPlan, stack: Stack, secrets: Secrets, *, refresh_only: bool) -> Plan:
    objects = shown.drift if refresh_only else shown.changes
    secrets.add([shown.variables.get(name) for name in variables(stack, "sensitive")])
    secrets.add_from_state(shown.prior.resources)
    for each in objects:
        secrets.add(_marked_values(each.change))
    drifted = {each.address for each in shown.drift}
    unmarked = _reading_unmarked(shown) if stored_record(shown) is None else set()
    changes = [
        _without_old_values(change) if each.address in unmarked else change
        for each in objects
        for change in _changes(each, stack, secrets, each.address in drifted)
    ]
    changes += [_invocation(each, stack, secrets) for each in shown.invocations]
    hides_old = stored_record(shown) is None and any(
        _LINK in each["address"] for each in shown.prior.resources
    )
    outputs = [
        _output_change(name, change, secrets, hides_old=hides_old or bool(unmarked))
        for name, change in shown.outputs.items()
        if not is_plumbing(name)
    ]
    # A flag that changes alone changes what other stacks read. A state's first flag of secrecy does not.
    flagged = {
        name.removesuffix(NULL_FLAG).removesuffix(SECRET_FLAG): None
        for name, change in shown.outputs.items()
        if name.endswith(NULL_FLAG) or (name.endswith(SECRET_FLAG) and change.get("actions") == ["update"])
    }
    outputs += [ValueChange(name, None, None) for name in flagged if name not in shown.outputs]
    return Plan(stack.name, tuple(changes), tuple(outputs), refresh_only=refresh_only)


def stored_record(shown: ShownPlan) -> object:
    """As the state had it. The prior state of a plan already has the new values of outputs."""
    change = shown.outputs.get(RECORD_OUTPUT)
    return change.get("before") if change else shown.prior.outputs.get(RECORD_OUTPUT)


def is_plumbing(output: str) -> bool:
    return output == RECORD_OUTPUT or output.endswith(FLAGS)


def _reading_unmarked(shown: ShownPlan) -> set[str]:
    """Objects that read another stack. In a state without a record, their secrets may have no marks."""
    return {
        resource["address"]
        for resource in shown.prior.resources
        if any(needed.startswith(_LINK) for needed in resource.get("depends_on") or ())
    }


def _without_old_values(change: Change) -> Change:
    values = (
        value
        if value.before is None or value.name in ("id", "name")
        else attrs.evolve(value, before=Hidden.SENSITIVE)
        for value in change.values
    )
    return attrs.evolve(change, values=tuple(values))


def _marked_values(change: Mapping[str, Any]) -> list[Any]:
    return [
        value
        for side in ("before", "after")
        for value in marked(change.get(side), change.get(f"{side}_sensitive"))
    ]


def _changes(planned: ObjectChange, stack: Stack, secrets: Secrets, drifted: bool) -> Iterator[Change]:
    actions, importing = planned.actions, planned.change.get("importing")
    if actions == ("no-op",) and importing is None and planned.previous_address is None:
        return
    # `lifecycle { destroy = false }` makes a replacement that leaves the old object standing.
    keeps_old = sorted(actions) == ["create", "forget"]
    replaces = "delete" in actions and len(actions) > 1
    if actions == ("no-op",):
        action = "move" if importing is None else "import"
    else:
        action = "create" if keeps_old else "replace" if replaces else "+".join(actions)
    reasons = [
        _REASONS.get(planned.reason or ""),
        "changed outside Terraform" if drifted else None,
        "the new one is created first" if actions == ("create", "delete") else None,
        f"planned as {'+'.join(actions)}" if replaces and sorted(actions) != ["create", "delete"] else None,
        "left over from an earlier replacement" if planned.deposed else None,
        "it is not destroyed" if action == "forget" else None,
    ]
    path = instance_path(stack, planned.address)
    yield Change(
        action,
        planned.address,
        path,
        () if action in ("forget", "read") else tuple(_Comparison(planned.change, secrets).values()),
        reason="; ".join(filter(None, reasons)) or None,
        import_id=None if importing is None else secrets.mask(importing.get("id") or "its identity"),
        moved_from=planned.previous_address,
    )
    if keeps_old:
        yield Change("forget", planned.address, path, reason="the old object is not destroyed")


def _invocation(planned: Invocation, stack: Stack, secrets: Secrets) -> Change:
    secrets.add(_marked_values(planned.change))
    resource = planned.resource and (instance_path(stack, planned.resource) or planned.resource)
    return Change(
        "invoke",
        planned.address,
        instance_path(stack, planned.address),
        tuple(_Comparison(planned.change, secrets).values()),
        reason=resource and f"{planned.event} of {resource}",
    )


def _output_change(name: str, change: Mapping[str, Any], secrets: Secrets, *, hides_old: bool) -> ValueChange:
    comparison = _Comparison(change, secrets)
    before, after = comparison.before, comparison.after
    sensitive = True in (before.sensitive, after.sensitive) or name.startswith(CROSS_STACK_OUTPUT)
    return ValueChange(
        name, comparison.shown(before, sensitive or hides_old), comparison.shown(after, sensitive)
    )


@attrs.frozen
class _Side:
    """A value with the trees that mark its sensitive and unknown parts."""

    value: Any
    sensitive: Any = False
    unknown: Any = False

    def parts(self) -> dict[Any, _Side]:
        if isinstance(self.value, dict):
            sensitive, unknown = (marks if isinstance(marks, dict) else {} for marks in self._marks())
            keys = sorted({*self.value, *unknown})
            return {key: _Side(self.value.get(key), sensitive.get(key), unknown.get(key)) for key in keys}
        if isinstance(self.value, list):
            columns = (marks if isinstance(marks, list) else [] for marks in self._marks())
            return {index: _Side(*row) for index, row in enumerate(zip_longest(self.value, *columns))}
        return {}

    def _marks(self) -> tuple[Any, Any]:
        return self.sensitive, self.unknown

    def same_as(self, other: _Side) -> bool:
        if self.value != other.value or any(marked(other.unknown, other.unknown)):
            return False
        # Python holds True equal to 1.
        return isinstance(self.value, str | None) or repr(self.value) == repr(other.value)


class _Comparison:
    def __init__(self, change: Mapping[str, Any], secrets: Secrets) -> None:
        self.before = _Side(change.get("before"), change.get("before_sensitive"))
        self.after = _Side(change.get("after"), change.get("after_sensitive"), change.get("after_unknown"))
        self._forcing = [tuple(path) for path in change.get("replace_paths") or ()]
        self._secrets = secrets
        # Within one object, even a short copy of a secret is no coincidence.
        self._own_secrets = set(strings(_marked_values(change))) - {""}

    def values(self) -> Iterator[ValueChange]:
        return self._compare((), self.before, self.after)

    def _compare(self, path: _Path, before: _Side, after: _Side) -> Iterator[ValueChange]:
        if before.same_as(after):
            return
        sensitive = before.sensitive is True or after.sensitive is True
        old, new = before.parts(), after.parts()
        alike = type(before.value) is type(after.value)
        inner: list[ValueChange] = []
        if not sensitive and after.unknown is not True and (not path or (alike and old and new)):
            for key in sorted({*old, *new}):
                inner += self._compare((*path, key), old.get(key, _Side(None)), new.get(key, _Side(None)))
        # A null that comes or goes differs in no part, so it takes the whole value to show it.
        yield from inner or ([self._leaf(path, before, after, sensitive)] if path else [])

    def _leaf(self, path: _Path, before: _Side, after: _Side, sensitive: bool) -> ValueChange:
        old, new = self.shown(before, sensitive), self.shown(after, sensitive)
        if Hidden.SENSITIVE in (old, new):
            old, new = self.shown(before, True), self.shown(after, True)
        forces = any(path[: len(forcing)] == forcing[: len(path)] for forcing in self._forcing)
        return ValueChange(value_name(path), old, new, forces)

    def shown(self, side: _Side, sensitive: bool = False) -> Any:
        if side.unknown is True:
            return Hidden.UNKNOWN
        if side.value is None:
            return None
        if sensitive or side.sensitive is True:
            return Hidden.SENSITIVE
        if isinstance(side.value, str):
            text = self._secrets.mask(side.value)
            whole = side.value in self._own_secrets or text == Hidden.SENSITIVE.value
            return Hidden.SENSITIVE if whole else text
        parts = {key: self.shown(inner) for key, inner in side.parts().items()}
        if isinstance(side.value, dict):
            return parts
        return list(parts.values()) if isinstance(side.value, list) else side.value
