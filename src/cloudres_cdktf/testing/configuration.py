"""A synthesized stack, and the search for elements in it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from cloudres_cdktf.common.suggestions import by_likeness
from cloudres_cdktf.config.blocks import COMMENT, LABEL_COUNTS, bare, blocks, instances
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.testing.expectations import Expectations
from cloudres_cdktf.testing.matching import Difference, differences
from cloudres_cdktf.testing.snapshots import compare_with_file, snapshot_of
from cloudres_cdktf.tree.base.element import type_address
from cloudres_cdktf.tree.base.places import stack_of
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack

Target: TypeAlias = "str | type[core.TerraformElement] | core.TerraformElement"
Elements: TypeAlias = dict[str, dict[str, Any]]

MOST_MISSES_SHOWN = 3
MOST_ADDRESSES_SHOWN = 10

# These blocks have no name, so each goes by the address that it is about.
_SUBJECTS = {"import": "to", "moved": "from", "removed": "from"}
_SECTION_NAMES = {"variable": "var", "locals": "local"}


def synthesize(stack: core.TerraformStack) -> Configuration:
    """The stack as `App.synth` would write it, after aspects and validations. No file is written."""
    if not isinstance(stack, core.TerraformStack):
        raise InputError(f"synthesize: expected a TerraformStack, got {type(stack).__name__}.")
    return Configuration(stack)


class Configuration(dict[str, Any]):
    """A stack's Terraform JSON.

    A `target` is a class, a construct, or the start of an address such as `random_pet`, `var.region`,
    `provider.google` or `output`. Properties are keywords, or one dict, struct or `exactly(...)`.

    Every block is an element, and a resource with `count` or `for_each` is one. A local is `local.NAME`,
    with the one property `value`. A check is `check.NAME`, and its data sources are like any other. An
    `import` block goes by its `to`, and a `moved` or `removed` block by its `from`, as in
    `moved.random_pet.old`. There are also `terraform`, and its backend as in `backend.s3` or
    `backend.cloud`. The name of a section, such as `resource` or `variable`, selects all of it.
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

    def snapshot(self) -> str:
        """The JSON as text that is the same on every machine and core.

        Keys are sorted, and the `//` comments are left out. The project's folder and the working directory
        become `<project>`, and the output folder `<outdir>`. Any other path stays. The text suits a plugin
        such as syrupy.
        """
        return snapshot_of(self, self._stack)

    def assert_snapshot(self, file: str | os.PathLike[str]) -> None:
        """Fails unless the file holds `snapshot()`. With CLOUDRES_UPDATE_SNAPSHOTS=1, writes it instead."""
        __tracebackhide__ = True
        compare_with_file(self.snapshot(), Path(file))


class _Search:
    def __init__(
        self, configuration: Configuration, target: Target, expected: Any, properties: dict[str, Any]
    ) -> None:
        if expected is not None and properties:
            raise InputError("Give the expected properties as keywords or as one dict, not both.")
        self.everything = _elements(configuration)
        self.name, addresses = _select(configuration, target, self.everything)
        bodies = {address: self.everything[address] for address in addresses}
        expected = properties if expected is None else expected
        written = Expectations(configuration._stack, target, bodies.values()).as_written(expected)
        self.differences: dict[str, list[Difference]] = {
            address: list(differences(written, body)) if written else [] for address, body in bodies.items()
        }
        self.matches = {address: body for address, body in bodies.items() if not self.differences[address]}

    def near_misses(self) -> Iterator[str]:
        if not self.differences:
            nearest = by_likeness(self.name, self.everything)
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


def _elements(configuration: Mapping[str, Any]) -> Elements:
    found: Elements = {}
    for address, body in _addressed(configuration):
        unique, repeats = address, 1
        while unique in found:
            repeats += 1
            unique = f"{address}.{repeats}"
        found[unique] = {key: value for key, value in body.items() if key != COMMENT}
    return found


def _addressed(configuration: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for block in blocks(configuration, *LABEL_COUNTS):
        section, _, body = block
        if section == "locals":
            yield from ((f"local.{name}", {"value": body[name]}) for name in body if name != COMMENT)
        elif section == "terraform":
            for (type_,), settings in instances(body.get("backend"), 1, strict=False):
                yield f"backend.{type_}", settings
            yield from (
                ("backend.cloud", cloud) for _, cloud in instances(body.get("cloud"), 0, strict=False)
            )
            yield section, body
        elif section in _SUBJECTS:
            yield f"{section}.{bare(body.get(_SUBJECTS[section]))}", body
        else:
            yield block.address, body


def _select(
    configuration: Configuration, target: Target, addresses: Collection[str]
) -> tuple[str, list[str]]:
    """What to call the target in a message, and the addresses that it means."""
    stack = configuration._stack
    if isinstance(target, core.TerraformElement):
        own = _address(stack, target)
        return own, [address for address in addresses if address == own]
    if isinstance(target, type) and issubclass(target, core.TerraformElement):
        start = type_address(target)
        if not start:
            made = {_address(stack, each) for each in stack.node.find_all() if isinstance(each, target)}
            return target.__name__, [address for address in addresses if address in made]
        target = start
    if not isinstance(target, str):
        name = f"the class {target.__name__}" if isinstance(target, type) else type(target).__name__
        raise InputError(f"Expected a resource or other element, its class, or an address; got {name}.")
    if target == "resource":
        return target, list(_elements({target: configuration.get(target)}))
    start = _SECTION_NAMES.get(target, target)
    return target, [address for address in addresses if f"{address}.".startswith(f"{start}.")]


def _address(stack: core.TerraformStack, element: core.TerraformElement) -> str:
    if stack_of(element) is not stack:
        raise InputError(f"{element.node.path} is not in the stack {stack.node.path}.")
    # Nothing can refer to a check, a backend or a move, so only its block tells which it is.
    written = _elements(resolve(stack, element.to_terraform()))
    if not written:
        raise InputError(f"{element.node.path} writes no block of its own.")
    return next(iter(written))


def _listed(addresses: Iterable[str]) -> str:
    names = list(addresses)
    more = len(names) - MOST_ADDRESSES_SHOWN
    return ", ".join(names[:MOST_ADDRESSES_SHOWN]) + (f" and {more} more" if more > 0 else "")
