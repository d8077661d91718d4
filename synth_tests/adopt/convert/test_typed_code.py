"""Configurations in the style of reusable modules become Python with little Terraform code left in it."""

import ast
import json
import re

import pytest

from cloudres_cdktf.codegen import generate_module
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.hcl_syntax import NotConstantError, constant, parse_file, syntax
from cloudres_cdktf.schema.model import Body
from synth_tests.adopt.convert.conversions import (
    CONFIGURATIONS,
    assert_same_plan,
    convert,
    converted,
    copy_configuration,
    invoke,
    synthesize,
    write_files,
)
from synth_tests.codegen.checkers import assert_lints_and_types
from synth_tests.support.apps import cloudres
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import MIRROR

NOT_EXPRESSIONS = ("type", "provider", "providers", "depends_on", "ignore_changes", "replace_triggered_by")


def is_constant(argument):
    try:
        constant(argument.value)
    except NotConstantError:
        return False
    return True


def raw_share(folder, source):
    """The pieces of Terraform code in the Python, and the HCL's arguments that are not constants."""
    nodes = (node for file in folder.glob("*.tf") for node in parse_file(file).walk())
    arguments = [n for n in nodes if isinstance(n, syntax.Argument) and n.name not in NOT_EXPRESSIONS]
    return raw_pieces(ast.parse(source)), sum(not is_constant(argument) for argument in arguments)


def raw_pieces(node):
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "expression":
        return 1
    if isinstance(node, ast.Constant):
        return bool(re.search(r"(?<![$%])[$%]\{", str(node.value)))
    return sum(map(raw_pieces, ast.iter_child_nodes(node)))


def own_bindings(project):
    """The fixture's folder of bindings is shared, and a module's must not land in it."""
    shared = (project / "imports").resolve()
    (project / "imports").unlink()
    (project / "imports").mkdir()
    for package in shared.glob("[!.]*"):
        (project / "imports" / package.name).symlink_to(package)


def test_under_a_twentieth_of_the_arguments_stay_terraform_code(project):
    folder = CONFIGURATIONS / "module_style"
    source = convert(project, folder)

    raw, arguments = raw_share(folder, source)
    assert arguments > 60
    assert raw / arguments < 0.05
    assert "override_logical_id" not in source
    assert "Op.and_" not in source
    lambdas = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda)]
    assert not [node for node in lambdas if re.search(r"for_(list|map)\(", ast.unparse(node))]


def test_modules_get_classes_and_the_plan_stays_the_same(project):
    own_bindings(project)
    source = copy_configuration("module_style", project)
    assert "--add-modules" in invoke(source, "--out", project / "untyped.py").stderr

    added = invoke(source, "--out", project / "main.py", "--add-modules")

    assert "Note" not in added.stderr
    listed = json.loads((project / "cdktf.json").read_bytes())["terraformModules"]
    assert listed == [{"name": "rule", "source": "./infra/modules/rule"}]
    planned = assert_same_plan(project, source)
    assert planned["outputs"]["own_rule"]["after"][1:3] == ["true", 22]
    assert "TerraformHclModule" not in (project / "main.py").read_text(encoding="utf-8")
    assert_lints_and_types(project, "main.py")


@pytest.mark.parametrize(
    ("call", "installed", "is_typed"),
    [
        ('version = "~> 2.0"', None, True),
        ('version = "~> 2.0"', "2.1.0", True),
        ('version = "~> 2.0"', "2.0.5", False),
        ('version = "~> 3.0"', None, False),
        ("newer_input = 1", None, False),
    ],
)
def test_a_registry_modules_class_is_used_only_where_it_makes_the_same_call(
    project, call, installed, is_typed
):
    own_bindings(project)
    source = "example/network/aws"
    write_files(
        project / "imports/network",
        dict(generate_module("network", Body({}), {}, source=source, version="2.1.0")),
    )
    Project.read(project).update({"terraformModules": [f"{source}@2.1.0"]})
    record = {"Key": "a", "Source": f"registry.terraform.io/{source}", "Version": installed}
    files = {
        "main.tf": f'module "a" {{\nsource = "{source}"\n{call}\n}}',
        ".terraform/modules/modules.json": json.dumps({"Modules": [record] if installed else []}),
    }

    assert ("Network(" in convert(project, write_files(project / "infra", files))) == is_typed
    assert (synthesize(project)["module"]["a"].get("version") == "2.1.0") == is_typed


