"""A synthesized stack, and the search for elements in it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.testing.expectations import Expectations, bare
from cloudres_cdktf.testing.matching import Difference, differences
from cloudres_cdktf.tree.stacks import resolve, synthesize_stack

Target: TypeAlias = "str | type[core.TerraformElement] | core.TerraformElement"
Elements: TypeAlias = dict[str, dict[str, Any]]

MOST_MISSES_SHOWN = 3
MOST_ADDRESSES_SHOWN = 10


def synthesize(stack: core.TerraformStack) -> Configuration:
    """The stack as `App.synth` would write it, after aspects and validations. No file is written."""
    if not isinstance(stack, core.TerraformStack):
        raise InputError(f"synthesize: expected a TerraformStack, got {type(stack).__name__}.")
    return Configuration(stack)


class Configuration(dict[str, Any]):
    """A stack's Terraform JSON.

    A `target` is a class, a construct, or the start of an address such as `random_pet`, `var.region`,
    `provider.google` or `output`. Properties are keywords, or one dict, struct or `exactly(...)`.
    """

    def __init__(self, stack: core.TerraformStack) -> None:
        super().__init__(synthesize_stack(stack))
        self._stack = stack

    def find(self, target: Target, expected: Any = None, /, **properties: Any) -> Elements:
        """The elements that have these properties, by address."""
        __tracebackhide__ = True
        return _Search(self, target, expected, properties).matches

    def assert_has(self, target: Target, expected: Any = None, /, **properties: Any) -> dict[str, Any]:
        """Fails unless some element has these properties, and returns the first that does."""
        __tracebackhide__ = True
        search = _Search(self, target, expected, properties)
        if not search.matches:
            raise AssertionError("\n".join([f"No {search.name} matches.", *search.near_misses()]))
        return next(iter(search.matches.values()))

    def assert_count(self, target: Target, number: int, expected: Any = None, /, **properties: Any) -> None:
        """Fails unless exactly `number` elements have these properties."""
        __tracebackhide__ = True
        search = _Search(self, target, expected, properties)
        if (found := len(search.matches)) != number:
            listed = f": {_listed(search.matches)}" if found else ""
            lines = [f"Expected {number} of {search.name} to match, found {found}{listed}."]
            raise AssertionError("\n".join([*lines, *(search.near_misses() if found < number else [])]))


class _Search:
    def __init__(
        self, configuration: Configuration, target: Target, expected: Any, properties: dict[str, Any]
    ) -> None:
        if expected is not None and properties:
            raise InputError("Give the expected properties as keywords or as one dict, not both.")
        self.everything = dict(_elements(configuration))
        self.name, addresses = _select(configuration._stack, target, list(self.everything))
        bodies = {address: self.everything[address] for address in addresses}
        expected = properties if expected is None else expected
        written = Expectations(configuration._stack, target, bodies.values()).as_written(expected)
        self.differences: dict[str, list[Difference]] = {
            address: list(differences(written, body)) if written else [] for address, body in bodies.items()
        }
        self.matches = {address: body for address, body in bodies.items() if not self.differences[address]}

    def near_misses(self) -> Iterator[str]:
        if not self.differences:
            nearest = difflib.get_close_matches(self.name, self.everything, len(self.everything) or 1, 0)
            yield f"The stack has none. It has {_listed(nearest) or 'nothing'}."
        misses = sorted(
            ((address, found) for address, found in self.differences.items() if found),
            key=lambda miss: (len(miss[1]), -sum(difference.likeness for difference in miss[1])),
        )
        for address, found in misses[:MOST_MISSES_SHOWN]:
            yield address
            yield from (f"  {difference}" for difference in found)
        if len(misses) > MOST_MISSES_SHOWN:
            yield f"{len(misses) - MOST_MISSES_SHOWN} more differ further."


def _elements(configuration: Configuration) -> Iterator[tuple[str, dict[str, Any]]]:
    def without_comment(body: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in body.items() if key != "//"}

    for section, prefix in (("resource", ""), ("data", "data."), ("ephemeral", "ephemeral.")):
        for type_, bodies in configuration.get(section, {}).items():
            yield from ((f"{prefix}{type_}.{name}", without_comment(body)) for name, body in bodies.items())
    for section, prefix in (("module", "module"), ("variable", "var"), ("output", "output")):
        for name, body in configuration.get(section, {}).items():
            yield f"{prefix}.{name}", without_comment(body)
    for name, bodies in configuration.get("provider", {}).items():
        for body in bodies if isinstance(bodies, list) else [bodies]:
            yield ".".join(filter(None, ["provider", name, body.get("alias")])), without_comment(body)


def _select(stack: core.TerraformStack, target: Target, addresses: list[str]) -> tuple[str, list[str]]:
    """What to call the target in a message, and the addresses that it means."""
    if isinstance(target, core.TerraformElement):
        own = _address(stack, target)
        return own, [address for address in addresses if address == own]
    if isinstance(target, type) and issubclass(target, core.TerraformElement):
        type_name = getattr(target, "TF_RESOURCE_TYPE", None)
        if not type_name:
            instances = {
                _address(stack, found) for found in stack.node.find_all() if isinstance(found, target)
            }
            return target.__name__, [address for address in addresses if address in instances]
        target = _kind_prefix(target) + type_name
    if not isinstance(target, str):
        name = f"the class {target.__name__}" if isinstance(target, type) else type(target).__name__
        raise InputError(f"Expected a resource or other element, its class, or an address; got {name}.")
    return target, [address for address in addresses if f"{address}.".startswith(f"{target}.")]


def _kind_prefix(element: type) -> str:
    if hasattr(element, "_binding"):
        kind = element._binding.declaration.kind
        return "" if kind == "resource" else f"{kind}."
    if issubclass(element, core.TerraformProvider):
        return "provider."
    return "data." if issubclass(element, core.TerraformDataSource) else ""


def _address(stack: core.TerraformStack, element: core.TerraformElement) -> str:
    if core.TerraformStack.of(element) is not stack:
        raise InputError(f"{element.node.path} is not in the stack {stack.node.path}.")
    if isinstance(element, core.TerraformLocal):
        raise InputError(f'{element.node.path}: a local has no properties; read configuration["locals"].')
    if isinstance(element, core.TerraformProvider):
        return f"provider.{element.fqn}"
    if isinstance(element, core.TerraformOutput):
        return f"output.{element.friendly_unique_id}"
    return str(bare(resolve(stack, element.fqn)))


def _listed(addresses: Iterable[str]) -> str:
    names = list(addresses)
    more = len(names) - MOST_ADDRESSES_SHOWN
    return ", ".join(names[:MOST_ADDRESSES_SHOWN]) + (f" and {more} more" if more > 0 else "")
