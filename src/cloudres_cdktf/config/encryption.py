"""OpenTofu's state encryption, which a reader of another stack's state has to be told of."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from cloudres_cdktf.config.blocks import bare, blocks, instances, objects
from cloudres_cdktf.errors import SynthError

_SOURCES = "remote_state_data_sources"


def encryption_of(configuration: Mapping[str, Any]) -> dict[str, Any]:
    found = (
        each for block in blocks(configuration, "terraform") for each in objects(block.body.get("encryption"))
    )
    return next(found, {})


def opening(encryption: Mapping[str, Any], sources: Iterable[str]) -> dict[str, Any]:
    """The part of an `encryption` block by which these data sources open a state written under it."""
    state = next(iter(objects(encryption.get("state"))), {})
    methods = {"method": bare(state["method"])} if "method" in state else {}
    for fallback in objects(state.get("fallback"))[:1]:
        methods["fallback"] = {"method": bare(fallback.get("method"))}
    named = dict.fromkeys(sources, methods) if methods else {}
    return {_SOURCES: {"remote_state_data_source": named}} if named else {}


def share_keys(producer: Mapping[str, Any], reader: dict[str, Any], source: str, stack: str) -> None:
    """Let `reader` open the state of `producer` through this data source, unless it says how itself."""
    theirs, ours = encryption_of(producer), encryption_of(reader)
    added = opening(theirs, [source]).get(_SOURCES)
    named = next(iter(objects(ours.get(_SOURCES))), {})
    if not added or "default" in named or source in json.dumps(named):
        return
    if not ours:
        ours = objects(reader.setdefault("terraform", {}))[0]["encryption"] = {}
    for section in ("key_provider", "method"):
        own = dict(instances(ours.get(section), 2, strict=False))
        for (kind, name), body in instances(theirs.get(section), 2, strict=False):
            if (kind, name) not in own:
                ours[section] = [*objects(ours.get(section)), {kind: {name: body}}]
            elif own[kind, name] != body:
                raise SynthError(
                    f"{stack} reads a stack that sets up {section}.{kind}.{name} of its encryption "
                    "differently. Give each its own name."
                )
    entries = [*objects(named.get("remote_state_data_source")), added["remote_state_data_source"]]
    ours[_SOURCES] = {**named, "remote_state_data_source": entries}
    wanted = set(re.findall(r"\bvar\.([\w-]+)", json.dumps(theirs)))
    wanted -= {block.labels[0] for block in blocks(reader, "variable")}
    for block in blocks(producer, "variable"):
        if block.labels[0] in wanted:
            objects(reader.setdefault("variable", {}))[0][block.labels[0]] = block.body
