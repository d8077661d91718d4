"""Which stacks and which resources an operation is about."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from cloudres_cdktf.config.addresses import element_of, split_key
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.stacks import Stack

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")

_NOT_TARGETS = ("var.", "local.", "output.", "provider.", "check.", "ephemeral.", "action.")


class UnknownStackError(WorkflowError):
    """A name or a glob matches no stack."""


def matches(name: str, pattern: str) -> bool:
    """A shell glob, with `{a,b}`."""
    if braces := _BRACES.search(pattern):
        start, end = pattern[: braces.start()], pattern[braces.end() :]
        return any(matches(name, start + choice + end) for choice in braces[1].split(","))
    return name == pattern or fnmatchcase(name, pattern)


def select(stacks: Sequence[Stack], patterns: Sequence[str]) -> list[Stack]:
    names = [stack.name for stack in stacks]
    if not stacks:
        raise WorkflowError("The app has no stacks.")
    if not patterns and len(stacks) > 1:
        raise WorkflowError(f"The app has several stacks. Name some, or '*' for all: {', '.join(names)}.")
    for pattern in patterns:
        if not any(matches(name, pattern) for name in names):
            raise UnknownStackError(
                f"No stack matches {pattern!r}.{suggestion(pattern, names)} "
                f"The stacks are: {', '.join(names)}. "
                "Quote a glob, or the shell turns it into file names."
            )
    return [stack for stack in stacks if any(matches(stack.name, pattern) for pattern in patterns or ["*"])]


def prerequisites(stacks: Sequence[Stack], *, reverse: bool) -> dict[str, list[str]]:
    """For each stack, all that come before it, however indirectly. `stacks` are in dependency order."""
    before: dict[str, list[str]] = {}
    for stack in stacks:
        chains = (name for dependency in stack.dependencies for name in (*before[dependency], dependency))
        before[stack.name] = list(dict.fromkeys(chains))
    if not reverse:
        return before
    return {name: [other for other in reversed(before) if name in before[other]] for name in reversed(before)}


def require_complete(chosen: Sequence[Stack], before: Mapping[str, Sequence[str]], *, destroy: bool) -> None:
    names = [stack.name for stack in chosen]
    for name in names:
        if missing := ", ".join(other for other in before[name] if other not in names):
            problem = f"{name} is needed by {missing}" if destroy else f"{name} depends on {missing}"
            raise WorkflowError(f"{problem}. Name them too, or add --ignore-missing-stack-dependencies.")


def resolve(
    wanted: Sequence[str], stacks: Sequence[Stack], in_state: Callable[[Stack], Sequence[str]], *, flag: str
) -> dict[str, list[str]]:
    """Arguments such as `-target=ADDRESS` by stack, for construct paths or addresses."""
    arguments: dict[str, list[str]] = {stack.name: [] for stack in stacks}
    for item in wanted:
        found = {stack.name: _addresses(item, stack, managed_only=flag == "-replace") for stack in stacks}
        if not any(found.values()) and "." in item:
            # What has left the app can still be targeted, to delete it.
            element = element_of(item)
            holders = (s for s in stacks if any(element_of(held) == element for held in in_state(s)))
            found = {stack.name: [item] for stack in holders}
        if not any(found.values()):
            constructs = [construct for stack in stacks for construct in stack.constructs.values()]
            known = [name for construct in constructs for name in (construct.path, construct.address)]
            raise WorkflowError(
                f"-{flag} {item} matches no resource in {', '.join(arguments)}."
                + suggestion(item, (name for name in known if name != item))
            )
        for name, addresses in found.items():
            arguments[name] += [f"{flag}={address}" for address in addresses]
    return arguments


def _addresses(item: str, stack: Stack, *, managed_only: bool) -> list[str]:
    element = element_of(item)
    if element in stack.constructs and not element.startswith(_NOT_TARGETS):
        return [item]
    excluded = _NOT_TARGETS + (("data.", "module.") if managed_only else ())
    constructs = [each for each in stack.constructs.values() if not each.address.startswith(excluded)]
    for path, index in ((item.rstrip("/"), ""), split_key(item)):
        for full in (path, f"{stack.path}/{path}"):
            found = [each.address + index for each in constructs if f"{each.path}/".startswith(f"{full}/")]
            if found:
                return found
    return []


def only(chosen: Sequence[Stack]) -> Stack:
    if len(chosen) > 1:
        raise WorkflowError(f"Name one stack: {', '.join(each.name for each in chosen)}.")
    return chosen[0]
