"""The synthesizer: dependencies, overrides, subclasses, links between stacks, and what it refuses."""

import copy
import json
import pickle

import pytest

from cloudres_cdktf import (
    App,
    Aspects,
    Construct,
    DataResource,
    Fn,
    InputError,
    Lazy,
    LocalBackend,
    SynthError,
    TerraformCount,
    TerraformLocal,
    TerraformOutput,
    TerraformResource,
    TerraformStack,
    TerraformVariable,
    Testing,
    Token,
    literal,
    testing,
)
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack
from synth_tests.support.apps import read_tree, run_app

pytestmark = pytest.mark.every_core


def body_of(resource):
    written = synthesize_stack(resource.cdktf_stack)["resource"][resource.terraform_resource_type]
    return {key: value for key, value in written[resource.friendly_unique_id].items() if key != "//"}


class Producer:
    def __init__(self, produce):
        self.produce = produce


def test_a_dependency_stays_when_an_aspect_sets_depends_on(stack):
    a, b, c = (DataResource(stack, name) for name in "abc")
    b.node.add_dependency(a)
    Aspects.of(stack).add(lambda node: node is b and setattr(b, "depends_on", [c]))
    assert body_of(b)["depends_on"] == ["terraform_data.c", "terraform_data.a"]


@pytest.mark.parametrize("method", ["to_terraform", "_synthesize_attributes"])
def test_a_subclass_that_passes_its_json_on_changes_nothing(stack, method):
    def passing_on(self):
        return getattr(DataResource, method)(self)

    subclass = type("Mine", (DataResource,), {method: passing_on})
    names = TerraformVariable(stack, "names", type="list(string)").list_value
    value = {"a": None, "big": 2**70, "text": literal("${x}\r"), "list": names, "cost": "$" + names[0]}
    assert body_of(subclass(stack, "mine", input=value)) == body_of(DataResource(stack, "plain", input=value))


def test_a_subclass_can_change_its_json_and_its_stacks_names(app):
    class Flat(TerraformStack):
        def _allocate_logical_id(self, element):
            return element.node.id.upper()

    class Raw(TerraformResource):
        def _synthesize_attributes(self):
            return {"input": self.node.id, "unset": None}

    raw = Raw(Construct(Flat(app, "flat"), "group"), "x", terraform_resource_type="terraform_data")
    assert (raw.friendly_unique_id, body_of(raw)) == ("X", {"input": "x"})


def test_an_untyped_attribute_of_a_counted_resource_is_refused_as_a_typed_one_is(stack):
    counted = DataResource(stack, "counted", count=2)
    with pytest.raises(InputError, match="main/counted has count"):
        DataResource(stack, "x", input=counted.get_string_attribute("id"))
    assert resolve(stack, counted.get_list_attribute("*.id")) == "${terraform_data.counted.*.id}"


def test_an_untyped_attribute_may_hold_a_reference(stack):
    key = TerraformVariable(stack, "key").string_value
    read = DataResource(stack, "x").get_string_attribute(f"output[{key}]")
    assert resolve(stack, read) == "${terraform_data.x.output[var.key]}"


def test_a_count_takes_an_expression_and_refuses_a_negative_number(stack, evaluate):
    TerraformVariable(stack, "n", default=2)
    count = TerraformCount.of("${var.n}")
    assert evaluate(DataResource(stack, "x", count=count, input=count.index)[1].output) == 1
    with pytest.raises(InputError, match="TerraformCount.of: expected a whole number that is not negative"):
        TerraformCount.of(-1)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda stack: DataResource(stack, f"x-{TerraformLocal(stack, 'l', 1).as_string}"),
        lambda stack: DataResource(stack, ""),
        lambda stack: TerraformOutput(stack, "x", value=object()),
        lambda stack: TerraformVariable(stack, "x", validation=[{"condition": True}]),
        lambda stack: TerraformStack(stack, "x y"),
    ],
)
def test_a_construct_that_failed_is_not_in_the_tree(app, stack, mistake):
    with pytest.raises((InputError, SynthError)):
        mistake(stack)
    assert {child.node.id for child in stack.node.children} <= {"backend", "l"}
    app.synth()


