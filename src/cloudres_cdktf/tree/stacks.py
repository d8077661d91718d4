"""One stack's configuration in memory, and the last check of any configuration."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import tokens
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.render import encode_json
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core


def synthesize_stack(stack: core.TerraformStack) -> dict[str, Any]:
    """What `App.synth` would write for the stack. It works under any App and writes nothing."""
    text = bridge.call("synthesizeStack", stack)
    refuse_mangled(stack.node.id, text)
    configuration: dict[str, Any] = json.loads(text)
    return configuration


def resolve(stack: core.TerraformStack, value: Any) -> Any:
    """The JSON that a value, with its references and structs, has in the stack."""
    with blaming(stack.node.path):
        encoded = encode_json(capture(value))
    return json.loads(bridge.call("resolveIn", stack, encoded)).get("value")


def refuse_mangled(stack_name: str, text: str) -> None:
    """Our constructs refuse a damaged token when they are given it; this catches those of other libraries."""
    if not tokens.is_mangled(text):
        return
    places = ", ".join(_mangled_places(json.loads(text), ""))
    raise SynthError(f"{stack_name}: {places}: {tokens.MANGLED_ADVICE}")


def _mangled_places(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (
                [path] if tokens.is_mangled(key) else _mangled_places(item, f"{path}.{key}".lstrip("."))
            )
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _mangled_places(item, f"{path}[{position}]")
    elif tokens.is_mangled(json.dumps(value)):
        yield path