@pytest.mark.compat
def test_dynamic_blocks_eight_deep_plan_the_same_and_pass_mypy(project, monkeypatch):
    schema, hcl, value = {}, "", {}
    for level in range(8, 0, -1):
        attributes = {"port": {"type": "number", "optional": True}}
        block = {"attributes": attributes, "block_types": schema}
        schema = {f"level{level}": {"nesting_mode": "list", "block": block}}
        outer = f"level{level - 1}.value" if level > 1 else "var.rules"
        content = f"port = try(level{level}.value.port, level1.key)\n{hcl}"
        hcl = f'dynamic "level{level}" {{\nfor_each = try({outer}.more, [])\ncontent {{\n{content}}}\n}}\n'
        value = {"port": level, "more": [value]}
    files = {
        "main.tf": 'terraform {\nrequired_providers {\nacme = { source = "example/acme" }\n}\n}\n'
        f'variable "rules" {{ default = {json.dumps(value)} }}\nresource "acme_wall" "a" {{\n{hcl}}}'
    }
    (project / "imports").unlink()
    with StandIn() as standin:
        standin.serve(
            "example/acme", "1.0.0", {"resource_schemas": {"acme_wall": {"block": {"block_types": schema}}}}
        )
        for name, setting in {**standin.env(MIRROR), "CLOUDRES_CACHE_DIR": str(project / ".cache")}.items():
            monkeypatch.setenv(name, setting)
        cloudres("provider", "add", "example/acme", cwd=project)

        planned = assert_same_plan(project, write_files(project / "infra", files))

    assert "level8" in json.dumps(planned["resources"])
    assert (project / "main.py").read_text(encoding="utf-8").count("lambda") == 1
    assert_lints_and_types(project, "main.py")


def test_remote_states_are_read_through_their_classes(project):
    files = {
        "network/main.tf": 'output "ids" { value = { vpc = "v1", subnets = ["s1"] } }',
        "infra/main.tf": """
            variable "at" { default = "absent" }
            data "terraform_remote_state" "net" {
              backend  = "local"
              config   = { path = "../network/terraform.tfstate", workspace_dir = var.at }
              defaults = { size = 2 }
            }
            data "terraform_remote_state" "each" {
              count   = 1
              backend = "local"
              config  = { path = "../network/terraform.tfstate" }
            }
            locals { whole = data.terraform_remote_state.net.outputs }
            resource "random_pet" "a" {
              prefix     = data.terraform_remote_state.net.outputs.ids.vpc
              length     = data.terraform_remote_state.net.outputs.size
              separator  = data.terraform_remote_state.each[0].outputs.ids.subnets[0]
              keepers    = { for id in local.whole.ids.subnets : id => id }
              depends_on = [data.terraform_remote_state.net]
            }
            """,
    }
    Terraform(write_files(project, files) / "network").apply()

    [change] = converted(project, project / "infra").plan()["resource_changes"]

    planned = change["change"]["after"]
    assert planned["keepers"] == {"s1": "s1"}
    assert (planned["prefix"], planned["length"], planned["separator"]) == ("v1", 2, "s1")
    source = (project / "main.py").read_text(encoding="utf-8")
    assert "DataTerraformRemoteStateLocal(" in source
    assert 'net.get("ids")["vpc"]' in source
    assert_lints_and_types(project, "main.py")
