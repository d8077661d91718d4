"""What a plan already knows of the values that other stacks will read, for their previews."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.links import CROSS_STACK_OUTPUT, NULL_FLAG
from cloudres_cdktf.terraform import Result
from cloudres_cdktf.terraform.plans import ShownPlan


@attrs.frozen(repr=False)
class Forecast:
    outputs: Mapping[str, Mapping[str, Any]]
    """Each known output's `value` and `type`. As in a state, none is null."""

    @classmethod
    def of(cls, shown: ShownPlan, printed: Result) -> Forecast | None:
        """None unless the plan changes a value for other stacks."""
        if not any(name.startswith(CROSS_STACK_OUTPUT) for name in shown.outputs):
            return None
        # A float would round a fraction. Terraform reads text as a number where the type asks for one.
        known = ShownPlan.from_json(printed.json(parse_float=str)).known_outputs
        return cls(
            {
                name: {"value": output["value"], "type": output["type"]}
                for name, output in known.items()
                if output.get("value") is not None
            },
        )

    def knows(self, output: str) -> bool:
        return output in self.outputs or output + NULL_FLAG in self.outputs


def write_state(outputs: Mapping[str, Any], file: Path) -> Path:
    """Read from a state, a value keeps its type. Written as an expression, a set would become a tuple."""
    replace_text(file, json.dumps({"version": 4, "serial": 1, "outputs": outputs}), secret=True)
    return file
