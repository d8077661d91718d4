"""The outputs of many states from one run of Terraform, which needs no provider and no stack's `init`."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.state import STATE_FILE, StateLocation, reading
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.snapshots import output_values

_OF_A_STACK = ("TF_CLI_ARGS", "TF_DATA_DIR", "TF_WORKSPACE", "TF_ENCRYPTION")
_NO_STATE = "Unable to find remote state"


class StoredOutputs(NamedTuple):
    values: Mapping[str, Any]
    exists: bool = True
    """A state that does exist may still hold nothing."""


NO_STATE = StoredOutputs({}, exists=False)


def read_states(locations: Mapping[str, StateLocation], context: CommandContext) -> dict[str, StoredOutputs]:
    """A state that cannot be read is left out."""
    found = {}
    remote: dict[str, tuple[str, dict[str, Any]]] = {}
    for key, location in locations.items():
        if location.backend != "local":
            remote[f"state{len(remote)}"] = key, {**reading(location), "workspace": location.workspace}
        elif "encrypted_data" not in (state := local_states.read_state(location.file)):
            found[key] = StoredOutputs(
                output_values(state.get("outputs")), local_states.holds_anything(state)
            )
    while remote:
        outputs, errors = _apply({name: body for name, (_, body) in remote.items()}, context)
        if not errors:
            return found | {remote[name][0]: StoredOutputs(values) for name, values in outputs.items()}
        # One error keeps Terraform from storing any, so the others are read again without it.
        failures = {Address.parse(each.address or "").name: each.summary for each in errors}
        found |= {remote[name][0]: NO_STATE for name, summary in failures.items() if summary == _NO_STATE}
        remote = {name: each for name, each in remote.items() if name not in failures and "" not in failures}
    return found


def _apply(sources: Mapping[str, Any], context: CommandContext) -> tuple[dict[str, Any], list[Diagnostic]]:
    terraform = context.terraform()
    env = {name: value for name, value in terraform.env.items() if not name.startswith(_OF_A_STACK)}
    with tempfile.TemporaryDirectory(prefix="cloudres-states-") as folder:
        Path(folder, "main.tf.json").write_text(json.dumps({"data": {"terraform_remote_state": sources}}))
        # From the project's folder, where version managers and relative settings look.
        command = [f"-chdir={folder}", "apply", "-auto-approve", "-json"]
        result = attrs.evolve(terraform, env=env).run(command, cwd=context.project.directory, check=False)
        if context.interruption.requested:
            raise KeyboardInterrupt
        resources = local_states.read_state(Path(folder, STATE_FILE)).get("resources") or ()
    outputs = {each["name"]: each["instances"][0]["attributes"]["outputs"]["value"] for each in resources}
    return outputs, [each for each in result.diagnostics if each.is_error]
