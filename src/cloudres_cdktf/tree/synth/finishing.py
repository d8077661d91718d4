"""The last steps from a stack's configuration to its text."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from cloudres_cdktf.common import reprs
from cloudres_cdktf.config.blocks import bare, blocks, objects
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.tree.synth.json_text import JsonText


def unwrap_addresses(configuration: dict[str, Any]) -> None:
    """Terraform reads these positions as addresses, not as templates."""
    for block in blocks(configuration, "resource", "data", "ephemeral", "action"):
        _unwrap(block.body, "depends_on", "provider")
        for lifecycle in objects(block.body["lifecycle"]) if "lifecycle" in block.body else ():
            _unwrap(lifecycle, "replace_triggered_by", "ignore_changes")
    for block in blocks(configuration, "module", "output"):
        _unwrap(block.body, "depends_on")
    for block in blocks(configuration, "import", "moved", "removed"):
        _unwrap(block.body, "from", "to", "provider")


def _unwrap(body: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if key in body:
            body[key] = [bare(item) for item in body[key]] if isinstance(body[key], list) else bare(body[key])


def write_required_version(configuration: dict[str, Any], minimum: tuple[int, ...]) -> None:
    """Adds the oldest Terraform that understands the stack."""
    if minimum:
        terraform = configuration.setdefault("terraform", {})
        own, given = f">= {'.'.join(map(str, minimum))}", terraform.get("required_version")
        if not given or own not in map(str.strip, given.split(",")):
            terraform["required_version"] = f"{given}, {own}" if given else own


def text_of(stack_name: str, configuration: dict[str, Any]) -> str:
    """Our constructs refuse a damaged token when they are given it; this catches those of other libraries."""
    text = JsonText(configuration)
    distinct = "\n".join(text.distinct)
    for is_damaged, advice in ((tokens.is_mangled, tokens.MANGLED_ADVICE), (reprs.holds_repr, reprs.ADVICE)):
        if is_damaged(distinct):
            raise SynthError(f"{stack_name}: {', '.join(_places(is_damaged, configuration, ''))}: {advice}")
    text.pieces.append("\n")
    return "".join(text.pieces)


def _places(is_damaged: Callable[[str], bool], value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from ([path] if is_damaged(key) else _places(is_damaged, item, f"{path}.{key}".lstrip(".")))
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _places(is_damaged, item, f"{path}[{position}]")
    elif is_damaged(json.dumps(value, ensure_ascii=False)):
        yield path
