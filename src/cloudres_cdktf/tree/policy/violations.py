"""Runs the policies, and the providers' own rules, over synthesized stacks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import InputError, SynthError, UnknownValueError
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.schema.rules import Doubt, broken_rules
from cloudres_cdktf.tree.base.element import TerraformElement, is_ours
from cloudres_cdktf.tree.base.places import Place
from cloudres_cdktf.tree.base.standins import redefines
from cloudres_cdktf.tree.policy.policies import Policy, PolicyElement, PolicyLevel

if TYPE_CHECKING:
    from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack

_SECTIONS = ("resource", "data", "ephemeral", "module")


class Violation(NamedTuple):
    policy: str
    level: PolicyLevel
    path: str
    address: str
    message: str
    file: str | None
    """With `line`, where Python made the construct. It is relative if it is below the working directory."""
    line: int | None
    waiver: str | None
    """The reason, if it is waived."""

    @property
    def detail(self) -> str:
        return f"{self.message} [{self.policy}{f', {self.file}:{self.line}' if self.file else ''}]"

    def __str__(self) -> str:
        return f"{self.level}: {self.path}: {self.detail}"


def _provider_rules(element: PolicyElement) -> list[str]:
    rules = element.construct._provider_rules() if element._schema else ()
    return broken_rules(rules, element.values) if rules else []


PROVIDER_RULES = Policy(_provider_rules, "provider_rules", "error")


def enforce(stacks: Sequence[SynthesizedStack], *, with_rules: bool) -> None:
    """Raises with all that is violated if any of it is an error. Warnings become annotations."""
    standing = []
    for stack in stacks:
        found = [one for _, one in violations_in(stack, with_rules=with_rules) if one.waiver is None]
        stack.contents.annotations.extend(
            {"constructPath": one.path, "level": "@cdktf/warn", "message": one.detail} for one in found
        )
        standing += found
    if first := next((one for one in standing if one.level == "error"), None):
        lines = "".join(f"\n  {one}" for one in standing)
        raise SynthError(
            f"Policies are violated:{lines}\n"
            f'To accept one, write Policies.of(construct).waive("{first.policy}", reason="...").'
        )


def violations_in(stack: SynthesizedStack, *, with_rules: bool) -> Iterator[tuple[Policy, Violation]]:
    record = stack.place.keeper
    for place, element in _elements(stack):
        scopes = place.upwards()
        added = [policy for scope in reversed(scopes) for policy in record.policies.get(scope, ())]
        for policy in _distinct([PROVIDER_RULES, *added] if with_rules else added):
            for message in _messages(policy, element):
                waivers = (waiver for scope in scopes for waiver in record.waivers.get(scope, ()))
                reason = next((reason for waived, reason in waivers if policy.is_meant_by(waived)), None)
                where = element.path, element.address
                level = "warning" if isinstance(message, Doubt) else policy.level
                yield policy, Violation(policy.name, level, *where, message, *_line_of(place), reason)


def _distinct(policies: Sequence[Policy]) -> Iterable[Policy]:
    """One that several scopes have added runs once, as an error if any of them asks for that."""
    chosen: list[Policy] = []
    for policy in sorted(policies, key=lambda policy: policy.level != "error"):
        if not any(policy.check == other.check and policy.name == other.name for other in chosen):
            chosen.append(policy)
    return chosen


def _messages(policy: Policy, element: PolicyElement) -> list[str]:
    messages: list[Any] = []
    try:
        result: Any = policy.check(element)
        is_several = isinstance(result, Iterable) and not isinstance(result, str)
        for message in result if is_several else () if result is None else [result]:
            messages.append(message)
    except UnknownValueError as error:
        messages.append(f"This cannot be judged: {str(error).rstrip('.')}.")
    except Exception as error:
        raise SynthError(
            f"{element.path}: the policy {policy.name} raised {type(error).__name__}: {error}"
        ).with_traceback(error.__traceback__) from error
    for message in messages:
        if not isinstance(message, str):
            raise InputError(
                f"{element.path}: the policy {policy.name} gave a {type(message).__name__}. "
                "It yields a message for each violation, and nothing if there is none."
            )
    return messages


def _elements(stack: SynthesizedStack) -> Iterator[tuple[Place, PolicyElement]]:
    """In the order of the tree. A block that an override of the stack made belongs to the stack."""
    owners = {found.address: place for place, found in stack.identities.items() if found.is_written}
    written = list(blocks(stack.configuration, *_SECTIONS))
    writers = {} if all(block.address in owners for block in written) else _writers(stack.identities)
    positions = {place: position for position, place in enumerate(stack.identities)}
    placed = [(owners.get(b.address) or writers.get(b.address, stack.place), b) for b in written]
    for place, block in sorted(placed, key=lambda pair: (positions.get(pair[0], -1), pair[1].address)):
        yield place, PolicyElement(block, place, is_constructs_own=block.address in owners)


def _writers(identities: Mapping[Place, Identity]) -> dict[str, Place]:
    """An element with its own `to_terraform` may write any blocks."""
    return {
        block.address: place
        for place in identities
        if not is_ours(place.construct) or redefines(place.construct, TerraformElement, "to_terraform")
        for block in blocks(place.construct.to_terraform() or {}, *_SECTIONS)
    }


def _line_of(place: Place) -> tuple[str | None, int | None]:
    """What a jsii library made in Node has the line that made the library's construct."""
    for scope in [place] if is_ours(place.construct) else place.upwards():
        if found := vars(scope.construct).get("_source_line"):
            file, here = Path(found[0]), Path.cwd()
            return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix(), found[1]
    return None, None
