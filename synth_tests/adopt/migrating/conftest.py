import json

import pytest

from synth_tests.support.apps import cloudres
from synth_tests.support.bindings import once
from synth_tests.support.tools import MIRROR, provider_versions, write_cli_config

# What the prebuilt packages of cdktf and of cdktn were made from.
PREBUILT_VERSIONS = ("3.7.2", "3.9.1")


@pytest.fixture
def mirror(monkeypatch):
    """Offers the mirrored random provider under the versions that the prebuilt packages require."""

    def build(folder):
        real = MIRROR / "registry.terraform.io/hashicorp/random" / provider_versions("random")[0]
        for version in PREBUILT_VERSIONS:
            for binary in real.glob("*/terraform-provider-*"):
                link = folder / "registry.terraform.io/hashicorp/random" / version / binary.relative_to(real)
                link.parent.mkdir(parents=True)
                link.symlink_to(binary.resolve())
        write_cli_config(folder / "config.tfrc", folder)

    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(once("prebuilt-mirror", build) / "config.tfrc"))


class OldProject:
    def __init__(self, path):
        self.path = path

    def write(self, files, **settings):
        project = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports", **settings}
        for name, content in {"cdktf.json": json.dumps(project), **files}.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def cli(self, *arguments, status=0, env=None):
        result = cloudres(*arguments, cwd=self.path, check=False, env=env)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    @property
    def settings(self):
        return json.loads((self.path / "cdktf.json").read_bytes())


@pytest.fixture
def old(tmp_path, mirror, monkeypatch):
    monkeypatch.delenv("CLOUDRES_CORE", raising=False)
    return OldProject(tmp_path / "mon projet é")
