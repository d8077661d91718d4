"""Synthesized stacks, read back from the output folder."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES, COMMENT, ConfigBlock, bare, blocks
from cloudres_cdktf.config.blocks import objects as objects
from cloudres_cdktf.config.links import CROSS_STACK_REFERENCE, source_name
from cloudres_cdktf.config.manifest import ManifestEntry, read_manifest, read_object
from cloudres_cdktf.config.outdir import (
    HCL_AS_JSON,
    LOCATIONS,
    is_users_configuration,
)
from cloudres_cdktf.errors import CloudresError, SynthError
from cloudres_cdktf.workflow.model.errors import WorkflowError


@attrs.frozen
class Annotation:
    """A message that the app attached to a construct."""

    level: str
    """`info`, `warn` or `error`."""
    path: str
    message: str


@attrs.frozen
class StackConstruct:
    """What stands behind one Terraform address. Bindings other than ours record no file or line."""

    address: str
    path: str
    file: str | None = None
    line: int | None = None
    protected: bool = False
    """Whether `protect` covers it."""
    callers: tuple[tuple[str, int], ...] = ()
    """The files and lines of the project that led to `line`, the nearest first."""


@attrs.frozen
class StackInput:
    """A value that a stack reads from another stack's state."""

    producer: str
    data_source: str
    output: str
    planned: Mapping[str, Any] | None = attrs.field(default=None, repr=False, eq=False)
    """Where the producer's plan already knows the value: all outputs that it knows, as a state holds them."""


@attrs.frozen(slots=False)
class Stack:
    """A snapshot: it reads its files when it is made, so a later synthesis does not change it."""

    name: str
    path: str
    """The construct path."""
    directory: Path
    """Where Terraform runs."""
    configuration_file: Path
    dependencies: tuple[str, ...] = ()
    """Names of the stacks that are deployed first."""
    annotations: tuple[Annotation, ...] = ()
    _files: Mapping[str, bytes] = attrs.field(repr=False)

    @_files.default
    def _read_files(self) -> dict[str, bytes]:
        names = (self.configuration_file.name, HCL_AS_JSON, LOCATIONS)
        return {
            file.name: file.read_bytes()
            for file in sorted(self.directory.glob("*"))
            if (file.name in names or is_users_configuration(file)) and file.is_file()
        }

    def read_again(self, configuration_file: Path) -> Stack:
        """The same stack, as this file and its folder now have it."""
        folder = configuration_file.parent
        return Stack(self.name, self.path, folder, configuration_file, self.dependencies, self.annotations)

    @property
    def is_hcl(self) -> bool:
        return self.configuration_file.suffix == ".tf"

    @property
    def text(self) -> bytes:
        """Of the configuration file."""
        return self._files.get(self.configuration_file.name, b"")

    @cached_property
    def configuration(self) -> Mapping[str, Any]:
        """The stack as Terraform JSON, whichever format Terraform is given."""
        file = self.directory / HCL_AS_JSON if self.is_hcl else self.configuration_file
        if self.is_hcl and file.name not in self._files:
            raise WorkflowError(
                f"{self.configuration_file} was written by another tool. Run `cloudres synth --hcl` first."
            )
        return read_object(file, self._files.get(file.name, b""))

    @cached_property
    def neighbours(self) -> Mapping[Path, Mapping[str, Any]]:
        """As Terraform JSON, the user's files beside the stack's own, which Terraform loads too."""
        found: dict[Path, Mapping[str, Any]] = {}
        for name, content in self._files.items():
            file = self.directory / name
            if file != self.configuration_file and is_users_configuration(file):
                # It loads the parser.
                from cloudres_cdktf.config.files.module_files import read_configuration

                found[file] = {}
                with suppress(CloudresError):  # Terraform says better what is wrong with it.
                    found[file] = read_configuration(file, content)
        return found

    def all_blocks(self, *sections: str) -> Iterator[ConfigBlock]:
        """Its own and its neighbours'."""
        for configuration in (self.configuration, *self.neighbours.values()):
            yield from blocks(configuration, *sections)

    @cached_property
    def constructs(self) -> Mapping[str, StackConstruct]:
        """By address, such as `random_pet.a`, `module.m` or `var.v`."""
        recorded = read_object(self.directory / LOCATIONS, self._files.get(LOCATIONS, b"{}")).get(
            "constructs", {}
        )
        outputs = {f"output.{name}": "/".join(path) for name, path in output_paths(self).items()}
        constructs = {}
        for address, body in elements(self.configuration):
            place = recorded.get(address, {})
            path = place.get("path") or _comment(body).get("metadata", {}).get("path") or outputs.get(address)
            constructs[address] = StackConstruct(
                address,
                path or f"{self.path}/{address}",
                place.get("file"),
                place.get("line"),
                place.get("protected", False),
                tuple(map(tuple, place.get("callers", ()))),
            )
        return constructs


