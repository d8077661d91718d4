"""The files of a project that its people wrote."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cloudres_cdktf.adopt.migrating.results import SourceLine, source_line
from cloudres_cdktf.config.outdir import CDKTF_FILE
from cloudres_cdktf.config.project import DEFAULT_OUTPUT, FILE_NAME, Project
from cloudres_cdktf.fetch.cdktf_output import is_jsii_package
from cloudres_cdktf.fetch.records import package_folder, read_records

_NOT_OURS = {"node_modules", "__pycache__", "site-packages", DEFAULT_OUTPUT}
_HIDDEN_AND_OURS = {".github", ".gitlab", ".circleci", ".buildkite", ".ci", ".gen"}
# Of a Python environment, and of another project.
_FOREIGN_MARKS = ("pyvenv.cfg", "conda-meta", FILE_NAME)
_NOT_CODE = (".md", ".rst", ".log", ".tfstate", ".backup", ".gitignore")
_LARGEST_SCRIPT = 2**20


def own_files(project: Project) -> list[Path]:
    """Without environments, output and generated bindings."""
    generated = {package_folder(project.bindings, package) for package in read_records(project.bindings)}

    def is_own(folder: Path) -> bool:
        if folder.name in _NOT_OURS or folder == project.output or folder in generated:
            return False
        if folder.name.startswith(".") and folder.name not in _HIDDEN_AND_OURS:
            return False
        return not is_jsii_package(folder) and not any((folder / mark).exists() for mark in _FOREIGN_MARKS)

    found = []
    for parent, folders, files in os.walk(project.directory):
        folders[:] = sorted(name for name in folders if is_own(Path(parent, name)))
        found += [Path(parent, name) for name in sorted(files)]
    return [file for file in found if not file.is_symlink() and file.is_file() and os.access(file, os.R_OK)]


def file_name_uses(root: Path, files: Sequence[Path]) -> Iterator[SourceLine]:
    for file in files:
        if file.name.endswith(_NOT_CODE) or file.stat().st_size > _LARGEST_SCRIPT:
            continue
        content = file.read_bytes()
        for number, line in enumerate(() if b"\0" in content else content.splitlines(), 1):
            if CDKTF_FILE.encode() in line and not line.lstrip().startswith(b"#"):
                yield source_line(root, file, number)
