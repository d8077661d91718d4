"""Packs the scripts in js/ as a jsii assembly, typed against whichever core is in use."""

from __future__ import annotations

import gzip
import io
import json
import tarfile
import tempfile
from pathlib import Path

import jsii

from cloudres_cdktf.config.backend_kinds import BACKEND_CLASSES, READER_CLASSES
from cloudres_cdktf.hosts.chosen import CHOICE

NAME = "cloudres"
_VERSION = "1.0.0"
_SHELLS = [
    *("App", "Resource", "ImportableResource"),
    *(f"Terraform{name}" for name in ("Stack", "Element", "Resource", "DataSource", "Provider", "Module")),
    *(f"Terraform{name}" for name in ("HclModule", "Variable", "Local", "Output", "Backend", "RemoteState")),
    *(f"Terraform{name}" for name in ("Asset", "Iterator", "Count", "ResourceTargets")),
    *BACKEND_CLASSES.values(),
    *READER_CLASSES.values(),
]


def load() -> None:
    files = {
        script.name: script.read_bytes() for script in sorted(Path(__file__).with_name("js").glob("*.js"))
    }
    package = {"name": NAME, "version": _VERSION, "core": CHOICE.name, "shells": _SHELLS}
    files["package.json"] = json.dumps(package).encode()
    files[".jsii"] = json.dumps(_types()).encode()
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    with tempfile.TemporaryDirectory() as folder:
        tarball = Path(folder, f"{NAME}.tgz")
        # The same bytes every run, since jsii caches unpacked assemblies by their hash.
        tarball.write_bytes(gzip.compress(archive.getvalue(), compresslevel=1, mtime=0))
        jsii.load(NAME, _VERSION, str(tarball))


def _types() -> dict[str, object]:
    anything = {"primitive": "any"}
    variadic = {"variadic": True, "parameters": [{"name": "args", "type": anything, "variadic": True}]}
    call = {"name": "call", "returns": {"type": anything}, **variadic}
    classes: dict[str, dict[str, object]] = {
        **{name: {"base": f"{CHOICE.name}.{name}"} for name in _SHELLS},
        "Bridge": {"methods": [{**call, "static": True}]},
        "Host": {"methods": [call]},
    }
    types = {
        f"{NAME}.{name}": {
            "assembly": NAME,
            "fqn": f"{NAME}.{name}",
            "kind": "class",
            "name": name,
            "initializer": variadic,
            **members,
        }
        for name, members in classes.items()
    }
    return {
        "schema": "jsii/0.10.0",
        "jsiiVersion": "5.0.0",
        "name": NAME,
        "version": _VERSION,
        "types": types,
    }
