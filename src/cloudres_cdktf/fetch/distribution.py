"""`cloudres provider package`: one provider's bindings as a wheel, for libraries and apps to share."""

from __future__ import annotations

import keyword
import re
import shutil
import tempfile
from collections.abc import Callable
from importlib.metadata import version as installed_version
from pathlib import Path

from cloudres_cdktf.codegen import ProviderBindings
from cloudres_cdktf.common.extras import require_extra
from cloudres_cdktf.config.project import Project, ProviderEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.installed import ENTRY_POINTS
from cloudres_cdktf.fetch.pinning import pinned_version
from cloudres_cdktf.fetch.records import read_records
from cloudres_cdktf.fetch.targets import ProviderTarget
from cloudres_cdktf.terraform.pins import Pins
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source
from cloudres_cdktf.terraform.schemas import load_schema

_DISTRIBUTION_NAME = re.compile(r"[a-z][a-z0-9]*([-_.][a-z0-9]+)*", re.ASCII | re.IGNORECASE)


def package_provider(
    project: Project,
    provider: str,
    folder: Path | str = "dist",
    *,
    name: str | None = None,
    force: bool = False,
    progress: Callable[[str], object] = lambda _: None,
) -> Path:
    """Writes a wheel into `folder`, and gives its path. `provider` is `NAME[@CONSTRAINT]`.

    Without a constraint, a provider of the project's is at the version that the project has.
    """
    require_extra("package", "hatchling", "cloudres provider package")
    target, pins = _target(project, provider), Pins.read(project)
    name = f"cloudres-provider-{target.package.strip('_').replace('_', '-')}" if name is None else name
    package = re.sub(r"[-.]", "_", name.lower())
    if not _DISTRIBUTION_NAME.fullmatch(name) or keyword.iskeyword(package) or package == "cloudres_cdktf":
        raise CloudresError(
            f"{name!r} cannot name a distribution. Write one such as acme-{target.entry.name}."
        )
    record = read_records(project.bindings).get(target.package)
    kept = pinned_version(pins, target.package, target.inputs) or (record.version if record else "")
    is_kept = "@" not in provider and target.listed and target.requirement.allows(kept)
    requirement = Requirement(target.entry.source, kept) if is_kept else target.requirement
    progress(f"Reading {requirement}")
    schema = load_schema(requirement, cwd=project.directory, newest=True, pins=pins)
    progress(f"Generating {package}")
    model = schema.provider(name=target.entry.name.lower(), source=target.entry.source)
    with tempfile.TemporaryDirectory(prefix="cloudres-") as scratch:
        Path(scratch, package).mkdir()
        for file, text in [*ProviderBindings(model, constraint=schema.version).files(), ("py.typed", "")]:
            Path(scratch, package, file).write_bytes(text.encode())
        built = _build(scratch, name, package, target.entry.source, schema.version)
        wheel = Path(folder, built.name)
        if wheel.exists() and not force and wheel.read_bytes() != built.read_bytes():
            raise CloudresError(f"{wheel} exists and has other content. Add --force to replace it.")
        wheel.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(built, wheel)
    return wheel


def _target(project: Project, provider: str) -> ProviderTarget:
    wanted, spelt = ProviderEntry.parse(provider), provider.partition("@")[0].strip()
    for target in map(ProviderTarget, project.providers):
        entry = target.entry
        if spelt in (entry.name, target.package) or canonical_source(wanted.source) == canonical_source(
            entry.source
        ):
            return ProviderTarget(ProviderEntry(entry.name, entry.source, wanted.version or entry.version))
    return ProviderTarget(wanted, listed=False)


def _build(root: str, name: str, package: str, source: str, version: str) -> Path:
    from hatchling.builders.wheel import WheelBuilder
    from packaging.version import InvalidVersion, Version

    try:
        Version(version)
    except InvalidVersion:
        raise CloudresError(
            f"{source} is at {version!r}, which is no version for a Python distribution. Package a release."
        ) from None
    project = {
        "name": name,
        "version": version,
        "description": f"Typed cloudres-cdktf bindings for the Terraform provider {source} {version}.",
        "requires-python": ">=3.10",
        "dependencies": [f"cloudres-cdktf>={installed_version('cloudres-cdktf')}"],
        "classifiers": ["Typing :: Typed"],
        "entry-points": {ENTRY_POINTS: {package: package}},
    }
    settings = {"hatch": {"build": {"ignore-vcs": True, "targets": {"wheel": {"packages": [package]}}}}}
    builder = WheelBuilder(root, config={"project": project, "tool": settings})
    [wheel] = builder.build(directory=str(Path(root, ".built")), versions=["standard"])
    return Path(wheel)
