"""Turns the stacks of a finished synthesis from JSON into HCL."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.config.manifest import read_manifest, rename_files
from cloudres_cdktf.errors import CloudresError, SynthError
from cloudres_cdktf.hcl.blocks import Json, Lookup
from cloudres_cdktf.hcl.expressions import TOO_DEEP
from cloudres_cdktf.hcl.renderer import render_with, requirement, top_level
from cloudres_cdktf.schema.dump import read_body
from cloudres_cdktf.schema.model import Body, ElementKind
from cloudres_cdktf.terraform.requirements import Requirement

__all__ = ["read_exactly", "rewrite_as_hcl", "schemas_from_terraform"]

_HCL = "main.tf"
_JSON = "configuration.json"
_METADATA = "metadata.json"


def rewrite_as_hcl(
    staging: Path,
    carried: Mapping[tuple[ElementKind, str], Body],
    *,
    outdir: Path | None = None,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> None:
    """Gives each stack in `staging/manifest.json` a `main.tf` in place of its JSON, or changes nothing.

    Terraform is asked only for schemas that are needed and not `carried`: for the version locked in the
    stack's folder under `outdir` (by default `staging` itself), and from the project's folder `cwd`.
    """
    known: Mapping[tuple[str, str], Body] = dict(carried.items())
    rendered = []
    for name, stack in read_manifest(staging).items():
        source = staging / stack.configuration_file
        if source.name == _HCL:
            continue
        if source.with_name(_HCL).exists() and not source.with_name(_JSON).exists():
            raise SynthError(
                f"{source.with_name(_HCL)} was not written by a synthesis, and is in the way. Rename it."
            )
        try:
            configuration = read_exactly(source)
            locked_in = (outdir or staging) / source.parent.relative_to(staging)
            fetched = schemas_from_terraform(configuration, locked_in, env, cwd)
            text = render_with(configuration, [lambda kind, type_, _: known.get((kind, type_)), fetched])
        except CloudresError as error:
            raise SynthError(f"Stack {name}: {error}") from None
        rendered.append((name, source, text, _metadata(configuration)))

    renamed = {}
    for name, source, text, metadata in rendered:
        source.replace(source.with_name(_JSON)).chmod(0o600)
        replace_text(source.with_name(_HCL), text, secret=True)
        source.with_name(_METADATA).write_bytes(json.dumps(metadata, default=float).encode())
        folder = source.parent.relative_to(staging)
        renamed[name] = (folder / _HCL, folder / _METADATA)
    if renamed:
        rename_files(staging, renamed)


def read_exactly(source: Path) -> Json:
    try:
        configuration: Json = json.loads(source.read_bytes(), parse_float=Decimal)
    except ValueError:
        raise CloudresError(
            f"{source.name} is not JSON, so the core's own HCL writer has made it. Take `hcl_output` off the "
            "App, or use cloudres_cdktf.App."
        ) from None
    except RecursionError:
        raise CloudresError(TOO_DEEP) from None
    return configuration


def schemas_from_terraform(
    configuration: Json, folder: Path, env: Mapping[str, str] | None, cwd: Path | None
) -> Lookup:
    @functools.cache
    def schema(provider: str) -> Json:
        from cloudres_cdktf.config.project import Project
        from cloudres_cdktf.terraform.lock_file import read_locks
        from cloudres_cdktf.terraform.pins import Pins
        from cloudres_cdktf.terraform.runner import Terraform
        from cloudres_cdktf.terraform.schemas import load_schema

        wanted, pins = requirement(configuration, provider), Pins.read(Project(cwd or "."))
        versions = pins.versions_for(
            folder.name, {wanted.canonical_source: wanted.constraint}, read_locks(folder)
        )
        wanted = Requirement(wanted.source, versions.get(wanted.canonical_source, wanted.constraint))
        return load_schema(wanted, terraform=Terraform.find(env), cwd=cwd).raw

    @functools.cache
    def lookup(kind: str, type_: str, provider: str) -> Body | None:
        try:
            return read_body(schema(provider), kind, type_)
        except CloudresError as error:
            raise CloudresError(
                f"Writing {type_} as HCL takes its provider's schema, which Terraform has to give. {error}"
            ) from None

    return lookup


def _metadata(configuration: Json) -> Json:
    """What the `cdktf` CLI reads in place of the JSON: the settings, and each element's construct path."""
    metadata: dict[str, Any] = {
        key: configuration[key] for key in ("//", "terraform") if key in configuration
    }
    for kind in ("resource", "data", "module"):
        for labels, body in top_level(configuration, kind):
            parent = metadata
            for key in (kind, *labels[:-1]):
                parent = parent.setdefault(key, {})
            parent[labels[-1]] = {"//": body.get("//")}
    return metadata
