"""Recognises the bindings that `cdktf get` or `cdktn get` left in a package's folder."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.terraform.requirements import canonical_source


def generated_files(folder: Path) -> list[Path]:
    """In an order in which those not yet removed still work. Python prefers `x/__init__.py` to our `x.py`."""
    if not is_jsii_package(folder):
        return []
    modules = [path for path in sorted(folder.glob("*/__init__.py")) if not is_jsii_package(path.parent)]
    modules = [path for path in modules if path.parent.name != "_jsii"] + [folder / "__init__.py"]
    return [
        *(path for path in modules if path.is_file() and b"publication.publish()" in path.read_bytes()),
        *folder.glob("py.typed"),
        *folder.glob("_jsii/*.jsii.tgz"),
        folder / "_jsii" / "__init__.py",
    ]


def pinned_version(bindings: Path, folder: Path, source: str) -> str:
    """The provider version of those bindings, which the project's lock files and state are at."""
    if is_jsii_package(folder):
        with suppress(OSError, ValueError, AttributeError):
            for address, version in json.loads((bindings / "versions.json").read_bytes()).items():
                if canonical_source(address) == canonical_source(source):
                    return str(version)
    return ""


def is_jsii_package(folder: Path) -> bool:
    return (folder / "_jsii" / "__init__.py").is_file()
