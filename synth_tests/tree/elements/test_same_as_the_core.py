"""Where the core is right, our corrected classes take the same arguments and write the same Terraform."""

import inspect

import pytest

import cloudres_cdktf as ours
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.synth.synthesis import resolve

pytestmark = [pytest.mark.jsii, pytest.mark.every_core]


def members(*classes):
    return sorted({name for found in classes for name in vars(found) if not name.startswith("_")})


def argument(parameter, position):
    kind = str(parameter.annotation)
    if "Sequence[typing.Sequence" in kind:
        return [["a"], ["b"]]
    if "Sequence" in kind:
        return [1, 2] if "int" in kind else ["a", "b"]
    return position + 1 if "int" in kind else f"text{position}"


@pytest.mark.parametrize("owner", ["Fn", "Op"])
def test_every_function_and_operator(stack, owner):
    theirs, mine = getattr(core, owner), getattr(ours, owner)
    for name in members(theirs, *[core.FnGenerated] * (owner == "Fn")):
        if name == "convert":
            continue  # Its second argument is a type, which cdktn quotes and Terraform then refuses.
        parameters = inspect.signature(getattr(theirs, name)).parameters.values()
        arguments = {parameter.name: argument(parameter, at) for at, parameter in enumerate(parameters)}
        expected = resolve(stack, getattr(theirs, name)(**arguments))
        assert resolve(stack, getattr(mine, name)(**arguments)) == expected, name


def test_every_getter_gives_the_same_kind_of_token_and_the_same_expression(app):
    def build(api, name):
        stack = core.TerraformStack(app, name)
        resource = api.DataResource(stack, "x")
        return stack, {
            resource: [name for name in members(core.TerraformResource) if name.endswith("_attribute")],
            api.TerraformIterator.from_map({"a": 1}): [
                n for n in members(core.TerraformIterator) if "get_" in n
            ],
            api.TerraformHclModule(stack, "m", source="a/b/c"): ["get_number", "get_list", "get_string"],
            api.TerraformLocal(stack, "l", "v"): [
                n for n in members(core.TerraformLocal) if n.startswith("as_")
            ],
            api.TerraformVariable(stack, "v"): [
                "boolean_value",
                "list_value",
                "number_value",
                "string_value",
            ],
        }.items()

    def observe(api, name):
        stack, getters = build(api, name)
        for owner, names in getters:
            for getter in names:
                value = getattr(owner, getter)
                value = value("a") if inspect.ismethod(value) else value
                kind = next(
                    (kind for kind in (str, float, int, list, dict) if isinstance(value, kind)), object
                )
                yield getter, kind, resolve(stack, value)

    assert list(observe(ours, "ours")) == list(observe(core, "theirs"))


def test_every_cast_can_be_given_to_the_core(stack):
    source = ours.TerraformLocal(stack, "l", 1).expression
    casts = [name for name in members(ours.Token) if name.startswith("as_") and name != "as_map"]
    assert {resolve(stack, core.Fn.tostring(getattr(ours.Token, name)(source))) for name in casts} == {
        "${tostring(local.l)}"
    }
