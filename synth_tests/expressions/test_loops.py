"""Repeated resources and dynamic blocks. Blocks are planned through the stand-in provider."""

import pytest

from cloudres_cdktf import (
    DataResource,
    InputError,
    SynthError,
    TerraformCount,
    TerraformIterator,
    TerraformLocal,
    TerraformVariable,
    collect,
    collect_by_key,
    dynamic,
    dynamic_items,
)
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.google.clouddeploy_target import (
    ClouddeployTargetAssociatedEntities,
    ClouddeployTargetAssociatedEntitiesGkeClusters,
    ClouddeployTargetExecutionConfigs,
)
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.support.standin import StandIn
from synth_tests.support.tools import MIRROR

pytestmark = pytest.mark.every_core


@pytest.fixture(scope="module")
def standin_env():
    with StandIn() as standin:
        standin.serve_shipped("google")
        yield standin.env(MIRROR)


@pytest.fixture
def planned(terraform, standin_env):
    def plan():
        changes = terraform(env=standin_env).plan()["resource_changes"]
        return {change["address"].partition(".")[2]: change["change"]["after"] for change in changes}

    return plan


def column(blocks, name):
    return [block[name] for block in blocks]


def test_instances_are_read_one_by_one_or_all_at_once(stack, evaluate):
    count = TerraformCount.of(3)
    counted = DataResource(stack, "counted", count=count, input=count.index * 10)
    each = TerraformIterator.from_map({"a": 1, 'b"c': 2})
    keyed = DataResource(stack, "keyed", for_each=each, input=f"{each.key}={each.value + 1}")
    chained = TerraformIterator.from_resources(keyed)
    after = DataResource(stack, "after", for_each=chained, input=chained.get_string("output").upper())
    values = [counted[1].output, counted[-1].output, keyed["a"].output, keyed['b"c'].output]
    wholes = [collect(counted, lambda one: one.output), collect_by_key(after, lambda one: one.output)]
    assert evaluate(values + wholes) == [10, 20, "a=2", 'b"c=3', [0, 10, 20], {"a": "A=2", 'b"c': 'B"C=3'}]


def test_misreading_a_repeated_resource_names_the_fix(target):
    counted, single = target("counted", count=2), target("single")
    for misread in (counted.id, f"a-{counted.id}", counted.id.upper()):
        with pytest.raises(
            InputError, match=r"main/t: name: main/counted has count.*construct\[0\]\.id.*collect"
        ):
            target(name=misread)
    with pytest.raises(InputError, match="key is an integer"):
        counted["a"]
    with pytest.raises(InputError, match="no instance 2"):
        counted[2]
    with pytest.raises(InputError, match="only refers to a value"):
        counted[0].gke.cluster = "c"
    with pytest.raises(InputError, match="would change every instance"):
        counted[0].add_override("name", "x")
    with pytest.raises(InputError, match="use TerraformMoved"):
        counted[0].move_to_id("a.b")
    with pytest.raises(InputError, match="only a construct with count or for_each"):
        single[0]


def test_a_repeated_resource_can_still_be_probed_and_edited(stack, target):
    counted = target(count=2)
    assert hasattr(counted, "labels")
    counted.gke.cluster = "c"
    assert synthesize_stack(stack)["resource"]["google_clouddeploy_target"]["t"]["gke"] == {"cluster": "c"}


def test_another_iterator_than_the_resources_own_is_refused(target):
    own, other = TerraformIterator.from_list(["a"]), TerraformIterator.from_list(["b"])
    with pytest.raises(InputError, match="main/t: name: this uses an iterator that is not"):
        target(for_each=own, name=f"n-{other.value}")
    made = target(for_each=own)
    for misuse in (
        lambda: made.put_gke(cluster=other.value),
        lambda: setattr(made, "provisioners", [{"type": "local-exec", "command": other.value}]),
        lambda: setattr(target("later", name=other.value), "for_each", own),
    ):
        with pytest.raises(InputError, match="this uses an iterator that is not"):
            misuse()


def test_a_for_expression_takes_a_filter_or_a_grouping(evaluate):
    letters = TerraformIterator.from_list(["a", "b"])
    values = [
        letters.for_expression_for_list('val if val != "a"'),
        letters.for_expression_for_map('"k"', "val..."),
    ]
    assert evaluate(values) == [["b"], {"k": ["a", "b"]}]


