"""Planning one stack."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from cloudres_cdktf.terraform import Diagnostic, Message, Result, remote_logs
from cloudres_cdktf.terraform.cli_arguments import refuse_other_plans
from cloudres_cdktf.terraform.messages import Intent, Lookup, Remark, Work, news, tells_of_drift
from cloudres_cdktf.terraform.plans import ShownPlan
from cloudres_cdktf.workflow.engine.arguments import parallelism_arguments
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.results import Change, Plan
from cloudres_cdktf.workflow.model.stacks import Stack, StackInput, import_target, imports_without_resource
from cloudres_cdktf.workflow.plans.changes import read_plan
from cloudres_cdktf.workflow.plans.forecast import Forecast, write_state
from cloudres_cdktf.workflow.plans.preview import preview
from cloudres_cdktf.workflow.state.journal import refuse_marked

_GENERATED = "generated_resources.tf"
# All that an unknown value can cause is worded so.
_ABOUT_UNKNOWNS = re.compile(r"until apply|after apply|not (yet )?known|unknown", re.IGNORECASE)


@attrs.frozen
class StackPlan:
    plan: Plan
    shown: ShownPlan | None = None
    """None for a plan that changes nothing or is only text, and for a preview that failed."""
    forecast: Forecast | None = None
    """If the plan changes what other stacks read."""
    is_settled: bool = False
    """Whether applying it would not even change the state."""

    def changed(self, **changes: Any) -> StackPlan:
        return attrs.evolve(self, plan=attrs.evolve(self.plan, **changes))

    def changes(self, output: str) -> bool:
        return any(change.name == output for change in self.plan.outputs)

    def addresses(self, action: str) -> list[str]:
        """Of the objects to which it does this, alone or as part of a replacement."""
        changes = self.shown.changes if self.shown else ()
        found = ((each.address, each.previous_address) for each in changes if action in each.actions)
        return [address for pair in found for address in pair if address]


class PlanRun(NamedTuple):
    result: Result
    actions: Mapping[str, str]
    """By address, in the stream's own words."""
    is_empty: bool
    has_drift: bool


@contextmanager
def private_plan_file() -> Iterator[Path]:
    """A plan holds secrets. And no other run can swap this one between its approval and its apply."""
    with tempfile.TemporaryDirectory(prefix="cloudres-plan-") as folder:
        yield Path(folder, "plan")


def save_plan(
    runner: StackRunner, arguments: Sequence[str], file: Path, *, expects_changes: bool = True
) -> StackPlan:
    """Showing a plan takes nearly as long as making it, so one without changes is not shown."""
    run = _plan(runner, runner.stack, arguments, file, to_apply=True, expects_changes=expects_changes)
    runner.report(run.result.diagnostics)
    if run.is_empty and not (expects_changes or runner.context.options.refresh_only):
        return StackPlan(Plan(runner.stack.name), is_settled=not run.has_drift)
    return _read(runner, runner.stack, file)


def load_plan(runner: StackRunner, content: bytes, file: Path) -> StackPlan:
    """As `save_plan`, for one that was made earlier."""
    file.write_bytes(content)
    return _read(runner, runner.stack, file)


def look(
    runner: StackRunner,
    arguments: Sequence[str],
    pending: Sequence[StackInput],
    file: Path,
    *,
    to_apply: bool = False,
    expects_changes: bool = True,
) -> StackPlan:
    """A plan to look at. Only one that could be applied is left in `file`."""
    is_whole = not (pending or imports_without_resource(runner.stack))
    if is_whole and (to_apply or not runner.runs_remotely):
        return save_plan(runner, arguments, file, expects_changes=expects_changes)
    try:
        if is_whole:
            runner.report((result := _plan(runner, runner.stack, arguments, file).result).diagnostics)
            return _read(runner, runner.stack, file, result)
        if pending or runner.context.options.refresh_only:
            return _preview(runner, arguments, pending, file)
        return _with_generated_configuration(runner, arguments, file)
    finally:
        file.unlink(missing_ok=True)


def _with_generated_configuration(runner: StackRunner, arguments: Sequence[str], file: Path) -> StackPlan:
    result = _plan(
        runner, runner.stack, [*arguments, f"-generate-config-out={file.with_name(_GENERATED)}"], file
    ).result
    # What Terraform generates often has arguments that conflict. That is for `cloudres import` to mend.
    about_generated = [d for d in result.diagnostics if (d.file or "").endswith(_GENERATED)]
    others = [
        d for d in result.diagnostics if d not in about_generated and "Config generation" not in d.summary
    ]
    runner.report(others)
    if result.returncode:
        return _preview(runner, arguments, (), file)
    targets = tuple(map(import_target, imports_without_resource(runner.stack)))
    return _read(runner, runner.stack, file, result).changed(unwritten_imports=targets)


