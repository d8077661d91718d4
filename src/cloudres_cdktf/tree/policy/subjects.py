"""The elements that a stack's policies judge: what it writes, and what lies in files beside that."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cloudres_cdktf.config.blocks import ConfigBlock, blocks
from cloudres_cdktf.config.files.module_files import configuration_files, is_override, read_configuration
from cloudres_cdktf.config.outdir import configuration_in, is_users_configuration
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base.element import TerraformElement, is_ours
from cloudres_cdktf.tree.base.places import Place
from cloudres_cdktf.tree.base.standins import redefines
from cloudres_cdktf.tree.elements.assets.writers import stack_folder_in
from cloudres_cdktf.tree.policy.policies import PolicyElement
from cloudres_cdktf.tree.policy.relations import Relations

if TYPE_CHECKING:
    from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack

_SECTIONS = ("resource", "data", "ephemeral", "action", "module")


class Subject(NamedTuple):
    place: Place
    element: PolicyElement
    file: Path | None
    """The file beside the stack that holds or overrides its block."""


def subjects_of(stack: SynthesizedStack) -> list[Subject]:
    """In the order of the tree. A block that no construct wrote belongs to the stack."""
    owners = {found.address: place for place, found in stack.identities.items() if found.is_written}
    written = {block.address: block for block in blocks(stack.configuration, *_SECTIONS)}
    writers = {} if written.keys() <= owners.keys() else _writers(stack.identities)
    locals_, files = _locals_in(stack.configuration), {}
    for file in _files_beside(stack.place) if stack.place.keeper.policies else ():
        configuration = read_configuration(file, typed=True)
        locals_ |= _locals_in(configuration)
        for block in blocks(configuration, *_SECTIONS):
            original = written.get(block.address)
            if original is None or is_override(file):
                written[block.address] = _overridden(original, block) if original else block
                files[block.address] = file

    relations = Relations(locals_)
    positions = {place: position for position, place in enumerate(stack.identities)}
    places = {address: owners.get(address) or writers.get(address, stack.place) for address in written}
    subjects = []
    for address in sorted(written, key=lambda address: (positions.get(places[address], -1), address)):
        element = PolicyElement(
            written[address], places[address], relations, is_constructs_own=address in owners
        )
        relations.elements.append(element)
        subjects.append(Subject(places[address], element, files.get(address)))
    return subjects


def _writers(identities: Mapping[Place, Identity]) -> dict[str, Place]:
    """An element with its own `to_terraform` may write any blocks."""
    return {
        block.address: place
        for place in identities
        if not is_ours(place.construct) or redefines(place.construct, TerraformElement, "to_terraform")
        for block in blocks(place.construct.to_terraform() or {}, *_SECTIONS)
    }


def _locals_in(configuration: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for block in blocks(configuration, "locals") for name, value in block.body.items()}


def _files_beside(home: Place) -> list[Path]:
    folder = stack_folder_in(Path(home.app.outdir), home.stack)
    files = configuration_files(folder) if folder.is_dir() else []
    return [file for file in files if is_users_configuration(file) and file != configuration_in(folder)]


def _overridden(original: ConfigBlock, block: ConfigBlock) -> ConfigBlock:
    """Each argument or kind of block replaces the original's, but `lifecycle` is merged."""
    body = original.body | block.body
    if all(isinstance(each.body.get("lifecycle"), dict) for each in (original, block)):
        body["lifecycle"] = original.body["lifecycle"] | block.body["lifecycle"]
    return block._replace(body=body)
