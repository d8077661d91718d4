"""One operation over several stacks: what each stack does, and what it learns from the others."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Diagnostic, Terraform
from cloudres_cdktf.workflow import planning, selection
from cloudres_cdktf.workflow.applying import Apply, read_outputs
from cloudres_cdktf.workflow.links import StackLinks
from cloudres_cdktf.workflow.options import Options
from cloudres_cdktf.workflow.results import Event, Interrupted, Plan, Report, StackResult, Status
from cloudres_cdktf.workflow.scheduler import Scheduler
from cloudres_cdktf.workflow.secrets import Secrets
from cloudres_cdktf.workflow.stack_runner import StackError, StackRunner
from cloudres_cdktf.workflow.stacks import Stack, StackInput

Job = Callable[[StackRunner], StackResult]


class Operation:
    def __init__(
        self,
        stacks: Sequence[Stack],
        chosen: Sequence[Stack],
        terraform: Terraform,
        options: Options,
        on_event: Callable[[Event], None] | None,
    ) -> None:
        self._stacks = {stack.name: stack for stack in stacks}
        self._chosen = chosen
        self._options = options
        self._interruption = terraform.interruption
        self._scheduler = Scheduler(terraform.interruption, on_event)
        secrets = Secrets()
        self._runners = {
            stack.name: StackRunner(stack, terraform, options, on_event=self._scheduler.emit, secrets=secrets)
            for stack in stacks
        }
        self._selectors: dict[str, list[str]] = {}
        self._plans: dict[str, Plan] = {}
        self._applies: dict[str, Apply] = {}
        self._links = StackLinks(self._runners)

    def run(self, job: Job, before: Mapping[str, Sequence[str]], *, backend: bool = True) -> Report:
        names = {stack.name for stack in self._chosen}
        order = {
            name: [need for need in needs if need in names] for name, needs in before.items() if name in names
        }

        def work() -> Report:
            # First, since `init` may rewrite a cached provider that another stack is running. A failure
            # is tried again in its turn: an earlier stack may be the one that creates the backend.
            with suppress(KeyboardInterrupt):
                for name in order if len(order) > 1 else ():
                    self._runners[name].init(backend=backend, tentative=True)
                self._resolve_selectors()
            return Report(
                self._scheduler.each(
                    order, lambda name: self._guarded(job, name, backend), self._options.parallelism
                )
            )

        report = self._scheduler.call(work)
        if self._interruption.requested:
            raise Interrupted(report)
        return report

    def _resolve_selectors(self) -> None:
        def in_state(stack: Stack) -> list[str]:
            runner = self._runners[stack.name]
            runner.init()
            return runner.run(["state", "list", *runner.early_arguments], check=False).stdout.splitlines()

        targets = selection.resolve(self._options.targets, self._chosen, in_state, flag="-target")
        replace = selection.resolve(self._options.replace, self._chosen, lambda _: (), flag="-replace")
        self._selectors = {
            name: targets[name] + replace[name]
            for name in targets
            if targets[name] or not self._options.targets
        }

    def _guarded(self, job: Job, name: str, backend: bool) -> StackResult:
        runner = self._runners[name]
        if name not in self._selectors:
            return StackResult(name, "untargeted")
        try:
            try:
                runner.init(backend=backend)
                return job(runner)
            except StackError:
                raise
            except (CloudresError, OSError) as error:
                runner.report([Diagnostic("error", str(error))])
                raise
        except (StackError, KeyboardInterrupt):
            return self._result(runner, "interrupted" if self._interruption.requested else "failed")

    def _result(self, runner: StackRunner, status: Status, *, with_outputs: bool = False) -> StackResult:
        name = runner.stack.name
        apply = self._applies.get(name) or Apply(runner)
        outputs = {}
        with suppress(KeyboardInterrupt):  # The apply is complete all the same.
            outputs = read_outputs(runner) if with_outputs else {}
        problems, plan = tuple(runner.problems), self._plans.get(name)
        return StackResult(
            name, status, plan, problems, outputs, tuple(apply.completed), tuple(apply.unfinished)
        )

    def validate(self, runner: StackRunner) -> StackResult:
        runner.progress("Validating", transient=True)
        planning.validate(runner)
        return self._result(runner, "valid")

    def outputs(self, runner: StackRunner) -> StackResult:
        self._links.follow_secrets_to_outputs(runner.stack.name)
        outputs = read_outputs(runner, self._options.terraform_arguments)
        return StackResult(runner.stack.name, "read", problems=tuple(runner.problems), outputs=outputs)

    def diff(self, runner: StackRunner) -> StackResult:
        name = runner.stack.name
        plan = planning.diff(runner, self._selectors[name], self._pending_inputs(runner.stack))
        self._announce(plan)
        return self._result(
            runner, "waiting" if plan.waits_for else "planned" if plan.has_changes else "unchanged"
        )

    def apply(self, runner: StackRunner, approve: Callable[[Plan], bool], *, destroy: bool) -> StackResult:
        name = runner.stack.name
        missing = dict.fromkeys(each.producer for each in self._pending_inputs(runner.stack))
        if missing and not destroy and not self._options.targets:
            summary = f"{name} reads values that are not yet in the state of {', '.join(missing)}"
            runner.report([Diagnostic("error", summary, f"Deploy {' and '.join(missing)} first.")])
        with planning.private_plan_file() as file:
            plan = planning.save_plan(runner, self._selectors[name] + (["-destroy"] if destroy else []), file)
            self._announce(plan)
            if plan.has_changes and not self._scheduler.ask(lambda: approve(plan)):
                return self._result(runner, "interrupted" if self._interruption.requested else "declined")
            # Even an empty plan is applied: the state also records `depends_on` and what a refresh found.
            self._applies[name] = Apply(runner)
            self._applies[name].run(file, plan)
        self._links.state_changed(name)
        status: Status = "unchanged" if not plan.has_changes else "destroyed" if destroy else "applied"
        return self._result(runner, status, with_outputs=not destroy)

    def _announce(self, plan: Plan) -> None:
        self._plans[plan.stack] = plan
        self._scheduler.emit(plan)

    def _pending_inputs(self, stack: Stack) -> list[StackInput]:
        """What the stack reads from others that is not in their state yet, or is about to change."""
        self._links.follow_secrets(stack.name)
        unapplied = {name: plan for name, plan in dict(self._plans).items() if name not in self._applies}
        return self._links.pending(stack.name, unapplied)
