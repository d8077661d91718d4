"""The examples and the large providers plan the same in both formats, with a stand-in for each cloud."""

import json
import shutil

import pytest

from synth_tests.support.all_fields import LARGE_PROVIDERS, AllFields
from synth_tests.support.apps import cloudres, read_stacks, stack_folder
from synth_tests.support.bindings import once
from synth_tests.support.formats import assert_formatted, outcome, plan_both
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import MIRROR, ROOT, SHIPPED_PROVIDERS

EXAMPLES = sorted(main.parent.name for main in ROOT.glob("examples/*/main.py"))
EXISTING_TARGET = "projects/example/locations/europe-west1/targets/checkout-prod"


def synthesized(example):
    """A folder with the example's project, synthesized once into json/ and once into hcl/."""

    def build(folder):
        for name, flags in (("json", []), ("hcl", ["--hcl"])):
            project = shutil.copytree(ROOT / "examples" / example, folder / name)
            if not (project / "cdktf.json").exists():
                (project / "cdktf.json").write_text('{"language": "python", "app": "python main.py"}')
            if json.loads((project / "cdktf.json").read_bytes()).get("terraformProviders"):
                cloudres("get", cwd=project)
            cloudres("synth", *flags, cwd=project, env={"TERRAFORM_BINARY_NAME": "not-needed"})

    return once(f"hcl-example-{example}", build)


@pytest.fixture(scope="module")
def clouds():
    with StandIn() as standin:
        served = {name: standin.serve_shipped(name) for name in SHIPPED_PROVIDERS}
        served["google"].objects["google_clouddeploy_target", EXISTING_TARGET] = {"id": EXISTING_TARGET}
        yield standin.env(MIRROR)


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_plans_the_same(example, binary, clouds, tmp_path):
    folder = shutil.copytree(synthesized(example), tmp_path / "copy")
    for name, stack in read_stacks(folder / "json").items():
        unset = [variable for variable, body in stack.get("variable", {}).items() if "default" not in body]
        values = [f"-var={variable}=example" for variable in unset]
        as_json, as_hcl = (
            outcome(Terraform(stack_folder(folder / form, name), binary=binary, env=clouds), *values)
            for form in ("json", "hcl")
        )
        assert as_json["resource_changes"]
        assert as_hcl == as_json
        [configuration] = stack_folder(folder / "hcl", name).glob("main.tf*")
        assert_formatted(configuration.read_text(encoding="utf-8"), binary)


@pytest.mark.parametrize("example", ["hcloud_web_tier", "azure_cloud_hsm"])
def test_an_exported_example_plans_the_same_from_a_caller(example, clouds, tmp_path):
    project = shutil.copytree(synthesized(example) / "json", tmp_path / "project")
    ((name, stack),) = read_stacks(project).items()
    cloudres("export", name, tmp_path / "module", cwd=project, env=clouds)
    given = {name: "example" for name, body in stack.get("variable", {}).items() if "default" not in body}
    arguments = [f"-var={variable}={value}" for variable, value in given.items()]
    direct = Terraform(stack_folder(project, name), env=clouds).plan(*arguments)
    call = {"module": {"exported": {"source": "../module", **given}}}
    called = Terraform(tmp_path / "caller", call, env=clouds).plan()
    expected = {f"module.exported.{each['address']}": each["change"] for each in direct["resource_changes"]}
    assert expected
    assert {each["address"]: each["change"] for each in called["resource_changes"]} == expected


@pytest.mark.compat
@pytest.mark.parametrize("provider", LARGE_PROVIDERS)
def test_every_field_of_a_large_provider_plans_the_same(provider, tmp_path):
    fields = AllFields(provider)
    managed, data = fields.stacks["resource"], fields.stacks["data"]
    configuration = {**managed, "data": data["data"]}
    with StandIn() as standin:
        _, plan = plan_both(tmp_path, configuration, env=fields.serve(standin))
    assert len(plan["resource_changes"]) == len(managed["resource"])
    assert len(plan["read"]) == len(data["data"])
