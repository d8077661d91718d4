"""`cloudres azure add` and `list`, on definitions in a folder or served on loopback."""

import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from cloudres_cdktf.cli import main
from synth_tests.support.apps import read_tree
from synth_tests.support.arm_definitions import azure_project, definitions, new_project

ACCOUNTS = "Microsoft.Storage/storageAccounts"
STORAGE_FILE = "some/microsoft.storage/2025-06-01/types.json"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "my projet").mkdir()
    monkeypatch.chdir(new_project(tmp_path / "my projet"))
    monkeypatch.setenv("CLOUDRES_AZURE_TYPES", str(shutil.copytree(definitions(), tmp_path / "d\u00e9fs")))
    monkeypatch.setenv("CLOUDRES_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "my projet"


@pytest.fixture
def requests(project, monkeypatch):
    """The paths that a server of the definitions has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def do_GET(self):
            if len(asked) >= int(os.environ.get("BUSY_FOR", 0)):
                return super().do_GET()
            self.send_response(429)
            self.send_header("Retry-After", "0")
            self.end_headers()

        def log_error(self, *_):
            pass

    handler = partial(Handler, directory=project.with_name("d\u00e9fs"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("CLOUDRES_AZURE_TYPES", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked
        server.shutdown()


def cloudres(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def listed(project):
    return json.loads((project / "cdktf.json").read_text())["azureTypes"]


def test_add_records_the_newest_stable_version_and_keeps_a_chosen_one(project):
    output = cloudres("azure", "add", ACCOUNTS.upper())
    assert f"{ACCOUNTS}@2025-06-01 is imports.azure.storage.storage_account.StorageAccount" in output
    assert listed(project) == [f"{ACCOUNTS}@2025-06-01"]
    module = "imports/azure/storage/storage_account"
    for suffix in (".py", ".pyi"):
        assert (project / f"{module}{suffix}").read_text() == (
            azure_project() / f"{module}{suffix}"
        ).read_text()

    cloudres("azure", "add", f"{ACCOUNTS}@2021-01-01")
    cloudres("azure", "add", "microsoft.storage/*")
    assert listed(project)[:2] == [
        "Microsoft.Storage/storageaccounts@2021-01-01",
        f"{ACCOUNTS}/blobServices@2025-06-01",
    ]
    assert '"version": "2021-01-01"' in (project / f"{module}.py").read_text()
    assert (
        cloudres("azure", "list", ACCOUNTS)
        == f"{ACCOUNTS}  2025-06-01, 2026-01-01-preview, 2021-01-01 (added)\n"
    )


def test_definitions_that_change_a_default_name_give_a_warning(project):
    assert "Warning" not in cloudres("azure", "add", f"{ACCOUNTS}@2021-01-01") + cloudres("get", "--force")
    path = project.with_name("d\u00e9fs") / STORAGE_FILE
    path.write_text(path.read_text().replace("[a-z0-9]", "[a-z0-9-]"))
    assert "or the next deploy replaces it" in cloudres("azure", "add", f"{ACCOUNTS}@2025-06-01")


def test_an_older_file_gives_the_same_class(project, monkeypatch):
    folder = project.with_name("d\u00e9fs")
    items = json.loads((folder / STORAGE_FILE).read_text())
    for item in items:
        if item.pop("readableScopes", None):
            item["scopeType"] = item.pop("writableScopes")
    (folder / STORAGE_FILE).write_text(json.dumps(items))
    monkeypatch.setenv("CLOUDRES_AZURE_TYPES", folder.as_uri())
    cloudres("azure", "add", ACCOUNTS)
    module = "imports/azure/storage/storage_account.py"
    assert (project / module).read_text() == (azure_project() / module).read_text()


def test_a_name_does_not_depend_on_what_else_was_added(project):
    assert "acme_shapes.widgets_parts.WidgetsParts" in cloudres("azure", "add", "Acme.Shapes/widgets/parts")


def test_list_finds_a_part_of_a_name_outside_a_project(project):
    (project / "cdktf.json").unlink()
    (found,) = json.loads(cloudres("azure", "list", "SUBNET", "--json"))
    assert found["module"] == "azure.network.virtual_network_subnet"


def test_get_follows_cdktf_json_and_spares_the_users_files(project):
    cloudres("azure", "add", "Microsoft.Network/*", ACCOUNTS)
    generated = read_tree(project / "imports")
    assert "up to date" in cloudres("get")
    shutil.rmtree(project / "imports")
    cloudres("get")
    assert read_tree(project / "imports") == generated

    mine = project / "imports/azure/storage/mine.py"
    mine.write_text("mine")
    with mine.with_name("storage_account.py").open("a") as file:
        file.write("# edited")
    settings = json.loads((project / "cdktf.json").read_text())
    (project / "cdktf.json").write_text(json.dumps(settings | {"azureTypes": listed(project)[:1]}))
    assert "had changed since `get` wrote there" in cloudres("get")
    kept = sorted(path.name for path in project.glob("imports/azure/*/*.py"))
    assert kept == ["__init__.py", "mine.py", "private_endpoint.py"]


def test_a_busy_server_is_asked_again(project, requests, monkeypatch):
    monkeypatch.setenv("BUSY_FOR", "9")
    assert "the server answered 429" in cloudres("azure", "add", ACCOUNTS, status=1)
    assert "The server is busy. Waiting 0 s" in cloudres("azure", "add", ACCOUNTS)
    assert requests == [*["/index.json"] * 10, f"/{STORAGE_FILE}"]


def test_each_file_is_downloaded_once(project, requests):
    assert f"Downloading {STORAGE_FILE}" in cloudres("azure", "add", ACCOUNTS)
    cloudres("azure", "add", f"{ACCOUNTS}/blobServices")
    cloudres("azure", "list")
    assert requests == ["/index.json", f"/{STORAGE_FILE}"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("Microsoft.Storage/storageAcounts", f"Did you mean {ACCOUNTS}?"),
        ("storageAccounts", f"Did you mean {ACCOUNTS}?"),
        (f"{ACCOUNTS}@2020-01-01", "It has 2026-01-01-preview, 2025-06-01, 2021-01-01."),
    ],
)
def test_an_unknown_type_or_version_gets_a_suggestion(project, request_, message):
    before = read_tree(project)
    assert message in cloudres("azure", "add", "Microsoft.Network/*", request_, status=1)
    assert read_tree(project) == before


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (STORAGE_FILE, None, "the server answered 404"),
        (STORAGE_FILE, lambda text: text[:500], "JSONDecodeError"),
        (STORAGE_FILE, lambda text: "[]", "IndexError"),
        (STORAGE_FILE, lambda text: "[" * 200_000, "RecursionError"),
        (STORAGE_FILE, lambda text: text.replace('"#/0"', '"#/-1"'), "is no position"),
        (STORAGE_FILE, lambda text: text.replace("isHnsEnabled", "${file()}"), "as a template"),
        ("index.json", lambda text: "<html>", "index.json is not a file of Azure's type definitions"),
        ("index.json", lambda text: text.replace('"some/microsoft.storage', '"../x'), "in a file below it"),
    ],
)
def test_a_failed_download_or_a_malformed_file_changes_nothing(project, requests, name, damage, message):
    path, before = project.with_name("d\u00e9fs") / name, read_tree(project)
    text = path.read_text()
    path.write_text(damage(text)) if damage else path.unlink()
    output = cloudres("azure", "add", "Microsoft.Network/*", ACCOUNTS, status=1)
    assert message in output.splitlines()[-1]
    assert read_tree(project) == before
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    cloudres("azure", "add", ACCOUNTS)


@pytest.mark.parametrize(
    ("entries", "message"),
    [([ACCOUNTS], "must be like"), ([f"{ACCOUNTS}@1", f"{ACCOUNTS.lower()}@2"], "at two API versions")],
)
def test_a_wrong_entry_in_cdktf_json_is_named(project, entries, message):
    (project / "cdktf.json").write_text(json.dumps({"azureTypes": entries}))
    assert message in cloudres("get", status=1)


def test_the_definitions_are_those_of_the_projects_azapi(project, requests):
    (project / "cdktf.json").write_text(json.dumps({"terraformProviders": ["Azure/azapi@2.12.0"]}))
    cloudres("azure", "list")
    assert [path.name[:7] for path in project.parent.glob("cache/azure/*")] == ["2.12.0-"]
