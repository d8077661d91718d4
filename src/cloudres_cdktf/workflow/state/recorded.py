"""Records as states and stack folders hold them, and the stacks that they list."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.outdir import RECORD_FILE
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.config.state_names import place_settings
from cloudres_cdktf.hcl.strings import quote
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.environment import portable
from cloudres_cdktf.workflow.model.records import RECORD_OUTPUT, ListedStack, StateRecord
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def record_in(outputs: Mapping[str, Any], stack: str, context: CommandContext) -> StateRecord | None:
    if RECORD_OUTPUT not in outputs:
        return None
    reset = f"{context.environment.command('terraform', stack)} -- apply"
    return StateRecord.parse(outputs[RECORD_OUTPUT], stack, reset)


def declare_record(backend: StackBackend, text: object) -> None:
    """Write the file from which Terraform takes the record, or without one remove it."""
    file = backend.stack.directory / RECORD_FILE
    if not isinstance(text, str):
        file.unlink(missing_ok=True)
        return
    value = quote(text)
    if not backend.is_hcp:  # Plain Terraform may go on in this folder with another workspace.
        value = f"terraform.workspace == {quote(backend.location.workspace)} ? {value} : null"
    replace_text(file, json.dumps({"output": {RECORD_OUTPUT: {"value": f"${{{value}}}", "sensitive": True}}}))


def listed(backend: StackBackend) -> ListedStack | None:
    """None where only Terraform can tell the place."""
    location, project = backend.location, backend.context.project.directory
    if location.name is None or not location.is_understood:
        return None
    if location.backend == "local":
        places = {
            "path": location.in_workspace(DEFAULT_WORKSPACE).file,
            "workspace_dir": location.workspaces_folder,
        }
        settings, state = (
            {key: portable(path, project) for key, path in places.items()},
            portable(location.file, project),
        )
    else:
        keys = place_settings(location.backend, location.settings) - {"conn_str"}
        given = {key: value for key, value in location.settings.items() if key in keys}
        # An address may have a password before its host, or a token in its query.
        settings, state = (
            {k: v for k, v in given.items() if not re.search("[@?]", json.dumps(v))},
            location.name,
        )
    return ListedStack(
        name=backend.stack.name,
        environment=backend.context.environment.id,
        workspace=location.workspace,
        backend=location.backend,
        settings=settings,
        state=state,
    )


def located(
    entry: ListedStack, context: CommandContext, known: Iterable[StateLocation]
) -> StateLocation | None:
    """With the credentials of one of the `known` locations. None if none of them leads to that state."""
    project = context.project
    bare = StateLocation(
        entry.backend, entry.settings, project.output / "stacks" / entry.name, entry.workspace, context.env
    )
    if entry.backend == "local":
        return bare._replace(
            settings={key: str(project.directory / path) for key, path in entry.settings.items()}
        )
    candidates = []
    for other in (each for each in known if each.backend == entry.backend):
        own = place_settings(other.backend, other.settings) - {"conn_str"}
        access = {key: value for key, value in other.settings.items() if key not in own}
        candidates.append(bare._replace(settings={**access, **entry.settings}))
    return next((each for each in (*candidates, bare) if each.name == entry.state), None)


def state_of(entry: ListedStack, context: CommandContext) -> str:
    """As `StateLocation.name` gives it in this checkout."""
    location = located(entry, context, ()) if entry.backend == "local" else None
    return (location.name if location else None) or entry.state
