import json

import pytest

from cloudres_cdktf.codegen import read_declaration
from cloudres_cdktf.fetch import Options, get_bindings
from cloudres_cdktf.project import Project
from synth_tests.support.apps import cloudres, read_tree


class Folder:
    """A project with a schema cache of its own."""

    def __init__(self, path):
        self.path = path
        self.imports = path / "imports"
        self.env = {}

    def configure(self, providers=(), modules=(), **settings):
        settings = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports", **settings}
        lists = {"terraformProviders": list(providers), "terraformModules": list(modules)}
        self.write("cdktf.json", json.dumps(settings | lists))
        return self

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def dump(self, schema, source="acme/toy", version=None):
        address = f"registry.terraform.io/{source}"
        versions = {"provider_versions": {address: version}} if version else {}
        return self.write("schema.json", json.dumps({"provider_schemas": {address: schema}, **versions}))

    def cli(self, *arguments, env=None, check=True):
        return cloudres(*arguments, cwd=self.path, env=self.env | (env or {}), check=check)

    def refusal(self, *arguments, env=None):
        """The one message of a command that fails and changes nothing."""
        before = read_tree(self.path)
        result = self.cli(*arguments, env=env, check=False)
        assert (result.returncode, read_tree(self.path)) == (1, before)
        assert "Traceback" not in result.stderr
        return " ".join(result.stderr.partition("Error: ")[2].split())

    def get(self, **options):
        """In this process, which is quicker."""
        return get_bindings(self.read(), Options(**options))

    def read(self):
        return Project.read(self.path)

    def declaration(self, name):
        return read_declaration(self.imports / name)

    def modules(self, package):
        return {path.stem for path in (self.imports / package).glob("*.py")} - {"__init__"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("CLOUDRES_CACHE_DIR", str(tmp_path / "cache"))
    return Folder(tmp_path / "my projét")


@pytest.fixture(scope="session")
def toy_schema():
    """Makes the schema of a provider `toy` with these resources."""

    def schema(*names, attribute="name"):
        block = {"attributes": {attribute: {"type": "string", "optional": True}}}
        return {
            "provider": {"block": {}},
            "resource_schemas": {f"toy_{name}": {"block": block} for name in names},
        }

    return schema
