"""Showing an operation as it runs. Results go to standard output, and all else to standard error.

The results and their views load when they are used, since `cloudres synth` needs none.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

import click

from cloudres_cdktf import workflow

if TYPE_CHECKING:
    from rich.live import Live

    from cloudres_cdktf.workflow import Event, Plan, Problem, Report

ResultForm = Literal["text", "json", "markdown"]

_LEVELS = {"info": ("Note", "cyan"), "warn": ("Warning", "yellow")}
_LABEL_COLORS = ("cyan", "magenta", "blue", "bright_cyan", "bright_magenta", "bright_blue")


class Display:
    def __init__(
        self,
        *,
        no_color: bool = False,
        form: ResultForm = "text",
        summary_only: bool = False,
        show_unknown: bool = False,
        animated: bool = True,
    ) -> None:
        self._color = (
            False if no_color or os.environ.get("NO_COLOR") else bool(os.environ.get("FORCE_COLOR")) or None
        )
        self.as_json = form == "json"
        self._form, self._summary_only, self._show_unknown = form, summary_only, show_unknown
        self._animated = (
            animated and sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb"
        )
        self._live: Live | None = None
        self._activities: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._general_warnings: set[str] = set()

    def show(self, event: Event) -> None:
        match event:
            case workflow.Annotation():
                word, color = _LEVELS.get(event.level, _LEVELS["warn"])
                self.note(f"{click.style(word, fg=color)}: {event.path}: {event.message}")
            case workflow.Progress(stack=None):
                self.note(click.style(event.text, fg="yellow"))
            case workflow.Progress(stack=str(stack)):
                self._activities[stack] = event.text
                if not event.transient:
                    self.note(self._labelled(stack, event.text.splitlines()))
                self._animate()
            case workflow.Problem():
                self._show_problem(event)
            case workflow.Plan() if event.has_changes:
                self._activities.pop(event.stack, None)
                self._show_plan(event)
            case workflow.StackResult():
                self._activities.pop(event.stack, None)
                self._animate()

    def note(self, text: str) -> None:
        self._print(text, err=True)

    def result(self, text: str) -> None:
        self._print(text, err=False)

    def confirm(self, plan: Plan) -> bool:
        from cloudres_cdktf.workflow.views import plan_text

        where = plan_text.in_workspace(plan.workspace)
        question = f"Apply this plan{where} ({plan_text.tally(plan)})? Only 'yes' goes ahead: "
        return self.ask(self._labelled(plan.stack, [question]))

    def ask(self, question: str) -> bool:
        self._stop()
        click.echo(question, err=True, nl=False, color=self._color)
        answer = ""
        try:
            answer = sys.stdin.readline()
        finally:
            if not answer.endswith("\n"):
                click.echo(err=True)
        return answer.strip().lower() == "yes"

    @contextmanager
    def running(self, *, with_summary: bool = True) -> Iterator[None]:
        """An interrupted operation still ends with its summary."""
        try:
            yield
        except workflow.Interrupted as interrupted:
            if with_summary:
                self.finish(interrupted.report)
            raise
        finally:
            self._stop()

    def finish(self, report: Report) -> None:
        from cloudres_cdktf.workflow.views import summary

        self._activities.clear()
        if self._form == "markdown":
            self._stop()
            comment = workflow.to_markdown(
                report, summary_only=self._summary_only, show_unknown=self._show_unknown
            )
            click.echo(comment.encode(), nl=False)  # GitHub reads UTF-8, whatever the locale is.
        else:
            self.result(report.to_json() if self.as_json else "\n".join(summary.lines(report, click.style)))

    def _show_plan(self, plan: Plan) -> None:
        from cloudres_cdktf.workflow.views import plan_text, rename_text

        lines = plan_text.lines(plan, click.style, show_unknown=self._show_unknown)
        shown = [*(() if self._summary_only else lines), *rename_text.hint_lines(plan, click.style)]
        if shown:
            self._print(self._labelled(plan.stack, shown), err=self._form != "text")

    def _show_problem(self, problem: Problem) -> None:
        first, *rest = str(problem).split("\n")
        if problem.severity != "error" and problem.address is None:
            # Such as one about the plugin mirror, which every stack would repeat.
            if first in self._general_warnings:
                return
            self._general_warnings.add(first)
        heading = click.style(first, fg="red" if problem.severity == "error" else "yellow", bold=True)
        self.note(self._labelled(problem.stack, [heading, *rest, ""]))

    def _labelled(self, stack: str, lines: Iterable[str]) -> str:
        color = _LABEL_COLORS[len(self._labels) % len(_LABEL_COLORS)]
        label = self._labels.setdefault(stack, click.style(f"[{stack}]", fg=color))
        return "\n".join(f"{label} {line}" if line else label for line in lines)

    def _print(self, text: str, *, err: bool) -> None:
        self._stop()
        encoding = (sys.stderr if err else sys.stdout).encoding
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err, color=self._color)
        self._animate()

    def _animate(self) -> None:
        """One spinner for each stack at work, below the log."""
        if not (self._animated and self._activities):
            self._stop()
            return
        from rich.console import Console, Group
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        rows = [Spinner("dots", Text(f"{stack}: {text}")) for stack, text in self._activities.items()]
        if self._live is None:
            console = Console(stderr=True, no_color=self._color is False)
            self._live = Live(
                console=console,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
                refresh_per_second=10,
            )
            self._live.start()
        for row in rows:
            row.start_time = 0  # Or each new line of progress would set the spinners back.
        self._live.update(Group(*rows))

    def _stop(self) -> None:
        if self._live:
            live, self._live = self._live, None
            live.stop()
