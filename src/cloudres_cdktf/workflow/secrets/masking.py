"""Masking secrets where Terraform has lost track of them.

Its marks do not survive a trip through another stack's state, so those values are followed by where they
come from. In an error message, or an attribute that a provider copies from another, only their text is left.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.model.results import Hidden
from cloudres_cdktf.workflow.secrets.provenance.flow import SecretFlow
from cloudres_cdktf.workflow.secrets.provenance.marks import Marks, keys_within, part

# Shorter text turns up by chance, and masking it everywhere would garble messages and give it away.
SHORTEST = 6
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)[^/\s@]+(?=@)")


class Secrets:
    """Shared by the stacks of one operation, across threads."""

    def __init__(self) -> None:
        self.flows: dict[str, SecretFlow] = {}
        """For each stack that reads another's secrets, by its name."""
        self._known: set[str] = set()
        # By their first characters, so that a search takes no longer for thousands of secrets.
        self._lengths: dict[str, set[int]] = {}

    def derived(self, stack: str, address: str) -> Marks:
        """The parts of a block that come from another stack's secrets."""
        return self.flows[stack].marks(address) if stack in self.flows else False

    def is_derived_output(self, stack: str, name: str) -> bool:
        return bool(part(self.derived(stack, f"output.{name}"), "value"))

    def add(self, value: Any) -> None:
        for text in (text for text in _spelt(value) if len(text) >= SHORTEST):
            for spelling in (text, json.dumps(text, ensure_ascii=False)[1:-1]):
                self._known.add(spelling)
                self._lengths.setdefault(spelling[:SHORTEST], set()).add(len(spelling))

    def add_from_state(self, resources: Iterable[Mapping[str, Any]]) -> None:
        for resource in resources:
            self.add(list(marked(resource.get("values"), resource.get("sensitive_values"))))

    def censored(self, diagnostic: Diagnostic, stack: str, address: str, keys: Sequence[Any]) -> Diagnostic:
        """Without the values that Terraform would leave out had they kept their marks.

        `address` and `keys` lead to the expression that the diagnostic is about.
        """
        if stack not in self.flows:
            return diagnostic
        marks = self.derived(stack, address)
        names = [key for key in keys if isinstance(key, str)]
        if address.startswith("module.") and not names:
            call = self.derived(stack, ".".join(Address.parse(address).without_keys.split(".")[:2]))
            concerned = bool(marks or (call and diagnostic.values))
        elif names:
            concerned = part(marks, names[0]) is True or not {*keys_within(marks)}.isdisjoint(names[-1:])
            concerned = concerned or (bool(marks) and names[0] == "dynamic")
        else:
            concerned = bool(marks) and address.startswith("local.")
        if "error_message" in keys_within(marks) and re.search(
            "(condition|assertion) failed", diagnostic.summary
        ):
            return attrs.evolve(diagnostic, values=(), detail="The message is made from a secret.")
        if not concerned:
            return diagnostic

        def hide(quoted: re.Match[str]) -> str:
            return quoted[0] if quoted[0][1:-1] in diagnostic.code else Hidden.SENSITIVE.value

        return attrs.evolve(diagnostic, values=(), detail=_QUOTED.sub(hide, diagnostic.detail))

    def mask(self, text: str) -> str:
        pieces, copied = [], 0
        for start in range(len(text) - SHORTEST + 1) if self._known else ():
            lengths = self._lengths.get(text[start : start + SHORTEST])
            for length in tuple(lengths) if lengths else ():
                if start + length <= len(text) and text[start : start + length] in self._known:
                    if start >= copied:
                        pieces += [text[copied:start], Hidden.SENSITIVE.value]
                    copied = max(copied, start + length)
        return _URL_PASSWORD.sub(rf"\1{Hidden.SENSITIVE.value}", "".join(pieces) + text[copied:])


def marked(value: Any, marks: Any) -> Iterator[Any]:
    """The parts of a value that Terraform marks as sensitive."""
    if marks is True:
        yield value
    elif isinstance(marks, dict) and isinstance(value, dict):
        for key, inner in marks.items():
            yield from marked(value.get(key), inner)
    elif isinstance(marks, list) and isinstance(value, list):
        for item, inner in zip(value, marks, strict=False):
            yield from marked(item, inner)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _spelt(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _spelt(item)
    elif value is not None:
        yield str(value)
