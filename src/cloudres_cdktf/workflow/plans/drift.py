"""What in a refresh is a change outside Terraform, and what is only the state catching up."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from cloudres_cdktf.terraform.plans import Json, ObjectChange, ShownPlan
from cloudres_cdktf.workflow.secrets.masking import strings


def findings(shown: ShownPlan) -> Iterator[ObjectChange]:
    """Each with only the values that have really changed."""
    resources = {each["address"]: each for each in shown.prior.resources if each["mode"] == "managed"}
    holders: dict[str, list[Json]] = defaultdict(list)
    for resource in resources.values() if shown.drift else ():
        for text in set(strings(resource.get("values"))):
            holders[text].append(resource)
    for each in shown.drift:
        before, after = each.change.get("before"), each.change.get("after")
        if isinstance(before, dict) and isinstance(after, dict):
            kind = resources.get(each.address, {}).get("type", "")
            users = holders[str(after.get("id"))]
            companions = [other for other in users if _is_part_of(other["type"], kind)]
            after = _without_noise(before, after)
            for name, value in after.items():
                if _is_mirrored(f"{kind}_{name}", before.get(name), value, companions) or _counts(
                    name, value, users
                ):
                    after[name] = before.get(name)
        if _text(before) != _text(after):
            yield attrs.evolve(each, change={**each.change, "after": after}, previous_address=None)


def _without_noise(before: Any, after: Any) -> Any:
    """Many providers first store a null for what was not given, and an empty value on each later read."""
    if (before is None and not after) or (after is None and not before):
        return before
    if isinstance(before, dict) and isinstance(after, dict):
        return {
            key: _without_noise(before[key], item) if key in before else item for key, item in after.items()
        }
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return list(map(_without_noise, before, after))
    return after


def _is_part_of(part: str, whole: str) -> bool:
    """As `aws_iam_role_policy` is of `aws_iam_role`."""
    return f"_{whole.partition('_')[2]}_" in part


def _counts(name: str, value: Any, users: Sequence[Json]) -> bool:
    """As a policy's `attachment_count` counts the stack's own attachments."""
    counted = [each for each in users if name == f"{each['type'].rpartition('_')[2]}_count"]
    return bool(counted) and value == len(counted)


def _is_mirrored(own_type: str, before: Any, after: Any, companions: Sequence[Json]) -> bool:
    """Whether an attribute only repeats what other resources manage, which were applied after its own.

    Those report their own drift.
    """
    is_single = not isinstance(after, dict | list) or (isinstance(after, list) and len(after) <= 1)
    if is_single and any(each["type"] == own_type for each in companions):
        return True
    if not (companions and isinstance(after, list) and isinstance(before or [], list)):
        return False
    old, new = ({frozenset(_leaves(item)) for item in side or ()} for side in (before, after))
    managed = [set(_leaves(each.get("values"))) for each in companions]
    added = new - old
    return (
        bool(added)
        and all(item and any(item <= each for each in managed) for item in added)
        # A companion that was updated takes the place of its former self, which differed in one value.
        and len(old - new) <= len(added)
        and all(any(len(item - each) == 1 < len(item) for each in added) for item in old - new)
    )


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    elif value:
        with suppress(TypeError, ValueError, RecursionError):  # The same policy comes in several layouts.
            value = json.loads(value)
        yield _text(value)


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True)
