"""Following secrets through one module's blocks, and into the modules that it calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.blocks import COMMENT
from cloudres_cdktf.hcl_syntax import SourceError, parse_template, syntax
from cloudres_cdktf.workflow.secrets.provenance.evaluation import Key, MarkEvaluator, down
from cloudres_cdktf.workflow.secrets.provenance.marks import Marks, by_key, each, merged, part
from cloudres_cdktf.workflow.secrets.provenance.modules import InstalledModules

_NOT_VALUES = (COMMENT, "depends_on", "count", "for_each", "provider", "providers")
_SEEING_SELF = ("provisioner", "connection", "lifecycle")


class SecretFlow:
    """Works out only what it is asked, and remembers it."""

    def __init__(
        self,
        modules: InstalledModules,
        sources: Callable[[str], Marks],
        *,
        declared: bool,
        caller: SecretFlow | None = None,
        names: tuple[str, ...] = (),
    ) -> None:
        """`sources` gives the secrets that objects start with, by their addresses without keys.

        With `declared`, so does all that the configuration declares sensitive.
        """
        self._modules = modules
        self._sources = sources
        self._declared = declared
        self._caller = caller
        self._names = names
        self._bodies = modules.bodies(names)
        self._evaluator = MarkEvaluator(self._resolve, declared)
        self._called: dict[str, SecretFlow] = {}
        self._known: dict[tuple[str, str], Marks] = {}

    def marks(self, address: str) -> Marks:
        """Of a block's body, at any depth of modules. An output and a local have theirs under `value`."""
        flow, local = self._find(address)
        try:
            return flow._block(local)
        except RecursionError:  # A chain of hundreds of references.
            return True

    def literals(self, address: str) -> set[str]:
        """The plain text that a block's body gives as values."""
        flow, local = self._find(address)
        return set(_literals(flow._of(local)))

    def _find(self, address: str) -> tuple[SecretFlow, str]:
        flow, steps = self, Address.parse(address).without_keys.split(".")
        while steps[0] == "module" and len(steps) > 3:
            flow, steps = flow._module(steps[1]), steps[2:]
        return flow, ".".join(steps)

    def _module(self, name: str) -> SecretFlow:
        if name not in self._called:
            self._called[name] = SecretFlow(
                self._modules, self._sources, declared=self._declared, caller=self, names=(*self._names, name)
            )
        return self._called[name]

    def _of(self, address: str) -> list[dict[str, Any]]:
        return (self._bodies or {}).get(address, [])

    def _source(self, address: str) -> Marks:
        return self._sources("".join(f"module.{name}." for name in self._names) + address)

    def _unreadable(self) -> bool:
        """In a module that we cannot read, any secret may be anywhere."""
        return self._declared or not self._caller or bool(self._caller._block(f"module.{self._names[-1]}"))

    def _block(self, address: str, *, without: Sequence[str] = ()) -> Marks:
        if self._bodies is None:
            return self._unreadable()
        keys = {key for body in self._of(address) for key in body}.difference(_NOT_VALUES, without)
        own = merged(self._source(address), *(self._entry(address, key) for key in keys))
        copied = part(own, "input") if address.startswith("terraform_data.") else False
        return merged(own, by_key({"output": copied}))

    def _attribute(self, address: str, name: str) -> Marks:
        if self._bodies is None:
            return self._unreadable()
        written = merged(self._source(address), self._entry(address, name), self._entry(address, "dynamic"))
        copies = name == "output" and address.startswith("terraform_data.")
        return merged(part(written, name), copies and self._attribute(address, "input"))

    def _entry(self, address: str, key: str) -> Marks:
        """Of a body that has only this key."""
        if (address, key) not in self._known:
            self._known[address, key] = False  # Terraform refuses a cycle.
            try:
                bodies = [body for body in self._of(address) if key in body]
                marks = merged(*(self._within(address, key).entry(key, body[key]) for body in bodies))
            finally:
                del self._known[address, key]
            self._known[address, key] = marks
        return self._known[address, key]

    def _within(self, address: str, key: str) -> MarkEvaluator:
        evaluator = self._evaluator
        for body in self._of(address):
            evaluator = evaluator.iterating("each", body["for_each"]) if "for_each" in body else evaluator
        if key in _SEEING_SELF:
            evaluator = evaluator.binding({"self": self._block(address, without=_SEEING_SELF)})
        return evaluator

    def _is_declared_secret(self, address: str) -> bool:
        flags = (body.get("sensitive") for body in self._of(address))
        return self._declared and any(
            getattr(flag, "value", flag) not in (None, False, "false") for flag in flags
        )

    def _resolve(self, first: str, keys: Sequence[Key]) -> Marks:
        length = 2 if first in ("data", "ephemeral", "action") else 1
        address, keys = ".".join([first, *map(str, keys[:length])]), keys[length:]
        if first == "var":
            name, caller = address.removeprefix("var."), self._caller
            given = caller._attribute(f"module.{self._names[-1]}", name) if caller else False
            return self._is_declared_secret(address) or down(given, keys)
        if first == "local":
            return down(self._attribute(address, "value"), keys)
        if not any("count" in body or "for_each" in body for body in self._of(address)):
            return self._instance(address, keys)
        return self._instance(address, keys[1:]) if keys else each(self._instance(address, ()))

    def _instance(self, address: str, keys: Sequence[Key]) -> Marks:
        name = keys[0] if keys and isinstance(keys[0], str) else None
        if not address.startswith("module."):
            if name is None:
                return down(self._block(address, without=_SEEING_SELF), keys)
            return down(self._attribute(address, name), keys[1:])
        module = self._module(address.removeprefix("module."))
        if name is not None:
            return down(module._output(name), keys[1:])
        if module._bodies is None:
            return module._unreadable()
        outputs = (each.removeprefix("output.") for each in module._bodies if each.startswith("output."))
        return down(by_key({output: module._output(output) for output in outputs}), keys)

    def _output(self, name: str) -> Marks:
        return self._is_declared_secret(f"output.{name}") or self._attribute(f"output.{name}", "value")


def _literals(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
        with suppress(SourceError):
            nodes = parse_template(value) if value.startswith("${") else ()
            yield from _literals([node for node in nodes if isinstance(node, syntax.Collection)])
    elif isinstance(value, syntax.Template):
        yield from filter(None, [value.text])
    elif isinstance(value, syntax.Collection):
        yield from _literals([entry.value for entry in value.elements])
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _literals(item)
