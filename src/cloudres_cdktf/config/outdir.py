"""The output folder. Synthesis shares it with Terraform's state and users' files, and harms neither."""

from __future__ import annotations

import filecmp
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cloudres_cdktf.errors import SynthError

__all__ = ["MANIFEST", "configuration_files", "preserved", "publish", "remove_stale", "staging"]

MANIFEST = "manifest.json"

_ASSETS = "assets"
_CONFIGURATIONS = ("main.tf", "main.tf.json", "cdk.tf", "cdk.tf.json")
_HCL_COMPANIONS = ("configuration.json", "metadata.json")
_LOCATIONS = "locations.json"


@contextmanager
def staging(outdir: Path | str) -> Iterator[Path]:
    """An empty folder on the output folder's file system, removed afterwards."""
    outdir = Path(outdir).absolute()
    existed = outdir.exists()
    try:
        outdir.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=".staging-", dir=outdir))
    except OSError as error:
        raise SynthError(f"Cannot write to the output folder {outdir}: {error.strerror}.") from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if not existed:
            _remove_if_empty(outdir)


def publish(staging: Path | str, outdir: Path | str) -> None:
    """Move a finished synthesis into the output folder, file by file and the manifest last."""
    staging, outdir = Path(staging), Path(outdir)
    previous, current = configuration_files(outdir), configuration_files(staging)
    for configuration in current.values():
        target = outdir / configuration
        if target.name == "main.tf" and target.exists() and not _synthesized(outdir, target, previous):
            raise SynthError(f"{target} was not written by a synthesis, and is in the way. Rename it.")
    folders = [configuration.parent for configuration in current.values()]
    staged = [file.relative_to(staging) for file in _files(staging) if file != staging / MANIFEST]
    kept = set(staged)
    leftovers = [
        file
        for folder in folders
        for file in (*_files(outdir / folder / _ASSETS), outdir / folder / _LOCATIONS)
        if file.relative_to(outdir) not in kept and not _is_terraforms(file.name)
    ]
    for file in leftovers:
        file.unlink(missing_ok=True)
    for folder in folders:
        _prune(outdir / folder / _ASSETS)
    for parent, _, _ in os.walk(staging):
        (outdir / Path(parent).relative_to(staging)).mkdir(parents=True, exist_ok=True)
    for file in staged:
        os.replace(staging / file, outdir / file)
    remove_stale(outdir, previous, current)
    os.replace(staging / MANIFEST, outdir / MANIFEST)


def configuration_files(outdir: Path) -> dict[str, Path]:
    """Each stack's configuration file relative to `outdir`, or nothing without a usable manifest."""
    try:
        stacks = json.loads((outdir / MANIFEST).read_bytes())["stacks"]
        files = {name: Path(stack["synthesizedStackPath"]) for name, stack in stacks.items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    return {name: file for name, file in files.items() if not file.is_absolute() and ".." not in file.parts}


def remove_stale(outdir: Path, previous: Mapping[str, Path], current: Mapping[str, Path]) -> None:
    """Leave each stack one configuration file, and take away what was written for stacks that are gone."""
    for configuration in current.values():
        _remove_configurations(outdir, configuration.parent, previous, keep=configuration.name)
    for folder in {file.parent for file in previous.values()} - {file.parent for file in current.values()}:
        # Beside its state, the last configuration is what lets the user destroy the stack.
        if any((outdir / folder).glob("*.tfstate*")):
            continue
        _remove_configurations(outdir, folder, previous, keep=None)
        for file in (*_files(outdir / folder / _ASSETS), outdir / folder / _LOCATIONS):
            if not _is_terraforms(file.name):
                file.unlink(missing_ok=True)
        _prune(outdir / folder / _ASSETS)
        _remove_if_empty(outdir / folder)


@contextmanager
def preserved(outdir: Path) -> Iterator[None]:
    """Undo what was written to the output folder if the block raises.

    This is for apps that write straight into it. Pointing them at a staging folder instead would put
    that folder's name into every value made from `app.outdir`.
    """
    with staging(outdir) as backup:
        before = _output_files(outdir)
        folders = set(outdir.glob("stacks/*")) | set(outdir.glob("stacks"))
        for file in before:
            (backup / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(outdir / file, backup / file, follow_symlinks=False)
        try:
            yield
        except BaseException:
            for file in _output_files(outdir) - before:
                (outdir / file).unlink()
            for folder in (set(outdir.glob("stacks/*")) - folders) | set(outdir.glob(f"stacks/*/{_ASSETS}")):
                _prune(folder)
            if not folders:
                _remove_if_empty(outdir / "stacks")
            for file in before:
                if not _same_file_content(backup / file, outdir / file):
                    (outdir / file).parent.mkdir(parents=True, exist_ok=True)
                    os.replace(backup / file, outdir / file)
            raise


def _remove_configurations(
    outdir: Path, folder: Path, previous: Mapping[str, Path], keep: str | None
) -> None:
    others = [outdir / folder / name for name in _CONFIGURATIONS if name != keep]
    stale = [file for file in others if file.exists() and _synthesized(outdir, file, previous)]
    if any(file.suffix == ".tf" for file in stale) and not (keep or "").endswith(".tf"):
        stale += [outdir / folder / name for name in _HCL_COMPANIONS]
    for file in stale:
        file.unlink(missing_ok=True)


def _synthesized(outdir: Path, file: Path, previous: Mapping[str, Path]) -> bool:
    """Beside `cdk.tf.json`, a `main.tf` may well be the user's own."""
    if file.name.startswith("cdk.") or file.relative_to(outdir) in previous.values():
        return True
    if file.name == "main.tf":
        return file.with_name("configuration.json").exists()
    return b'"stackName"' in file.read_bytes()


def _output_files(outdir: Path) -> set[Path]:
    files = [*outdir.glob(MANIFEST), *_files(outdir / "stacks")]
    return {file.relative_to(outdir) for file in files if not (_is_terraforms(file.name) or _is_state(file))}


def _is_state(file: Path) -> bool:
    """A local backend's file can have any name, and a deploy may be writing it during a synthesis."""
    if not file.is_file():
        return False
    with file.open("rb") as content:
        return b'"lineage":' in content.read(400)


def _is_terraforms(name: str) -> bool:
    return ".tfstate" in name or name == "plan" or name.startswith(".terraform")


def _files(folder: Path) -> Iterator[Path]:
    """Files and links at any depth, outside Terraform's data folders and a diff's copies of stacks."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".terraform" and not name.startswith(".preview-")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in (*files, *links))


def _same_file_content(saved: Path, present: Path) -> bool:
    return not saved.is_symlink() and present.is_file() and filecmp.cmp(saved, present, shallow=False)


def _prune(folder: Path) -> None:
    for parent, _, _ in os.walk(folder, topdown=False):
        _remove_if_empty(Path(parent))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
