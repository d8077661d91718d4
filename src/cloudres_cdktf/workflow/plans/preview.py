"""A throwaway copy of a stack, for planning what Terraform cannot plan as it stands."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import objects
from cloudres_cdktf.config.links import CROSS_STACK_REFERENCE, with_references_replaced
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE, StateLocation
from cloudres_cdktf.hcl.strings import quote
from cloudres_cdktf.workflow.model.stacks import Stack, StackInput

# timestamp() is unknown until apply, and jsondecode() of an unknown could be of any type.
_UNKNOWN = "jsondecode(timestamp())"
# Terraform applies overrides in the order of their names.
_LAST_OVERRIDE = "zz_preview_override.tf.json"


@contextmanager
def preview(
    stack: Stack,
    unknown: Collection[StackInput],
    without_imports: Collection[Mapping[str, Any]],
    states: Mapping[str, Path] | None = None,
) -> Iterator[Stack]:
    """The copy lies beside the stack and links to its files, so that relative paths lead to the same.

    `states` has, by data source, a file to read in place of the other stack's state.
    """
    pending = {(each.data_source, each.output) for each in unknown}

    configuration = with_references_replaced(stack.configuration, pending, _UNKNOWN)
    text = json.dumps(configuration)
    # The other stack may have no state to read yet.
    unread = {each.data_source for each in unknown} - {
        name for name, _ in CROSS_STACK_REFERENCE.findall(text)
    }
    for data in objects(configuration.get("data")) if unread else ():
        for named in objects(data.get("terraform_remote_state")):
            for name in unread:
                named.pop(name, None)
        if not data.get("terraform_remote_state"):
            data.pop("terraform_remote_state", None)
    configuration["import"] = [
        block for block in objects(configuration.get("import")) if block not in without_imports
    ]
    for section in ("data", "import"):
        if not configuration.get(section):
            configuration.pop(section, None)

    is_uploaded = StateLocation.of(configuration, stack.directory, {}).is_hcp
    with linked_copy(stack.directory, but=stack.configuration_file.name, is_uploaded=is_uploaded) as folder:
        file = Path(folder, "preview.tf.json")
        file.write_text(json.dumps(configuration, indent=2), encoding="utf-8")
        if states:
            Path(folder, _LAST_OVERRIDE).write_text(json.dumps(_reading(states)), encoding="utf-8")
        yield stack.read_again(file)


@contextmanager
def linked_copy(directory: Path, *, but: str, is_uploaded: bool = False) -> Iterator[Path]:
    """A folder beside the stack's, with a link to each of its entries but one."""
    with tempfile.TemporaryDirectory(prefix=".preview-", dir=directory.parent) as folder:
        for entry in directory.iterdir():
            if is_uploaded and entry.name == ".terraform":  # As a link, it would be part of the upload.
                Path(folder, entry.name).mkdir()
                for inner in entry.iterdir():
                    _link(inner, Path(folder, entry.name, inner.name))
            elif entry.name != but:
                _link(entry, Path(folder, entry.name))
        yield Path(folder)


def _reading(states: Mapping[str, Path]) -> dict[str, Any]:
    bodies = {
        name: {
            "backend": "local",
            "workspace": DEFAULT_WORKSPACE,
            "config": {"path": f"${{{quote(str(file))}}}"},
        }
        for name, file in states.items()
    }
    return {"data": {"terraform_remote_state": bodies}}


def _link(original: Path, link: Path) -> None:
    try:
        link.symlink_to(original, target_is_directory=original.is_dir())
    except OSError:  # On Windows a link takes a privilege.
        (shutil.copytree if original.is_dir() else shutil.copy2)(original, link)
