import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

from cloudres_cdktf import (
    App,
    CloudresError,
    DataResource,
    Fn,
    InputError,
    SynthError,
    TerraformDataSource,
    TerraformStack,
    UnknownValueError,
    lookup,
)
from synth_tests.support.apps import run_app
from synth_tests.support.processes import run
from synth_tests.support.tools import provider_versions

FILE = Path("cloudres.lookups.json")


@pytest.fixture
def zones(toy, monkeypatch):
    """Makes the data source in a new app, which acts as it would outside a test."""
    monkeypatch.setattr("cloudres_cdktf.lookups.answers._is_test", lambda: False)

    def make(settings=None, *, stack="main", id="zones", context=None, **arguments):
        scope = TerraformStack(App(outdir=Path("cdktf.out").absolute(), context=context), stack)
        import_module("toy_imports.toy.provider").ToyProvider(scope, "toy", **(settings or {}))
        return import_module("toy_imports.toy.data_toy_zones").DataToyZones(scope, id, **arguments)

    return make


def provider_of(source):
    return source.cdktf_stack.node.find_child("toy")


def entries():
    return json.loads(FILE.read_bytes())["lookups"]


@pytest.mark.every_core
def test_terraform_reads_once_and_the_file_keeps_only_what_was_read(zones, toy, monkeypatch, binary):
    def read(settings):
        source = zones({"region": "eu", **settings}, state="up", filter={"name": "f"})
        found = lookup(source)
        values = (
            found.names,
            found.class_,
            found.labels,
            [user.name for user in found.users],
            found.filter.name,
        )
        source.node.root.synth()
        return values

    expected = (["a", "é"], 2**70, {"items": "x"}, ["root"], "f")
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    monkeypatch.setenv("TF_CLI_ARGS_plan", "-destroy")
    assert read({"access_key": "hunter2", "pin": "hunter2"}) == expected
    assert toy.configured == [
        {"region": "eu", "access_key": "hunter2", "pin": "hunter2", "default_labels": None}
    ]
    [entry] = entries()
    assert entry == {
        "environment": "",
        "path": "main/zones",
        "type": "toy_zones",
        "key": entry["key"],
        "values": {
            "class": 2**70,
            "filter": [{"name": "f"}],
            "labels": {"items": "x"},
            "names": ["a", "é"],
            "users": [{"name": "root"}],
        },
    }
    assert sorted(path.name for path in Path("cdktf.out").iterdir()) == ["manifest.json", "stacks"]
    # As in CI, after a checkout on Windows: no credentials, and no Terraform.
    FILE.write_bytes(b"\xef\xbb\xbf" + FILE.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", "missing")
    monkeypatch.setenv("CI", "true")
    assert read({"default_labels": {"commit": "abc"}}) == expected


def test_the_key_has_the_arguments_the_settings_the_stack_and_the_environment(zones, monkeypatch):
    assert lookup(zones({"region": "eu"}, state="up")).names == ["a", "é"]
    [entry] = entries()
    # The same on every release, or users' entries would be read again.
    assert entry["key"] == "697df7e6f1b34d407f1d07fcfd2a263c"
    monkeypatch.setenv("CI", "1")
    assert lookup(zones({"region": "eu"}, state="up", id="renamed")).names == ["a", "é"]
    overridden = zones({"region": "eu"}, state="up")
    overridden.cdktf_stack.add_override("provider.toy.0.region", "us")
    for other in (
        zones({"region": "eu"}, state="down"),
        zones({"region": "eu"}, state=Fn.jsonencode({"a": 1})),
        zones({"region": "us"}, state="up"),
        zones({"region": "eu"}, state="up", stack="other"),
        overridden,
    ):
        with pytest.raises(
            SynthError, match=r"has no `names` .* while CI is set\. Run `cloudres synth` with"
        ):
            _ = lookup(other).names
    Path("cdktf.json").write_text('{"environments": {"prod": {}}}')
    monkeypatch.setenv("CLOUDRES_ENV", "prod")
    with pytest.raises(SynthError, match="`cloudres synth --env prod`"):
        _ = lookup(zones({"region": "eu"}, state="up")).names


def test_the_data_sources_own_provider_reads_it(zones, toy):
    source = zones({"region": "eu"})
    source.provider = type(provider_of(source))(source.cdktf_stack, "us", alias="us", region="us")
    assert lookup(source).names == ["a", "é"]
    assert [each["region"] for each in toy.configured] == ["us"]


def test_what_is_sensitive_is_refused_with_bindings_and_without(zones):
    source = zones()
    found = lookup(source)
    untyped = lookup(TerraformDataSource(source.cdktf_stack, "untyped", terraform_resource_type="toy_zones"))
    for read, place in (
        (lambda: found.key, "main/zones: key"),
        (lambda: found.users[0].password, r"main/zones: users\[0\].password"),
    ):
        with pytest.raises(InputError, match=f"{place}: this is sensitive"):
            read()
    FILE.unlink()
    for name in ("key", "users"):
        with pytest.raises(InputError, match=f"main/untyped: {name}: this is sensitive"):
            getattr(untyped, name)
    assert untyped.labels == {"items": "x"}
    assert "hunter2" not in FILE.read_text("utf-8")
    with pytest.raises(AttributeError, match=r"main/zones: nmes: unknown attribute. Did you mean `names`"):
        _ = found.nmes


def test_a_later_attribute_is_not_mixed_with_older_ones(zones, toy):
    assert lookup(zones()).names == ["a", "é"]
    assert lookup(zones()).class_ == 2**70
    before = FILE.read_bytes()
    toy.data["toy_zones"]["names"] = ["b"]
    with pytest.raises(SynthError, match=r"`names` has changed since .* `cloudres lookups refresh`"):
        _ = lookup(zones()).labels
    assert FILE.read_bytes() == before


def test_a_failed_read_leaves_the_file_and_shows_no_credential(zones, toy):
    def refuse(_):
        raise PermissionError("Not for you.")

    assert lookup(zones()).names == ["a", "é"]
    before = FILE.read_bytes()
    toy.data["toy_zones"] = refuse
    with pytest.raises(SynthError, match=r"(?s)main/zones: .*Not for you") as error:
        _ = lookup(zones({"access_key": "hunter2"}, state="up")).names
    assert "hunter2" not in str(error.value)
    assert FILE.read_bytes() == before


@pytest.mark.every_core
def test_what_only_terraform_knows_is_refused(zones):
    source = zones()
    late = DataResource(source.cdktf_stack, "late")
    source.filter.name = f"a-{late.id}"
    with pytest.raises(UnknownValueError, match=r"main/zones: filter.name: only Terraform knows"):
        lookup(source)
    source.reset_filter()
    provider_of(source).region = late.id
    with pytest.raises(UnknownValueError, match="main/zones: the toy provider's region: only Terraform"):
        lookup(source)
    with pytest.raises(InputError, match="cannot have count"):
        lookup(zones(count=2))
    with pytest.raises(InputError, match="expected a data source, got DataResource"):
        lookup(late)
    with pytest.raises(InputError, match="has no other provider yet"):
        lookup(TerraformDataSource(source.cdktf_stack, "other", terraform_resource_type="other_thing"))


@pytest.mark.every_core
def test_a_setting_that_changes_after_the_lookup_fails_the_synthesis(zones):
    source = zones({"region": "eu"})
    lookup(source)
    provider_of(source).region = "us"
    with pytest.raises(SynthError, match=r"main/zones.*changed after `lookup`"):
        source.node.root.synth()


@pytest.mark.every_core
def test_a_test_supplies_values_by_path_or_by_type(zones):
    supplied = {"toy_zones": {"names": ["t"], "users": [{"name": "u"}]}, "main/own": {"names": ["p"]}}
    found = lookup(zones(context={"lookups": supplied}))
    assert (found.names, found.users[0].name) == (["t"], "u")
    assert lookup(zones(context={"lookups": supplied}, id="own")).names == ["p"]
    with pytest.raises(InputError, match='have no "labels"'):
        _ = found.labels
    assert not FILE.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD", "is not valid JSON"),
        ("[]", 'has no "format"'),
        ('{"format": 2}', "A later release wrote"),
        ('{"format": 1, "lookups": [{"key": "a"}]}', "has a damaged entry"),
    ],
)
def test_a_damaged_file_is_an_error_and_stays(zones, content, message):
    FILE.write_text(content)
    with pytest.raises(CloudresError, match=message):
        _ = lookup(zones()).names
    assert FILE.read_text() == content


