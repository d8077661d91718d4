"""The blocks of a stack and of the modules that `init` has installed for it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES, COMMENT, blocks
from cloudres_cdktf.config.module_files import configuration_files, read_json
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import parse_file, syntax
from cloudres_cdktf.workflow.model.stacks import Stack

Bodies = Mapping[str, list[dict[str, Any]]]
"""By address. Override files give an address several. A local has its expression under `value`."""


class InstalledModules:
    def __init__(self, stack: Stack, data_folder: Path) -> None:
        self._stack = stack
        self._record = data_folder / "modules" / "modules.json"

    def bodies(self, names: tuple[str, ...]) -> Bodies | None:
        """Of the module that these calls lead to. None if it cannot be read."""
        stack = self._stack
        try:
            if not names:
                return _by_address([stack.configuration, *map(_read, stack.neighbours)])
            folders = {
                entry["Key"]: entry["Dir"] for entry in json.loads(self._record.read_bytes())["Modules"]
            }
            return _by_address(map(_read, configuration_files(stack.directory / folders[".".join(names)])))
        except (CloudresError, OSError, ValueError, LookupError):
            return None


def _by_address(configurations: Iterable[Mapping[str, Any]]) -> Bodies:
    found: dict[str, list[dict[str, Any]]] = {}
    for configuration in configurations:
        for block in blocks(configuration, *ADDRESS_PREFIXES):
            if block.section != "locals":
                found.setdefault(block.address, []).append(block.body)
                continue
            for name in block.body.keys() - {COMMENT}:
                found.setdefault(block.address + name, []).append({"value": block.body[name]})
    return found


def _read(file: Path) -> Mapping[str, Any]:
    return read_json(file) if file.suffix == ".json" else _as_json(parse_file(file))


def _as_json(block: syntax.Block) -> dict[str, Any]:
    """Laid out as Terraform JSON, with each expression left as its node."""
    body: dict[str, Any] = {name: argument.value for name, argument in block.attributes.items()}
    for item in block.items:
        if isinstance(item, syntax.Block) and item.name not in block.attributes:
            inner = _as_json(item)
            for label in reversed(item.labels):
                inner = {label: inner}
            body.setdefault(item.name, []).append(inner)
    return body
