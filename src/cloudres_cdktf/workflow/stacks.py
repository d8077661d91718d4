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

from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_REFERENCE
from cloudres_cdktf.config.outdir import MANIFEST
from cloudres_cdktf.errors import CloudresError, SynthError

TYPED_SECTIONS = {"resource": "", "data": "data.", "ephemeral": "ephemeral."}
NAMED_SECTIONS = {
    "module": "module.",
    "variable": "var.",
    "locals": "local.",
    "output": "output.",
    "check": "check.",
}
_ELEMENT = re.compile(r"((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)(.*)", re.DOTALL)


class WorkflowError(CloudresError):
    """What was asked for cannot be done with these stacks."""


@attrs.frozen
class Annotation:
    level: str
    """`info`, `warn` or `error`."""
    path: str
    message: str


@attrs.frozen
class Construct:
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
        file = self.directory / "configuration.json" if self.is_hcl else self.configuration_file
        if self.is_hcl and not file.exists():
            raise WorkflowError(
                f"{self.configuration_file} was written by another tool. Run `cloudres synth --hcl` first."
            )
        configuration: Mapping[str, Any] = _read_json(file)
        return configuration

    @cached_property
    def constructs(self) -> Mapping[str, Construct]:
        """By address, such as `random_pet.a`, `module.m` or `var.v`."""
        file = self.directory / "locations.json"
        recorded = _read_json(file).get("constructs", {}) if file.exists() else {}
        outputs = {f"output.{name}": "/".join(path) for name, path in output_paths(self).items()}
        constructs = {}
        for address, body in elements(self.configuration):
            place = recorded.get(address, {})
            path = place.get("path") or _comment(body).get("metadata", {}).get("path") or outputs.get(address)
            constructs[address] = Construct(
                address, path or f"{self.path}/{address}", place.get("file"), place.get("line")
            )
        return constructs


def read_stacks(outdir: Path) -> list[Stack]:
    """In dependency order. Error annotations raise, since the app leaves that to its caller."""
    if not (outdir / MANIFEST).exists():
        raise SynthError(f"Nothing has been synthesized into {outdir}. Run `cloudres synth` first.")
    try:
        entries = _read_json(outdir / MANIFEST)["stacks"]
        names = {entry.get("constructPath", name): name for name, entry in entries.items()}
        stacks = {name: _stack(outdir, name, entry, names) for name, entry in entries.items()}
    except (LookupError, TypeError, AttributeError) as error:
        raise SynthError(f"{outdir / MANIFEST} is not a CDKTF manifest: {error!r}.") from None
    errors = [note for stack in stacks.values() for note in stack.annotations if note.level == "error"]
    if errors:
        raise SynthError("The app reported errors:" + "".join(f"\n  {e.path}: {e.message}" for e in errors))
    try:
        order = TopologicalSorter({name: stack.dependencies for name, stack in stacks.items()}).static_order()
        return [stacks[name] for name in order]
    except CycleError as error:
        raise SynthError(f"Stacks depend on each other in a circle: {' -> '.join(error.args[1])}.") from None


def _stack(outdir: Path, name: str, entry: Mapping[str, Any], names: Mapping[str, str]) -> Stack:
    annotations = (
        Annotation(note["level"].removeprefix("@cdktf/"), note["constructPath"], str(note["message"]))
        for note in entry.get("annotations") or ()
    )
    return Stack(
        name,
        entry.get("constructPath", name),
        outdir / entry["workingDirectory"],
        outdir / entry["synthesizedStackPath"],
        tuple(dict.fromkeys(names[path] for path in entry.get("dependencies") or ())),
        tuple(annotations),
    )


def _read_json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise SynthError(f"Cannot read {file} ({error}). Run `cloudres synth` again.") from None


def objects(section: Any) -> list[dict[str, Any]]:
    """Terraform JSON takes a list of objects wherever it takes one."""
    return [item for item in (section if isinstance(section, list) else [section]) if isinstance(item, dict)]


def members(section: Any) -> Iterator[tuple[str, Any]]:
    return ((name, value) for item in objects(section) for name, value in item.items() if name != "//")


def _comment(body: Any) -> Mapping[str, Any]:
    comment = body.get("//") if isinstance(body, dict) else None
    return comment if isinstance(comment, dict) else {}


def elements(configuration: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Everything that has an address, with its body."""
    for section, prefix in TYPED_SECTIONS.items():
        for type_, named in members(configuration.get(section)):
            yield from ((f"{prefix}{type_}.{name}", body) for name, body in members(named))
    for section, prefix in NAMED_SECTIONS.items():
        yield from ((prefix + name, body) for name, body in members(configuration.get(section)))
    for name, bodies in members(configuration.get("provider")):
        yield from ((provider_address(name, body.get("alias")), body) for body in objects(bodies))


def provider_address(name: str, alias: str | None) -> str:
    return f"provider.{name}.{alias}" if alias else f"provider.{name}"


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
    declared = members(stack.configuration.get("variable"))
    return {name for name, body in declared if not having or any(item.get(having) for item in objects(body))}


def other_configuration_files(stack: Stack) -> list[Path]:
    """What the user or a custom synthesis put beside the stack's own file, and Terraform loads too."""
    files = (file for file in stack.directory.glob("*") if file != stack.configuration_file)
    return sorted(file for file in files if file.name.endswith((".tf", ".tf.json", ".tofu", ".tofu.json")))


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
        block for block in objects(stack.configuration.get("import")) if not declared(import_target(block))
    ]


def import_target(block: Mapping[str, Any]) -> str:
    target = str(block.get("to"))
    return target[2:-1] if target.startswith("${") else target
