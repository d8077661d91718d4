"""What a host tells the synthesizer."""

from __future__ import annotations

from typing import Any, NamedTuple

ANNOTATION_LEVELS = ("@cdktf/info", "@cdktf/warn", "@cdktf/error")


def node_id(id: str) -> str:
    """The id that a construct gets when it is given this one."""
    return str.__str__(id).replace("/", "--").replace("\n", "--")


class Survey(NamedTuple):
    """A construct and all below it. The last three list only the constructs that have any."""

    constructs: list[Any]
    """Parents before their children."""
    aspects: list[tuple[Any, list[Any]]]
    dependencies: list[tuple[Any, list[Any]]]
    annotations: list[tuple[Any, str, str]]
    """Each with its level and its message."""


class Identity(NamedTuple):
    """What the synthesizer needs to know of an element, whichever library made it."""

    address: str | None
    is_written: bool
    """False for what only has an address, such as a resource that has moved away."""
    provider: str | None
    """The name of the provider that it needs, or that it is."""


class Situation(NamedTuple):
    """Where a token is being resolved."""

    stack: Any
    may_link: bool
    """Whether a reference to another stack may add the output and the remote state that carry it."""
    in_for_expression: bool


class _Omitted:
    def __repr__(self) -> str:
        return "OMITTED"


OMITTED: Any = _Omitted()
"""No value at all, where None is Terraform's null. The key or the item that has it is left out."""
