"""From the patterns that a command is given to an engine for those stacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Literal

import attrs

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.workflow.app.session import Session, open_session
from cloudres_cdktf.workflow.engine.engine import Engine
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model import selection
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Annotation, Stack
from cloudres_cdktf.workflow.state import departures
from cloudres_cdktf.workflow.state.deployments import Deployment

Departed = Literal["never", "by name", "by glob", "even if empty"]
"""How a command may choose a stack that has left the app. The last is by name too."""


@contextmanager
def open_engine(
    context: CommandContext, patterns: Sequence[str], *, departed: Departed = "never", uses_state: bool = True
) -> Iterator[Engine]:
    context.terraform()  # Its absence is told before the app runs.
    patterns = patterns or (["*"] if context.options.changed else [])
    with open_session(context) as session, ExitStack() as restored:
        live, by_glob = [stack.name for stack in session.stacks], departed == "by glob"
        unmatched = [each for each in patterns if not any(selection.matches(name, each) for name in live)]
        gone = departures.choose(_records(session, unmatched, departed), patterns, by_glob=by_glob)
        if gone:
            session.lock.wait_until_unused()
        stacks = departures.restore(gone, session.stacks, restored)
        names = {each.stack for each in gone}
        # A pattern that only they match has done its work.
        rest = [
            each
            for each in patterns
            if each not in unmatched or not any(selection.matches(n, each) for n in names)
        ]
        if rest or not (patterns or (gone and not live)):
            names |= {stack.name for stack in selection.select(session.stacks, rest)}
        needs = selection.dependencies(stacks)
        for wanted, reverse in (
            (context.options.with_dependants, True),
            (context.options.with_dependencies, False),
        ):
            related = selection.prerequisites(needs, reverse=reverse) if wanted else {}
            names |= {other for name in names for other in related.get(name, ())}
        chosen = [stack for stack in stacks if stack.name in names]
        reports = partial(departures.is_asked_for, patterns=patterns, by_glob=True) if by_glob else None
        with Engine(session, stacks, chosen, uses_state=uses_state, reports_departed=reports) as engine:
            yield engine


def _records(session: Session, unmatched: Sequence[str], departed: Departed) -> list[Deployment]:
    """Of the stacks that have left the app. One that is asked for and known only to the states gets one."""
    deployments, context = session.deployments, session.context
    if departed == "never" or not unmatched:
        return [] if departed == "never" else session.departed

    def known() -> list[Deployment]:
        empty = departed == "even if empty"
        return departures.departed(session.stacks, deployments, context, named=unmatched, even_if_empty=empty)

    if session.stacks and not {each.stack for each in known()}.issuperset(unmatched):
        quiet = attrs.evolve(
            context, emit=lambda event: None if isinstance(event, Annotation) else context.emit(event)
        )
        with Engine(session._replace(context=quiet), session.stacks, ()) as engine:
            for entry, location, record in engine.survey.elsewhere:
                if entry.name not in engine.runners and departures.is_asked_for(
                    entry.name, unmatched, by_glob=departed == "by glob"
                ):
                    if location is None or record is None:
                        raise WorkflowError(
                            f"{entry.name} has left the app, and its state in {entry.state} cannot be read "
                            "with any other stack's credentials. Bring it back into the app with its "
                            "backend and its providers."
                        )
                    departures.record_from_state(record, location, session.stacks, deployments, context)
    records = known()
    for each in deployments.everything():
        if each.stack in unmatched and each.may_hold_objects and each.stack not in {r.stack for r in records}:
            name = each.environment.name if each.environment else ""
            flags = (
                f"--env {name}"
                if name
                else f"--workspace {each.workspace}"
                if each.workspace != DEFAULT_WORKSPACE
                else "flags"
            )
            if each.state not in {
                location.name for location in departures.locations(session.stacks, context)
            }:
                raise WorkflowError(
                    f"{each.stack} is not in this environment. Give the {flags} that it was deployed with, "
                    "and the same context, backend settings and variable files."
                )
    return records


@contextmanager
def one_stack(
    context: CommandContext, stack: str | None, *, departed: Departed = "never"
) -> Iterator[tuple[StackRunner, Sequence[Stack]]]:
    """For a command that runs Terraform in one stack, from the caller's thread. Also gives all stacks."""
    with open_engine(context, [stack or "*"], departed=departed) as engine:
        yield engine.runners[selection.only(engine.chosen).name], engine.stacks
