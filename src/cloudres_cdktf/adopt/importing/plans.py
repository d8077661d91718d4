"""Plans in a private copy of the stack. A plan writes no state, and nothing else is ever run there."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import attrs

from cloudres_cdktf.adopt.importing.wanted import Wanted
from cloudres_cdktf.config.blocks import objects
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.cli_arguments import refuse_other_plans
from cloudres_cdktf.workflow.engine.planning import private_plan_file, run_plan, show_plan
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.results import Problem
from cloudres_cdktf.workflow.model.stacks import Stack, imports_without_resource, members
from cloudres_cdktf.workflow.plans.locating import locate
from cloudres_cdktf.workflow.plans.preview import preview

GENERATED = "generated.tf"
_PLANNED_SECTIONS = ("resource", "data", "ephemeral", "module", "output", "check")


@attrs.frozen
class Planned:
    """Holds secrets."""

    errors: Sequence[Diagnostic] = attrs.field(repr=False)
    saved: bool
    """False if Terraform stopped before it came to any object."""
    changes: Mapping[str, Mapping[str, Any]] = attrs.field(repr=False, factory=dict)
    """By address. An object whose configuration was refused has none."""
    state: Mapping[str, Mapping[str, Any]] = attrs.field(repr=False, factory=dict)
    """By address: what the stack manages already, and every object that was read."""


class Planner:
    def __init__(self, runner: StackRunner, copy: Stack) -> None:
        self.runner = runner
        self.copy = copy
        # Terraform refuses to leave a move out of a targeted plan.
        self._base = {name: section for name, section in copy.configuration.items() if name != "moved"}
        self._targeted = any(map(self._base.get, _PLANNED_SECTIONS)) or bool(copy.neighbours)

    def read(self, wanted: Collection[Wanted]) -> Planned:
        """An import needs a resource, so Terraform generates one. Only the values that it read are used."""
        imports = [
            each.import_block | ({"provider": each.provider} if each.provider else {}) for each in wanted
        ]
        return self._plan(wanted, {"import": imports}, generate=True)

    def try_out(self, bodies: Mapping[Wanted, Mapping[str, Any]], variables: Mapping[str, Any]) -> Planned:
        """Where nothing but imports is planned, the result is empty: it takes a while to show a plan."""
        resources: dict[str, dict[str, Any]] = {}
        for each, body in bodies.items():
            provider = {"provider": each.provider} if each.provider else {}
            resources.setdefault(each.type, {})[each.name] = {**body, **provider}
        imports = [each.import_block for each in bodies]
        sections = {"import": imports, "resource": resources} | ({"variable": variables} if variables else {})
        return self._plan(bodies, sections, generate=False)

    def problems(self, errors: Sequence[Diagnostic]) -> list[Problem]:
        """The last plan's errors, with their attributes and without secrets."""
        return locate(errors, self.copy, self.runner.secrets)

    def _plan(self, wanted: Collection[Wanted], sections: Mapping[str, Any], *, generate: bool) -> Planned:
        added = {name: _joined(self._base.get(name), new) for name, new in sections.items()}
        self.copy.configuration_file.write_text(json.dumps({**self._base, **added}, indent=1), "utf-8")
        self.copy = self.copy.read_again(self.copy.configuration_file)
        with private_plan_file() as file:
            arguments = [
                *("-lock=false", "-refresh=false"),
                *([f"-generate-config-out={file.with_name(GENERATED)}"] if generate else []),
                *(f"-target={each.address}" for each in wanted if self._targeted),
            ]
            result, actions, *_ = run_plan(self.runner, self.copy, arguments, file)
            errors = [diagnostic for diagnostic in result.diagnostics if diagnostic.is_error]
            only_imports = all(actions.get(each.address) == "import" for each in wanted)
            if not file.exists() or (only_imports and not generate):
                return Planned(errors, file.exists())
            shown = show_plan(self.runner, self.copy, file, _exact_number)
        # Which values of the wanted objects are secret takes their schema to tell.
        addresses, resources = {each.address for each in wanted}, shown.prior.resources
        self.runner.secrets.add_from_state(each for each in resources if each["address"] not in addresses)
        return Planned(
            errors,
            True,
            {each.address: each.change for each in shown.changes},
            {each["address"]: each for each in resources if each["mode"] == "managed"},
        )


@contextmanager
def planner_for(runner: StackRunner) -> Iterator[Planner]:
    refuse_other_plans(runner.context.env, applying=None, may_destroy=False)
    runner.init()
    with preview(runner.stack, (), imports_without_resource(runner.stack)) as copy:
        yield Planner(runner, copy)


def _joined(old: Any, new: Any) -> Any:
    if isinstance(new, list):
        return objects(old) + new
    if not old:
        return new
    # One object, as the core writes it, so that an error's place leads to its attribute.
    joined = dict(members(old))
    return joined | {name: _joined(joined.get(name), value) for name, value in new.items()}


def _exact_number(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)
