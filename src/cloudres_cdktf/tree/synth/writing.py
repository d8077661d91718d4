"""Writes synthesized stacks, their files and the manifest into an empty folder."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config import outdir, state
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import CORE_NAME, core
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import Place, place_of
from cloudres_cdktf.tree.base.validation import check_annotations
from cloudres_cdktf.tree.elements.assets.writers import folder_depth
from cloudres_cdktf.tree.synth.finishing import text_of
from cloudres_cdktf.tree.synth.json_text import as_json
from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack


def write_stacks(
    stacks: Sequence[SynthesizedStack], folder: Path, file_name: str, version: str
) -> dict[str, Any]:
    """Gives the manifest's entry for each stack."""
    entries: dict[str, Any] = {}
    texts = {}
    folders: dict[str, Place] = {}
    for stack in stacks:
        name = stack.place.name
        if (other := folders.setdefault(_on_any_disk(name), stack.place)) is not stack.place:
            where = "" if other.name == name else " on disks that ignore letter case, as on macOS and Windows"
            raise SynthError(
                f"The stacks {other.path} and {stack.place.path} share a name{where}. Give one another id."
            )
        if host.has_custom_synthesizer(stack.place.stack):
            raise SynthError(f"{stack.place.path}: a custom synthesizer needs {CORE_NAME}.App.")
        check_annotations(stack.contents.annotations, may_continue=True)
        directory = outdir.stack_folder(name, depth := folder_depth(stack.place.stack))
        if depth:
            state.refuse_relative_states(stack.place.path, stack.configuration)
        entries[name] = _entry(stack, directory.as_posix(), file_name)
        stack_folder = folder / directory
        texts[stack_folder] = text_of(name, stack.configuration)
        stack_folder.mkdir(parents=True)
        _write_own_files(stack, folder, stack_folder)
        for construct in stack.contents.constructs if stack.place.record.history.moves else ():
            if hasattr(type(construct), "_keep_oldest_path"):
                texts[stack_folder] = construct._keep_oldest_path(stack_folder, texts[stack_folder])
        # Any literal may be a secret.
        replace_text(stack_folder / file_name, texts[stack_folder], secret=True)
        (stack_folder / "locations.json").write_bytes(
            json.dumps(_locations(stack), separators=(",", ":")).encode()
        )
    _share_assets(stacks, folder, texts)
    (folder / "manifest.json").write_bytes(as_json({"version": version, "stacks": entries}).encode())
    return entries


def _on_any_disk(path: str) -> str:
    return unicodedata.normalize("NFD", path).casefold()


def _entry(stack: SynthesizedStack, directory: str, file_name: str) -> dict[str, Any]:
    return {
        "name": stack.place.name,
        "constructPath": stack.place.path,
        "workingDirectory": directory,
        "synthesizedStackPath": f"{directory}/{file_name}",
        "stackMetadataPath": f"{directory}/metadata.json",
        "annotations": stack.contents.annotations,
        "dependencies": [place_of(other).path for other in stack.place.stack.dependencies],
    }


def _write_own_files(stack: SynthesizedStack, folder: Path, stack_folder: Path) -> None:
    constructs = stack.contents.constructs[::-1]
    # These come first, since a stock module's bundle empties the folder that it shares with ours.
    if foreign := [construct for construct in constructs if not is_ours(construct)]:
        host.write_foreign_files(foreign, str(folder))
    owners: dict[str, Any] = {}
    writers = {kind for kind in set(map(type, constructs)) if hasattr(kind, "_write_files")}
    for construct in [construct for construct in constructs if type(construct) in writers]:
        path = construct._written_path() if hasattr(type(construct), "_written_path") else None
        if path and (other := owners.setdefault(_on_any_disk(path), construct)) is not construct:
            first, second = place_of(construct).path, place_of(other).path
            raise SynthError(f"The assets {first} and {second} would both be {path}. Give one another id.")
        construct._write_files(stack_folder)


def _share_assets(stacks: Sequence[SynthesizedStack], folder: Path, texts: dict[Path, str]) -> None:
    constructs = (construct for stack in stacks for construct in stack.contents.constructs)
    assets = (
        [found for found in constructs if isinstance(found, core.TerraformAsset)] if len(stacks) > 1 else []
    )
    if assets:
        from cloudres_cdktf.tree.elements.assets.constructs import share_assets

        share_assets(assets, folder, texts)


def _locations(stack: SynthesizedStack) -> dict[str, Any]:
    """Where each address was made, and which are protected."""
    found: dict[str, dict[str, Any]] = {}
    protected = stack.place.keeper.protected
    for place, identity in stack.identities.items():
        if identity.address:
            entry = found[identity.address] = {"path": place.path}
            if lines := vars(place.construct).get("_source_lines"):
                entry["file"], entry["line"] = lines[0]
                if len(lines) > 1:
                    entry["callers"] = lines[1:]
            if protected and not protected.isdisjoint(place.upwards()):
                entry["protected"] = True
    return {"format": 1, "constructs": found}
