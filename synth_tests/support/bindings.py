"""Work that is done once for a test run and shared by its workers, above all generated bindings."""

import json
import os
import shutil
from pathlib import Path

import locket

from synth_tests.support.apps import cloudres
from synth_tests.support.tools import provider_versions

SMALL_PROVIDERS = ("archive", "local", "null", "random", "time", "tls")


def once(name, build):
    """A folder that `build(folder)` has filled. Tests only read it."""
    folder = Path(os.environ["CLOUDRES_TEST_SCRATCH"], "once", name)
    folder.parent.mkdir(exist_ok=True)
    done = folder.with_name(f"{name}.done")
    with locket.lock_file(folder.with_name(f"{name}.lock")):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            done.touch()
    return folder


def generated(*providers):
    """A project where `cloudres get` wrote imports/ for the oldest mirrored version of each provider."""

    def get(folder):
        requirements = [f"hashicorp/{name}@{provider_versions(name)[0]}" for name in providers]
        project = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}
        (folder / "cdktf.json").write_text(json.dumps({**project, "terraformProviders": requirements}))
        cloudres("get", cwd=folder)

    return once("-".join(["bindings", *sorted(providers)]), get)