def test_a_second_construct_of_one_id_leaves_the_first_in_the_tree(stack):
    first = DataResource(stack, "x", input=1)
    with pytest.raises(SynthError, match="already a Construct with name 'x'"):
        DataResource(stack, "x", input=2)
    assert body_of(first) == {"input": 1}


@pytest.mark.parametrize("name", [".", ".."])
def test_a_stack_cannot_be_named_for_another_folder(app, name):
    with pytest.raises(InputError, match="names its folder"):
        TerraformStack(app, name)


def test_an_override_reaches_into_a_list_by_position_or_is_refused(stack):
    made = DataResource(stack, "x", input=[{"a": 1}, {"a": 2}])
    made.add_override("input.1.b", 3)
    assert body_of(made)["input"] == [{"a": 1}, {"a": 2, "b": 3}]
    made.add_override("input.name", 4)
    with pytest.raises(SynthError, match="main/x: input: this is a list of 2"):
        body_of(made)


def test_two_values_whose_outputs_would_share_a_name_both_cross(app, stack, terraform, evaluate, tmp_path):
    base = TerraformStack(app, "base")
    LocalBackend(base, path=str(tmp_path / "base.tfstate"))
    web, web1 = (
        DataResource(base, "web", count=2, input="counted"),
        DataResource(base, "web1", input="single"),
    )
    values = [web[1].output, web1.output, web1.id]
    TerraformOutput(stack, "early", value=values, sensitive=True)
    terraform("base").apply()
    assert evaluate(values[:2]) == ["counted", "single"]
    assert "cross-stack-output-terraform_dataweb1id" in synthesize_stack(base)["output"]


def test_a_reader_follows_a_backend_that_is_given_as_an_override(app, stack):
    base = TerraformStack(app, "base")
    base.add_override("terraform.backend", {"pg": {"schema_name": "base"}})
    DataResource(stack, "x", input=DataResource(base, "y").id)
    (state,) = synthesize_stack(stack)["data"]["terraform_remote_state"].values()
    assert (state["backend"], state["config"]) == ("pg", {"schema_name": "base"})


def test_a_backend_that_readers_cannot_follow_is_refused(app, stack):
    class Moving(TerraformStack):
        def to_terraform(self):
            return super().to_terraform() | {"terraform": {"backend": {"local": {"path": "elsewhere"}}}}

    DataResource(stack, "x", input=DataResource(Moving(app, "base"), "y").id)
    with pytest.raises(SynthError, match="base: other stacks read this one"):
        app.synth()


def test_stacks_that_read_each_other_are_refused(app, stack):
    here, there = DataResource(stack, "here"), DataResource(TerraformStack(app, "other"), "there")
    here.input, there.input = there.id, here.id
    with pytest.raises(SynthError, match="depend on each other"):
        app.synth()


def test_a_reference_to_another_app_is_refused(stack, tmp_path):
    DataResource(stack, "x", input=DataResource(TerraformStack(App(outdir=tmp_path), "main"), "x").id)
    with pytest.raises(SynthError, match="which is in another App"):
        synthesize_stack(stack)


def test_synthesizing_twice_gives_the_same_files(app, stack, tmp_path):
    made = DataResource(stack, "x", input=[DataResource(TerraformStack(app, "base"), "y").output])
    made.add_override("input", ["more"])
    made.node.add_dependency(DataResource(stack, "z"))
    app.synth()
    first = read_tree(tmp_path / "out")
    app.synth()
    assert read_tree(tmp_path / "out") == first