def read_stacks(outdir: Path) -> list[Stack]:
    """In dependency order. Error annotations raise, since the app leaves that to its caller."""
    stacks = {name: _stack(outdir, name, entry) for name, entry in read_manifest(outdir).items()}
    errors = [note for stack in stacks.values() for note in stack.annotations if note.level == "error"]
    if errors:
        raise SynthError("The app reported errors:" + "".join(f"\n  {e.path}: {e.message}" for e in errors))
    return in_dependency_order(stacks)


def in_dependency_order(stacks: Mapping[str, Stack]) -> list[Stack]:
    try:
        order = TopologicalSorter({name: stack.dependencies for name, stack in stacks.items()}).static_order()
        return [stacks[name] for name in order]
    except CycleError as error:
        raise SynthError(f"Stacks depend on each other in a circle: {' -> '.join(error.args[1])}.") from None


def _stack(outdir: Path, name: str, entry: ManifestEntry) -> Stack:
    annotations = tuple(Annotation(*note) for note in entry.annotations)
    folder, file = outdir / entry.directory, outdir / entry.configuration_file
    return Stack(name, entry.path, folder, file, entry.dependencies, annotations)


def members(section: Any) -> Iterator[tuple[str, Any]]:
    return ((name, value) for item in objects(section) for name, value in item.items() if name != COMMENT)


def _comment(body: Any) -> Mapping[str, Any]:
    comment = body.get(COMMENT) if isinstance(body, dict) else None
    return comment if isinstance(comment, dict) else {}


def elements(configuration: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Everything that has an address, with its body."""
    for block in blocks(configuration, *ADDRESS_PREFIXES):
        if block.section == "locals":
            yield from ((block.address + name, value) for name, value in members(block.body))
        else:
            yield block.address, block.body


def instance_path(stack: Stack, address: str) -> str | None:
    """Such as `web/server[0]`. A resource that has left the app has none."""
    parsed = Address.parse(address)
    construct = stack.constructs.get(parsed.element)
    rest = f"/{parsed.rest[1:]}" if parsed.steps[1:] else parsed.rest
    return construct.path + parsed.key + rest if construct else None


def output_paths(stack: Stack) -> dict[str, tuple[str, ...]]:
    """Each output's construct path, by its name in Terraform."""

    def walk(tree: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
        for key, value in tree.items():
            yield from walk(value, (*path, key)) if isinstance(value, dict) else [(value, (*path, key))]

    return dict(walk(_comment(stack.configuration).get("outputs", {}), ()))


def variables(stack: Stack, having: str | None = None) -> set[str]:
    """Declared variables, or those with a flag such as `sensitive`."""
    declared = stack.all_blocks("variable")
    return {block.labels[0] for block in declared if not having or block.body.get(having)}


def inputs(stack: Stack, stacks: Mapping[str, Stack]) -> list[StackInput]:
    references = CROSS_STACK_REFERENCE.findall(json.dumps(stack.configuration)) if stack.dependencies else []
    found = []
    for data_source, output in dict.fromkeys(references):
        offering = [name for name in stack.dependencies if f"output.{output}" in stacks[name].constructs]
        named = [name for name in offering if data_source == source_name(stacks[name].path)]
        found += [StackInput(name, data_source, output) for name in (named or offering)[:1]]
    return found


def imports_without_resource(stack: Stack) -> list[dict[str, Any]]:
    """The import blocks that `generate_config_for_import` makes."""
    imports = [block.body for block in blocks(stack.configuration, "import")]
    declared = {block.address for block in stack.all_blocks("resource", "module")} if imports else set()
    return [body for body in imports if element_of(import_target(body)) not in declared]


def import_target(block: Mapping[str, Any]) -> str:
    return str(bare(block.get("to")))
