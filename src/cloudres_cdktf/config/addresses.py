"""The one reader of Terraform's addresses, such as `module.net["a"].aws_subnet.private[0]`."""

from __future__ import annotations

import re
from typing import NamedTuple

from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES

_KEY = r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]'
_ADDRESS = re.compile(rf"((?:(?:data|ephemeral|action)\.)?[\w-]+\.[\w-]+)({_KEY})?(.*)", re.DOTALL)
_ENDING_IN_A_KEY = re.compile(rf"(.*?)({_KEY})?", re.DOTALL)
_SECTIONS = {prefix.rstrip("."): section for section, prefix in ADDRESS_PREFIXES.items()}


class Address(NamedTuple):
    element: str
    """What a construct stands behind, such as `module.net`."""
    key: str = ""
    """Of one of its instances, with the brackets."""
    rest: str = ""
    """What follows: an attribute, or an address within the module. It starts with its dot."""

    @classmethod
    def parse(cls, text: str) -> Address:
        match = _ADDRESS.fullmatch(text)
        return cls(match[1], match[2] or "", match[3]) if match else cls(text)

    @property
    def type(self) -> str:
        """A resource's type, or the word that any other address starts with."""
        return self.element.partition(".")[0]

    @property
    def name(self) -> str:
        return self.element.rpartition(".")[2]

    @property
    def section(self) -> str:
        """Of the configuration, such as `resource`, `data` or `module`."""
        return _SECTIONS.get(self.type, "resource")

    @property
    def below(self) -> str:
        """All that follows the element."""
        return self.key + self.rest

    @property
    def steps(self) -> tuple[Address, ...]:
        """The module calls on the way, and last the block that is meant."""
        inner = self.section == "module" and self.rest.startswith(".") and Address.parse(self.rest[1:])
        return (self._replace(rest=""), *inner.steps) if inner and "." in inner.element else (self,)

    @property
    def without_keys(self) -> str:
        return ".".join(step.element for step in self.steps)


def element_of(address: str) -> str:
    return Address.parse(address).element


def split_key(text: str) -> tuple[str, str]:
    """`db/copy[1]` gives `db/copy` and `[1]`."""
    match = _ENDING_IN_A_KEY.fullmatch(text)
    assert match
    return match[1], match[2] or ""
