"""Arbitrary values and expressions come back from real Terraform equal."""

import json
import operator
import tempfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from cloudres_cdktf import (
    App,
    DataResource,
    Fn,
    LocalBackend,
    TerraformHclModule,
    TerraformLocal,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
    literal,
)
from synth_tests.support.terraform import Terraform

pytestmark = pytest.mark.every_core

PIECES = [
    "${",
    "%{",
    "$${",
    "$",
    "%",
    "{",
    "}",
    '"',
    "\\",
    "\n",
    "\r",
    "\ufeff",
    "//",
    "__proto__",
    "1e5",
    "~",
    "fqn",
]
# Terraform keeps all text in normal form C.
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=4).map(
    lambda parts: unicodedata.normalize("NFC", "".join(parts))
)
numbers = st.integers(-(2**200), 2**200) | st.floats(-1e15, 1e15) | st.sampled_from([2**53 + 1, -123456789])
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
OPERATORS = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
trees = st.recursive(
    st.tuples(st.booleans(), st.integers(-50, 50)),
    lambda inner: st.tuples(st.sampled_from(OPERATORS), inner, inner),
    max_leaves=6,
)
# One Terraform run judges a whole batch, and shrinking would start hundreds.
batches = settings(max_examples=3, phases=[Phase.explicit, Phase.generate])


def as_text(value):
    if isinstance(value, dict):
        return {literal(key): as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_text(item) for item in value]
    return literal(value) if isinstance(value, str) else value


def apply(build):
    with tempfile.TemporaryDirectory() as folder:
        app = App(outdir=folder)
        stack = TerraformStack(app, "main")
        LocalBackend(stack, path="state")
        for name, value in build(stack, Path(folder)).items():
            TerraformOutput(stack, name, value=value)
        app.synth()
        return Terraform(Path(folder, "stacks", "main")).apply()


@batches
@given(st.lists(values, min_size=60, max_size=60))
@example(
    [*PIECES, dict.fromkeys(PIECES), {"camelCase": {"my-key": [None, {}]}}, 1e-300, 0.1, "\r${", "a\r%{ b"]
)
def test_values_survive_every_kind_of_position(batch):
    def build(stack, folder):
        (folder / "echo").mkdir()
        (folder / "echo" / "main.tf").write_text('variable "v" {}\noutput "v" { value = var.v }\n')
        written = as_text(batch)
        return {
            "output": written,
            "resource": DataResource(stack, "data", input=written).output,
            "local": TerraformLocal(stack, "in_local", written).expression,
            "variable": TerraformVariable(stack, "in_variable", default=batch).value,
            "literal_variable": TerraformVariable(stack, "in_literal", default=written).value,
            "module": TerraformHclModule(
                stack, "m", source=str(folder / "echo"), variables={"v": written}
            ).get("v"),
            "function": Fn.element([batch], 0),
            "operator": (TerraformLocal(stack, "empty", []).as_list + [written])[0],
        }

    for position, found in apply(build).items():
        assert found == batch, position


@pytest.mark.filterwarnings("ignore:This huge number")
def test_floats_that_look_like_tokens_are_written_as_they_are(stack, tmp_path, app):
    floats = [-8.123456789e298, -1.9e289, 1.7976931348623157e308, 5e-324]
    TerraformLocal(stack, "floats", floats)
    app.synth()
    assert json.loads((tmp_path / "out/stacks/main/main.tf.json").read_text())["locals"]["floats"] == floats


def calculate(tree, leaf):
    if len(tree) == 2:
        return leaf(*tree)
    return tree[0](calculate(tree[1], leaf), calculate(tree[2], leaf))


def is_defined(tree):
    try:
        calculate(tree, lambda _, number: number)
    except ZeroDivisionError:
        return False
    return True


@batches
@given(st.lists(trees.filter(is_defined), min_size=60, max_size=60))
def test_arithmetic_agrees_with_python(batch):
    def build(stack, folder):
        table = TerraformLocal(stack, "table", list(range(-50, 51))).expression

        def leaf(is_reference, number):
            return table[number + 50] if is_reference else number

        return {"all": [calculate(tree, leaf) for tree in batch]}

    assert apply(build)["all"] == [calculate(tree, lambda _, number: number) for tree in batch]
