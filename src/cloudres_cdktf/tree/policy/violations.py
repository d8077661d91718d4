"""Runs the policies, and the providers' own rules, over synthesized stacks."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cloudres_cdktf.config.values.unknown_flags import untested_flags
from cloudres_cdktf.errors import InputError, SynthError, UnknownValueError
from cloudres_cdktf.schema.rules import Doubt, broken_rules
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import Place
from cloudres_cdktf.tree.policy.policies import Policy, PolicyElement, PolicyLevel
from cloudres_cdktf.tree.policy.subjects import subjects_of

if TYPE_CHECKING:
    from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack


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
    callers: tuple[tuple[str, int], ...] = ()
    """The files and lines that led to `line`, the nearest first."""

    @property
    def detail(self) -> str:
        source = f"{self.file}:{self.line}" if self.line else self.file and f"{self.address} in {self.file}"
        callers = "".join(f", called from {file}:{line}" for file, line in self.callers)
        return f"{self.message} [{self.policy}{f', {source}' if source else ''}{callers}]"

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
    for place, element, file in subjects_of(stack):
        scopes = place.upwards()
        added = [policy for scope in reversed(scopes) for policy in record.policies.get(scope, ())]
        for policy in _distinct([PROVIDER_RULES, *added] if with_rules else added):
            for message in _messages(policy, element):
                waivers = (waiver for scope in scopes for waiver in record.waivers.get(scope, ()))
                reason = next((reason for waived, reason in waivers if policy.is_meant_by(waived)), None)
                where = element.path, element.address
                lines = () if file else _lines_of(place)
                name, line = lines[0] if lines else (_shown(file) if file else None, None)
                level = "warning" if isinstance(message, Doubt) else policy.level
                yield policy, Violation(policy.name, level, *where, message, name, line, reason, lines[1:])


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
        with untested_flags() as untested:
            for message in _given(policy.check(element)):
                messages.append(message)
        if untested and not messages and policy is not PROVIDER_RULES:
            raise UnknownValueError(f"only Terraform knows `{untested[0]}`")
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


def _given(result: Any) -> Iterator[Any]:
    """What a policy yields, and then what it returns."""
    if isinstance(result, Generator):
        yield from _given((yield from result))
    elif isinstance(result, Iterable) and not isinstance(result, str):
        yield from result
    elif result is not None:
        yield result


def _lines_of(place: Place) -> tuple[tuple[str, int], ...]:
    """What a jsii library made in Node has the line that made the library's construct."""
    for scope in [place] if is_ours(place.construct) else place.upwards():
        if found := vars(scope.construct).get("_source_lines"):
            return tuple((_shown(Path(file)), line) for file, line in found)
    return ()


def _shown(file: Path) -> str:
    return (file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file).as_posix()
