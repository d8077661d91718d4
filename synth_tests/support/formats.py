"""Compares what Terraform makes of one configuration as JSON and as HCL."""

import json

from cloudres_cdktf.hcl import render
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import program

_PLANNED = (
    "variables",
    "planned_values",
    "resource_changes",
    "output_changes",
    "action_invocations",
    "checks",
)
# Terraform reports these by syntax, such as a constant for a quoted string and none for a function call.
_EXPRESSIONS = ("expressions", "expression", "count_expression", "for_each_expression")


def assert_formatted(text, binary="terraform"):
    assert run([program(binary), "fmt", "-no-color", "-"], input=text).stdout == text


def outcome(terraform, *arguments):
    """All that a plan decides, and the warnings on the way."""
    log = terraform.init().run("plan", "-input=false", "-json", "-out=test.tfplan", *arguments).stdout
    messages = [json.loads(line) for line in log.split("\n") if line]
    plan = json.loads(terraform.run("show", "-json", "test.tfplan").stdout, parse_float=str)
    return {
        **{key: plan.get(key) for key in _PLANNED},
        "read": plan.get("prior_state", {}).get("values", {}).get("root_module", {}).get("resources"),
        "configuration": _without_expressions(plan["configuration"]),
        "warnings": sorted(found["diagnostic"]["summary"] for found in messages if "diagnostic" in found),
    }


def plan_both(folder, configuration, *arguments, binary="terraform", env=None):
    """Renders a configuration, and asserts that it is formatted and plans the same. Gives text and plan."""
    terraform = Terraform(folder, configuration, binary=binary, env=env)
    expected = outcome(terraform, *arguments)
    text = render(configuration, json.loads(terraform.run("providers", "schema", "-json").stdout))
    (folder / "main.tf.json").unlink()
    (folder / "main.tf").write_bytes(text.encode())
    assert outcome(terraform, *arguments) == expected
    assert_formatted(text, binary)
    return text, expected


def planned_outputs(plan):
    return {name: change["after"] for name, change in plan["output_changes"].items()}


def _without_expressions(value):
    if isinstance(value, dict):
        return {key: _without_expressions(item) for key, item in value.items() if key not in _EXPRESSIONS}
    return [_without_expressions(item) for item in value] if isinstance(value, list) else value
