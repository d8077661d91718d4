"""A state as `state pull` gives it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.terraform import Result
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT
from cloudres_cdktf.workflow.state.local_states import holds_anything

_NEXT_KEY = re.compile(r'[\s,]*"((?:[^"\\]|\\.)*)"\s*:\s*')


def output_values(outputs: Mapping[str, Any] | None) -> dict[str, Any]:
    """From the shape that a state and `output -json` have."""
    return {name: output.get("value") for name, output in (outputs or {}).items()}


class StateSnapshot:
    def __init__(self, text: str) -> None:
        self.text = text
        self.document: Mapping[str, Any] = json.loads(text.strip() or "{}")
        self.serial: int = self.document.get("serial", 0)
        self.lineage: str = self.document.get("lineage", "")
        self.elements: dict[str, list[Mapping[str, Any]]] = {}
        """The managed resources below each address that a construct can stand behind."""
        for resource in self.document.get("resources") or ():
            if resource["mode"] == "managed" and resource.get("instances"):
                address = resource.get("module") or f"{resource['type']}.{resource['name']}"
                self.elements.setdefault(element_of(address), []).append(resource)

    @classmethod
    def pull(cls, run: Callable[[list[str]], Result]) -> StateSnapshot:
        """`run` runs Terraform on the state. A failure raises `TerraformError`."""
        result = run(["state", "pull", "-no-color"])
        if result.returncode:
            raise TerraformError(result)
        if result.stdout.strip():
            result.json()
        return cls(result.stdout)

    @property
    def outputs(self) -> dict[str, Any]:
        return output_values(self.document.get("outputs"))

    def with_record(self, record: str | None) -> StateSnapshot:
        """Edited as text, since parsing would round fractions. The outputs come before any other value."""
        start = self.text.index("{", self.text.index('"outputs":'))
        entries, decoder, at = [], json.JSONDecoder(), start + 1
        while (key := _NEXT_KEY.match(self.text, at)) is not None:
            at = decoder.raw_decode(self.text, key.end())[1]
            if key[1] != RECORD_OUTPUT:
                entries.append(self.text[key.start(1) - 1 : at])
        if record is not None:
            entries.append(
                f'"{RECORD_OUTPUT}": {json.dumps({"value": record, "type": "string", "sensitive": True})}'
            )
        return StateSnapshot(f"{self.text[: start + 1]}{', '.join(entries)}{self.text[at:]}")

    @property
    def is_empty(self) -> bool:
        return not holds_anything(dict(self.document))

    def units(self, element: str) -> list[str]:
        """The addresses by which `state mv` takes it. A module's instances go one by one."""
        calls = (Address.parse(each.get("module", element)) for each in self.elements[element])
        return list(dict.fromkeys(call.element + call.key for call in calls))

    def objects(self, element: str) -> set[str]:
        """What tells its objects from any others, whatever the element is called."""
        return {
            json.dumps(
                [
                    [Address.parse(each["module"]).below, each["type"], each["name"]]
                    if "module" in each
                    else None,
                    instance.get("index_key"),
                    instance.get("deposed"),
                    (instance.get("attributes") or {}).get("id") or instance.get("attributes"),
                ],
                sort_keys=True,
            )
            for each in self.elements.get(element, ())
            for instance in each["instances"]
        }
