import json

import pytest

from cloudres_cdktf import (
    Aspects,
    Construct,
    DataResource,
    InputError,
    Policies,
    SynthError,
    Tags,
    TerraformIterator,
    TerraformOutput,
    TerraformResource,
    TerraformStack,
    TerraformVariable,
    Testing,
    Token,
    literal,
)
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.runtime.bindings import bind
from cloudres_cdktf.testing import synthesize, violations
from cloudres_cdktf.tree.policy import tags as tags_module

pytestmark = pytest.mark.every_core

MAP = (("map", "string"), "optional")


def labels(stack):
    targets = synthesize(stack)["resource"]["google_clouddeploy_target"]
    return {body["//"]["metadata"]["path"].partition("/")[2]: body.get("labels") for body in targets.values()}


def class_for(type_, kind="resource", **fields):
    namespace = {"__name__": "bindings"}
    declared = {"format": 1, "kind": kind, "type": type_, "class": "Made", "config": "MadeConfig"}
    rows = [(name, *row) for name, row in fields.items()]
    bind(namespace, {**declared, "provider": {"name": "terraform", "source": "a/b"}, "fields": rows})
    return namespace["__getattr__"]("Made")


def test_the_nearest_scope_wins_and_the_resources_own_value_wins_over_all(app, stack, target):
    group = Construct(stack, "group")
    Tags.of(group).add("a", "first")
    Tags.of(group).add("a", "group")
    Tags.of(group).remove("b")
    Tags.of(app).add("a", "app")
    Tags.of(app).add("b", "app")
    target("plain")
    target("inner", group)
    Tags.of(target("again", group)).add("b", "itself")
    target("own", group, labels={"a": "own", "b": "own"})
    target("null", labels=Token.null_value())
    target("override").add_override("labels.a", "override")
    target("stacks")
    stack.add_override("resource.google_clouddeploy_target.stacks.labels", {"b": "stack"})
    Tags.of(target("none", group)).remove("a")
    Aspects.of(target("aspect")).add(lambda node: Tags.of(node).add("a", "aspect"))
    expected = {
        "plain": {"a": "app", "b": "app"},
        "group/inner": {"a": "group"},
        "group/again": {"a": "group", "b": "itself"},
        "group/own": {"a": "own", "b": "own"},
        "group/none": None,
        "null": {"a": "app", "b": "app"},
        "override": {"a": "override", "b": "app"},
        "stacks": {"a": "app", "b": "stack"},
        "aspect": {"a": "aspect", "b": "app"},
    }
    assert labels(stack) == expected
    Tags.of(app).remove("b")
    assert labels(stack)["plain"] == {"a": "app"}


@pytest.mark.parametrize(
    ("type_", "fields", "expected"),
    [
        ("any_a", {"tags": MAP}, ["tags"]),
        ("any_a", {"labels": MAP, "tags": (("set", "string"), "optional")}, ["labels"]),
        ("any_a", {"labels": MAP, "tags": MAP}, ["tags"]),
        ("any_a", {"tags": (("map", "string"), "computed"), "labels": (("map", "number"), "optional")}, []),
        ("google_project", {"labels": MAP, "tags": MAP}, ["labels"]),
        ("google_folder", {"tags": MAP}, []),
        ("google_monitoring_notification_channel", {"labels": MAP, "user_labels": MAP}, ["user_labels"]),
        ("aws_a", {"labels": MAP}, []),
        ("google_container_cluster", {"resource_labels": MAP}, ["resource_labels"]),
        ("google_monitoring_alert_policy", {"user_labels": MAP}, ["user_labels"]),
    ],
)
def test_the_schema_says_which_attribute_takes_them(stack, type_, fields, expected):
    Tags.of(stack).add("a", "b")
    made = class_for(type_, **fields)(stack, "x")
    assert list(synthesize(stack).assert_has(made)) == expected


def test_data_sources_untyped_resources_and_required_maps_get_none(stack):
    Tags.of(stack).add("a", "b")
    found = class_for("any_a", "data", tags=MAP)(stack, "found")
    untyped = TerraformResource(stack, "untyped", terraform_resource_type="any_a")
    selector = class_for("any_b", tags=(MAP[0], "required"))(stack, "selector", tags={"own": "x"})
    config = synthesize(stack)
    assert config.assert_has(selector) == {"tags": {"own": "x"}}
    assert config.assert_has(found) == config.assert_has(untyped) == {}


def test_types_limit_both_methods(stack):
    made = [class_for(type_, tags=MAP)(stack, type_) for type_ in ("a_x", "a_y", "b_x")]
    Tags.of(stack).add("one", "1", include_resource_types=["a_*"], exclude_resource_types=["a_y"])
    Tags.of(stack).add("two", "2")
    Tags.of(stack).remove("two", include_resource_types=["*_x"])
    config = synthesize(stack)
    assert [config.assert_has(one).get("tags") for one in made] == [{"one": "1"}, {"two": "2"}, None]


