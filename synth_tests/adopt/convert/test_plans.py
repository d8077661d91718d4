"""HCL, converted and synthesized, plans what the HCL plans."""

import shutil

import pytest

from synth_tests.adopt.convert.conversions import (
    CONFIGURATIONS,
    assert_same_plan,
    convert,
    converted,
    copy_configuration,
    outcome,
    write_files,
)
from synth_tests.codegen.checkers import assert_lints_and_types
from synth_tests.support.terraform import Terraform


@pytest.mark.compat
def test_a_service_plans_the_same(project, binary):
    planned = assert_same_plan(project, copy_configuration("service", project), binary=binary)

    assert planned["outputs"]["summary"]["after"]["name"] == "shop-staging-none-cluster"


def test_an_applied_service_has_nothing_left_to_change(project):
    source = copy_configuration("service", project)
    Terraform(source).apply()

    planned = outcome(converted(project, source).plan())

    changes = [entry["change"] for entry in planned["resources"].values()]
    assert len(changes) > 15
    assert {tuple(change["actions"]) for change in [*changes, *planned["outputs"].values()]} == {("no-op",)}


def test_names_and_text_that_look_like_code_keep_their_values(project):
    planned = assert_same_plan(project, copy_configuration("hostile", project))

    assert "out of range" in planned["outputs"]["id"]["after"]["all"]


def test_uncommon_forms_plan_the_same(project):
    planned = assert_same_plan(project, copy_configuration("corners", project))

    assert planned["resources"]['terraform_data.each["a"]']["change"]["after"]["input"] == "x"


def test_todays_language_plans_the_same(project):
    earlier = "".join(f'resource "random_pet" "{name}" {{}}\n' for name in ("old", "forgotten", "dropped"))
    Terraform(project / "infra", earlier).apply()
    source = project / "infra"
    shutil.copy(CONFIGURATIONS / "language" / "main.tf", source)

    changes = assert_same_plan(project, source)["resources"]

    assert changes["random_pet.renamed"]["previous_address"] == "random_pet.old"
    assert changes["random_pet.forgotten"]["change"]["actions"] == ["forget"]
    assert changes["random_pet.dropped"]["change"]["actions"] == ["delete"]
    assert changes['random_integer.adopted["high"]']["change"]["importing"] == {"id": "7,5,10"}


def test_the_written_code_passes_ruff_and_strict_mypy(project):
    names = [folder.name for folder in CONFIGURATIONS.iterdir()]
    for name in names:
        (project / f"{name}.py").write_text(convert(project, CONFIGURATIONS / name), encoding="utf-8")

    assert_lints_and_types(project, *(f"{name}.py" for name in names))


def test_json_and_override_files_join_the_configuration(project):
    files = {
        "main.tf": """
            locals {
              size = 1
              kept = "kept"
            }
            resource "tls_cert_request" "a" {
              private_key_pem = tls_private_key.a.private_key_pem
              dns_names       = ["old"]
              subject { country = "FR" }
              lifecycle { create_before_destroy = true }
            }
            """,
        "a_override.tf": """
            locals { size = 3 }
            resource "tls_cert_request" "a" {
              subject { common_name = "${local.kept}-${local.size}" }
              lifecycle { ignore_changes = [dns_names] }
            }
            """,
        "more.tf.json": """{
            "variable": {"text": {"default": "${not a template", "type": "string"}},
            "resource": [
              {"tls_private_key": {"a": {"//": "From JSON.", "algorithm": "RSA",
                                         "rsa_bits": "${local.size * 1024}"}}},
              {"time_sleep": {"a": {"triggers": {"//": "${var.text}"}, "create_duration": "1s",
                                    "depends_on": ["tls_private_key.a"]}}}
            ],
            "data": {"archive_file": {"a": {"type": "zip", "output_path": "a.zip", "dynamic": {"source": {
              "for_each": ["x", "y"],
              "content": {"filename": "${source.value}", "content": "n${source.key}"}}}}}}
            }""",
    }

    changes = assert_same_plan(project, write_files(project / "infra", files))["resources"]

    assert changes["tls_private_key.a"]["change"]["after"]["rsa_bits"] == 3072
    assert changes["tls_cert_request.a"]["change"]["after"]["subject"][0]["country"] is None
    assert "# From JSON." in (project / "main.py").read_text(encoding="utf-8")


def test_paths_that_leave_the_folder_still_reach_their_files(project):
    files = {
        "common/banner.txt": "common",
        "modules/inner/main.tf": 'output "text" { value = file("${path.module}/../../common/banner.txt") }',
        "network/main.tf": 'output "cidr" { value = "10.0.0.0/8" }',
        "prod/modules/outer/main.tf": """
            module "inner" { source = "../../../modules/inner" }
            output "text" { value = module.inner.text }
            """,
        "prod/main.tf": """
            module "inner" { source = "../modules/inner" }
            module "outer" { source = "./modules/outer" }
            data "terraform_remote_state" "network" {
              backend = "local"
              config  = { path = "../network/terraform.tfstate" }
            }
            output "all" {
              value = [
                module.inner.text,
                module.outer.text,
                file("${path.module}/../common/banner.txt"),
                [for name in ["banner"] : filemd5("../common/${name}.txt")],
                basename(abspath(path.root)),
                abspath("x"),
                basename(path.cwd),
                data.terraform_remote_state.network.outputs.cidr,
              ]
            }
            """,
    }
    write_files(project, files)
    Terraform(project / "network").apply()
    stack = converted(project, project / "prod")

    assert stack.plan()["output_changes"] == Terraform(project / "prod").plan()["output_changes"]


def test_actions_and_their_triggers_plan_the_same(project):
    planned = assert_same_plan(project, copy_configuration("actions", project))

    assert len(planned["actions"]) == 6
    source = (project / "main.py").read_text(encoding="utf-8")
    assert not [raw for raw in ("expression(", '"action.') if raw in source]
