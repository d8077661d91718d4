"""Conversions for providers that need a cloud, planned by real Terraform on a stand-in."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from cloudres_cdktf.terraform.schemas import Requirement, load_schema
from synth_tests.adopt.convert.conversions import (
    assert_same_plan,
    convert,
    converted,
    invoke,
    outcome,
    synthesize,
)
from synth_tests.codegen.checkers import assert_lints_and_types
from synth_tests.support.all_fields import AllFields
from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.bindings import generated
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import MIRROR, ROOT, SHIPPED_PROVIDERS

CONFIGURATIONS = Path(__file__).with_name("cloud_configurations")
EXAMPLES = sorted(main.parent.name for main in ROOT.glob("examples/*/main.py"))
EXISTING_TARGET = "projects/example/locations/europe-west1/targets/checkout-prod"
SETTINGS = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}


def optional(**types):
    return {name: {"type": type_, "optional": True} for name, type_ in types.items()}


def block(mode, attributes, blocks=None, **limits):
    return {"nesting_mode": mode, "block": {"attributes": attributes, "block_types": blocks or {}}, **limits}


PERSON = ["object", {"name": "string", "level": "number"}]
RULES = ["set", ["object", {"port": "number", "note": "string"}]]
SERVER = {
    "attributes": {
        **optional(ids=["set", "string"], ports=["list", "number"], flags=["list", "bool"]),
        **optional(tags=["map", "string"], pair=["tuple", ["string", "number"]], **{"lambda": "dynamic"}),
        **optional(owner=["object", {"name": "string"}], members=["list", PERSON]),
        **optional(routes=["map", ["list", PERSON]]),
        "secret_wo": {"type": "string", "optional": True, "write_only": True},
    },
    "block_types": {
        "disk": block("list", optional(size="number"), max_items=1),
        "zone": block("map", optional(size="number")),
        "pool": block(
            "list",
            optional(name="string"),
            {"listener": block("list", optional(port="number", name="string"))},
        ),
    },
}


FIREWALL = {"attributes": optional(rule=RULES, spare_rule=RULES)}


@pytest.fixture
def standin():
    with StandIn() as standin:
        yield standin


def start_project(folder, name, env, monkeypatch):
    """Converts in a project without bindings, and then runs the command that the note gives."""
    for variable, value in {**env, "CLOUDRES_CACHE_DIR": str(folder / ".cache")}.items():
        monkeypatch.setenv(variable, value)
    (folder / "cdktf.json").write_text(json.dumps(SETTINGS))
    source = shutil.copytree(CONFIGURATIONS / name, folder / "infra")
    result = invoke(source, "--out", folder / "main.py")
    assert result.exit_code == 0, result.stderr
    cloudres(*shlex.split(result.stderr.partition("Run: cloudres ")[2]), cwd=folder)
    return source, (folder / "main.py").read_text(encoding="utf-8")


def test_every_shape_of_field_plans_the_same_once_the_noted_command_is_run(tmp_path, standin, monkeypatch):
    resources = {"acme_server": {"block": SERVER}, "acme_firewall": {"block": FIREWALL}}
    standin.serve("example/acme", "1.2.3", {"resource_schemas": resources})
    source, before_bindings = start_project(tmp_path, "shapes", standin.env(MIRROR), monkeypatch)

    planned = assert_same_plan(tmp_path, source)["resources"]

    pools = planned["acme_server.a"]["change"]["after"]["pool"]
    assert [pool["name"] for pool in pools] == ["first", "A", "b", "last"]
    assert planned["acme_firewall.a"]["change"]["after"]["spare_rule"] is None
    assert set(convert(tmp_path, source).splitlines()) == set(before_bindings.splitlines())
    assert_lints_and_types(tmp_path, "main.py")


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_examples_rendered_hcl_plans_the_same(example, standin, tmp_path):
    served = {name: standin.serve_shipped(name) for name in SHIPPED_PROVIDERS}
    served["google"].objects["google_clouddeploy_target", EXISTING_TARGET] = {"id": EXISTING_TARGET}
    original = shutil.copytree(ROOT / "examples" / example, tmp_path / "original")
    if not (original / "cdktf.json").exists():
        (original / "cdktf.json").write_text(json.dumps(SETTINGS))
    cloudres("synth", "--hcl", cwd=original)
    source = min((original / "cdktf.out" / "stacks").iterdir())
    variables = json.loads((source / "configuration.json").read_bytes()).get("variable", {})
    values = [f"-var={name}=example" for name, body in variables.items() if "default" not in body]

    stack = converted(tmp_path, source, env=standin.env(MIRROR))

    expected = outcome(Terraform(source, env=standin.env(MIRROR)).plan(*values))
    assert expected["resources"]
    assert outcome(stack.plan(*values)) == expected
    assert "from cloudres_cdktf.providers." in (tmp_path / "main.py").read_text(encoding="utf-8")


@pytest.mark.compat
def test_an_aws_configuration_plans_the_same_and_suits_the_real_provider(tmp_path, standin, monkeypatch):
    real = load_schema(Requirement("hashicorp/aws"))
    used = set(re.findall(r'"(aws_\w+)"', (CONFIGURATIONS / "aws" / "main.tf").read_text(encoding="utf-8")))
    schema = {
        section: {name: real.raw[section][name] for name in used if name in real.raw[section]}
        for section in ("resource_schemas", "data_source_schemas")
    }
    aws = standin.serve("hashicorp/aws", real.version, {**schema, "provider": real.raw["provider"]})
    aws.objects["aws_s3_bucket", "shop-default"] = {"id": "shop-default", "bucket": "shop-default"}
    with monkeypatch.context() as patched:
        source, _ = start_project(tmp_path, "aws", standin.env(MIRROR), patched)
        planned = assert_same_plan(tmp_path, source)["resources"]

    assert planned["aws_security_group.managed_elsewhere"]["change"]["after_unknown"]["ingress"] is True
    assert_lints_and_types(tmp_path, "main.py")
    shutil.rmtree(stack_folder(tmp_path, "main"))
    synthesize(tmp_path)
    Terraform(stack_folder(tmp_path, "main")).validate()


@pytest.mark.compat
def test_every_field_of_the_kubernetes_provider_comes_back_as_the_same_json(tmp_path):
    def elements(stack):
        return {
            type_: {name: value for name, value in found["all"].items() if name != "//"}
            for type_, found in stack["resource"].items()
        }

    original = AllFields("kubernetes").stacks["resource"]
    (tmp_path / "cdktf.json").write_text(json.dumps(SETTINGS))
    (tmp_path / "imports").symlink_to(generated("kubernetes") / "imports")
    (tmp_path / "all.tf.json").write_text(json.dumps(original))

    convert(tmp_path, tmp_path / "all.tf.json")

    assert len(elements(original)) > 50
    assert elements(synthesize(tmp_path)) == elements(original)


def test_azapi_resources_become_typed_classes_where_they_plan_the_same(tmp_path, standin):
    standin.serve_shipped("azapi")
    (tmp_path / "cdktf.json").write_text(json.dumps(SETTINGS))
    (tmp_path / "imports").symlink_to(azure_project() / "imports")
    source = shutil.copytree(CONFIGURATIONS / "azure", tmp_path / "infra")

    assert_same_plan(tmp_path, source, env=standin.env(MIRROR))

    made = re.findall(
        r'(\w+)\(\s*self,\s*"(\w+)",\s*(?:count=\w+,\s*)?(?:name|type)=', convert(tmp_path, source)
    )
    assert {id_: name for name, id_ in made} == {
        **{"group": "ResourceGroup", "files": "StorageAccount", "widget": "Widget"},
        **{"network": "VirtualNetwork", "subnet": "VirtualNetworkSubnet", "bare": "VirtualNetworkSubnet"},
        **dict.fromkeys(("with_secret", "with_marked_value", "newer"), "Resource"),
        **dict.fromkeys(("from_module", "from_argument", "from_state"), "Resource"),
    }
    assert (
        "the class does not take body.properties.newer" in invoke(source, "--out", tmp_path / "a.py").stderr
    )
    assert_lints_and_types(tmp_path, "main.py")
