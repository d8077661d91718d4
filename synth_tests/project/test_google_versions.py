"""Every field of the shipped google bindings, set and read, before both ends of their version constraint."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from cloudres_cdktf import App, TerraformOutput, TerraformStack, TerraformVariable
from cloudres_cdktf.providers import google
from cloudres_cdktf.schema.declaration import Declaration
from cloudres_cdktf.testing import synthesize
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import provider_versions

# The provider's rules on which fields go together. It checks them after Terraform has accepted every name.
COMBINATION_RULES = {"Conflicting configuration arguments", "Invalid combination of arguments"}
REMOVED_IN_7 = {
    "cloud_build_worker_pool_custom_endpoint",
    "gkehub_feature_custom_endpoint",
    "tpu_custom_endpoint",
}


def shipped():
    for file in sorted(Path(google.__file__).parent.glob("[!_]*.py")):
        literal = ast.parse(file.read_text(encoding="utf-8")).body[-1].value.args[1]
        declaration = Declaration(ast.literal_eval(literal))
        yield declaration, getattr(import_module(f"{google.__name__}.{file.stem}"), declaration.class_name)


def filled(declaration, body, unknown):
    """A value for each settable field. Strings and numbers are unknown, which no check of a value refuses."""

    def value(type_):
        if type_.body:
            return filled(declaration, type_.body, unknown)
        if type_.element:
            return {"key": value(type_.element)} if type_.kind == "map" else [value(type_.element)]
        return unknown[type_.kind]

    return {
        member.name: value(field.type.element if field.single and field.type.element else field.type)
        for member in declaration.members(body)
        # The schema has a resource's own id as optional, but the provider refuses a value.
        if (field := member.field).settable and not (field.name == "id" and body is declaration.body)
    }


def references(declaration, body, owner):
    for member in declaration.members(body):
        reference = getattr(owner, member.name)
        if inner := member.field.type.innermost_body:
            yield from references(declaration, inner, reference if member.field.single else reference.get(0))
        else:
            yield reference


@pytest.fixture(scope="module")
def everything():
    stack = TerraformStack(App(), "everything")
    unknown = {
        "string": TerraformVariable(stack, "text", type="string").string_value,
        "number": TerraformVariable(stack, "number", type="number").number_value,
        "bool": True,
    }
    for declaration, cls in shipped():
        element = cls(stack, declaration.class_name, **filled(declaration, declaration.body, unknown))
        if declaration.kind != "provider":
            found = list(references(declaration, declaration.body, element))
            TerraformOutput(stack, f"fields_of_{declaration.class_name}", value=found)
    return synthesize(stack)


@pytest.mark.parametrize(("end", "gone"), [(0, set()), (-1, REMOVED_IN_7)], ids=["oldest", "newest"])
def test_the_provider_has_every_field(everything, tmp_path, end, gone):
    assert (len(everything["resource"]), len(everything["data"])) == (13, 3)
    required = {"google": {"source": "hashicorp/google", "version": provider_versions("google")[end]}}

    def errors(*sections):
        config = {"terraform": {"required_providers": required}} | {
            name: everything[name] for name in sections
        }
        found = Terraform(tmp_path, config).diagnostics()
        return [
            error
            for error in found
            if error["severity"] == "error" and error["summary"] not in COMBINATION_RULES
        ]

    # An error in the provider block, a conflict included, would keep Terraform from reaching the resources.
    assert errors("variable", "resource", "data", "output") == []
    refused = errors("variable", "resource", "provider")
    assert {error["detail"].split('"')[1] for error in refused} == gone
