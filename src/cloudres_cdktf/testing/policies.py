"""Assertions on what policies find."""

from __future__ import annotations

import re

from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.tree.base.places import checked_construct, place_of
from cloudres_cdktf.tree.policy.policies import Check
from cloudres_cdktf.tree.policy.violations import PROVIDER_RULES, Violation, violations_in
from cloudres_cdktf.tree.synth.synthesis import before_policies


def violations(
    scope: Construct, policy: Check | str | None = None, *, waived: bool = False
) -> list[Violation]:
    """The errors and warnings in and below a construct, or with `waived` those that a waiver accepts.

    `policy`, a function or a name, keeps only its own. Nothing is written, and no violation raises.
    """
    top = place_of(checked_construct(scope))
    stacks = before_policies(top.app, False)
    added = [PROVIDER_RULES, *(one for own in top.keeper.policies.values() for one in own)]
    if policy is not None and not any(one.is_meant_by(policy) for one in added):
        # A test that expects none would pass for ever.
        name = getattr(policy, "__name__", str(policy))
        raise InputError(f"The app has no policy {name}. {suggestion(name, [one.name for one in added])}")
    return [
        found
        for stack in stacks
        for one, found in violations_in(stack, with_rules=True)
        if (policy is None or one.is_meant_by(policy))
        and (found.waiver is not None) == waived
        and (not top.path or f"{found.path}/".startswith(f"{top.path}/"))
    ]


def assert_violates(scope: Construct, policy: Check | str, message: str | re.Pattern[str] = "") -> Violation:
    """Fails unless the policy finds something in or below the construct, with this in its message."""
    __tracebackhide__ = True
    found = violations(scope, policy)
    for one in found:
        if message in one.message if isinstance(message, str) else message.search(one.message):
            return one
    name, where = getattr(policy, "__name__", policy), scope.node.path or "the app"
    wanted = f" with {getattr(message, 'pattern', message)!r}" if message else ""
    raise AssertionError(
        "\n".join([f"{name} finds nothing{wanted} in {where}.", *(f"  {one}" for one in found)])
    )
