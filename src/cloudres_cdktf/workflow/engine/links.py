"""What stacks read from each other in one operation: whether it is there yet, and what in it is secret."""

from __future__ import annotations

import threading
from collections.abc import Mapping

import attrs

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.config.links import CROSS_STACK_INPUT, NULL_FLAG
from cloudres_cdktf.terraform.plans import ShownState
from cloudres_cdktf.workflow.engine.planning import StackPlan
from cloudres_cdktf.workflow.engine.runner import StackRunner
from cloudres_cdktf.workflow.model.stacks import StackInput, inputs
from cloudres_cdktf.workflow.plans.forecast import Forecast
from cloudres_cdktf.workflow.secrets.masking import marked
from cloudres_cdktf.workflow.secrets.provenance.flow import SecretFlow
from cloudres_cdktf.workflow.secrets.provenance.marks import (
    Marks,
    by_key,
    from_terraform,
    merged,
    part,
    to_terraform,
)
from cloudres_cdktf.workflow.secrets.provenance.modules import InstalledModules

_REMOTE_STATE = "data.terraform_remote_state."


@attrs.frozen
class _Producer:
    state: ShownState
    flow: SecretFlow


class StackLinks:
    def __init__(self, runners: Mapping[str, StackRunner]) -> None:
        self._runners = runners
        self._stacks = {name: runner.stack for name, runner in runners.items()}
        self._producers: dict[str, _Producer | None] = {}
        self._reading = threading.RLock()
        self._unapplied: dict[str, StackPlan] = {}

    def planned(self, name: str, plan: StackPlan) -> None:
        self._unapplied[name] = plan

    def _forecast(self, name: str) -> Forecast | None:
        plan = self._unapplied.get(name)
        return plan.forecast if plan else None

    def pending(self, name: str) -> list[StackInput]:
        """What the stack reads that is not in its producer's state yet, or that a plan changes."""
        self.follow_secrets(name)
        unapplied = {other: each.plan for other, each in dict(self._unapplied).items()}
        pending, read = [], inputs(self._stacks[name], self._stacks)
        for each in read:
            producer, plan = self._producer(each.producer), unapplied.get(each.producer)
            changing = plan is not None and any(change.name == each.output for change in plan.outputs)
            names = (each.output, each.output + NULL_FLAG)
            if changing or (producer and not any(name in producer.state.outputs for name in names)):
                pending.append(each)
        forecasts = {other: self._forecast(other) for other in unapplied}
        foretold = {
            each.producer: forecast
            for each in pending
            if (forecast := forecasts.get(each.producer)) and forecast.knows(each.output)
        }
        # A forecast takes the place of its whole state, so it decides on all that is read from there.
        return [
            attrs.evolve(each, planned=forecast.outputs)
            if (forecast := foretold.get(each.producer)) and forecast.knows(each.output)
            else each
            for each in read
            if each in pending or each.producer in foretold
        ]

    def follow_secrets(self, name: str) -> None:
        """From here on, mask whatever this stack makes of other stacks' secrets."""
        runner = self._runners[name]
        with self._reading:
            addresses = {_REMOTE_STATE + each.data_source for each in inputs(runner.stack, self._stacks)}
            sources = {address: self._received(name, address) for address in addresses}
        if any(sources.values()):
            runner.secrets.flows[name] = SecretFlow(
                _modules(runner), lambda address: sources.get(address, False), declared=False
            )

    def follow_secrets_to_outputs(self, name: str) -> None:
        """The same, but other stacks' states are read only if an output takes something from them."""
        runner = self._runners[name]
        if runner.stack.dependencies:
            prefix = _REMOTE_STATE + CROSS_STACK_INPUT
            flow = SecretFlow(_modules(runner), lambda address: address.startswith(prefix), declared=False)
            shown = (
                block
                for block in blocks(runner.stack.configuration, "output")
                if not block.body.get("sensitive")
            )
            if any(flow.marks(block.address) for block in shown):
                self.follow_secrets(name)

    def state_changed(self, name: str) -> None:
        with self._reading:
            self._producers.pop(name, None)
            self._unapplied.pop(name, None)

    def _received(self, name: str, address: str) -> Marks:
        """Of the data source through which this stack reads another."""
        read = inputs(self._stacks[name], self._stacks) if address.startswith(_REMOTE_STATE) else ()
        outputs = {
            each.output: self._sent(each) for each in read if _REMOTE_STATE + each.data_source == address
        }
        return by_key({"outputs": by_key(outputs)})

    def _sent(self, link: StackInput) -> Marks:
        """Every such output is declared sensitive, so only where its value comes from can tell."""
        producer = self._producer(link.producer)
        if producer is None:
            return True
        marks = part(producer.flow.marks(f"output.{link.output}"), "value")
        runner = self._runners[link.producer]
        planned = (forecast := self._forecast(link.producer)) and forecast.outputs.get(link.output, {}).get(
            "value"
        )
        for value in (producer.state.outputs.get(link.output), planned):
            runner.secrets.add(list(marked(value, to_terraform(marks, value))))
        return marks

    def _producer(self, name: str) -> _Producer | None:
        """None if its state cannot be read."""
        with self._reading:
            if name not in self._producers:
                self._producers[name] = self._read(self._runners[name])
            return self._producers[name]

    def _read(self, runner: StackRunner) -> _Producer | None:
        command = ["show", "-json", "-no-color", *runner.early_arguments]
        result = runner.run(command, check=False) if runner.init(tentative=True) else None
        if result is None or result.returncode:
            runner.progress(
                "Its state cannot be read, so all that other stacks take from it counts as secret"
            )
            return None
        state = ShownState.from_json(result.json())
        runner.secrets.add_from_state(state.resources)
        stored: dict[str, Marks] = {}
        forecast = self._forecast(runner.stack.name)
        trees = [(resource["address"], resource.get("sensitive_values")) for resource in state.resources]
        # A new or renamed object is not in the state under the address that the outputs refer to.
        for instance, tree in (*trees, *(forecast.sensitive if forecast else ())):
            address = Address.parse(instance).without_keys
            stored[address] = merged(stored.get(address, False), from_terraform(tree))
        received: dict[str, Marks] = {}

        def sources(address: str) -> Marks:
            # Only when asked, since it takes reading the state of a stack further back.
            if address not in received:
                received[address] = self._received(runner.stack.name, address)
            return merged(stored.get(address, False), received[address])

        return _Producer(state, SecretFlow(_modules(runner), sources, declared=True))


def _modules(runner: StackRunner) -> InstalledModules:
    return InstalledModules(runner.stack, runner.backend.data.path)
