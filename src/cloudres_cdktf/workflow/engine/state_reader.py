"""Reads states by their locations alone, which needs no provider and no stack's `init`."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, STATE_FILE, StateLocation, reading
from cloudres_cdktf.terraform import Diagnostic, Result
from cloudres_cdktf.terraform.runner import TerraformError
from cloudres_cdktf.workflow.engine.folder import workspaces_in
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import CREDENTIAL
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.secrets.masking import Secrets
from cloudres_cdktf.workflow.state import local_states
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot, output_values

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


@contextmanager
def opened_backend(
    location: StateLocation, context: CommandContext
) -> Iterator[dict[str, Callable[[], StateSnapshot]]]:
    """For each workspace, a function that pulls its whole state. What cannot be read raises."""
    if location.backend == "local":
        yield {
            each.workspace: partial(_from_file, each.file)
            for each in local_states.in_every_workspace(location)
        }
        return
    kind, settings = location.backend, dict(location.settings)
    secrets = Secrets()
    secrets.add([value for key, value in settings.items() if CREDENTIAL.search(key)])
    with tempfile.TemporaryDirectory(prefix="cloudres-states-") as folder:

        def run(command: Sequence[str], workspace: str = "") -> Result:
            # HCP Terraform has no default workspace to start in.
            workspace = workspace or (location.workspace if location.is_hcp else DEFAULT_WORKSPACE)
            result = _run(
                folder, command, context, {"TF_WORKSPACE": workspace} if location.has_workspaces else {}
            )
            if result.returncode:
                raise WorkflowError(secrets.mask(str(TerraformError(result))))
            return result

        block = {"cloud": settings} if kind == "cloud" else {"backend": {kind: settings}}
        Path(folder, "main.tf.json").write_text(json.dumps({"terraform": block}))
        run(["init", "-input=false", "-no-color"])
        names = workspaces_in(run(["workspace", "list"])) if location.has_workspaces else [DEFAULT_WORKSPACE]
        yield {name: partial(StateSnapshot.pull, partial(run, workspace=name)) for name in names}


def _from_file(file: Path) -> StateSnapshot:
    if "encrypted_data" in (state := local_states.read_state(file)):
        raise WorkflowError(f"{file} is encrypted or damaged.")
    return StateSnapshot(json.dumps(state))


def _run(folder: str, command: Sequence[str], context: CommandContext, more: Mapping[str, str]) -> Result:
    terraform = context.terraform()
    env = {name: value for name, value in terraform.env.items() if not name.startswith(_OF_A_STACK)}
    # From the project's folder, where version managers and relative settings look.
    result = attrs.evolve(terraform, env={**env, **more}).run(
        [f"-chdir={folder}", *command], cwd=context.project.directory, check=False
    )
    if context.interruption.requested:
        raise KeyboardInterrupt
    return result


def _apply(sources: Mapping[str, Any], context: CommandContext) -> tuple[dict[str, Any], list[Diagnostic]]:
    with tempfile.TemporaryDirectory(prefix="cloudres-states-") as folder:
        Path(folder, "main.tf.json").write_text(json.dumps({"data": {"terraform_remote_state": sources}}))
        result = _run(folder, ["apply", "-auto-approve", "-json"], context, {})
        resources = local_states.read_state(Path(folder, STATE_FILE)).get("resources") or ()
    outputs = {each["name"]: each["instances"][0]["attributes"]["outputs"]["value"] for each in resources}
    return outputs, [each for each in result.diagnostics if each.is_error]
