"""The one reader of what `show -json` prints, for a saved plan and for a state. Both hold secrets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from cloudres_cdktf.errors import CloudresError

Json = Mapping[str, Any]


@attrs.frozen(repr=False)
class ShownState:
    resources: tuple[Json, ...] = ()
    """Of every module, each with its `address`, `mode`, `values` and `sensitive_values`."""
    outputs: Mapping[str, Any] = attrs.Factory(dict)
    """Their values. Terraform stores none that is null."""

    @classmethod
    def from_json(cls, document: Json) -> ShownState:
        _check_format(document)
        values = document.get("values") or {}
        outputs = {name: output.get("value") for name, output in (values.get("outputs") or {}).items()}
        return cls(tuple(_resources(values.get("root_module") or {})), outputs)


@attrs.frozen(repr=False)
class ObjectChange:
    address: str
    actions: tuple[str, ...]
    """Terraform's own words, in the order in which it acts. A newer release may bring new ones."""
    change: Json
    """`before` and `after`, the trees that mark their parts, `replace_paths` and `importing`."""
    reason: str | None = None
    previous_address: str | None = None
    deposed: bool = False

    @classmethod
    def from_json(cls, entry: Json) -> ObjectChange:
        change = entry.get("change") or {}
        return cls(
            entry["address"],
            tuple(map(str, change.get("actions") or ["unknown"])),
            change,
            entry.get("action_reason"),
            entry.get("previous_address"),
            "deposed" in entry,
        )


@attrs.frozen(repr=False)
class Invocation:
    """One run of an action."""

    address: str
    change: Json
    """Its arguments, as the `after` of an `ObjectChange.change`."""
    event: str | None
    """Such as `after create`. With `resource`, it is None for an action that is run by itself."""
    resource: str | None

    @classmethod
    def from_json(cls, entry: Json) -> Invocation:
        parts = {
            "after": "config_values",
            "after_sensitive": "config_sensitive",
            "after_unknown": "config_unknown",
        }
        trigger = entry.get("lifecycle_action_trigger") or {}
        event = " ".join(re.findall("[A-Z][a-z]*", trigger.get("action_trigger_event", ""))).lower()
        change = {side: entry.get(key) for side, key in parts.items()}
        return cls(entry["address"], change, event or None, trigger.get("triggering_resource_address"))


@attrs.frozen(repr=False)
class ShownPlan:
    changes: tuple[ObjectChange, ...]
    drift: tuple[ObjectChange, ...]
    """What has changed outside Terraform."""
    invocations: tuple[Invocation, ...]
    outputs: Mapping[str, Json]
    """Those that change, each in the shape of `ObjectChange.change`."""
    variables: Mapping[str, Any]
    prior: ShownState
    known_outputs: Mapping[str, Json] = attrs.Factory(dict)
    """Those that are wholly known before the apply, changed or not, each with its `value` and `type`."""

    @classmethod
    def from_json(cls, document: Json) -> ShownPlan:
        _check_format(document)
        changes = map(ObjectChange.from_json, document.get("resource_changes") or ())
        outputs = document.get("output_changes") or {}
        planned = (document.get("planned_values") or {}).get("outputs") or {}
        return cls(
            # OpenTofu lists each ephemeral resource. Opening one changes nothing.
            tuple(change for change in changes if change.actions != ("open",)),
            tuple(map(ObjectChange.from_json, document.get("resource_drift") or ())),
            tuple(map(Invocation.from_json, document.get("action_invocations") or ())),
            {name: change for name, change in outputs.items() if change.get("actions") != ["no-op"]},
            {name: variable.get("value") for name, variable in (document.get("variables") or {}).items()},
            ShownState.from_json(document.get("prior_state") or {}),
            {name: output for name, output in planned.items() if "type" in output},
        )


def _resources(module: Json) -> Iterator[Json]:
    yield from module.get("resources") or ()
    for child in module.get("child_modules") or ():
        yield from _resources(child)


def _check_format(document: Json) -> None:
    """Both tools ask their readers to refuse a major version that they do not know."""
    version = str(document.get("format_version", "1"))
    if version.partition(".")[0] not in ("0", "1"):
        raise CloudresError(
            f"`show -json` printed format {version}, and cloudres reads format 1. "
            "Upgrade cloudres-cdktf, or use an older Terraform or OpenTofu."
        )