def _preview(
    runner: StackRunner, arguments: Sequence[str], pending: Sequence[StackInput], file: Path
) -> StackPlan:
    imports = imports_without_resource(runner.stack)
    plan = _with_known_values(runner, arguments, pending, file)
    if plan is None:
        with preview(runner.stack, pending, imports) as copy:
            result = _plan(runner, copy, arguments, file).result
            runner.report([_excused(each) if pending else each for each in result.diagnostics], copy)
            plan = (
                StackPlan(Plan(runner.stack.name)) if result.returncode else _read(runner, copy, file, result)
            )
    importing = [
        Change("import", import_target(block), import_id=runner.secrets.mask(str(block.get("id"))))
        for block in imports
    ]
    return plan.changed(
        changes=(*plan.plan.changes, *importing),
        waits_for=tuple(dict.fromkeys(each.producer for each in pending)),
        unwritten_imports=tuple(change.address for change in importing),
    )


def _with_known_values(
    runner: StackRunner, arguments: Sequence[str], pending: Sequence[StackInput], file: Path
) -> StackPlan | None:
    """None if that fails, as when a data source looks up by its known name what does not exist yet."""
    unknown = [each for each in pending if each.planned is None]
    known = {each.data_source: each.planned for each in pending if each.planned is not None}
    if not known or runner.runs_remotely:  # A remote run cannot read a file of ours.
        return None
    # Beside the plan, since they hold secrets as it does.
    states = {name: write_state(outputs, file.with_name(name)) for name, outputs in known.items()}
    with preview(runner.stack, unknown, imports_without_resource(runner.stack), states) as copy:
        result = _plan(runner, copy, arguments, file).result
        if result.returncode:
            return None
        runner.report(result.diagnostics, copy)
        return _read(runner, copy, file).changed(inputs_known=not unknown)


def _excused(diagnostic: Diagnostic) -> Diagnostic:
    """A `for_each` or a provider that needs the other stack's values now is no fault of this stack."""
    of_provider = (diagnostic.address or "").startswith("provider[")
    if of_provider or _ABOUT_UNKNOWNS.search(f"{diagnostic.summary} {diagnostic.detail}"):
        return attrs.evolve(diagnostic, severity="warning")
    return diagnostic


def _plan(runner: StackRunner, stack: Stack, arguments: Sequence[str], file: Path, **how: bool) -> PlanRun:
    runner.progress("Planning")
    mode = ["-refresh-only"] if runner.context.options.refresh_only else []
    return run_plan(runner, stack, [*mode, *arguments], file, **how)


def run_plan(
    runner: StackRunner,
    stack: Stack,
    arguments: Sequence[str],
    file: Path,
    *,
    to_apply: bool = False,
    expects_changes: bool = True,
) -> PlanRun:
    """Diagnostics are left to the caller. `stack` may be a copy."""
    actions, drift = {}, []
    starts = [runner.start_providers] if expects_changes and not runner.runs_remotely else []

    def follow(message: Message) -> None:
        drift.append(tells_of_drift(message))
        # A message about an object comes from a provider, which Terraform has therefore checked.
        if starts and isinstance(news(message), Lookup | Work | Intent):
            starts.pop()()
        match news(message):
            case Lookup(address=address) | Work(address=address):
                runner.progress(f"Reading {address}", transient=True)
            case Intent(action=action, address=address):
                actions[address] = action
            case Remark(text=text):
                runner.progress(runner.secrets.mask(text))

    refuse_other_plans(runner.context.env, applying=None, may_destroy=True)
    # With `-out`, a remote run would stay behind for anyone to confirm.
    is_speculative = runner.runs_remotely and not to_apply
    command = [
        *("plan", "-json", "-detailed-exitcode", *([] if is_speculative else [f"-out={file}"])),
        *parallelism_arguments(runner.context.options),
        *runner.variable_arguments,
        *arguments,
        *runner.context.options.terraform_arguments,
    ]
    result = runner.run(command, on_message=follow, check=False, stack=stack)
    if is_speculative:
        file.write_text(remote_logs.bookmark(result.stdout))
    # A remote run's log is text, which does not tell of drift.
    is_empty = not (result.has_changes or result.returncode or actions or runner.runs_remotely)
    return PlanRun(result, actions, is_empty, any(drift))


def show_plan(
    runner: StackRunner, stack: Stack, file: Path, parse_float: Callable[[str], Any] = float
) -> ShownPlan:
    return ShownPlan.from_json(runner.show(file, stack).json(parse_float))


def _read(runner: StackRunner, stack: Stack, file: Path, log: Result | None = None) -> StackPlan:
    """With the `log` of a remote plan that is only looked at, its text serves where `show` is not allowed."""
    printed = runner.show(file, stack, check=not (log and runner.runs_remotely))
    if log and printed.returncode:
        return StackPlan(Plan(runner.stack.name, text=runner.secrets.mask(remote_logs.plan_text(log.stdout))))
    shown = ShownPlan.from_json(printed.json())
    refuse_marked(shown.prior)
    plan = read_plan(shown, runner.stack, runner.secrets, refresh_only=runner.context.options.refresh_only)
    return StackPlan(plan, shown, Forecast.of(shown, printed))
