"""`cloudres search` and `cloudres explain`, on generated and on shipped bindings."""

import json
import shutil

import pytest

from cloudres_cdktf import CloudresError
from cloudres_cdktf.catalog import explain_type, search_types
from cloudres_cdktf.catalog.listing import all_entries
from cloudres_cdktf.codegen import generate_module
from cloudres_cdktf.schema.model import STRING, Body, Field
from synth_tests.support.apps import cloudres, run_app
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.bindings import SMALL_PROVIDERS, generated


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project é")
    (folder / "cdktf.json").write_text("{}")
    for source in (generated(*SMALL_PROVIDERS), azure_project()):
        shutil.copytree(source / "imports", folder / "imports", dirs_exist_ok=True)
    inputs = Body({"cidr": Field("cidr", STRING, required=True)})
    (folder / "imports/net").mkdir()
    for name, text in generate_module("net", inputs, {"vpc_id": "Its id."}, source="acme/net/aws"):
        (folder / "imports/net" / name).write_text(text, newline="\r\n")
    return folder


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("password", ["random_password", "ephemeral.random_password"]),
        ("local files", ["local_file", "data.local_file"]),
        ("pasword", ["random_password"]),
        ("data local file", ["data.local_file"]),
        ("LoadBalancer", ["hcloud_load_balancer"]),
        ("cloud deploy target", ["google_clouddeploy_target"]),
        ("storage account", ["Microsoft.Storage/storageAccounts"]),
        ("action command", ["action.local_command"]),
        ("terraform_data", ["terraform_data"]),
        ("net", ["module.net"]),
    ],
)
def test_the_best_match_comes_first(project, words, first):
    assert [entry.name for entry in search_types(words, project, limit=len(first))] == first


def test_search_prints_import_lines_and_fails_without_a_match(project):
    shown = cloudres("search", "random", "pet", cwd=project).stdout
    assert shown == "random_pet\n    from imports.random.pet import Pet\n"
    assert "Try fewer" in cloudres("search", "zzzzzz", cwd=project, check=False).stderr


def test_explain_shows_types_descriptions_the_link_and_a_call(project):
    shown = cloudres("explain", "random_password", cwd=project).stdout
    assert "providers/hashicorp/random/3.9.0/docs/resources/password\n" in shown
    assert "Required arguments\n  length: float\n      The length of the string" in shown
    assert "  keepers: dict[str, str]\n" in shown
    assert "  result: str\n" in shown.partition("\nResults\n")[2]
    assert shown.endswith('Password(\n    self,\n    "example",\n    length=1,\n)\n')


def test_a_block_is_explained_within_its_call(project):
    found = json.loads(cloudres("explain", "SelfSignedCert.subject", "--json", cwd=project).stdout)
    assert found["name"] == "tls_self_signed_cert.subject"
    assert "CN" in next(each["description"] for each in found["arguments"] if each["name"] == "common_name")
    assert "subject=[{}]" in found["example"]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("random_pets", "Did you mean `random_pet`?"),
        ("tls_self_signed_cert.subjcet", "Did you mean `subject`?"),
        ("Password.length", "has no block 'length'"),
        ("", "cloudres search"),
    ],
)
def test_a_wrong_name_gets_advice(project, name, advice):
    with pytest.raises(CloudresError) as caught:
        explain_type(name, project)
    assert advice in str(caught.value)


def test_every_smallest_call_has_all_that_is_required(project, monkeypatch):
    entries = all_entries(project)
    monkeypatch.setattr("cloudres_cdktf.catalog.explaining.all_entries", lambda _: entries)
    examples = [explain_type(entry.name).example for entry in entries]
    source = f"""
        from cloudres_cdktf import App, CloudresError, TerraformStack, TerraformVariable
        for example in {examples!r}:
            stack = TerraformStack(App(), "main")
            text = TerraformVariable(stack, "text").string_value
            try:
                exec(example.replace('"..."', "text"), {{"self": stack, "text": text}})
            except CloudresError as error:
                print(example, error)
    """
    assert len(examples) > 100
    assert run_app(project, source, env={"CLOUDRES_CORE": "python"}).stdout == ""
