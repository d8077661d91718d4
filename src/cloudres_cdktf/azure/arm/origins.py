"""Follows a value in Terraform JSON to where it comes from, to see who can tell whether it is a secret."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from cloudres_cdktf.config import links
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.values.references import code_in
from cloudres_cdktf.schema.model import Body, Field

_REFERENCE = re.compile(
    r"(?P<address>(?P<type>(?:data\.|ephemeral\.)?[\w-]+)\.(?P<name>[\w-]+))"
    r"(?:\[[^\[\]]*\]|\.\*)?(?:\.(?P<attribute>[\w-]+))?"
)
_LOOP = re.compile(r"\bfor\s+([\w-]+)(?:\s*,\s*([\w-]+))?\s+in\b")


class Secrecy(IntEnum):
    PLAIN = 0
    MARKED_IF_SECRET = 1
    REMOTE_STATE = 2
    """Terraform reads these outputs without their marks."""


class Origins:
    def __init__(self, configurations: Mapping[str, Mapping[str, Any]], schemas: Mapping[str, Body]) -> None:
        """The stacks are given by path, and the schemas by how their addresses start."""
        self._schemas = schemas
        self._producers = {links.source_name(path): path for path in configurations}
        self._declared: dict[tuple[str, str], Any] = {}
        self._found: dict[tuple[str, str, str], Secrecy] = {}
        for stack, configuration in configurations.items():
            for block in blocks(configuration, "resource", "data", "variable", "output"):
                self._declared[stack, block.address] = block.body
            for block in blocks(configuration, "locals"):
                self._declared |= {(stack, f"local.{name}"): {"value": v} for name, v in block.body.items()}

    def of(self, stack: str, value: Any, for_each: Any = None) -> Secrecy:
        if isinstance(value, dict | list):
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            return max((self.of(stack, part, for_each) for part in parts), default=Secrecy.PLAIN)
        if not (isinstance(value, str) and "{" in value):
            return Secrecy.PLAIN
        template = links.plain_references(value)
        bound = {name for code in code_in(template) for names in _LOOP.findall(code) for name in names}
        found = [Secrecy.PLAIN]
        for start, calls in links.names_in(template):
            reference = _REFERENCE.match(template, start)
            if "nonsensitive" in calls:
                continue
            if "sensitive" in calls:
                found.append(Secrecy.MARKED_IF_SECRET)
            elif link := links.CROSS_STACK_REFERENCE.match(template, start):
                found.append(self._follow(self._producers.get(link[1], ""), f"output.{link[2]}", "value"))
            elif reference and reference["address"] == "each.value":
                found.append(self.of(stack, for_each))
            elif reference and reference["type"] not in {*bound, "each", "count", "path", "terraform"}:
                found.append(self._of_reference(stack, reference))
        return max(found)

    def _of_reference(self, stack: str, reference: re.Match[str]) -> Secrecy:
        type_, address = reference["type"], reference["address"]
        if type_ == "data.terraform_remote_state":
            return Secrecy.REMOTE_STATE
        if type_ == "local":
            return self._follow(stack, address, "value")
        if type_ == "var":
            variable = self._declared.get((stack, address))
            is_plain = variable is not None and not (variable.get("sensitive") or variable.get("ephemeral"))
            return Secrecy.PLAIN if is_plain else Secrecy.MARKED_IF_SECRET
        field = self._schemas[type_].fields.get(reference["attribute"]) if type_ in self._schemas else None
        if field is None or type_.startswith(("ephemeral.", "terraform_data")) or _has_secret(field):
            return Secrecy.MARKED_IF_SECRET
        if not field.settable:
            return Secrecy.PLAIN
        # An attribute keeps the marks of what it was set to.
        set_in = "dynamic" if "dynamic" in self._declared.get((stack, address), ()) else field.name
        set_to = max(self._follow(stack, address, key) for key in {field.name, set_in})
        return min(set_to, Secrecy.MARKED_IF_SECRET)

    def _follow(self, stack: str, address: str, key: str) -> Secrecy:
        if (stack, address, key) not in self._found:
            self._found[stack, address, key] = Secrecy.MARKED_IF_SECRET  # Also what a cycle ends in.
            if (body := self._declared.get((stack, address))) is not None:
                self._found[stack, address, key] = self.of(stack, body.get(key), body.get("for_each"))
        return self._found[stack, address, key]


def _has_secret(field: Field) -> bool:
    inner = field.type.innermost_body
    return field.sensitive or any(map(_has_secret, inner.fields.values() if inner else ()))
