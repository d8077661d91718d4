"""The blocks that Terraform and OpenTofu define themselves, and how their JSON syntax reads each string."""

from __future__ import annotations

import enum
import functools
from collections.abc import Mapping

import attrs

from cloudres_cdktf.config.blocks import LABEL_COUNTS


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
class BlockShape:
    labels: int = 0
    """Of a nested block. `config.blocks` has those of the top level."""
    leading: Mapping[str, Reading] = attrs.Factory(dict)
    """Meta-arguments, which go first in this order."""
    arguments: Mapping[str, Reading] = attrs.Factory(dict)
    """The language's other arguments, which keep this order."""
    blocks: Mapping[str, BlockShape] = attrs.Factory(dict)
    """The language's blocks, which go last in this order."""
    others: Reading | None = None
    """How any other name is read as an argument. With None, only a schema can tell it from a block."""
    provider_defined: bool = False
    """The other names are those of a provider's schema, and `dynamic` blocks may stand for its blocks."""

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset([*self.leading, *self.arguments, *self.blocks])


TEMPLATE, CONSTANT, EARLY, REFERENCE = Reading.TEMPLATE, Reading.CONSTANT, Reading.EARLY, Reading.REFERENCE

PROVIDER_BLOCK = BlockShape(provider_defined=True)
LABELLED_PROVIDER_BLOCK = BlockShape(1, provider_defined=True)
DYNAMIC = BlockShape(
    1,
    arguments={"for_each": TEMPLATE, "iterator": REFERENCE, "labels": TEMPLATE},
    blocks={"content": PROVIDER_BLOCK},
)

_ARGUMENTS = BlockShape(others=TEMPLATE)
_CONDITION = BlockShape(arguments={"condition": TEMPLATE, "error_message": TEMPLATE})
_META = {"count": TEMPLATE, "for_each": TEMPLATE, "provider": REFERENCE, "depends_on": REFERENCE}
_LIFECYCLE = BlockShape(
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
        "action_trigger": BlockShape(
            arguments={"events": REFERENCE, "condition": TEMPLATE, "actions": REFERENCE}
        ),
    },
)
_PROVISIONER = BlockShape(
    1,
    leading={"when": REFERENCE, "on_failure": REFERENCE},
    blocks={"_": _ARGUMENTS, "connection": _ARGUMENTS},
    others=TEMPLATE,
)
_PROVISIONING = {"connection": _ARGUMENTS, "provisioner": _PROVISIONER}
_DATA = BlockShape(
    LABEL_COUNTS["data"], _META, blocks={"_": PROVIDER_BLOCK, "lifecycle": _LIFECYCLE}, provider_defined=True
)

_SETTINGS = BlockShape(others=EARLY)
BACKEND = BlockShape(1)
BACKENDS = {
    **dict.fromkeys(
        ["azurerm", "consul", "gcs", "http", "inmem", "local", "oci", "pg", "s3"],
        BlockShape(1, others=EARLY),
    ),
    "cos": BlockShape(1, blocks={"assume_role": _SETTINGS}, others=EARLY),
    "kubernetes": BlockShape(1, blocks={"exec": _SETTINGS}, others=EARLY),
    "oss": BlockShape(1, blocks={"assume_role": _SETTINGS}, others=EARLY),
    "remote": BlockShape(1, blocks={"workspaces": _SETTINGS}, others=EARLY),
}

# A fallback may have a fallback of its own.
_fallback: dict[str, BlockShape] = {}
_ENCRYPTED = _fallback["fallback"] = BlockShape(
    arguments={"method": REFERENCE, "enforced": CONSTANT}, blocks=_fallback
)
_ENCRYPTION = BlockShape(
    blocks={
        "key_provider": BlockShape(
            2,
            arguments={"encrypted_metadata_alias": CONSTANT, "chain": REFERENCE},
            blocks={"endpoints": _ARGUMENTS},
            others=TEMPLATE,
        ),
        "method": BlockShape(2, arguments={"keys": REFERENCE}, others=TEMPLATE),
        "state": _ENCRYPTED,
        "plan": _ENCRYPTED,
        "remote_state_data_sources": BlockShape(
            blocks={"default": _ENCRYPTED, "remote_state_data_source": attrs.evolve(_ENCRYPTED, labels=1)}
        ),
    }
)

TOP_LEVEL = {
    "terraform": BlockShape(
        arguments={"required_version": CONSTANT, "experiments": REFERENCE, "language": REFERENCE},
        blocks={
            "required_providers": BlockShape(others=Reading.REQUIREMENT),
            "provider_meta": BlockShape(1, others=TEMPLATE),
            "backend": BACKEND,
            "cloud": BlockShape(blocks={"workspaces": _SETTINGS}, others=EARLY),
            "encryption": _ENCRYPTION,
        },
    ),
    "provider": BlockShape(
        leading={"alias": CONSTANT, "for_each": TEMPLATE, "version": CONSTANT},
        blocks={"_": PROVIDER_BLOCK},
        provider_defined=True,
    ),
    "variable": BlockShape(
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
    "module": BlockShape(
        leading={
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
    "action": BlockShape(leading=_META, blocks={"config": PROVIDER_BLOCK}),
    "import": BlockShape(
        leading={"for_each": TEMPLATE, "provider": REFERENCE},
        arguments={"to": REFERENCE, "id": TEMPLATE, "identity": TEMPLATE},
    ),
    "moved": BlockShape(arguments={"from": REFERENCE, "to": REFERENCE}),
    "removed": BlockShape(arguments={"from": REFERENCE}, blocks={**_PROVISIONING, "lifecycle": _LIFECYCLE}),
    "check": BlockShape(blocks={"data": _DATA, "assert": _CONDITION}),
    "output": BlockShape(
        leading={"depends_on": REFERENCE},
        arguments={
            "description": CONSTANT,
            "type": Reading.TYPE,
            "value": TEMPLATE,
            **dict.fromkeys(["sensitive", "ephemeral", "deprecated"], CONSTANT),
        },
        blocks={"precondition": _CONDITION},
    ),
}
"""In the order they are written."""
