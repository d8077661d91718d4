import json

import pytest

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hcl.stacks import rewrite_as_hcl
from cloudres_cdktf.schema.model import STRING, Body, Field, Type
from synth_tests.support.apps import read_tree
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform

KEEPERS = {
    ("resource", "random_pet"): Body({"keepers": Field("keepers", Type("map", STRING), optional=True)})
}
PET = {
    "//": {"outputs": {}},
    "terraform": {"backend": {"local": {}}},
    "resource": {"random_pet": {"a": {"//": {"metadata": {"path": "one/a"}}, "keepers": {"k": "é"}}}},
}


def synthesized(outdir, file="cdk.tf.json", **stacks):
    for name, content in stacks.items():
        (outdir / "stacks" / name).mkdir(parents=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (outdir / "stacks" / name / file).write_text(text, encoding="utf-8")
    entries = {name: {"synthesizedStackPath": f"stacks/{name}/{file}"} for name in stacks}
    (outdir / "manifest.json").write_text(json.dumps({"stacks": entries}), encoding="utf-8")


@pytest.fixture
def no_terraform(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.parametrize("file", ["main.tf.json", "cdk.tf.json", "cdk.tf"])
def test_carried_schemas_need_no_terraform(tmp_path, file, no_terraform):
    synthesized(tmp_path, file, one=PET)
    rewrite_as_hcl(tmp_path, KEEPERS)
    files = read_tree(tmp_path / "stacks" / "one")
    assert sorted(files) == ["configuration.json", "main.tf", "metadata.json"]
    assert 'keepers = {\n    k = "é"' in files["main.tf"].decode()
    assert json.loads(files["configuration.json"]) == PET
    assert json.loads(files["metadata.json"]) == {
        **PET,
        "resource": {"random_pet": {"a": {"//": {"metadata": {"path": "one/a"}}}}},
    }
    assert json.loads((tmp_path / "manifest.json").read_bytes())["stacks"]["one"] == {
        "synthesizedStackPath": "stacks/one/main.tf",
        "stackMetadataPath": "stacks/one/metadata.json",
    }
    before = read_tree(tmp_path)
    rewrite_as_hcl(tmp_path, {})
    assert read_tree(tmp_path) == before


def test_numbers_keep_every_digit(tmp_path):
    synthesized(tmp_path, one='{"locals": {"a": 0.12345678901234567890123, "b": 1E400}}')
    rewrite_as_hcl(tmp_path, {})
    assert b"a = 0.12345678901234567890123\n  b = 1e+400\n" in read_tree(tmp_path)["stacks/one/main.tf"]


def test_what_the_bindings_lack_is_looked_up_in_the_locked_version(tmp_path, monkeypatch):
    as_block = {"block_types": {"rule": {"nesting_mode": "single", "block": {}}}}
    as_argument = {"attributes": {"rule": {"type": ["map", "string"], "optional": True}}}

    def requiring(version):
        return {
            "terraform": {"required_providers": {"drift": {"source": "example/drift", "version": version}}}
        }

    with StandIn() as standin:
        for version, block in [("1.0.0", as_block), ("2.0.0", as_argument)]:
            standin.serve("example/drift", version, {"resource_schemas": {"drift_thing": {"block": block}}})
        for name, value in standin.env().items():
            monkeypatch.setenv(name, str(value))
        Terraform(tmp_path / "out" / "stacks" / "locked", requiring("1.0.0")).init()
        configuration = {**requiring(">= 1.0"), "resource": {"drift_thing": {"a": {"rule": {}}}}}
        synthesized(tmp_path / "staging", fresh=configuration, locked=configuration)
        rewrite_as_hcl(tmp_path / "staging", {("resource", "drift_thing"): Body({})}, outdir=tmp_path / "out")
    files = read_tree(tmp_path / "staging" / "stacks")
    assert b"rule {}" in files["locked/main.tf"]
    assert b"rule = {}" in files["fresh/main.tf"]


def test_a_missing_terraform_says_why_it_is_needed(tmp_path, no_terraform):
    synthesized(tmp_path, one=PET)
    with pytest.raises(SynthError, match=r"Stack one: Writing random_pet as HCL takes its provider's schema"):
        rewrite_as_hcl(tmp_path, {})


@pytest.mark.parametrize(
    ("second", "message"),
    [({"locals": {"a": "${"}}, "Stack two: .*`a` of locals"), ("locals {}", "hcl_output")],
)
def test_one_bad_stack_leaves_all_as_they_were(tmp_path, second, message):
    synthesized(tmp_path, one=PET, two=second)
    before = read_tree(tmp_path)
    with pytest.raises(SynthError, match=message):
        rewrite_as_hcl(tmp_path, KEEPERS)
    assert read_tree(tmp_path) == before


def test_a_users_own_main_tf_is_not_overwritten(tmp_path):
    synthesized(tmp_path, one=PET)
    (tmp_path / "stacks" / "one" / "main.tf").write_bytes(b"# mine\n")
    before = read_tree(tmp_path)
    with pytest.raises(SynthError, match="is in the way"):
        rewrite_as_hcl(tmp_path, KEEPERS)
    assert read_tree(tmp_path) == before