APP = """
from cloudres_cdktf import App, TerraformStack, lookup
from imports.local.data_local_file import DataLocalFile
from imports.local.provider import LocalProvider

def read():
    stack = TerraformStack(App(), "main")
    LocalProvider(stack, "local")
    return lookup(DataLocalFile(stack, "file", filename="../../../note.txt")).content

if __name__ == "__main__":
    print(read())
"""
TEST = """
import unittest, main

class Test(unittest.TestCase):
    def test(self):
        main.read()
"""


def test_a_real_provider_is_read_by_an_app_and_not_by_its_tests(tmp_path, small_bindings):
    (tmp_path / "note.txt").write_text("first")
    (tmp_path / "test_main.py").write_text(TEST)
    env = {"CI": None, "PYTEST_CURRENT_TEST": None, "PYTHONPATH": small_bindings}
    assert (
        "a test looks nothing up"
        in run_app(tmp_path, APP, env={"CI": None}, path=[small_bindings], check=False).stderr
    )
    assert (
        "a test looks nothing up"
        in run([sys.executable, "-m", "unittest"], cwd=tmp_path, env=env, check=False).stderr
    )
    assert run_app(tmp_path, APP, env=env).stdout == "first\n"
    (tmp_path / "note.txt").write_text("second")
    assert run_app(tmp_path, APP, env=env).stdout == "first\n"
    run([sys.executable, "-m", "unittest"], cwd=tmp_path, env=env)


def test_the_provider_must_match_the_pinned_checksums(tmp_path, small_bindings):
    pins = json.loads((small_bindings / "cloudres.lock").read_bytes())
    [checksums] = pins["checksums"][f"hashicorp/local@{provider_versions('local')[0]}"].values()
    checksums["hashes"] = ["h1:" + "A" * 43 + "="]
    (tmp_path / "cloudres.lock").write_text(json.dumps(pins))
    env = {"CI": None, "PYTEST_CURRENT_TEST": None, "PYTHONPATH": small_bindings}
    assert "The checksums are those in cloudres.lock" in run_app(tmp_path, APP, env=env, check=False).stderr


@pytest.mark.jsii
def test_a_prebuilt_data_source_can_be_looked_up(zones):
    from cloudres_cdktf.hosts.core import core

    source = core.TerraformDataSource(zones().cdktf_stack, "stock", terraform_resource_type="toy_zones")
    assert lookup(source).names == ["a", "é"]
    source.node.root.synth()
