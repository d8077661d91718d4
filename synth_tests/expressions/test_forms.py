"""`for` expressions, splats and `try`, written by hand and evaluated by Terraform."""

import pytest

from cloudres_cdktf import (
    DataResource,
    InputError,
    Op,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformVariable,
    Token,
    for_list,
    for_map,
    splat,
    try_,
)
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack

pytestmark = pytest.mark.every_core

ROWS = [{"id": "a", "on": True, "ports": [{"n": 1}, {"n": 2}]}, {"id": "b", "on": False, "ports": []}]


@pytest.fixture
def rows(stack):
    return TerraformVariable(stack, "rows", default=ROWS).value


def test_terraform_gives_what_the_forms_say(stack, rows, evaluate):
    names = TerraformLocal(stack, "names", ["x", "y"]).as_list
    numbers = Token.as_number_list(TerraformLocal(stack, "numbers", [1, 2, 3]).expression)
    each = TerraformIterator.from_map({"k": "1", "l": "2"})
    keyed = DataResource(stack, "keyed", for_each=each, input=each.value)
    none = DataResource(stack, "none", count=0)
    cases = [
        (for_list(names, lambda name: name.upper())[-1].lower(), "y"),
        (for_list(names, lambda index, name: f"{name}{index + 1}"), ["x1", "y2"]),
        (for_list(numbers, lambda n: n * 2, where=lambda n: Op.gt(n, 1))[0] + 1, 5),
        (for_list(names, lambda a: for_list(names, lambda b: a + b)), [["xx", "xy"], ["yx", "yy"]]),
        (for_list({"a": 1}, lambda key, value, extra="!": [key, value, extra]), [["a", 1, "!"]]),
        (for_map(rows, lambda row: (row["id"], row["on"]), where=lambda row: ~row["on"]), {"b": False}),
        (for_map(numbers, lambda n: (f"{n % 2}", 7), group=True), {"0": [7], "1": [7, 7]}),
        (for_map(keyed, lambda key, one: (key, one.output)), {"k": "1", "l": "2"}),
        (splat(rows, lambda row: row["id"]), ["a", "b"]),
        (splat(rows, lambda row: row["id"])[0], "a"),
        (splat(rows, lambda row: splat(row["ports"], lambda port: port["n"])), [[1, 2], []]),
        ([splat(None), splat(rows[0]["id"]), splat(none, lambda one: one.id)], [[], ["a"], []]),
        (try_(none.interpolation_for_attribute("0.id"), rows[5], "${text}"), "${text}"),
        (try_(names[9], "z").upper(), "Z"),
        (try_(numbers[9], 4) + 1, 5),
        (try_(numbers, [])[-1] + 1, 4),
        (try_(Token.null_value(), "unused"), None),
    ]

    assert evaluate([value for value, _ in cases]) == [expected for _, expected in cases]


def test_blocks_keep_their_classes(stack, target):
    configs = target().execution_configs

    pools = [form(configs, lambda config: config.worker_pool) for form in (splat, for_list)]

    assert resolve(stack, pools) == [
        "${google_clouddeploy_target.t.execution_configs[*].worker_pool}",
        "${[ for key, val in google_clouddeploy_target.t.execution_configs: val.worker_pool]}",
    ]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda rows: for_list("text", lambda x: x), "for_list: expected a list or a map, got str"),
        (lambda rows: for_list(rows, lambda x: x, where=lambda x: 1), "where: expected a condition"),
        (lambda rows: for_map(rows, lambda x: x["id"]), "for_map: the function must give a pair"),
        (lambda rows: splat(rows, lambda x: x["id"].upper()), "splat: .*Use for_list"),
        (lambda rows: splat(rows, lambda x: x["ports"][-1]), "splat: .*Use for_list"),
        (lambda rows: splat(rows, lambda x: x[x["id"]]), "splat: .*Use for_list"),
        (lambda rows: try_(rows["a"]), "try_: give a fallback"),
    ],
)
def test_a_misuse_raises_at_the_call(rows, misuse, message):
    with pytest.raises(InputError, match=message):
        misuse(rows)


def test_logical_id_names_a_construct_in_terraform(stack, target):
    target("a", logical_id="this")
    DataResource(stack, "b", logical_id="this")
    TerraformHclModule(stack, "c", source="a/b/c", logical_id="this")
    TerraformLocal(stack, "d", TerraformVariable(stack, "e", logical_id="this").value, logical_id="this")

    written = synthesize_stack(stack)

    sections = [*written["resource"].values(), written["module"], written["variable"]]
    assert [list(section) for section in sections] == [["this"]] * 4
    assert written["locals"] == {"this": "${var.this}"}
