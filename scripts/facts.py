"""The form in which `providers/` keeps a schema: a line for each field, and no descriptions.

`make bindings` generates the shipped bindings from `providers/NAME/facts.json`, and a test fails when the
two differ. These commands record the file, from Terraform or from the output of `providers schema -json`:

    make facts ARGS="google --version 6.14.0"
    make facts ARGS="acme --dump schema.json --source example/acme --version 1.2.3 --constraint '~> 1.2'"

`--only GLOB` keeps only the types that match. The key `taken` then lists the class names of the others, so
that the kept ones are named as in the whole provider. A line has a field's dotted path, its type and its
flags:

    "gke": "list block max_items=1",
    "gke.cluster": "string optional",
    "conditions": "list object computed",
    "retry": "single nested optional",
    "(itself)": "deprecated"

For a version of which there is no dump, `corrections.json` has a list of patches, applied in order. A patch
adds or replaces lines, and null removes a type, or a field with its children. `why` is a comment.

    {"why": "...", "version": "1.3.0", "resource": {"acme_server": {"ttl": "number optional", "zone": null}}}

`providers/azure/cloud_hsm_cluster.json` holds the definitions of the shipped cluster, and the names that it
keeps from earlier releases. `python -m scripts.azure_facts cloud_hsm_cluster 2.9.0` records it.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import SECTIONS, Json, read_provider
from cloudres_cdktf.schema.model import ProviderModel

FACTS_FILE = "facts.json"
CORRECTIONS_FILE = "corrections.json"

_BLOCK_KINDS = ("resource", "data", "ephemeral", "action")
_ITSELF = "(itself)"
_COLLECTIONS = ("list", "set", "map")
_PRIMITIVES = ("string", "number", "bool", "dynamic")
_FLAGS = (
    *("required", "optional", "computed", "sensitive", "deprecated", "write_only"),
    *("required_for_import", "optional_for_import"),
)
_LIMITS = ("min_items", "max_items")

Lines = Mapping[str, str]
"""A field's dotted path, and words for its type and flags."""


@attrs.frozen
class Facts:
    name: str
    source: str
    version: str
    constraint: str
    only: tuple[str, ...]
    """Globs of the types that were kept. Empty for the whole provider."""
    taken: tuple[str, ...]
    """Class names that belong to types that were left out."""
    schema: Json
    """As one entry of `provider_schemas` in Terraform's dump."""

    def provider(self) -> ProviderModel:
        return read_provider(self.schema, name=self.name, source=self.source, version=self.version)


def read_facts(folder: Path) -> Facts:
    """Reads one provider's folder, with its corrections applied."""
    facts = _read(folder / FACTS_FILE)
    if (folder / CORRECTIONS_FILE).exists():
        for correction in _read(folder / CORRECTIONS_FILE):
            _correct(facts, correction)
    schema: dict[str, Any] = {"provider": {"version": 0, "block": _block(facts["provider"])}}
    for kind in _BLOCK_KINDS:
        schema[SECTIONS[kind]] = {
            type_: {"version": 0, "block": _block(lines)} for type_, lines in sorted(facts[kind].items())
        }
    schema[SECTIONS["identity"]] = {
        type_: {"version": 0, **_block(lines)} for type_, lines in facts["identity"].items()
    }
    schema["functions"] = facts["functions"]
    return Facts(
        folder.name,
        facts["source"],
        facts["version"],
        facts["constraint"],
        tuple(facts["only"]),
        tuple(facts["taken"]),
        schema,
    )


def facts_text(facts: Facts) -> str:
    """What `FACTS_FILE` holds."""
    schema = facts.schema
    document: dict[str, Any] = {
        key: getattr(facts, key) for key in ("source", "version", "constraint", "only", "taken")
    }
    document["provider"] = _type_lines(schema.get("provider", {}).get("block", {}))
    for kind in _BLOCK_KINDS:
        entries = schema.get(SECTIONS[kind], {})
        document[kind] = {key: _type_lines(entry["block"]) for key, entry in entries.items()}
    identities = schema.get(SECTIONS["identity"], {})
    document["identity"] = {key: _type_lines(entry) for key, entry in identities.items()}
    document["functions"] = {key: _signature(entry) for key, entry in schema.get("functions", {}).items()}
    return json.dumps(document, indent=2) + "\n"


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CloudresError(f"Cannot read {path}: {error}") from error


def _correct(facts: dict[str, Any], correction: Json, place: str = "") -> None:
    """Merges as a JSON merge patch does: null removes."""
    for key, value in correction.items():
        if not place and key == "why":
            continue
        if key not in facts and (value is None or not place):
            raise CloudresError(f"A correction names {place}{key}, which the facts do not have.")
        if value is None:
            for path in [path for path in facts if path == key or path.startswith(f"{key}.")]:
                del facts[path]
        elif isinstance(value, dict):
            _correct(facts.setdefault(key, {}), value, f"{place}{key}.")
        else:
            facts[key] = value


