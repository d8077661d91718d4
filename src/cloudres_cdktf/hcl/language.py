"""The blocks that Terraform and OpenTofu define themselves, and how their JSON syntax reads each string."""

from __future__ import annotations

import enum
import functools
from collections.abc import Mapping

import attrs


class Reading(enum.Enum):
    TEMPLATE = enum.auto()
    CONSTANT = enum.auto()
    """Plain text, `${` included."""
    EARLY = enum.auto()
    """Plain text to Terraform, and a template that OpenTofu evaluates before it plans."""
    REFERENCE = enum.auto()
    """Bare code: an address, a keyword, or a list or map of them."""
    TYPE = enum.auto()
    REQUIREMENT = enum.auto()
    """Constants, but for the references in `configuration_aliases`."""


@attrs.frozen(eq=False, slots=False)
class Shape:
    labels: int = 0
    leading: Mapping[str, Reading] = attrs.Factory(dict)
    """Meta-arguments, which go first in this order."""
    arguments: Mapping[str, Reading] = attrs.Factory(dict)
    """The language's other arguments, which keep this order."""
    blocks: Mapping[str, Shape] = attrs.Factory(dict)
    """The language's blocks, which go last in this order."""
    others: Reading | None = None
    """How any other name is read as an argument. With None, only a schema can tell it from a block."""
    provider_defined: bool = False
    """The other names are those of a provider's schema, and `dynamic` blocks may stand for its blocks."""

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset([*self.leading, *self.arguments, *self.blocks])


TEMPLATE, CONSTANT, EARLY, REFERENCE = Reading.TEMPLATE, Reading.CONSTANT, Reading.EARLY, Reading.REFERENCE

PROVIDER_BLOCK = Shape(provider_defined=True)
LABELLED_PROVIDER_BLOCK = Shape(1, provider_defined=True)
DYNAMIC = Shape(
    1,
    arguments={"for_each": TEMPLATE, "iterator": REFERENCE, "labels": TEMPLATE},
    blocks={"content": PROVIDER_BLOCK},
)

_ARGUMENTS = Shape(others=TEMPLATE)
_CONDITION = Shape(arguments={"condition": TEMPLATE, "error_message": TEMPLATE})
_META = {"count": TEMPLATE, "for_each": TEMPLATE, "provider": REFERENCE, "depends_on": REFERENCE}
_LIFECYCLE = Shape(
    arguments={
        "enabled": TEMPLATE,
        "create_before_destroy": CONSTANT,
        "prevent_destroy": EARLY,
        "destroy": CONSTANT,
        "ignore_changes": REFERENCE,
        "replace_triggered_by": REFERENCE,
    },
    blocks={
        "precondition": _CONDITION,
        "postcondition": _CONDITION,
        "action_trigger": Shape(arguments={"events": REFERENCE, "condition": TEMPLATE, "actions": REFERENCE}),
    },
)
_PROVISIONER = Shape(
    1,
    leading={"when": REFERENCE, "on_failure": REFERENCE},
    blocks={"_": _ARGUMENTS, "connection": _ARGUMENTS},
    others=TEMPLATE,
)
_PROVISIONING = {"connection": _ARGUMENTS, "provisioner": _PROVISIONER}
_DATA = Shape(2, _META, blocks={"_": PROVIDER_BLOCK, "lifecycle": _LIFECYCLE}, provider_defined=True)

_SETTINGS = Shape(others=EARLY)
BACKEND = Shape(1)
BACKENDS = {
    **dict.fromkeys(
        ["azurerm", "consul", "gcs", "http", "inmem", "local", "oci", "pg", "s3", "swift"],
        Shape(1, others=EARLY),
    ),
    "cos": Shape(1, blocks={"assume_role": _SETTINGS}, others=EARLY),
    "kubernetes": Shape(1, blocks={"exec": _SETTINGS}, others=EARLY),
    "oss": Shape(1, blocks={"assume_role": _SETTINGS}, others=EARLY),
    "remote": Shape(1, blocks={"workspaces": _SETTINGS}, others=EARLY),
}

# A fallback may have a fallback of its own.
_fallback: dict[str, Shape] = {}
_ENCRYPTED = _fallback["fallback"] = Shape(
    arguments={"method": REFERENCE, "enforced": CONSTANT}, blocks=_fallback
)
_ENCRYPTION = Shape(
    blocks={
        "key_provider": Shape(
            2,
            arguments={"encrypted_metadata_alias": CONSTANT, "chain": REFERENCE},
            blocks={"endpoints": _ARGUMENTS},
            others=TEMPLATE,
        ),
        "method": Shape(2, arguments={"keys": REFERENCE}, others=TEMPLATE),
        "state": _ENCRYPTED,
        "plan": _ENCRYPTED,
        "remote_state_data_sources": Shape(
            blocks={"default": _ENCRYPTED, "remote_state_data_source": attrs.evolve(_ENCRYPTED, labels=1)}
        ),
    }
)

TOP_LEVEL = {
    "terraform": Shape(
        arguments={"required_version": CONSTANT, "experiments": REFERENCE, "language": REFERENCE},
        blocks={
            "required_providers": Shape(others=Reading.REQUIREMENT),
            "provider_meta": Shape(1, others=TEMPLATE),
            "backend": BACKEND,
            "cloud": Shape(blocks={"workspaces": _SETTINGS}, others=EARLY),
            "encryption": _ENCRYPTION,
        },
    ),
    "provider": Shape(
        1,
        {"alias": CONSTANT, "for_each": TEMPLATE, "version": CONSTANT},
        blocks={"_": PROVIDER_BLOCK},
        provider_defined=True,
    ),
    "variable": Shape(
        1,
        arguments={
            "description": CONSTANT,
            "type": Reading.TYPE,
            **dict.fromkeys(
                ["default", "nullable", "sensitive", "ephemeral", "const", "deprecated"], CONSTANT
            ),
        },
        blocks={"validation": _CONDITION},
    ),
    "locals": _ARGUMENTS,
    "data": _DATA,
    "ephemeral": _DATA,
    "resource": attrs.evolve(_DATA, blocks={"_": PROVIDER_BLOCK, **_PROVISIONING, "lifecycle": _LIFECYCLE}),
    "module": Shape(
        1,
        {
            "source": EARLY,
            "version": EARLY,
            "count": TEMPLATE,
            "for_each": TEMPLATE,
            "providers": REFERENCE,
            "depends_on": REFERENCE,
        },
        blocks={"_": _ARGUMENTS, "lifecycle": _LIFECYCLE},
        others=TEMPLATE,
    ),
    "action": Shape(2, _META, blocks={"config": PROVIDER_BLOCK}),
    "import": Shape(
        leading={"for_each": TEMPLATE, "provider": REFERENCE},
        arguments={"to": REFERENCE, "id": TEMPLATE, "identity": TEMPLATE},
    ),
    "moved": Shape(arguments={"from": REFERENCE, "to": REFERENCE}),
    "removed": Shape(arguments={"from": REFERENCE}, blocks={**_PROVISIONING, "lifecycle": _LIFECYCLE}),
    "check": Shape(1, blocks={"data": _DATA, "assert": _CONDITION}),
    "output": Shape(
        1,
        {"depends_on": REFERENCE},
        {
            "description": CONSTANT,
            "type": Reading.TYPE,
            "value": TEMPLATE,
            **dict.fromkeys(["sensitive", "ephemeral", "deprecated"], CONSTANT),
        },
        {"precondition": _CONDITION},
    ),
}
"""In the order they are written."""
