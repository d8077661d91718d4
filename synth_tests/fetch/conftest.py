import json
import os
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cloudres_cdktf.codegen import read_declaration
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.fetch import Options, get_bindings
from synth_tests.support.apps import cloudres, read_tree
from synth_tests.support.standin import StandIn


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


@pytest.fixture
def release(toy_schema, monkeypatch):
    """Publishes a version of acme/toy, or of another provider of acme's."""
    with StandIn() as standin:

        def release(version, *names, provider="toy", schema=None):
            standin.serve(f"acme/{provider}", version, schema or toy_schema(*names))
            for name, value in standin.env().items():
                monkeypatch.setenv(name, value)

        yield release


class Registry(SimpleHTTPRequestHandler):
    """Serves the archives in a folder, each as a version of any module."""

    def do_GET(self):
        if self.path.endswith("/versions"):
            versions = [{"version": path.stem} for path in Path(self.directory).glob("*.zip")]
            self.answer(200, json.dumps({"modules": [{"versions": versions}]}).encode())
        elif self.path.endswith("/download"):
            self.answer(204, b"", {"X-Terraform-Get": f"/{self.path.split('/')[-2]}.zip"})
        else:
            super().do_GET()

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """A module registry on loopback, with `.host` and `.publish(version, files)`."""
    folder = tmp_path / "registry"
    folder.mkdir()

    def publish(version, files):
        with zipfile.ZipFile(folder / f"{version}.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Registry, directory=folder)) as server:
        server.host, server.publish = f"127.0.0.1:{server.server_port}", publish
        services = (
            f'host "{server.host}" {{\nservices = {{ "modules.v1" = "http://{server.host}/v1/" }}\n}}\n'
        )
        config = tmp_path / "registry.tfrc"
        config.write_text(Path(os.environ["TF_CLI_CONFIG_FILE"]).read_text() + services)
        monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(config))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
