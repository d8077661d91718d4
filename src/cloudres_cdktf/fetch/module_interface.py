"""The variables and outputs of a Terraform module, read from its files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import BlockError, blocks
from cloudres_cdktf.config.files.module_files import is_override, read_json
from cloudres_cdktf.config.values.type_constraints import parse_type, read_type
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import (
    NotConstantError,
    SourceError,
    constant,
    parse_file,
)
from cloudres_cdktf.schema.model import DYNAMIC, Body, Field

_Settings = dict[str, Any]
"""A block's arguments: plain values, and a `Type` under `type`."""


@attrs.frozen
class ModuleInterface:
    variables: Body
    outputs: Mapping[str, str]
    """Descriptions by name."""


def read_interface(files: list[Path]) -> ModuleInterface:
    """Override files must come last."""
    found: dict[str, dict[str, _Settings]] = {"variable": {}, "output": {}}
    for file in files:
        for kind, name, settings in _json_blocks(file) if file.suffix == ".json" else _native_blocks(file):
            if name in found[kind] and not is_override(file):
                raise CloudresError(f'{file} declares the {kind} "{name}", which the module already has.')
            found[kind].setdefault(name, {}).update(settings)
    return ModuleInterface(
        Body({name: _field(name, settings) for name, settings in sorted(found["variable"].items())}),
        {name: str(settings.get("description") or "") for name, settings in sorted(found["output"].items())},
    )


def _field(name: str, settings: _Settings) -> Field:
    return Field(
        name,
        settings.get("type", DYNAMIC),
        required="default" not in settings,
        optional="default" in settings,
        sensitive=settings.get("sensitive") in (True, "true"),
        deprecated=bool(settings.get("deprecated")),
        description=str(settings.get("description") or ""),
    )


def _native_blocks(file: Path) -> Iterator[tuple[str, str, _Settings]]:
    root = parse_file(file)
    for block in root.blocks("variable") + root.blocks("output"):
        if len(block.labels) != 1:
            raise SourceError(block.span, f"A {block.name} block takes one name.")
        settings: _Settings = {}
        for name, attribute in block.attributes.items():
            if name == "type" and block.name == "variable":
                settings[name] = read_type(attribute.value)
            elif name == "default":
                settings[name] = None
            elif name in ("description", "sensitive", "deprecated"):
                try:
                    settings[name] = constant(attribute.value)
                except NotConstantError:
                    continue  # These only inform the docstring.
        yield block.name, block.labels[0], settings


def _json_blocks(file: Path) -> Iterator[tuple[str, str, _Settings]]:
    try:
        found = list(blocks(read_json(file), "variable", "output", strict=True))
    except BlockError:
        raise CloudresError(f"{file} has a plain value where Terraform expects an object.") from None
    for kind, (name,), settings in found:
        if kind == "variable" and "type" in settings:
            settings["type"] = parse_type(str(settings["type"]), f'{file}, variable "{name}"')
        yield kind, name, settings
