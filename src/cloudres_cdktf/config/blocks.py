"""The one model of Terraform JSON: its top-level sections, the blocks in them, and their addresses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cloudres_cdktf.errors import CloudresError

COMMENT = "//"

LABEL_COUNTS = {
    **dict.fromkeys(("resource", "data", "ephemeral", "action"), 2),
    **dict.fromkeys(("provider", "variable", "module", "output", "check"), 1),
    **dict.fromkeys(("terraform", "locals", "import", "moved", "removed"), 0),
}

# Sections that are missing here have no addresses.
ADDRESS_PREFIXES = {
    "resource": "",
    "data": "data.",
    "ephemeral": "ephemeral.",
    "action": "action.",
    "module": "module.",
    "variable": "var.",
    "locals": "local.",
    "output": "output.",
    "check": "check.",
    "provider": "provider.",
}


class BlockError(CloudresError):
    """Gathers the names that lead to the fault as it rises."""

    def __init__(self, message: str, *names: str) -> None:
        super().__init__(message)
        self.names = list(names)


class ConfigBlock(NamedTuple):
    section: str
    labels: tuple[str, ...]
    body: dict[str, Any]
    """The configuration's own dict, so a change to it changes the configuration."""

    @property
    def address(self) -> str:
        """Such as `random_pet.a`, `data.x.y`, `var.v` or `provider.google.alias`."""
        alias = [self.body["alias"]] if self.section == "provider" and self.body.get("alias") else []
        return ADDRESS_PREFIXES[self.section] + ".".join([*self.labels, *alias])


def objects(value: Any) -> list[dict[str, Any]]:
    """Terraform JSON takes a list of objects wherever it takes one."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def dynamic_blocks(body: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each `dynamic` block in a body, with the name of the blocks that it makes."""
    found = instances(body.get("dynamic"), 1, strict=False)
    return ((name, loop) for (name,), loop in found if "for_each" in loop)


def instances(
    value: Any, label_count: int, labels: tuple[str, ...] = (), *, strict: bool = True
) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The labels and body of each block that a property stands for: objects by label, any of them in arrays.

    What is not an object raises `BlockError`, or without `strict` is passed over.
    """
    if value is None:
        return
    for item in value if isinstance(value, (list, tuple)) else (value,):
        if not isinstance(item, (dict, Mapping)):
            if not strict:
                continue
            if item is not None:
                raise BlockError(
                    "A block takes an object or a list of objects. To make blocks from an expression, "
                    "use a `dynamic` block.",
                    *labels,
                )
            item = {}
        if len(labels) == label_count:
            yield labels, item
        else:
            for label, inner in item.items():
                if label == COMMENT and not strict:
                    continue
                if type(inner) is dict and len(labels) + 1 == label_count:
                    yield (*labels, label), inner
                else:
                    yield from instances(inner, label_count, (*labels, label), strict=strict)


def blocks(configuration: Mapping[str, Any], *sections: str, strict: bool = False) -> Iterator[ConfigBlock]:
    """The blocks of these sections. A check's own data sources count as `data`."""
    for section in sections:
        for labels, body in instances(configuration.get(section), LABEL_COUNTS[section], strict=strict):
            yield ConfigBlock(section, labels, body)
        if section == "data" and "check" in configuration:
            for check in blocks(configuration, "check", strict=strict):
                yield from blocks(check.body, "data", strict=strict)


def construct_path(body: Mapping[str, Any]) -> str | None:
    """The path of the construct that made a block, which synthesis notes in its comment."""
    comment = body.get(COMMENT)
    metadata = comment.get("metadata") if isinstance(comment, Mapping) else None
    path = metadata.get("path") if isinstance(metadata, Mapping) else None
    return path if isinstance(path, str) else None


def required_provider(configuration: Mapping[str, Any], name: str) -> tuple[str, str]:
    """The source and the version constraint that a provider's local name stands for."""
    for settings in blocks(configuration, "terraform"):
        for required in objects(settings.body.get("required_providers")):
            entry = required.get(name)
            if isinstance(entry, Mapping):
                return entry.get("source") or f"hashicorp/{name}", entry.get("version") or ""
            if isinstance(entry, str):
                return f"hashicorp/{name}", entry
    return "terraform.io/builtin/terraform" if name == "terraform" else f"hashicorp/{name}", ""


def bare(written: Any) -> Any:
    """An address as Terraform wants it where it takes no `${ }`, as in `depends_on`."""
    is_reference = isinstance(written, str) and written.startswith("${") and written.endswith("}")
    return written[2:-1] if is_reference and "{" not in written[2:-1] else written
