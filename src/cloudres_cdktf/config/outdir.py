"""The output folder. Synthesis shares it with Terraform's state and users' files, and harms neither."""

from __future__ import annotations

import filecmp
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.manifest import MANIFEST, configuration_files
from cloudres_cdktf.errors import SynthError

TERRAFORM_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")
LOCATIONS = "locations.json"
HCL_AS_JSON = "configuration.json"
HCL_COMPANIONS = (HCL_AS_JSON, "metadata.json")
CDKTF_FILE = "cdk.tf.json"
RUN_OVERRIDE = "cloudres_override.tf.json"
"""Lies in a stack's folder only while a command runs Terraform there."""
RECORD_FILE = "cloudres_record.tf.json"
"""Declares the output that holds a deploy's record. It stays, so that plain Terraform keeps the record."""
SAVED_PLANS = "cloudres-plans.tar.gz"
"""Marks a folder of `diff --save`, which holds secrets."""
ASSETS = "assets"
COPIED_RECORD = ".copied-{}.json"
"""Lists the files that one `SourceFolder` has put in a stack's folder."""
STATE_NAME = lazy_pattern(r"(?s).*\.tfstate(?!.*\.(tf|tofu|py)(\.json)?$).*|\..*\.lock\.info")
"""State with its backups, locks and workspaces. `remote.tfstate.tf` is code."""

_CONFIGURATIONS = ("main.tf", "main.tf.json", "cdk.tf", CDKTF_FILE)
_STAGING = ".staging-"


def stack_folder(name: str, depth: int = 0) -> Path:
    """Where Terraform runs, from the output folder. Its last part is the stack's name at any depth."""
    return Path("stacks", name, *([*["_"] * (depth - 1), name] if depth else ()))


def stack_folders(outdir: Path, listed: Mapping[str, Path]) -> set[Path]:
    """All that may be a stack's. Only a manifest's `configuration_files` tell of those that lie deeper."""
    return {*outdir.glob("stacks/*"), *(outdir / file.parent for file in listed.values())}


@contextmanager
def staging(outdir: Path | str) -> Iterator[Path]:
    """An empty folder on the output folder's file system, removed afterwards."""
    outdir = Path(outdir).absolute()
    existed = outdir.exists()
    try:
        outdir.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=_STAGING, dir=outdir))
    except OSError as error:
        raise SynthError(f"Cannot write to the output folder {outdir}: {error.strerror}.") from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if not existed:
            _remove_if_empty(outdir)


def publish(staging: Path | str, outdir: Path | str) -> None:
    """Move a finished synthesis into the output folder, file by file and the manifest last.

    Stacks that it does not have are left alone, since another app may share the folder.
    """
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
        for file in _accessories(outdir / folder)
        if file.relative_to(outdir) not in kept
    ]
    # A copy that outlived its construct would go on being read, as a module's file or a variable's value.
    earlier = [previous[name].parent for name in previous.keys() & current.keys()]
    copies = {file for folder in {*folders, *earlier} for file in recorded_copies(outdir, folder)}
    for file in leftovers:
        file.unlink(missing_ok=True)
    _remove_copies(outdir, copies - kept)
    for folder in folders:
        _prune(outdir / folder / ASSETS)
    for parent, _, _ in os.walk(staging):
        (outdir / Path(parent).relative_to(staging)).mkdir(parents=True, exist_ok=True)
    for file in staged:
        os.replace(staging / file, outdir / file)
    for file in current.values():
        _remove_configurations(outdir, file.parent, previous, keep=file.name)
    os.replace(staging / MANIFEST, outdir / MANIFEST)


def remove_stale(outdir: Path, previous: Mapping[str, Path], current: Mapping[str, Path]) -> None:
    """Leave each stack one configuration file, and take away what was written for stacks that are gone."""
    for configuration in current.values():
        _remove_configurations(outdir, configuration.parent, previous, keep=configuration.name)
    for folder in {file.parent for file in previous.values()} - {file.parent for file in current.values()}:
        # Beside its state, the last configuration is what lets the user run Terraform there.
        if not any((outdir / folder).glob("*.tfstate*")):
            remove_stack(outdir, folder, previous)


def remove_stack(outdir: Path, folder: Path, previous: Mapping[str, Path]) -> None:
    """Take away what was synthesized into one stack's folder."""
    _remove_configurations(outdir, folder, previous, keep=None)
    for file in (*_accessories(outdir / folder), outdir / folder / RECORD_FILE):
        file.unlink(missing_ok=True)
    _prune(outdir / folder / ASSETS)
    _remove_if_empty(outdir / folder)


def configuration_in(folder: Path) -> Path | None:
    """The configuration that a synthesis left in a stack's folder, whether or not the manifest lists it."""
    files = (folder / name for name in _CONFIGURATIONS)
    return next((file for file in files if file.is_file() and _synthesized(folder, file, {})), None)


def is_users_configuration(file: Path) -> bool:
    """Whether Terraform loads this file of a stack's folder, and no command of ours has put it there."""
    return (
        file.name.endswith(TERRAFORM_SUFFIXES)
        and file.name[0] != "."
        and file.name not in (RUN_OVERRIDE, RECORD_FILE)
    )


