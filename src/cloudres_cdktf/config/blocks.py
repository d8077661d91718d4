"""The one model of Terraform JSON: its top-level sections, the blocks in them, and their addresses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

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


def blocks(configuration: Mapping[str, Any], *sections: str) -> Iterator[ConfigBlock]:
    """The blocks of these sections. A check's own data sources count as `data`."""
    for section in sections:
        found: list[tuple[tuple[str, ...], dict[str, Any]]] = [
            ((), item) for item in objects(configuration.get(section))
        ]
        for _ in range(LABEL_COUNTS[section]):
            found = [
                ((*labels, label), inner)
                for labels, item in found
                for label, value in item.items()
                if label != COMMENT
                for inner in objects(value)
            ]
        yield from (ConfigBlock(section, labels, body) for labels, body in found)
        if section == "data" and "check" in configuration:
            for check in blocks(configuration, "check"):
                yield from blocks(check.body, "data")


def bare(written: Any) -> Any:
    """An address as Terraform wants it where it takes no `${ }`, as in `depends_on`."""
    is_reference = isinstance(written, str) and written.startswith("${") and written.endswith("}")
    return written[2:-1] if is_reference and "{" not in written[2:-1] else written