def test_plain_objects_serve_as_producers_validations_and_resolvables(app, stack):
    class Resolvable:
        def resolve(self, context):
            return {"in": context.scope.node.id}

        def to_string(self):
            return Token.as_string(self)

    class Validation:
        def validate(self):
            return problems

    late, problems = [], []
    values = {
        "text": Fn.upper(Lazy.string_value(Producer(lambda context: late[0]))),
        "number": Lazy.number_value(Producer(lambda context: len(late))),
        "empty": Lazy.list_value(Producer(lambda context: []), omit_empty=True),
        "own": Resolvable(),
    }
    made = DataResource(stack, "x", input=values)
    made.node.add_validation(Validation())
    late.append("a")
    assert body_of(made)["input"] == {"text": '${upper("a")}', "number": 1, "own": {"in": "main"}}
    problems.append("not today")
    with pytest.raises(SynthError, match=r"\[main/x\] not today"):
        app.synth()


def test_a_lazy_value_names_what_is_wrong_with_its_producer(stack):
    with pytest.raises(
        InputError, match=r"expected an object with a produce\(context\) method, got function"
    ):
        Lazy.string_value(lambda context: "a")
    endless = Lazy.any_value(Producer(lambda context: [endless]))
    with pytest.raises(SynthError, match="has no end"):
        resolve(stack, endless)


def test_cdktfs_matcher_reads_past_the_escapes_in_json_text(stack):
    DataResource(stack, "y", input=json.dumps([DataResource(stack, "x").id]))
    expected = {"input": '["${terraform_data.x.id}"]'}
    assert Testing.to_have_resource_with_properties(Testing.synth(stack), "terraform_data", expected)


def test_cdktfs_testing_class_looks_at_one_stack(tmp_path):
    stack = TerraformStack(Testing.app(outdir=str(tmp_path)), "main")
    DataResource(stack, "x", input={"the_key": [1, True]})
    text = Testing.synth(stack)
    assert json.loads(text) == {"resource": {"terraform_data": {"x": {"input": {"the_key": [1, True]}}}}}
    assert Testing.to_have_resource_with_properties(text, "terraform_data", {"input": {"theKey": [1, True]}})
    assert not Testing.to_have_resource_with_properties(
        text, "terraform_data", {"input": {"the_key": [1, 1]}}
    )
    assert not Testing.to_have_data_source(text, "terraform_data")
    assert 'resource "terraform_data" "x" {' in Testing.synth_hcl(stack)
    assert Testing.to_be_valid_terraform(Testing.full_synth(stack))
    DataResource(stack, "y").add_override("unknown", 1)
    assert not Testing.to_be_valid_terraform(Testing.full_synth(stack))


def test_each_aspect_visits_a_construct_once_however_often_stacks_are_synthesized(app, stack):
    made, other = DataResource(stack, "x", input="x"), TerraformStack(app, "other")
    Aspects.of(app).add(lambda node: node is made and setattr(made, "input", f"p-{made.input_input}"))
    testing.synthesize(other)
    testing.synthesize(stack).assert_has(made, input="p-x")


def test_aspects_run_by_priority_and_within_one_from_the_outside_in(app, stack):
    DataResource(stack, "x")
    visits = []

    def noting(name):
        return lambda node: node.node.id in ("main", "x") and visits.append(f"{name} {node.node.id}")

    Aspects.of(stack).add(noting("late"), priority=900)
    Aspects.of(stack).add(noting("inner"))
    Aspects.of(app).add(noting("outer"))
    Aspects.of(stack).add(noting("early"), priority=100)
    app.synth()
    assert visits == [
        *("early main", "early x"),
        *("outer main", "inner main", "outer x", "inner x"),
        *("late main", "late x"),
    ]


def test_an_aspect_visits_what_a_later_one_makes(app, stack):
    made, seen = DataResource(stack, "x"), []
    Aspects.of(app).add(lambda node: isinstance(node, DataResource) and seen.append(node.node.id), priority=1)
    Aspects.of(app).add(lambda node: node is made and DataResource(stack, "sibling"))
    app.synth()
    assert seen == ["x", "sibling"]


