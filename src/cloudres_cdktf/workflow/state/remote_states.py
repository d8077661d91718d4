"""Holds a stack's `terraform_remote_state` data sources to the states that the other stacks really have."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cloudres_cdktf.config import state
from cloudres_cdktf.config.blocks import blocks, objects
from cloudres_cdktf.config.encryption import encryption_of, opening
from cloudres_cdktf.config.files.module_files import read_configuration
from cloudres_cdktf.config.links import linked_sources
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, inputs
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def remote_states(reader: StackBackend, backends: Mapping[str, StackBackend]) -> dict[str, Any]:
    """New arguments for the data sources by which `reader` would miss another stack's state.

    The app cannot know `--backend-config`, nor where the local backend's workspaces are.
    """
    stacks = {name: backend.stack for name, backend in backends.items()}
    producers = {each.data_source: backends[each.producer] for each in inputs(reader.stack, stacks)}
    changed = {}
    for block in blocks(reader.stack.configuration, "data") if producers else ():
        producer = producers.get(block.labels[1]) if block.labels[0] == "terraform_remote_state" else None
        if producer is None or not producer.location.is_understood:
            continue
        location, workspace = producer.location, reader.location.workspace
        written = next(iter(objects(block.body.get("config"))), {})
        if producer.is_hcp:
            if (config := state.reading(location)["config"] | written) != written:
                changed[block.labels[1]] = {"config": config}
            continue
        if location.has_workspaces and location.workspace != workspace and reader.location.has_workspaces:
            raise WorkflowError(
                f"{reader.stack.name} has the workspace {workspace} selected, and reads "
                f"{producer.stack.name}, which has {location.workspace}. Name one for both with --workspace."
            )
        given = {
            **producer.overrides,
            **({} if workspace == DEFAULT_WORKSPACE else producer.added),
        }
        wanted = state.reading(location._replace(settings={**location.settings, **given}))
        read = StateLocation(
            block.body.get("backend", ""), written, reader.stack.directory, location.workspace, location.env
        )
        if read.name == producer.block.in_workspace(location.workspace).name and read.name:
            # The user may have given the reader credentials of its own.
            wanted["config"] = written | {key: wanted["config"][key] for key in given}
        same_workspace = workspace == DEFAULT_WORKSPACE or wanted.get("workspace") == block.body.get(
            "workspace"
        )
        if (wanted["backend"], wanted["config"]) != (read.backend, written) or not same_workspace:
            changed[block.labels[1]] = wanted
    return changed


def decryption_by_variable(reader: Stack, env: Mapping[str, str]) -> dict[str, Any]:
    """An override by which the stack opens the others' states, where `TF_ENCRYPTION` encrypts them all."""
    text, encryption = env.get("TF_ENCRYPTION", "").strip(), {}
    if text and "remote_state_data_sources" not in text + json.dumps(encryption_of(reader.configuration)):
        with suppress(CloudresError):  # OpenTofu reports it, and without quoting a passphrase.
            encryption = read_configuration(Path("env.json" if text[0] == "{" else "env"), text.encode())
    added = opening(encryption, linked_sources(reader.configuration))
    return {"terraform": {"encryption": added}} if added else {}
