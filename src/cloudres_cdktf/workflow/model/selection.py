"""Which stacks and which resources an operation is about."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from graphlib import TopologicalSorter

from cloudres_cdktf.config.addresses import element_of, split_key
from cloudres_cdktf.workflow.model.errors import WorkflowError, suggestion
from cloudres_cdktf.workflow.model.paths import declared_moves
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


def prerequisites(needs: Mapping[str, Iterable[str]], *, reverse: bool = False) -> dict[str, list[str]]:
    """For each stack, all that come before it, however indirectly. A circle raises `CycleError`."""
    before: dict[str, list[str]] = {}
    for stack in TopologicalSorter(needs).static_order():
        chains = (name for needed in needs.get(stack, ()) for name in (*before[needed], needed))
        before[stack] = list(dict.fromkeys(chains))
    if not reverse:
        return before
    return {name: [other for other in reversed(before) if name in before[other]] for name in reversed(before)}


def dependencies(stacks: Iterable[Stack]) -> dict[str, tuple[str, ...]]:
    return {stack.name: stack.dependencies for stack in stacks}


def require_complete(names: Sequence[str], before: Mapping[str, Sequence[str]], *, destroy: bool) -> None:
    for name in names:
        if missing := ", ".join(other for other in before[name] if other not in names):
            problem = f"{name} is needed by {missing}" if destroy else f"{name} depends on {missing}"
            raise WorkflowError(f"{problem}. Name them too, or add --ignore-missing-stack-dependencies.")


def resolve(
    wanted: Sequence[str], stacks: Sequence[Stack], in_state: Callable[[Stack], Sequence[str]], *, flag: str
) -> dict[str, list[str]]:
    """Arguments such as `-target=ADDRESS` by stack, for construct paths or addresses."""
    arguments: dict[str, list[str]] = {stack.name: [] for stack in stacks}
    moves = {stack.name: declared_moves(stack) for stack in stacks} if wanted else {}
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
            if flag == "-target":  # Terraform refuses to leave out where a target has moved from.
                elements = set(map(element_of, addresses))
                addresses += [old for old, new in moves[name].items() if new in elements and old != new]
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