def test_for_expressions_nest(stack, evaluate):
    outer, inner = TerraformIterator.from_list(["a", 'b"']), TerraformIterator.from_map({"x": 1})
    objects = TerraformIterator.from_complex_list([{"name": "n", "size": 2}], "name")
    assert evaluate(
        [
            outer.for_expression_for_list(inner.for_expression_for_list([outer.value, inner.key])),
            outer.for_expression_for_map("val", "upper(val)"),
            objects.pluck_property("size"),
            dynamic([[1, 2], [3]], lambda row: dynamic(row, lambda cell: cell * row[0])),
        ]
    ) == [[[["a", "x"]], [['b"', "x"]]], {"a": "A", 'b"': 'B"'}, [2], [[1, 2], [9]]]


@pytest.mark.parametrize(
    "iterators", [TerraformIterator, pytest.param(core.TerraformIterator, marks=pytest.mark.jsii)]
)
def test_an_iterators_dynamic_keeps_its_literals(stack, target, planned, iterators):
    usages = iterators.from_list(["DEPLOY", "RENDER"])
    target(execution_configs=usages.dynamic({"usages": [usages.value], "serviceAccount": 'say "hi" \\'}))
    blocks = planned()["t"]["execution_configs"]
    assert column(blocks, "usages") == [["DEPLOY"], ["RENDER"]]
    assert column(blocks, "service_account") == ['say "hi" \\'] * 2


def test_dynamic_blocks_take_structs_and_nest_inside_a_repeated_resource(stack, target, planned):
    stages = TerraformIterator.from_list(["dev"])
    zones = TerraformIterator.from_list(["z"])
    entities = TerraformLocal(stack, "entities", {"east": ["a", "b"]}).expression
    target(
        for_each=stages,
        associated_entities=dynamic_items(
            entities,
            lambda name, clusters: ClouddeployTargetAssociatedEntities(
                entity_id=name,
                gke_clusters=dynamic(
                    clusters,
                    lambda one: ClouddeployTargetAssociatedEntitiesGkeClusters(
                        cluster=f"{stages.value}/{name}/{one}"
                    ),
                ),
            ),
        ),
        execution_configs=[
            {"usages": ["FIRST"]},
            zones.dynamic(ClouddeployTargetExecutionConfigs(usages=[f"{stages.value}-{zones.value}"])),
            {"usages": ["LAST"]},
        ],
        gke=dynamic([], lambda cluster: {"cluster": cluster}),
    )
    found = planned()['t["dev"]']
    assert column(found["associated_entities"][0]["gke_clusters"], "cluster") == ["dev/east/a", "dev/east/b"]
    assert column(found["execution_configs"], "usages") == [["FIRST"], ["dev-z"], ["LAST"]]
    assert found["gke"] == []


def test_a_variable_or_another_resources_blocks_can_be_given(stack, target, planned):
    entities = [{"entity_id": "e", "gke_clusters": [{"cluster": "c"}]}, {"entity_id": "f"}]
    first = target(
        "first",
        associated_entities=TerraformVariable(stack, "entities", default=entities).value,
        gke=TerraformVariable(stack, "gke", default={"cluster": "one"}).value,
        run=TerraformLocal(stack, "nothing", None).expression,
        execution_configs=[{"usages": ["RENDER"], "service_account": "s"}],
    )
    target(
        "second",
        associated_entities=first.associated_entities,
        gke=first.gke,
        run=first.run,
        execution_configs=dynamic(
            first.execution_configs, lambda config: {"usages": config.usages + ["DEPLOY"]}
        ),
    )
    found = planned()
    for name in ("first", "second"):
        by_id = {entity["entity_id"]: entity["gke_clusters"] for entity in found[name]["associated_entities"]}
        assert {key: column(clusters, "cluster") for key, clusters in by_id.items()} == {"e": ["c"], "f": []}
        assert column(found[name]["gke"], "cluster") == ["one"]
        assert found[name]["run"] == []
    assert column(found["second"]["execution_configs"], "usages") == [["RENDER", "DEPLOY"]]


def test_a_misspelt_key_in_a_variable_fails_the_plan(stack, target, terraform, standin_env):
    target(gke=TerraformVariable(stack, "gke", default={"clustr": "one"}).value)
    result = terraform(env=standin_env).init().run("plan", "-no-color", check=False)
    assert result.returncode == 1
    assert "Invalid index" in result.stderr


def test_dynamic_content_is_checked_where_it_is_given(target):
    other = target("other")
    with pytest.raises(InputError, match=r"main/t: execution_configs\.usage: unknown key"):
        target(execution_configs=dynamic(["a"], lambda usage: {"usage": [usage]}))
    with pytest.raises(InputError, match="the source has location, which `gke` does not take"):
        target(gke=other.run)


def test_a_loop_variable_outside_its_loop_is_an_error(stack):
    escaped = []
    dynamic(["a"], escaped.append)
    DataResource(stack, "x", input=escaped[0])
    with pytest.raises(SynthError, match="used outside the function"):
        synthesize_stack(stack)