@pytest.mark.parametrize("scope", [lambda node: node, lambda node: node.node.scope], ids=["below", "beside"])
def test_aspects_that_never_stop_making_constructs_are_refused(app, stack, scope):
    DataResource(stack, "x")
    Aspects.of(app).add(lambda n: isinstance(n, DataResource) and DataResource(scope(n), f"{n.node.id}x"))
    with pytest.raises(SynthError, match="have the aspect skip the ones that it makes"):
        app.synth()


def test_a_mistake_prints_the_users_frames_and_one_message(tmp_path):
    source = """
        from cloudres_cdktf import App, DataResource, TerraformStack

        def build(stack):
            DataResource(stack, "x", imput=1)

        build(TerraformStack(App(), "main"))
    """
    lines = run_app(tmp_path, source, check=False).stderr.splitlines()
    assert [line.rpartition(", in ")[2] for line in lines if line.startswith("  File")] == [
        "<module>",
        "build",
    ]
    assert lines[-1] == "InputError: main/x: imput: unknown keyword. Did you mean `input`?"


def test_slices_of_slices_stay_small_and_right(stack, evaluate):
    text, items = "abcdefghijklmnopqrstuvwxyz", list(range(26))
    sliced = [TerraformLocal(stack, "text", text).as_string, TerraformLocal(stack, "items", items).as_list]
    for _ in range(10):
        sliced = [value[1:-1] for value in sliced]
    assert len(json.dumps(resolve(stack, sliced))) < 20_000
    assert evaluate(sliced) == [text[10:-10], items[10:-10]]


def test_a_value_that_doubles_itself_is_refused(stack):
    value = ["x"]
    for _ in range(30):
        value = [value, value]
    with pytest.raises(InputError, match="more than 1,000,000 parts"):
        DataResource(stack, "x", input=value)


def test_a_struct_is_checked_again_if_it_was_changed(target):
    from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTargetExecutionConfigs

    config = ClouddeployTargetExecutionConfigs(usages=["RENDER"])
    first = target("first", execution_configs=[config])
    first.execution_configs.get(0).execution_timeout = "60s"
    config.usages.append("DEPLOY")
    assert body_of(first)["execution_configs"] == [{"usages": ["RENDER"], "execution_timeout": "60s"}]
    assert body_of(target("second", execution_configs=[config]))["execution_configs"] == [
        {"usages": ["RENDER", "DEPLOY"]}
    ]
    config.usages.append(1)
    with pytest.raises(InputError, match=r"usages\[2\]: expected a string"):
        target("third", execution_configs=[config])


def test_a_struct_shows_and_copies_all_its_attributes():
    from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTargetGke

    gke = ClouddeployTargetGke(cluster="a")
    assert vars(gke) == {"cluster": "a", "internal_ip": None, "proxy_url": None}
    assert copy.deepcopy(gke) == pickle.loads(pickle.dumps(gke)) == gke


def test_an_untyped_resource_gives_references(stack):
    raw = TerraformResource(stack, "x", terraform_resource_type="a_b")
    values = [raw.get_list_attribute("l")[0], raw.get_string_map_attribute("m")["k"]]
    values += [raw.get_string_attribute("s").upper(), raw.get_number_attribute("n") + 1]
    assert resolve(stack, values) == [
        "${a_b.x.l[0]}",
        '${a_b.x.m["k"]}',
        "${upper(a_b.x.s)}",
        "${(a_b.x.n + 1)}",
    ]


def test_a_lazy_reference_inside_raw_hcl_is_code(stack):
    made = DataResource(stack, "x")
    late = Lazy.string_value(Producer(lambda context: made.id))
    assert resolve(stack, f"${{upper({late})}}") == "${upper(terraform_data.x.id)}"
