"""Takes out of a stack what only a root module may have, and leaves that to the module's caller."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from cloudres_cdktf.config.addresses import Address
from cloudres_cdktf.config.blocks import COMMENT, LABEL_COUNTS, blocks, objects
from cloudres_cdktf.config.links import CROSS_STACK_INPUT, CROSS_STACK_OUTPUT, with_references_replaced
from cloudres_cdktf.hcl.renderer import requirement
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import Stack, inputs, members, variables

Configuration = dict[str, Any]


def as_module(
    configuration: Configuration, stack: Stack, stacks: Mapping[str, Stack]
) -> tuple[Configuration, list[str]]:
    """Also gives what the caller has to know."""
    used, used_locals = _used_variables(configuration), _used_locals(configuration)
    module, notes = _with_inputs_as_variables(configuration, stack, stacks)
    module.pop(COMMENT, None)
    notes += _leave_providers_to_the_caller(module)
    for settings in blocks(module, "terraform"):
        for key in ("backend", "cloud", "encryption"):
            settings.body.pop(key, None)
    if imported := [str(block.body.get("to")) for block in blocks(module, "import")]:
        notes.append(f"Only a root module can import, so these imports are left out: {', '.join(imported)}.")
    module.pop("import", None)
    for outputs in objects(module.get("output")):
        for name in [name for name in outputs if name.startswith(CROSS_STACK_OUTPUT)]:
            del outputs[name]
    while unused := sorted((used_locals - _used_locals(module)) & _local_values(module).keys()):
        notes += [f"The local {name} is left out, with what used it." for name in unused]
        for block, name in product(blocks(module, "locals"), unused):
            block.body.pop(name, None)
    if not _local_values(module):
        module.pop("locals", None)
    for name in sorted(used - _used_variables(module)):
        notes.append(f"The variable {name} is left out, with what used it.")
        for declared in objects(module.get("variable")):
            declared.pop(name, None)
    if not any(block.body for block in blocks(module, "terraform")):
        module.pop("terraform", None)
    return module, notes


def version_range(provider: str, configuration: Configuration) -> str:
    """A caller gets one version of a provider for all its modules, so an exact pin would dictate it."""
    wanted = requirement(configuration, provider)
    version = wanted.exact_version
    if version is None or "-" in version:
        return wanted.constraint
    return f">= {version}, < {int(version.partition('.')[0]) + 1}.0.0"


def _leave_providers_to_the_caller(module: Configuration) -> Iterator[str]:
    required = [
        each
        for block in blocks(module, "terraform")
        for each in objects(block.body.get("required_providers"))
    ]
    if not required and "provider" in module:
        required = [{}]
        module["terraform"] = [*objects(module.get("terraform")), {"required_providers": required[0]}]
    aliases: dict[str, list[str]] = {name: [] for each in required for name in each if name != COMMENT}
    for block in blocks(module, "provider"):
        name = block.address.removeprefix("provider.")
        if "for_each" in block.body:
            raise WorkflowError(
                f"The provider {name} has for_each, and a caller cannot pass such a provider."
            )
        aliases.setdefault(block.labels[0], []).extend([name] if block.body.get("alias") else [])
        if settings := sorted(block.body.keys() - {"alias", COMMENT}):
            yield f"The caller has to configure the provider {name}. The stack set {', '.join(settings)}."
        elif block.body.get("alias"):
            yield f"The caller has to pass the provider {name}."
    module.pop("provider", None)
    for name, passed in aliases.items():
        entry = {
            "source": requirement(module, name).source,
            "version": version_range(name, module),
            "configuration_aliases": passed,
        }
        home = next((each for each in required if name in each), required[0])
        home[name] = {key: value for key, value in entry.items() if value}


def _with_inputs_as_variables(
    configuration: Configuration, stack: Stack, stacks: Mapping[str, Stack]
) -> tuple[Configuration, list[str]]:
    """What the stack reads from another's state, the caller gives."""
    taken, declared, notes = variables(stack), {}, []
    for each in inputs(stack, stacks):
        origin = _origin(stacks[each.producer], each.output)
        name = stem = re.sub(r"^(?=\d)", "_", "_".join(re.findall("[A-Za-z0-9]+", origin)) or "input").lower()
        number = 1
        while name in taken or name in declared:
            name = f"{stem}_{(number := number + 1)}"
        declared[name] = {"description": f"In the app, this is {origin}."}
        notes.append(f"The variable {name} stands for {origin}.")
        link = (each.data_source, each.output)
        configuration = with_references_replaced(configuration, [link], f"var.{name}")
    for data in objects(configuration.get("data")):
        for named in objects(data.get("terraform_remote_state")):
            for name in [name for name in named if name.startswith(CROSS_STACK_INPUT)]:
                del named[name]
    for block in blocks(configuration, *LABEL_COUNTS):
        if CROSS_STACK_INPUT in json.dumps(block.body, default=str):
            place = ".".join([block.section, *block.labels])
            raise WorkflowError(f"{place} reads another stack in a way that no variable can stand for.")
    if declared:
        configuration["variable"] = [*objects(configuration.get("variable")), declared]
    return configuration, notes


def _origin(producer: Stack, output: str) -> str:
    """Such as `network/vpc.id`."""
    (block,) = (block for block in blocks(producer.configuration, "output") if block.labels == (output,))
    address = Address.parse(str(block.body.get("value")).removeprefix("${").removesuffix("}"))
    construct = producer.constructs.get(address.element)
    return (
        construct.path + address.below
        if construct
        else f"{producer.path}/{output.removeprefix(CROSS_STACK_OUTPUT)}"
    )


def _used_variables(configuration: Configuration) -> set[str]:
    """A variable's own validation does not count as a use."""
    found = {
        name: set(re.findall(r"\bvar\.([\w-]+)", json.dumps(body, default=str))) - {name}
        for name, body in [
            ("", {key: value for key, value in configuration.items() if key != "variable"}),
            *((block.labels[0], block.body) for block in blocks(configuration, "variable")),
        ]
    }
    return set().union(*found.values())


def _local_values(configuration: Configuration) -> dict[str, Any]:
    return {name: value for block in blocks(configuration, "locals") for name, value in members(block.body)}


def _used_locals(configuration: Configuration) -> set[str]:
    return set(re.findall(r"\blocal\.([\w-]+)", json.dumps(configuration, default=str)))