def test_terraform_merges_them_beneath_a_reference_from_any_stack(app, stack, terraform, monkeypatch):
    """`terraform_data` stands in for a resource with tags, so that Terraform shows the result."""
    monkeypatch.setattr(tags_module, "_ATTRIBUTES", ("input",))
    tagged = class_for("terraform_data", input=MAP)
    far = TerraformStack(app, "far")
    far.add_override("terraform.backend.local.path", f"{app.outdir}/far.tfstate")
    Tags.of(stack).add("far", DataResource(far, "x", input="away").output)
    Tags.of(stack).add('a "key"', literal('${text} "\n'))
    Tags.of(stack).add("own", "scope")
    key = TerraformVariable(stack, "key", default="own").string_value
    inputs = {
        "map": TerraformVariable(stack, "map", default={"own": "map"}).value,
        "unset": TerraformVariable(stack, "unset", type="map(string)", default=Token.null_value()).value,
        "keyed": {key: "keyed"},
    }
    for name, given in inputs.items():
        TerraformOutput(stack, f"{name}_out", value=tagged(stack, f"{name}_data", input=given).input)
    terraform("far").apply()
    shared = {"far": "away", 'a "key"': '${text} "\n'}
    assert terraform().apply() == {
        "map_out": shared | {"own": "map"},
        "unset_out": shared | {"own": "scope"},
        "keyed_out": shared | {"own": "keyed"},
    }
    assert stack.dependencies == [far]


def test_policies_and_cdktfs_testing_see_them(app, stack, target):
    Tags.of(app).add("team", "a")
    Policies.of(app).add(lambda element: None if "team" in element.values["labels"] else "No team.")
    target("plain")
    target("merged", labels=TerraformVariable(stack, "more").value)
    assert violations(app) == []
    written = json.loads(Testing.synth(stack))["resource"]["google_clouddeploy_target"]
    assert written["plain"]["labels"] == {"team": "a"}
    assert written["merged"]["labels"] == '${merge({ team = "a" }, var.more)}'
    assert 'team = "a"' in Testing.synth_hcl(stack)


def test_a_tag_cannot_be_on_the_resource_that_it_reads(stack, target):
    first = target("first")
    target("second")
    Tags.of(stack).add("after", f"x-{first.uid}")
    with pytest.raises(SynthError, match=r"main/first: the tag after refers to this resource"):
        synthesize(stack)
    Tags.of(first).remove("after")
    assert labels(stack) == {"first": None, "second": {"after": "x-${google_clouddeploy_target.first.uid}"}}


def test_a_tag_from_an_iterator_goes_only_on_what_loops_over_it(stack, target):
    tenants, regions = TerraformIterator.from_list(["t"]), TerraformIterator.from_list(["r"])
    Tags.of(stack).add("tenant", tenants.value)
    target("own", for_each=tenants)
    assert labels(stack) == {"own": {"tenant": "${each.value}"}}
    target("other", for_each=regions)
    with pytest.raises(SynthError, match="main/other: the tag tenant uses an iterator that is not this"):
        synthesize(stack)


def test_mistakes_in_the_calls_are_refused(stack):
    tags, variable = Tags.of(stack), TerraformVariable(stack, "v")
    for value in (1, True, None, ["a"], variable.list_value):
        with pytest.raises(InputError, match="main: Tags.add: a tag's value is a string"):
            tags.add("a", value)
    for key in ("", 1, variable.string_value):
        with pytest.raises(InputError, match="main: Tags.remove: a tag's key is plain text"):
            tags.remove(key)
    with pytest.raises(InputError, match="a list of strings"):
        tags.add("a", "b", include_resource_types="aws_*")


@pytest.mark.jsii
def test_a_stock_app_refuses_them(tmp_path):
    with pytest.raises(SynthError, match="this App would ignore Tags"):
        Tags.of(core.App(outdir=str(tmp_path)))


def test_a_prebuilt_resource_gets_them_in_either_kind_of_stack(app, stack, prebuilt, monkeypatch):
    """The random provider has no tags. Its `keepers` are such a map, and the others are not."""
    monkeypatch.setattr(tags_module, "_ATTRIBUTES", ("input", "result", "seed", "absent", "keepers"))
    Tags.of(app).add("a", "app")
    Tags.of(app).add("b", "app")
    for scope in (stack, core.TerraformStack(app, "stock")):
        prebuilt("provider", "RandomProvider")(scope, "random")
        first = prebuilt("shuffle", "Shuffle")(scope, "first", input=["x"], keepers={"a": "own"})
        second = prebuilt("pet", "Pet")(scope, "second", keepers=first.keepers)
        config = synthesize(scope)
        assert config.assert_has(first) == {"input": ["x"], "keepers": {"a": "own", "b": "app"}}
        assert config.assert_has(second) == {
            "keepers": '${merge({ a = "app", b = "app" }, random_shuffle.first.keepers)}'
        }
