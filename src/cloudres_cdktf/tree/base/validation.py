"""What is checked before a stack is written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base.places import Place, place_of


def validate_stack(stack: Any, identities: Iterable[Identity]) -> None:
    """`identities` are those of the elements below it."""
    needed, present = {}, {"terraform", None}
    for address, _, provider in identities:
        if address and address.startswith("provider."):
            present.add(provider)
        else:
            needed[provider] = True
    problems = host.validate(stack, True)
    if missing := [str(provider) for provider in needed if provider not in present]:
        advice = f"It has resources without a matching provider construct. Add one for {', '.join(missing)}."
        problems.insert(0, (stack, advice))
    _refuse(problems)


def validate_app(app: Any) -> None:
    _refuse(host.validate(app, False))


def _refuse(problems: Sequence[tuple[Any, str]]) -> None:
    if problems:
        lines = "".join(
            f"\n  [{place_of(construct).path or 'App'}] {problem}" for construct, problem in problems
        )
        raise SynthError(f"Validation failed:{lines}\nApp(skip_validation=True) turns these checks off.")


def check_addresses(identities: Mapping[Place, Identity]) -> None:
    """Two elements with one address would be merged into one."""
    written: dict[str, Place] = {}
    for place, (address, is_written, _) in identities.items():
        if not address:
            continue
        is_provider = address.startswith("provider.") and isinstance(place.construct, core.TerraformProvider)
        first = address.rpartition(".")[2][:1]
        if not (is_provider or first.isalpha() or first == "_"):
            raise SynthError(
                f"{place.path}: Terraform refuses the name {address}. Start the id with a letter."
            )
        if is_written and written.setdefault(address, place) is not place:
            fix = "an alias" if is_provider else "another id"
            raise SynthError(f"{written[address].path} and {place.path} are both {address}. Give one {fix}.")


def check_annotations(annotations: Sequence[Mapping[str, str]], *, may_continue: bool) -> None:
    errors = [
        f"{note['constructPath']}: {note['message']}"
        for note in annotations
        if note["level"] == "@cdktf/error"
    ]
    if errors and not (may_continue and "CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS" in os.environ):
        raise SynthError("\n".join(errors))
