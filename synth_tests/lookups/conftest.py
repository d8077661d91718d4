"""A provider on loopback whose data source has objects, maps and secrets."""

import pytest

from synth_tests.support.app_fixtures import *  # noqa: F403
from synth_tests.support.apps import cloudres
from synth_tests.support.standin import StandIn
from synth_tests.support.tools import MIRROR


def attribute(type_, *flags):
    return {"type": type_, **dict.fromkeys(flags or ["computed"], True)}


USER = {"name": attribute("string"), "password": attribute("string", "computed", "sensitive")}
ZONES = {
    "attributes": {
        "state": attribute("string", "optional"),
        "names": attribute(["list", "string"]),
        "class": attribute("number"),
        "labels": attribute(["map", "string"]),
        "unread": attribute("string"),
        "key": attribute("string", "computed", "sensitive"),
        "users": {"nested_type": {"attributes": USER, "nesting_mode": "list"}, "computed": True},
    },
    "block_types": {
        "filter": {
            "nesting_mode": "list",
            "max_items": 1,
            "block": {"attributes": {"name": attribute("string", "optional")}},
        }
    },
}
SETTINGS = {
    "region": attribute("string", "optional"),
    "access_key": attribute("string", "optional"),
    "pin": attribute("string", "optional", "sensitive"),
    "default_labels": attribute(["map", "string"], "optional"),
}
SCHEMA = {
    "provider": {"version": 0, "block": {"attributes": SETTINGS}},
    "data_source_schemas": {"toy_zones": {"version": 0, "block": ZONES}},
}


@pytest.fixture(scope="session")
def served():
    with StandIn() as standin:
        yield standin.serve("example/toy", "1.0.0", SCHEMA), standin.env(MIRROR)


@pytest.fixture(scope="session")
def toy_bindings(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    settings = '{"codeMakerOutput": "toy_imports", "terraformProviders": ["example/toy@1.0.0"]}'
    (folder / "cdktf.json").write_text(settings)
    cloudres("get", cwd=folder, env=served[1])
    return folder


@pytest.fixture
def toy(served, toy_bindings, tmp_path, monkeypatch):
    """The provider, with an empty project as the working directory."""
    provider, env = served
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.syspath_prepend(toy_bindings)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cdktf.json").write_text('{"app": "python main.py"}')
    provider.configured.clear()
    provider.data["toy_zones"] = {
        "names": ["a", "é"],
        "class": 2**70,
        "labels": {"items": "x"},
        "unread": "not-for-the-file",
        "key": "hunter2",
        "users": [{"name": "root", "password": "hunter2"}],
    }
    return provider
