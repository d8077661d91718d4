"""Finds a module's configuration files: in its folder, or where Terraform has downloaded it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Terraform, TerraformNotFoundError
from cloudres_cdktf.terraform.scratch import scratch_configuration, without_secrets

_CONFIGURATION = re.compile(r"(?P<stem>[^.].*)\.(?P<dialect>tf|tofu)(?P<json>\.json)?")
_INSTALLED = re.compile(r"^- wanted in (.+)", re.MULTILINE)
_DOWNLOADED_VERSION = re.compile(r"^Downloading \S+ (\d+\.\d+\S*) for wanted\.\.\.", re.MULTILINE)


def configuration_files(folder: Path, source: str) -> list[Path]:
    """The files that Terraform would load, in its order."""
    if not folder.is_dir():
        raise CloudresError(f"The module {without_secrets(source)} is not a folder: looked at {folder}.")
    matches = [
        match
        for path in folder.iterdir()
        if path.is_file() and (match := _CONFIGURATION.fullmatch(path.name))
    ]
    chosen = {match.group("stem", "json"): match.string for match in matches if match["dialect"] == "tf"}
    opentofu = {match.group("stem", "json"): match.string for match in matches if match["dialect"] == "tofu"}
    if opentofu and (not chosen or _uses_opentofu()):
        chosen |= opentofu
    if not chosen:
        raise CloudresError(
            f"The module {without_secrets(source)} has no .tf or .tf.json files. "
            "Its source must name the folder that holds them."
        )
    return sorted(
        (folder / name for name in chosen.values()), key=lambda file: (is_override(file), file.name)
    )


def is_override(file: Path) -> bool:
    return bool(re.search(r"(^|_)override\.(tf|tofu)(\.json)?$", file.name))


@contextmanager
def downloaded(terraform: Terraform, source: str, constraint: str, cwd: Path) -> Iterator[tuple[Path, str]]:
    """The module's folder and, from a registry, its version."""
    call = {"source": source} | ({"version": constraint} if constraint else {})
    subject = f"the module {source}@{constraint}" if constraint else f"the module {source}"
    with scratch_configuration(terraform, {"module": {"wanted": call}}, subject, cwd) as scratch:
        # Terraform 1.15 fails after the download, and writes no modules.json, if the module has a
        # required variable. Its log is the one account that every release gives.
        log = scratch.run("get", enough=_INSTALLED)
        installed, version = _INSTALLED.search(log), _DOWNLOADED_VERSION.search(log)
        if not installed:
            raise CloudresError(without_secrets(f"{terraform.name} did not say where it put {subject}."))
        yield scratch.folder / installed[1].strip(), version[1] if version else ""


def _uses_opentofu() -> bool:
    with suppress(TerraformNotFoundError):
        return "tofu" in Terraform.find().name
    return False
