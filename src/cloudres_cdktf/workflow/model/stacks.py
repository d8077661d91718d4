"""Synthesized stacks, read back from the output folder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.config.blocks import ADDRESS_PREFIXES, COMMENT, bare, blocks
from cloudres_cdktf.config.blocks import objects as objects
from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_REFERENCE
from cloudres_cdktf.config.manifest import ManifestEntry, read_manifest, read_object
from cloudres_cdktf.config.outdir import HCL_AS_JSON, LOCATIONS, RUN_OVERRIDE, TERRAFORM_SUFFIXES
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.workflow.model.errors import WorkflowError

_ELEMENT = re.compile(r"((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)(.*)", re.DOTALL)


@attrs.frozen
class Annotation:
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
    name: str
    path: str
    """The construct path."""
    directory: Path
    """Where Terraform runs."""
    configuration_file: Path
    dependencies: tuple[str, ...] = ()
    """Names of the stacks that are deployed first."""
    annotations: tuple[Annotation, ...] = ()

    @property
    def is_hcl(self) -> bool:
        return self.configuration_file.suffix == ".tf"

    @cached_property
    def configuration(self) -> Mapping[str, Any]:
        """The stack as Terraform JSON, whichever format Terraform is given."""
        file = self.directory / HCL_AS_JSON if self.is_hcl else self.configuration_file
        if self.is_hcl and not file.exists():
            raise WorkflowError(
                f"{self.configuration_file} was written by another tool. Run `cloudres synth --hcl` first."
            )
        return read_object(file)

    @cached_property
    def constructs(self) -> Mapping[str, StackConstruct]:
        """By address, such as `random_pet.a`, `module.m` or `var.v`."""
        file = self.directory / LOCATIONS
        recorded = read_object(file).get("constructs", {}) if file.exists() else {}
        outputs = {f"output.{name}": "/".join(path) for name, path in output_paths(self).items()}
        constructs = {}
        for address, body in elements(self.configuration):
            place = recorded.get(address, {})
            path = place.get("path") or _comment(body).get("metadata", {}).get("path") or outputs.get(address)
            constructs[address] = StackConstruct(
                address, path or f"{self.path}/{address}", place.get("file"), place.get("line")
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


def split_address(address: str) -> tuple[str, str]:
    """`module.m[0].a.b` gives `module.m`, which a construct stands behind, and `[0].a.b`."""
    match = _ELEMENT.fullmatch(address)
    return (match[1], match[2]) if match else (address, "")


def instance_path(stack: Stack, address: str) -> str | None:
    """Such as `web/server[0]`. A resource that has left the app has none."""
    element, rest = split_address(address)
    construct = stack.constructs.get(element)
    return construct.path + re.sub(r"^(\[.*?\])?\.(?=[\w-]+\.)", r"\1/", rest) if construct else None


def output_paths(stack: Stack) -> dict[str, tuple[str, ...]]:
    """Each output's construct path, by its name in Terraform."""

    def walk(tree: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
        for key, value in tree.items():
            yield from walk(value, (*path, key)) if isinstance(value, dict) else [(value, (*path, key))]

    return dict(walk(_comment(stack.configuration).get("outputs", {}), ()))


def variables(stack: Stack, having: str | None = None) -> set[str]:
    """Declared variables, or those with a flag such as `sensitive`."""
    declared = blocks(stack.configuration, "variable")
    return {block.labels[0] for block in declared if not having or block.body.get(having)}


def other_configuration_files(stack: Stack) -> list[Path]:
    """What the user or a custom synthesis put beside the stack's own file, and Terraform loads too."""
    files = set(stack.directory.glob("*")) - {stack.configuration_file, stack.directory / RUN_OVERRIDE}
    return sorted(file for file in files if file.name.endswith(TERRAFORM_SUFFIXES))


def inputs(stack: Stack, stacks: Mapping[str, Stack]) -> list[StackInput]:
    def letters(text: str) -> str:
        return re.sub(r"[^\w-]", "", text, flags=re.ASCII)

    references = CROSS_STACK_REFERENCE.findall(json.dumps(stack.configuration)) if stack.dependencies else []
    found = []
    for data_source, output in dict.fromkeys(references):
        offering = [name for name in stack.dependencies if f"output.{output}" in stacks[name].constructs]
        named = [name for name in offering if data_source == CROSS_STACK_INPUT + letters(stacks[name].path)]
        found += [StackInput(name, data_source, output) for name in (named or offering)[:1]]
    return found


def imports_without_resource(stack: Stack) -> list[dict[str, Any]]:
    """The import blocks that `generate_config_for_import` makes."""

    def declared(address: str) -> bool:
        element = split_address(address)[0]
        texts = (file.read_text("utf-8", "replace") for file in other_configuration_files(stack))
        return element in stack.constructs or any(f'"{element.rpartition(".")[2]}"' in text for text in texts)

    return [
        block.body
        for block in blocks(stack.configuration, "import")
        if not declared(import_target(block.body))
    ]


def import_target(block: Mapping[str, Any]) -> str:
    return str(bare(block.get("to")))
