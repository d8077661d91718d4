"""From the patterns that a command is given to an engine for those stacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Literal

from cloudres_cdktf.workflow.app.session import open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.stacks import Stack
from cloudres_cdktf.workflow.state import departures

Departed = Literal["never", "by name", "by glob", "even if empty"]
"""How a command may choose a stack that has left the app. The last is by name too."""


@contextmanager
def open_engine(
    context: CommandContext, patterns: Sequence[str], *, departed: Departed = "never", uses_state: bool = True
) -> Iterator[Engine]:
    context.terraform()  # Its absence is told before the app runs.
    with open_session(context) as session, ExitStack() as restored:
        records = session.departed if departed != "never" else []
        if departed == "even if empty":
            live = {stack.name for stack in session.stacks}
            records = [each for each in session.deployments.everything() if each.stack not in live]
        gone = departures.choose(records, patterns, context, by_glob=departed == "by glob")
        if gone:
            session.lock.wait_until_unused()
        stacks = departures.restore(gone, session.stacks, restored)
        names = {each.stack for each in gone}
        # A pattern that only they match has done its work.
        rest = [
            pattern
            for pattern in patterns
            if any(selection.matches(stack.name, pattern) for stack in session.stacks)
            or not any(selection.matches(name, pattern) for name in names)
        ]
        if rest or not (patterns or (gone and not session.stacks)):
            names |= {stack.name for stack in selection.select(session.stacks, rest)}
        chosen = [stack for stack in stacks if stack.name in names]
        with Engine(session, stacks, chosen, uses_state=uses_state) as engine:
            yield engine


@contextmanager
def one_stack(
    context: CommandContext, stack: str | None, *, departed: Departed = "never"
) -> Iterator[tuple[StackRunner, Sequence[Stack]]]:
    """For a command that runs Terraform in one stack, from the caller's thread. Also gives all stacks."""
    with open_engine(context, [stack or "*"], departed=departed) as engine:
        yield engine.runners[selection.only(engine.chosen).name], engine.stacks
