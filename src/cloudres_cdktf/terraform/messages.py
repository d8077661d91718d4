"""The one reader of the messages that `-json` streams. What it does not know, it passes on as text."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import attrs

Message = Mapping[str, Any]
"""One line of `-json` output. A line that is not JSON has the type `text`."""

Phase = Literal["start", "progress", "complete"]

# These repeat what the saved plan, the state or a diagnostic tells in full.
_TOLD_ELSEWHERE = (
    *("version", "diagnostic", "change_summary", "outputs", "resource_drift", "planned_action_invocation"),
    *("refresh_complete", "apply_errored", "provision_start", "provision_complete", "provision_errored"),
    *("ephemeral_op_complete", "ephemeral_op_errored", "ephemeral_action_complete", "action_errored"),
)
_PHASES: dict[str, Phase] = {
    "apply_start": "start",
    "apply_progress": "progress",
    "apply_complete": "complete",
}
_OPENING = ("ephemeral_op_start", "ephemeral_op_progress", "ephemeral_action_started")


@attrs.frozen
class Work:
    """A step on one object. Its id is left out, since that may be a secret."""

    phase: Phase
    action: str
    address: str
    seconds: float = 0


@attrs.frozen
class Lookup:
    """An object is being refreshed, or an ephemeral resource opened or closed."""

    address: str


@attrs.frozen
class Intent:
    """What the plan does to one object, in the stream's own word, such as `import`."""

    action: str
    address: str


@attrs.frozen
class Remark:
    """Text for the user: what a provisioner or an action printed, or any message that we do not know."""

    text: str = attrs.field(repr=False)
    address: str | None = None


@attrs.frozen
class StateDump:
    """A state that Terraform could save nowhere. This is its only copy."""

    text: str = attrs.field(repr=False)


News = Work | Lookup | Intent | Remark | StateDump


def parse_message(line: str) -> Message:
    try:
        message = json.loads(line)
    except ValueError:
        message = None
    if not isinstance(message, dict):
        return {"type": "text", "@message": line.rstrip()}
    if message.get("type") == "log" and isinstance(message.get("state"), dict):
        # As written, since a float would round its numbers.
        rest = line.partition('"state":')[2].lstrip()
        message["state"] = rest[: json.JSONDecoder().raw_decode(rest)[1]]
    return message


def news(message: Message) -> News | None:
    """None for a message that adds nothing."""
    if message.get("type") in _TOLD_ELSEWHERE:
        return None
    with suppress(LookupError, TypeError, ValueError):  # A known type in a shape that we do not know.
        if known := _known(message):
            return known
    return Remark(str(message.get("@message") or f"A message of the type {message.get('type')}").strip())


def tells_of_drift(message: Message) -> bool:
    return message.get("type") == "resource_drift"


def init_news(message: Message) -> Remark | None:
    """`init` tells at length what it does, and fails with a diagnostic. So only new types are news."""
    told = None if message.get("type") in (None, "init_output", "output", "log", "text") else news(message)
    return told if isinstance(told, Remark) else None


def _known(message: Message) -> News | None:
    kind, hook = message["type"], message.get("hook", {})
    if kind in _PHASES:
        address = hook["resource"]["addr"]
        return Work(_PHASES[kind], str(hook["action"]), address, float(hook.get("elapsed_seconds", 0)))
    if kind in ("action_start", "action_complete"):
        return Work("start" if kind == "action_start" else "complete", "invoke", hook["action"]["addr"])
    if kind == "refresh_start" or kind in _OPENING:
        return Lookup(hook["resource"]["addr"])
    if kind == "planned_change":
        return Intent(message["change"]["action"], message["change"]["resource"]["addr"])
    if kind == "provision_progress":
        return Remark(str(hook["output"]), hook["resource"]["addr"])
    if kind == "action_progress":
        return Remark(str(hook["message"]).strip("\r\n"), hook["action"]["addr"])
    if kind == "log" and "state" in message:
        return StateDump(message["state"])
    return None
