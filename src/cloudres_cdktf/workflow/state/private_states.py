"""Gives the stacks of a throwaway synthesis states that no real deployment has."""

from __future__ import annotations

import copy
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.blocks import blocks, objects
from cloudres_cdktf.config.links import CROSS_STACK_INPUT
from cloudres_cdktf.config.manifest import rename_files
from cloudres_cdktf.config.state import declared_backend, default_backend, remote_state
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, import_target, inputs


def state_file(output: Path, stack: str) -> Path:
    return Path(default_backend(stack, output)["path"])


def make_private(stacks: Sequence[Stack], output: Path) -> None:
    """Rewrites each stack in `output`, with its state in that folder and without `prevent_destroy`."""
    by_name = {stack.name: stack for stack in stacks}
    for stack in stacks:
        if any(map(declared_backend, stack.neighbours.values())):
            raise WorkflowError(
                f"{stack.name} has a backend in a file of its own, which a test cannot replace."
            )
        configuration: dict[str, Any] = copy.deepcopy(dict(stack.configuration))
        sections = objects(configuration.setdefault("terraform", {}))
        for section in sections:
            section.pop("backend", None)
            section.pop("cloud", None)
        sections[0].update(_backend(output, stack.name))
        producers = {each.data_source: each.producer for each in inputs(stack, by_name)}
        for block in blocks(configuration, "data"):
            if (name := block.labels[1]).startswith(CROSS_STACK_INPUT):
                if name not in producers:
                    raise WorkflowError(f"{stack.name} reads {name}, and no stack of the app is behind that.")
                producer = {"terraform": _backend(output, producers[name])}
                block.body.update(remote_state(producer, by_name[producers[name]].directory))
        for block in blocks(configuration, "resource"):
            for lifecycle in objects(block.body.get("lifecycle")):
                lifecycle.pop("prevent_destroy", None)
        _replace(stack, configuration, output)


def refuse_imports(stack: Stack) -> None:
    for block in stack.all_blocks("import"):
        raise WorkflowError(
            f"{stack.name} imports {import_target(block.body)}, and a test would destroy that real object. "
            "Leave the import out where the test's context says so."
        )


def _backend(output: Path, stack: str) -> dict[str, Any]:
    return {"backend": {"local": default_backend(stack, output)}}


def _replace(stack: Stack, configuration: dict[str, Any], output: Path) -> None:
    file = stack.configuration_file
    if stack.is_hcl:
        for stale in (file, *(stack.directory / name for name in outdir.HCL_COMPANIONS)):
            stale.unlink(missing_ok=True)
        file = file.with_suffix(".tf.json")
        rename_files(output, {stack.name: (file.relative_to(output),) * 2})
    replace_text(file, json.dumps(configuration, indent=2))
