"""A project whose imports/ the real `cdktf get` wrote."""

import json

import pytest

from synth_tests.support.apps import read_stacks, read_tree, run_app
from synth_tests.support.processes import run
from synth_tests.support.tools import TOOLS, program

pytestmark = pytest.mark.compat

# `cdktf get` fails on a required variable with Terraform 1.15.
MODULE = """
variable "pet_name" {
  type    = string
  default = null
}
variable "shape" {
  type    = object({ leg_count = number })
  default = null
}
output "full_name" { value = var.pet_name }
"""
PROGRAM = """
from cdktf import App, TerraformOutput, TerraformStack
from imports.my_greeter import MyGreeter
from imports.random import provider
from imports.random.pet import Pet
from imports.random.string_resource import StringResource

app = App()
stack = TerraformStack(app, "main")
provider.RandomProvider(stack, "random")
pet = Pet(stack, "pet", prefix=StringResource(stack, "prefix", length=4, special=False).result)
greeter = MyGreeter(stack, "greeter", pet_name=pet.id, shape={"leg_count": 4})
TerraformOutput(stack, "name", value=greeter.full_name_output)
app.synth()
"""


def test_the_program_runs_unchanged_after_get_and_gives_the_same_json(project, tmp_path):
    project.write("modules/my-greeter/main.tf", MODULE)
    project.configure(
        ["hashicorp/random@~> 3.0"], ["./modules/my-greeter"], sendCrashReports="false", projectId="x"
    )
    cdktf = program(TOOLS / "cdktf-cli/node_modules/.bin/cdktf")
    run([cdktf, "get"], cwd=project.path, env={"HOME": tmp_path, "CDKTF_HOME": tmp_path})
    theirs = read_tree(project.imports)
    # Our hash of the modules is not CDKTF's.
    given = {"cdktfRelativeModules": ["./modules/my-greeter"], "cdktfStaticModuleAssetHash": "v1"}
    context = {"CDKTF_CONTEXT_JSON": json.dumps(given)}
    run_app(project.path, PROGRAM, env=context)
    expected = read_stacks(project.path)

    assert "CDKTF's bindings for random, my_greeter are now in" in project.cli("get").stdout

    run_app(project.path, f"{PROGRAM}\nassert provider.__file__.endswith('provider.py')", env=context)
    assert read_stacks(project.path) == expected
    kept = read_tree(project.imports) | read_tree(project.imports / ".cloudres/replaced/1")
    assert theirs.items() <= kept.items()
