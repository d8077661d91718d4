"""The record that a deploy leaves in a stack's own state, as one output. It holds no credential."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import attrs

from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.model.errors import WorkflowError

RECORD_OUTPUT = "cloudres-record"
_FORMAT = 1


class DamagedRecordError(WorkflowError):
    """A state has our output, and something else in it."""


def _texts(given: Any) -> tuple[str, ...]:
    if isinstance(given, str) or not all(isinstance(item, str) for item in given):
        raise TypeError
    return tuple(given)


def _by_name(given: Any) -> dict[str, str]:
    return dict(zip(given, _texts(given.values()), strict=True))


def _lists_by_name(given: Any) -> dict[str, tuple[str, ...]]:
    return {name: _texts(items) for name, items in given.items()}


def _environment(given: Any) -> EnvironmentId:
    name, backend, inputs = given
    return EnvironmentId(str(name), str(backend), _by_name(inputs))


@attrs.frozen(kw_only=True)
class ListedStack:
    """Where one of an environment's stacks has its state."""

    name: str = attrs.field(validator=attrs.validators.matches_re(r"(?!\.\.?\Z)[^/\0]+"))
    environment: EnvironmentId = attrs.field(converter=_environment)
    workspace: str
    backend: str
    settings: Mapping[str, Any] = attrs.field(validator=attrs.validators.instance_of(dict))
    """Only those that tell the place."""
    state: str = attrs.field(validator=attrs.validators.instance_of(str))
    """The place's name. That of a file in the project starts at the project's folder."""
    forgotten: bool = False


@attrs.frozen(kw_only=True)
class StateRecord:
    stack: str
    environment: EnvironmentId = attrs.field(converter=_environment)
    paths: Mapping[str, str] = attrs.field(factory=dict, converter=_by_name)
    """Of each resource and module, below the stack, by its address."""
    shapes: Mapping[str, str] = attrs.field(factory=dict, converter=_by_name)
    """Likewise a digest of its literal arguments, by which it is recognised in another stack."""
    protected: Mapping[str, str] = attrs.field(factory=dict, converter=_by_name)
    """Paths by addresses without keys. That of a module covers all in it."""
    after: tuple[str, ...] = attrs.field(default=(), converter=_texts)
    """The stacks that it depends on."""
    reads: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, converter=_lists_by_name)
    """Their outputs that its objects may use, by stack."""
    offers: Mapping[str, str] = attrs.field(factory=dict, converter=_by_name)
    """The address behind each of its outputs for other stacks."""
    requirements: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict, converter=_lists_by_name)
    """Each provider's source and version constraint, by its local name."""
    providers: Mapping[str, str] = attrs.field(factory=dict, converter=_by_name)
    """A digest of each provider block that has settings, by its address."""
    stacks: tuple[ListedStack, ...] = ()
    """The other stacks that were deployed with it."""
    digest: str = ""
    """Of all that the stack was made from. Empty if that is in doubt, or has not been applied whole."""
    applying: str = ""
    """The digest while its apply is not complete."""

    @classmethod
    def parse(cls, text: object, stack: str, reset: str) -> StateRecord:
        """`reset` is the command that drops a damaged record."""
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            fields = json.loads(text if isinstance(text, str) else "")
            if (version := fields.pop("format")) > _FORMAT:
                raise WorkflowError(
                    f"A newer cloudres has deployed {stack}: its record has format {version}, and this one "
                    f"reads format {_FORMAT}. Upgrade cloudres-cdktf. Nothing was changed."
                )
            return cls(**{**fields, "stacks": tuple(ListedStack(**each) for each in fields["stacks"])})
        raise DamagedRecordError(
            f"The output {RECORD_OUTPUT} in the state of {stack} is damaged, so nothing was changed. "
            f"Restore an earlier state, or drop the output with `{reset}`. What has left the code is then "
            "not protected."
        )

    @property
    def text(self) -> str:
        """In ASCII, which Terraform does not normalise."""
        return json.dumps({"format": _FORMAT, **attrs.asdict(self)}, sort_keys=True, separators=(",", ":"))
