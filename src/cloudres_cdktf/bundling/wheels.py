"""Installs a function's dependencies with uv, and lists the files that are the same on every machine."""

from __future__ import annotations

import csv
import importlib.metadata
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from cloudres_cdktf.bundling.requirements import Dependencies, local_path, logical_lines
from cloudres_cdktf.common.extras import require_extra
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.listing import Entry

# The installer writes these, with paths and choices of this machine.
_INSTALLERS_OWN = ("INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json", "uv_build.json")
_SCRIPT_FOLDERS = ("bin", "Scripts")


def install(
    dependencies: Dependencies, python: str, platform: str, shipped: Sequence[Path], folder: Path
) -> None:
    """`shipped` has the code that the archive holds besides."""
    file, cwd = dependencies.source, dependencies.source.parent
    if dependencies.lock:
        file, cwd = folder.with_name("requirements.txt"), dependencies.lock.parent
        file.write_text("\n".join(_exported(dependencies.source, cwd, shipped)), encoding="utf-8")
    _uv(
        *("pip", "install", "--requirement", str(file), "--target", str(folder), "--python", sys.executable),
        *("--python-version", python, "--python-platform", platform),
        *("--only-binary", ":all:", "--link-mode", "copy"),
        cwd=cwd,
        failure=f"uv could not install these from wheels for Python {python} on {platform}",
    )
    packages = _packages(folder)
    if not dependencies.lock:
        _refuse_open_versions(dependencies, packages)
    for record in folder.glob("*.dist-info/RECORD"):
        rows = sorted(
            row for row in csv.reader(record.read_text("utf-8").splitlines()) if _is_shipped(row[0])
        )
        with record.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows(rows)


def installed_files(folder: Path) -> Iterator[tuple[Entry, str]]:
    """Each with its package's name. Windows has no executable bit, so every file gets one."""
    seen = set()
    for package in _packages(folder):
        for name, checksum, _ in csv.reader((package.read_text("RECORD") or "").splitlines()):
            # The parts of a namespace package may each bring the same file.
            if (name, checksum) not in seen:
                seen.add((name, checksum))
                yield Entry(name, "file", folder / name, 0o755), f"the package {package.name}"


def _packages(folder: Path) -> list[importlib.metadata.Distribution]:
    return [importlib.metadata.PathDistribution(path) for path in sorted(folder.glob("*.dist-info"))]


def _is_shipped(name: str) -> bool:
    top, _, rest = name.partition("/")
    is_installers = top.endswith(".dist-info") and rest in _INSTALLERS_OWN
    return not (is_installers or top in ("..", *_SCRIPT_FOLDERS) or "__pycache__" in name.split("/"))


def _exported(project: Path, top: Path, shipped: Sequence[Path]) -> Iterator[str]:
    text = _uv(
        *("export", "--locked", "--no-default-groups", "--no-emit-project", "--no-editable"),
        cwd=project,
        failure=f"uv could not read the lock of {project}",
    )
    for line in logical_lines(text):
        path = local_path(line, top)
        if not (path and path.is_dir()):
            yield line
        elif not any(each.resolve().is_relative_to(path) for each in shipped):
            raise CloudresError(
                f"the project depends on the folder {path}, and only wheels are installed. "
                "Ship its package with include=."
            )


def _refuse_open_versions(
    dependencies: Dependencies, packages: list[importlib.metadata.Distribution]
) -> None:
    lines = [
        f"\n  {package.name}=={package.version}"
        for package in packages
        if package.read_text("direct_url.json") is None
        and not dependencies.fixes(package.name, package.version)
    ]
    if lines:
        raise CloudresError(
            f"{dependencies.source} leaves versions open, so another machine could ship other code. "
            f"Write the file with `uv pip compile`, or add these lines:{''.join(lines)}"
        )


def _uv(*arguments: str, cwd: Path, failure: str) -> str:
    require_extra("functions", "uv", "PythonAsset")
    from uv import find_uv_bin

    command = [find_uv_bin(), *arguments, "--color", "never", "--no-progress"]
    result = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        lines = [line for line in result.stderr.splitlines() if not line.startswith("Using ")]
        raise CloudresError("\n".join([f"{failure}:", *lines]))
    return result.stdout