def synthesized_files(folder: Path) -> list[Path]:
    """What synthesis writes into a stack's folder. State, and what a deploy writes, are not among them."""
    suffixes = (*TERRAFORM_SUFFIXES, *HCL_COMPANIONS)
    configurations = [file for file in folder.glob("*") if file.name.endswith(suffixes)]
    files = {*configurations, *_accessories(folder)} - {folder / RUN_OVERRIDE, folder / RECORD_FILE}
    return sorted(file for file in files if file.is_symlink() or file.is_file())


def copied_files(folder: Path) -> list[Path]:
    """What `SourceFolder` has put in a stack's folder, with its records of that."""
    records = sorted(folder.glob(COPIED_RECORD.format("*")))
    files = [folder / name for record in records for name in json.loads(record.read_bytes())]
    return [
        *(file for file in files if file.is_file() and ".." not in file.relative_to(folder).parts),
        *records,
    ]


def copied_beside(folder: Path) -> set[Path]:
    """The files and folders outside a stack's own in which `SourceFolder` has put its copies."""
    records = folder.glob(COPIED_RECORD.format("*"))
    names = (name.split("/") for record in records for name in json.loads(record.read_bytes()))
    tops = (folder.joinpath(*parts[: parts.count("..") + 1]) for parts in names if parts[0] == "..")
    return {Path(os.path.normpath(top)) for top in tops}


def recorded_copies(outdir: Path, folder: Path) -> set[Path]:
    """All that the records in a stack's folder list, and those records, relative to the output folder."""
    records = list((outdir / folder).glob(COPIED_RECORD.format("*")))
    names = [name for record in records for name in (record.name, *json.loads(record.read_bytes()))]
    files = {Path(os.path.normpath(folder / name)) for name in names}
    return {file for file in files if not file.is_absolute() and ".." not in file.parts}


def _remove_copies(outdir: Path, files: Iterable[Path]) -> None:
    for file in files:
        if (outdir / file).is_file() and not STATE_NAME.fullmatch(file.name):
            (outdir / file).unlink()
            for parent in file.parents[:-1]:
                _remove_if_empty(outdir / parent)


def is_output_folder(folder: Path) -> bool:
    """Whether a synthesis has written here, for any app and under any `--output`."""
    if not os.path.isdir(folder / "stacks"):
        return False
    located = (file.parent for file in folder.glob(f"stacks/*/{LOCATIONS}"))
    return bool(configuration_files(folder)) or any(map(configuration_in, located))


@contextmanager
def preserved(outdir: Path) -> Iterator[None]:
    """Undo what a synthesis wrote to the output folder if the block raises.

    This is for apps that write straight into it. Pointing them at a staging folder instead would put
    that folder's name into every value made from `app.outdir`.
    """
    with staging(outdir) as backup:
        before, stagings = _output_files(outdir), set(outdir.glob(f"{_STAGING}*"))
        folders = set(outdir.glob("stacks/*")) | set(outdir.glob("stacks"))
        for file in before:
            (backup / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(outdir / file, backup / file, follow_symlinks=False)
        try:
            yield
        except BaseException:
            for folder in set(outdir.glob(f"{_STAGING}*")) - stagings:  # Of an app that was killed.
                shutil.rmtree(folder, ignore_errors=True)
            for file in _output_files(outdir) - before:
                (outdir / file).unlink()
            for folder in (set(outdir.glob("stacks/*")) - folders) | set(outdir.glob(f"stacks/*/{ASSETS}")):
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
        stale += [outdir / folder / name for name in HCL_COMPANIONS]
    for file in stale:
        file.unlink(missing_ok=True)


def _synthesized(outdir: Path, file: Path, previous: Mapping[str, Path]) -> bool:
    """Beside `cdk.tf.json`, a `main.tf` may well be the user's own."""
    if file.name.startswith("cdk.") or file.relative_to(outdir) in previous.values():
        return True
    if file.name == "main.tf":
        return file.with_name(HCL_AS_JSON).exists()
    return b'"stackName"' in file.read_bytes()


def _output_files(outdir: Path) -> set[Path]:
    found = stack_folders(outdir, configuration_files(outdir))
    folders = [folder for folder in found if not folder.name.startswith(".preview-")]
    files = [*outdir.glob(MANIFEST), *(file for folder in folders for file in synthesized_files(folder))]
    copies = (file for folder in folders for file in recorded_copies(outdir, folder.relative_to(outdir)))
    return {file.relative_to(outdir) for file in files} | {
        file for file in copies if (outdir / file).is_file()
    }


def _accessories(folder: Path) -> list[Path]:
    assets = (file for file in _files(folder / ASSETS) if not STATE_NAME.fullmatch(file.name))
    return [*assets, folder / LOCATIONS, folder / RUN_OVERRIDE]


def _files(folder: Path) -> Iterator[Path]:
    """Files and links at any depth."""
    for parent, folders, files in os.walk(folder):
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
