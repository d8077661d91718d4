"""From the two names that the user gave to the two stacks that a move runs in."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import attrs

from cloudres_cdktf.workflow.actions.state_moves.choosing import MoveEnd, StackPath
from cloudres_cdktf.workflow.actions.state_moves.moving import Mover
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Event, Problem, StateMove
from cloudres_cdktf.workflow.model.selection import UnknownStackError
from cloudres_cdktf.workflow.state.journal import MoveJournal


def move_state(
    context: CommandContext, source: str, destination: str, approve: Callable[[StateMove], bool]
) -> StateMove:
    old, new = StackPath.parse(source), StackPath.parse(destination)
    if old.stack == new.stack:
        raise WorkflowError(
            f"Both are in {old.stack}. Within a stack, say where the construct was with "
            "moved_from(construct, old_path), and deploy."
        )

    def emit(event: Event) -> None:
        is_raised = isinstance(event, Problem) and event.severity == "error"
        if not is_raised:
            context.emit(event)

    open_stacks = partial(open_engine, attrs.evolve(context, emit=emit), departed="even if empty")

    with ExitStack() as held:
        try:
            engine = held.enter_context(open_stacks([new.stack, old.stack]))
        except UnknownStackError as error:
            journal = MoveJournal(context.project)
            if done := journal.finished(str(old), str(new)):
                with open_stacks([new.stack]) as engine:
                    if engine.runners[new.stack].backend.description in done.states:
                        return StateMove(str(old), str(new), "unchanged", backups=journal.folder(done))
            raise WorkflowError(
                f"{error} If no record knows of a source that has left the app, keep it in the app for the "
                "move, with its backend and nothing else."
            ) from None
        if {stack.name for stack in engine.chosen} != {old.stack, new.stack}:
            raise WorkflowError("A move takes the names of two stacks, and no globs.")
        if new.stack in engine.departed:
            raise WorkflowError(f"{new.stack} has left the app, so nothing can move there.")
        workspaces = [engine.runners[path.stack].backend.location for path in (old, new)]
        if workspaces[0].workspace != workspaces[1].workspace:
            raise WorkflowError(
                f"{old.stack} has the workspace {workspaces[0].workspace} selected, and {new.stack} has "
                f"{workspaces[1].workspace}. A move stays in one environment, so name it with --workspace."
            )
        move = Mover(MoveEnd(old, engine), MoveEnd(new, engine)).run(approve)
        if move.status == "moved":
            engine.survey.read(old.stack, new.stack)
            engine.books.introduce([old.stack, new.stack], spared=lambda name: name in engine.departed)
        return move
