"""Where `make tools` put things, and the offline environment that every test runs in."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / ".tools"
SHIPPED_PROVIDERS = sorted(facts.parent.name for facts in ROOT.glob("providers/*/facts.json"))
MIRROR = TOOLS / "mirror"


def program(name):
    """The path of a tool. Without it the test is skipped, which fails the run in CI."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed; `make tools` gets it with micromamba")


def provider_versions(name):
    """The versions of hashicorp/NAME in the mirror, oldest first."""
    versions = [folder.name for folder in MIRROR.glob(f"registry.terraform.io/hashicorp/{name}/*")]
    assert versions, f"the {name} provider is not in {MIRROR}; run `make tools` or `make compat-tools`"
    return sorted(versions, key=lambda version: [int(part) for part in version.split(".")])


def write_cli_config(path, *more_mirrors):
    """A file for TF_CLI_CONFIG_FILE that installs providers from local folders only."""
    mirrors = "".join(
        f"  filesystem_mirror {{\n    path = {json.dumps(str(mirror), ensure_ascii=False)}\n  }}\n"
        for mirror in (*more_mirrors, MIRROR)
    )
    path.write_text(f"disable_checkpoint = true\nprovider_installation {{\n{mirrors}}}\n", encoding="utf-8")
    return path


def isolate(scratch):
    """Make this process and its children use our tools, stay offline and keep out of the user's home."""
    for name in list(os.environ):
        inherited = name.startswith(
            ("TF_", "CDKTF_", "CLOUDRES_", "SYNTH_HCL_", "TERRAFORM_", "PYTEST_ADDOPTS")
        )
        if inherited and name not in ("CLOUDRES_CORE", "CLOUDRES_TEST_SCRATCH"):
            del os.environ[name]
    # A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Without bytecode every app process would compile the core again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    search_path = [Path(sys.executable).parent, TOOLS / "bin", os.environ["PATH"]]
    os.environ.update(
        PATH=os.pathsep.join(map(str, search_path)),
        TF_CLI_CONFIG_FILE=str(write_cli_config(scratch / f"{os.getpid()}.tfrc")),
        CHECKPOINT_DISABLE="1",
        AWS_EC2_METADATA_DISABLED="true",
        DISABLE_VERSION_CHECK="1",
        PYRIGHT_PYTHON_IGNORE_WARNINGS="1",  # Or it looks up its newest version.
        XDG_CACHE_HOME=str(scratch / "cache"),
        CLOUDRES_CACHE_DIR=str(scratch / "cache" / "cloudres"),
        JSII_RUNTIME_PACKAGE_CACHE_ROOT=str(TOOLS / "cache" / "jsii"),
        JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION="20",
        UV_CACHE_DIR=str(TOOLS / "cache" / "uv"),
    )
