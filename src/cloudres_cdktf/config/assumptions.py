"""How the checks of `if reference:` stand in Terraform JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.config.blocks import blocks, objects

OUTPUT_PREFIX = "assumed-true-"
_ADVICE = (
    ": Python took a reference to be true here, and its value is empty, false or null. Let Terraform "
    "choose, with Fn.coalesce or Fn.conditional. To ask whether a value was given, write `is not None`."
)


def message_for(file: str, line: int) -> str:
    return f"{file}:{line}{_ADVICE}"


def is_assumption(message: str) -> bool:
    return message.endswith(_ADVICE)


def output_that_says(message: str, configuration: Mapping[str, Any]) -> str | None:
    for block in blocks(configuration, "output"):
        if any(each.get("error_message") == message for each in objects(block.body.get("precondition"))):
            return block.address
    return None


def drop_assumptions(configuration: dict[str, Any]) -> None:
    """Takes the checks out, which change no value."""
    for block in list(blocks(configuration, "output", "resource")):
        if block.section == "output" and any(map(_is_check, objects(block.body.get("precondition")))):
            del configuration["output"][block.labels[0]]
            if not configuration["output"]:
                del configuration["output"]
        for lifecycle in objects(block.body.get("lifecycle")):
            if any(map(_is_check, conditions := objects(lifecycle.get("precondition")))):
                lifecycle["precondition"] = [each for each in conditions if not _is_check(each)]
                if not lifecycle["precondition"]:
                    del lifecycle["precondition"]
                if not lifecycle:
                    del block.body["lifecycle"]


def _is_check(condition: dict[str, Any]) -> bool:
    return is_assumption(str(condition.get("error_message")))
