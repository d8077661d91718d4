"""`manifest.json`, which lists the stacks of a synthesis. It is read here and nowhere else."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cloudres_cdktf.errors import SynthError

MANIFEST = "manifest.json"


class ManifestEntry(NamedTuple):
    path: str
    """The stack's construct path."""
    directory: Path
    """Like `configuration_file`, relative to the output folder."""
    configuration_file: Path
    dependencies: tuple[str, ...]
    """Names of stacks."""
    annotations: tuple[tuple[str, str, str], ...]
    """Each is a level, a construct path and a message."""


def read_manifest(outdir: Path) -> dict[str, ManifestEntry]:
    """By stack name."""
    if not (outdir / MANIFEST).exists():
        raise SynthError(f"Nothing has been synthesized into {outdir}. Run `cloudres synth` first.")
    try:
        stacks = read_object(outdir / MANIFEST)["stacks"]
        names = {stack.get("constructPath", name): name for name, stack in stacks.items()}
        return {name: _entry(name, stack, names) for name, stack in stacks.items()}
    except (LookupError, TypeError, AttributeError) as error:
        raise SynthError(f"{outdir / MANIFEST} is not a CDKTF manifest: {error!r}.") from None


def _entry(name: str, stack: Mapping[str, Any], names: Mapping[str, str]) -> ManifestEntry:
    file = Path(stack["synthesizedStackPath"])
    return ManifestEntry(
        stack.get("constructPath", name),
        Path(stack.get("workingDirectory", file.parent)),
        file,
        tuple(dict.fromkeys(names[path] for path in stack.get("dependencies") or ())),
        tuple(
            (note["level"].rpartition("/")[2], note["constructPath"], str(note["message"]))
            for note in stack.get("annotations") or ()
        ),
    )


def configuration_files(outdir: Path) -> dict[str, Path]:
    """Each stack's configuration file relative to `outdir`, or nothing without a usable manifest."""
    try:
        files = {name: entry.configuration_file for name, entry in read_manifest(outdir).items()}
    except SynthError:
        return {}
    return {name: file for name, file in files.items() if not file.is_absolute() and ".." not in file.parts}


def rename_files(outdir: Path, renamed: Mapping[str, tuple[Path, Path]]) -> None:
    """Point these stacks at another configuration file and metadata file, both relative to `outdir`."""
    manifest = read_object(outdir / MANIFEST)
    for name, (configuration, metadata) in renamed.items():
        manifest["stacks"][name].update(
            synthesizedStackPath=configuration.as_posix(), stackMetadataPath=metadata.as_posix()
        )
    (outdir / MANIFEST).write_bytes(json.dumps(manifest, indent=2, sort_keys=True).encode())


def read_object(file: Path, content: bytes | None = None) -> dict[str, Any]:
    """A JSON file that synthesis wrote. `content` is what it held when it was read earlier."""
    try:
        document = json.loads(file.read_bytes() if content is None else content)
    except (OSError, ValueError) as error:
        raise SynthError(f"Cannot read {file} ({error}). Run `cloudres synth` again.") from None
    if not isinstance(document, dict):
        raise SynthError(f"{file} does not hold a JSON object. Run `cloudres synth` again.")
    return document
