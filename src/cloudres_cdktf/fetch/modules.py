"""Finds a module's configuration files: in its folder, or where Terraform has downloaded it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Terraform, TerraformNotFoundError
from cloudres_cdktf.terraform.scratch import scratch_configuration, without_secrets

_INSTALLED = re.compile(r"^- wanted in (.+)", re.MULTILINE)
_DOWNLOADED_VERSION = re.compile(r"^Downloading \S+ (\d+\.\d+\S*) for wanted\.\.\.", re.MULTILINE)


def loaded_files(folder: Path) -> list[Path]:
    """The files of a module that the program in use, Terraform or OpenTofu, would load."""
    # It loads the HCL parser, and most runs have no module to read.
    from cloudres_cdktf.config.files.module_files import module_files

    return module_files(folder, opentofu=_uses_opentofu())


def required_files(folder: Path, source: str) -> list[Path]:
    if not folder.is_dir():
        raise CloudresError(f"The module {without_secrets(source)} is not a folder: looked at {folder}.")
    if not (files := loaded_files(folder)):
        raise CloudresError(
            f"The module {without_secrets(source)} has no .tf or .tf.json files. "
            "Its source must name the folder that holds them."
        )
    return files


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
