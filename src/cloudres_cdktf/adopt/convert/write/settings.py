"""Writes the `terraform` block: the backend, and the versions that are required."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.values import api
from cloudres_cdktf.adopt.convert.files.origin import STATE_FILE, WORKSPACES, Origin
from cloudres_cdktf.adopt.convert.source.backends import has_class
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.providers import Providers
from cloudres_cdktf.adopt.convert.write.arguments import bare, plain, refuse_others
from cloudres_cdktf.config.context import FOLDER_DEPTH
from cloudres_cdktf.hcl_syntax import SourceError, constant, syntax

FOLDER = py.Name("SOURCE")
"""The app's constant for the folder that the configuration came from."""

_SELF = py.Name("self")


def backend_of(blocks: Sequence[syntax.Block]) -> syntax.Block | None:
    found = [inner for block in blocks for name in ("backend", "cloud") for inner in block.blocks(name)]
    if len(found) > 1:
        raise SourceError(found[1].span, f"A backend is also declared at {found[0].span.place}.")
    return found[0] if found else None


def folder_depth(depth: int) -> py.Code:
    call = py.Call(
        py.Dotted(py.Dotted(_SELF, "node"), "set_context"), [py.text(FOLDER_DEPTH), py.data(depth)]
    )
    return py.Commented(call, [" Room above the stack's folder, for the copies whose paths start with `..`."])


def local_backend(block: syntax.Block | None, origin: Origin) -> py.Code | None:
    """Points at the state where it is now, if there is any."""
    workspaces = origin.has_state and (origin.folder / WORKSPACES).is_dir()
    if not (block or workspaces or (origin.has_state and (origin.folder / STATE_FILE).exists())):
        return None
    paths = {"path": STATE_FILE} | ({"workspace_dir": WORKSPACES} if workspaces else {})
    if block:
        refuse_others(block, ("path", "workspace_dir"))
        paths["path"] = origin.initialized_state or STATE_FILE
        paths |= {name: str(constant(attribute.value)) for name, attribute in block.attributes.items()}
    return py.Call(api("LocalBackend"), [_SELF], {name: _in_folder(path) for name, path in paths.items()})


def _in_folder(path: str) -> py.Code:
    if os.path.isabs(path):
        return py.text(path)
    return py.Call(py.Name("str"), [py.Infix("/", [FOLDER, py.text(path)])])


def other_backend(block: syntax.Block) -> py.Code:
    if block.name == "cloud":
        return _override("cloud", _body(block))
    if len(block.labels) != 1:
        raise SourceError(block.span, "A `backend` block takes one label, its type.")
    given = block.attributes
    if len(given) == len(block.items) and has_class(block.labels[0], {n: a.value for n, a in given.items()}):
        keywords = {name: commented(attribute, plain(attribute.value)) for name, attribute in given.items()}
        return py.Call(api(f"{block.labels[0].title()}Backend"), [_SELF], keywords, tall=len(keywords) > 2)
    return _override("backend", py.Dict({block.labels[0]: _body(block)}))


def requirements(
    blocks: Sequence[syntax.Block], providers: Providers, declared: set[str]
) -> Iterator[py.Code]:
    """All but the backend. `declared` has the providers whose constructs state their own requirement."""
    for block in blocks:
        refuse_others(
            block,
            ("required_version", "experiments"),
            ("required_providers", "backend", "cloud", "provider_meta"),
        )
        if experiments := block.attributes.get("experiments"):
            yield _override("experiments", py.List([bare(e.children[0]) for e in experiments.value.children]))
        for meta in block.blocks("provider_meta"):
            yield _override(".".join(["provider_meta", *meta.labels]), _body(meta))
    versions = [
        block.attributes["required_version"] for block in blocks if "required_version" in block.attributes
    ]
    if versions:
        yield _override("required_version", py.text(", ".join(str(constant(v.value)) for v in versions)))
    for name, usage in providers.usages.items():
        if name not in declared or (usage.caller and providers.written_name(name) != name):
            entry = {"source": usage.source} | ({"version": usage.constraint} if usage.constraint else {})
            yield _override(f"required_providers.{name}", py.data(entry))


def _override(path: str, value: py.Code) -> py.Code:
    return py.Call(py.Dotted(_SELF, "add_override"), [py.text(f"terraform.{path}"), value])


def _body(block: syntax.Block) -> py.Code:
    items = {}
    for item in block.items:
        if item.name in items or (isinstance(item, syntax.Block) and item.labels):
            raise SourceError(item.span, f"Cannot convert this `{item.name}` block of `{block.name}`.")
        items[item.name] = commented(
            item, _body(item) if isinstance(item, syntax.Block) else plain(item.value)
        )
    return py.Dict(items)
