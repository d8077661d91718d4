"""A run on HCP Terraform comes back as text for people, even with `-json`. This reads that text."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from cloudres_cdktf.terraform.diagnostics import Diagnostic
from cloudres_cdktf.terraform.messages import Message

_RUN_PAGE = re.compile(r"^https://([^/\s]+)/app/\S+/runs/(run-\w+)$", re.MULTILINE)

_COLOR = re.compile(r"\x1b\[[\d;]*m")
_STEP = re.compile(
    r'((?:[\w.-]|\[\d+\]|\[".*?"\])+)(?: \(deposed object \w+\))?: '
    r"(?:(Still )?(\w+)(?: state)?\.\.\.|(\w+) complete after)(.*)"
)
_DURATION = re.compile(r"(?:(\d+)h)?(?:(\d+)m)?(\d+)s(?: elapsed\]$| \[|$)")
_WORTH_TELLING = re.compile(r"https://|Waiting for (?!the \w+ to start)|\S+ \(\w+-exec\):|\S+: \(\w+-exec\):")
_ACTIONS = {"crea": "create", "modi": "update", "dest": "delete", "read": "read", "refr": "refresh"}
_PROBLEM = re.compile(r"^(Error|Warning): (.*)\n((?:(?!╵|\{.@|Error: |Warning: ).*\n)*)", re.MULTILINE)
_PLACE = re.compile(
    r"\s*(?:with (.+),\n\s*)?on (.+?) line (\d+)(?:, in (.+))?:\n((?: *\d+:.*\n)*)((?: +[├│].*\n)*)"
)


def _uncolored(text: str) -> str:
    return _COLOR.sub("", text)


def is_remote_log(stdout: str) -> bool:
    return "\nPreparing the remote " in stdout


def translating(on_message: Callable[[Message], None]) -> Callable[[Message], None]:
    """Passes on the steps and the run's page. The plan, the outputs and the errors are read elsewhere."""

    def follow(message: Message) -> None:
        if message.get("type") == "text":
            message = _as_message(message["@message"])
        if message.get("type") != "text" or _WORTH_TELLING.match(message["@message"]):
            on_message(message)

    return follow


def _as_message(line: str) -> dict[str, Any]:
    """The message that a local run would have streamed, or else one of the type `text`."""
    text = _uncolored(line).rstrip()
    step = _STEP.fullmatch(text)
    action = step and _ACTIONS.get((step[3] or step[4]).lower()[:4])
    if not (step and action):
        return {"type": "text", "@message": text}
    took = _DURATION.search(step[5])
    seconds = (
        sum(int(count or 0) * unit for count, unit in zip(took.groups(), (3600, 60, 1), strict=True))
        if took
        else 0
    )
    phase = "progress" if step[2] else "start" if step[3] else "complete"
    return {
        "type": "refresh_start" if action == "refresh" else f"apply_{phase}",
        "hook": {"resource": {"addr": step[1]}, "action": action, "elapsed_seconds": seconds},
    }


def logged_diagnostics(stdout: str) -> Iterator[Diagnostic]:
    text = re.sub(r"^│ ?", "", _uncolored(stdout), flags=re.MULTILINE) + "\n"
    for severity, summary, body in _PROBLEM.findall(text):
        place = _PLACE.match(body)
        if place is None:
            yield Diagnostic(severity.lower(), summary, body.strip())
            continue
        address, file, line, context, code, values = place.groups("")
        yield Diagnostic(
            severity.lower(),
            summary,
            body[place.end() :].strip(),
            address or None,
            file,
            int(line),
            context=context,
            code=code.partition(":")[2].rstrip(),
            values=tuple(re.findall(r"│ (.+)", values)),
        )


def plan_text(stdout: str) -> str:
    """What the run says of its changes, without the lines about its progress. Empty if it has none."""
    lines = _uncolored(stdout).rpartition("Waiting for the plan to start...")[2].split("\n")
    told = (_as_message(line).get("@message") for line in lines if not line.startswith('{"@'))
    text = "\n".join(line for line in told if line is not None).strip("\n")
    return "" if re.search(r"^No changes\. ", text, re.MULTILINE) else text or "See the run's page."


def bookmark(stdout: str) -> str:
    """What `-out` would have written for this run. `show` reads it, also for a run that cannot be applied."""
    page = _RUN_PAGE.search(_uncolored(stdout))
    return json.dumps({"remote_plan_format": 1, "run_id": page[2], "hostname": page[1]}) if page else ""
