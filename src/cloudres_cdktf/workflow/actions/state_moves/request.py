"""From the two names that the user gave to the two stacks that a move runs in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack

from cloudres_cdktf.config.project import Project
from cloudres_cdktf.workflow.actions.state_moves.choosing import MoveEnd, StackPath
from cloudres_cdktf.workflow.actions.state_moves.moving import Mover
from cloudres_cdktf.workflow.engine.engine import StackOperation
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.results import Event, Problem, StateMove
from cloudres_cdktf.workflow.model.selection import UnknownStackError
from cloudres_cdktf.workflow.state.journal import MoveJournal, state_of


def move_state(
    project: Project,
    open_stacks: Callable[[Sequence[str]], AbstractContextManager[StackOperation]],
    source: str,
    destination: str,
    approve: Callable[[StateMove], bool],
    on_event: Callable[[Event], None] | None,
) -> StateMove:
    old, new = StackPath.parse(source), StackPath.parse(destination)
    if old.stack == new.stack:
        raise WorkflowError(
            f"Both are in {old.stack}. Within a stack, say where the construct was with "
            "moved_from(construct, old_path), and deploy."
        )

    def emit(event: Event) -> None:
        is_raised = isinstance(event, Problem) and event.severity == "error"
        if on_event and not is_raised:
            on_event(event)

    with ExitStack() as held:
        try:
            operation = held.enter_context(open_stacks([new.stack, old.stack]))
        except UnknownStackError as error:
            journal = MoveJournal(project)
            if done := journal.finished(str(old), str(new)):
                with open_stacks([new.stack]) as operation:
                    if state_of(operation.runners[new.stack]) in done.states:
                        return StateMove(str(old), str(new), "unchanged", backups=journal.folder(done))
            raise WorkflowError(
                f"{error} A source that has left the app is known only where it was deployed from. "
                "Elsewhere, keep it in the app for the move, with its backend and nothing else."
            ) from None
        if {stack.name for stack in operation.chosen} != {old.stack, new.stack}:
            raise WorkflowError("A move takes the names of two stacks, and no globs.")
        if operation.has_departed(new.stack):
            raise WorkflowError(f"{new.stack} has left the app, so nothing can move there.")
        ends = []
        for path in (old, new):
            runner = operation.runners[path.stack]
            runner.emit = emit
            held.callback(runner.leave)
            ends.append(MoveEnd(path, runner, departed=operation.has_departed(path.stack)))
        return Mover(*ends).run(approve)
