"""A state as `state pull` gives it, and changed copies of it for `state push`."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Callable, Collection, Mapping
from typing import Any

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.terraform import Result
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, StateRecord
from cloudres_cdktf.workflow.state.local_states import holds_anything

_VERSION = 4
_FRACTION = f"fraction-{uuid.uuid4().hex}:"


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
                self.elements.setdefault(_element(resource), []).append(resource)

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

    def with_record(self, record: StateRecord | None) -> StateSnapshot:
        document = self._editable()
        document["outputs"].pop(RECORD_OUTPUT, None)
        if record:
            document["outputs"][RECORD_OUTPUT] = {"value": record.text, "type": "string", "sensitive": True}
        return _edited(document)

    def without(self, elements: Collection[str]) -> StateSnapshot:
        document = self._editable()
        return _edited(
            document
            | {"resources": [each for each in document["resources"] if _element(each) not in elements]}
        )

    def with_objects(self, source: StateSnapshot, addresses: Mapping[str, str]) -> StateSnapshot:
        """With these resources and modules of the source, whose new addresses are given by their old ones."""

        def renamed(address: str) -> str:
            element = element_of(address)
            return addresses.get(element, element) + address.removeprefix(element)

        document = self._editable()
        arriving = [each for each in source._editable()["resources"] if _element(each) in addresses]
        for resource in arriving:
            if "module" in resource:
                resource.update(module=renamed(resource["module"]), provider=renamed(resource["provider"]))
            else:
                resource["name"] = Address.parse(addresses[_element(resource)]).name
            for instance in resource["instances"]:
                instance["dependencies"] = list(map(renamed, instance.get("dependencies") or ()))
        # The destination has no objects there, but may have a module's data sources.
        taken = set(addresses.values())
        staying = [each for each in document["resources"] if _element(each) not in taken]
        return _edited(document | {"resources": [*staying, *arriving]})

    def after(self, pulled: StateSnapshot) -> StateSnapshot:
        """With the very next serial, Terraform refuses a push if the state was written since the pull."""
        return _edited(
            self._editable() | {"serial": pulled.serial + 1, "lineage": pulled.lineage or str(uuid.uuid4())}
        )

    def _editable(self) -> dict[str, Any]:
        """A float would round a fraction, so each is kept as marked text."""
        document = json.loads(self.text.strip() or "{}", parse_float=lambda digits: _FRACTION + digits)
        if document.get("version", _VERSION) != _VERSION:
            raise WorkflowError(
                f"The state has version {document['version']}. Upgrade cloudres-cdktf to change it."
            )
        return {
            "version": _VERSION,
            **document,
            "outputs": document.get("outputs") or {},
            "resources": document.get("resources") or [],
        }

    @property
    def is_empty(self) -> bool:
        return not holds_anything(dict(self.document))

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


def _element(resource: Mapping[str, Any]) -> str:
    prefix = "" if resource["mode"] == "managed" else f"{resource['mode']}."
    return element_of(resource.get("module") or f"{prefix}{resource['type']}.{resource['name']}")


def _edited(document: Mapping[str, Any]) -> StateSnapshot:
    return StateSnapshot(re.sub(f'"{_FRACTION}([^"]*)"', r"\1", json.dumps(document, indent=2)))