def _signature(function: Json) -> Json:
    def parameter(entry: Json) -> Json:
        return {key: entry[key] for key in ("name", "type", "is_nullable") if key in entry}

    signature = {
        "parameters": [parameter(entry) for entry in function.get("parameters", ())],
        "return_type": function["return_type"],
    }
    if variadic := function.get("variadic_parameter"):
        signature["variadic_parameter"] = parameter(variadic)
    return signature


def _type_lines(block: Json) -> Lines:
    itself = {_ITSELF: "deprecated"} if block.get("deprecated") else {}
    return itself | dict(sorted(_block_lines(block, "")))


def _block_lines(block: Json, prefix: str) -> Iterator[tuple[str, str]]:
    for name, attribute in block.get("attributes", {}).items():
        path = _path(prefix, name)
        if nested := attribute.get("nested_type"):
            yield path, " ".join([nested["nesting_mode"], "nested", *_marks({**attribute, **nested})])
            yield from _block_lines(nested, f"{path}.")
        else:
            yield from _value_lines(attribute["type"], path, _marks(attribute))
    for name, nested in block.get("block_types", {}).items():
        path, inner = _path(prefix, name), nested.get("block", {})
        yield path, " ".join([nested["nesting_mode"], "block", *_marks({**nested, **inner})])
        yield from _block_lines(inner, f"{path}.")


def _value_lines(type_: Any, path: str, marks: list[str]) -> Iterator[tuple[str, str]]:
    words = []
    while type_[0] in _COLLECTIONS:
        words.append(type_[0])
        type_ = type_[1]
    kind, members = (type_, {}) if isinstance(type_, str) else type_[:2]
    yield path, " ".join([*words, kind, *marks])
    for name, member in enumerate(members) if kind == "tuple" else members.items():
        yield from _value_lines(member, _path(f"{path}.", str(name)), [])


def _path(prefix: str, name: str) -> str:
    if "." in name or not name:
        raise CloudresError(f"The facts cannot hold a field named {name!r}: they join names with dots.")
    return prefix + name


def _marks(entry: Json) -> list[str]:
    flags = [flag for flag in _FLAGS if entry.get(flag)]
    return flags + [f"{limit}={entry[limit]}" for limit in _LIMITS if entry.get(limit)]


@attrs.define
class _Node:
    path: str
    words: list[str]
    children: dict[str, _Node] = attrs.Factory(dict)


def _block(lines: Lines) -> dict[str, Any]:
    nodes = {"": _Node("", [])}
    for path in sorted(lines.keys() - {_ITSELF}):
        parent, _, name = path.rpartition(".")
        if parent not in nodes:
            raise CloudresError(f"The facts have the field {path}, but no {parent}.")
        nodes[path] = nodes[parent].children[name] = _Node(path, lines[path].split())
    return _members(nodes[""]) | ({"deprecated": True} if _ITSELF in lines else {})


def _members(parent: _Node) -> dict[str, Any]:
    block: dict[str, Any] = {}
    for name, node in parent.children.items():
        match node.words:
            case [mode, "block", *marks]:
                flags, limits = _read_marks(node, marks)
                entry = {"nesting_mode": mode, "block": _members(node) | flags, **limits}
                block.setdefault("block_types", {})[name] = entry
            case [mode, "nested", *marks]:
                flags, limits = _read_marks(node, marks)
                entry = {"nested_type": {"nesting_mode": mode, **_members(node), **limits}, **flags}
                block.setdefault("attributes", {})[name] = entry
            case words:
                type_, marks = _value_type(node, words)
                block.setdefault("attributes", {})[name] = {"type": type_, **_read_marks(node, marks)[0]}
    return block


def _value_type(node: _Node, words: list[str]) -> tuple[Any, list[str]]:
    """The type, and the words after it."""
    match words:
        case [kind, *rest] if kind in _COLLECTIONS:
            element, marks = _value_type(node, rest)
            return [kind, element], marks
        case [kind, *marks] if kind in _PRIMITIVES and not node.children:
            return kind, marks
        case ["object" | "tuple" as kind, *marks]:
            members = {name: _value_type(child, child.words)[0] for name, child in node.children.items()}
            return [
                kind,
                members if kind == "object" else [members[i] for i in sorted(members, key=int)],
            ], marks
    raise CloudresError(f"The facts give {node.path} a type that cannot be read: {' '.join(node.words)}.")


def _read_marks(node: _Node, marks: list[str]) -> tuple[dict[str, bool], dict[str, int]]:
    flags, limits = {}, {}
    for mark in marks:
        limit, _, number = mark.partition("=")
        if mark in _FLAGS:
            flags[mark] = True
        elif limit in _LIMITS and number.isdecimal():
            limits[limit] = int(number)
        else:
            raise CloudresError(f"The facts give {node.path} an unknown flag: {mark}.")
    return flags, limits
