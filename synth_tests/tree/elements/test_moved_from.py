"""`moved_from`: each earlier layout of an app must lead to today's with its objects."""

import shutil

import pytest

from cloudres_cdktf import (
    App,
    Construct,
    DataResource,
    InputError,
    LocalBackend,
    SynthError,
    TerraformAsset,
    TerraformHclModule,
    TerraformIterator,
    TerraformMoved,
    TerraformStack,
    moved_from,
)
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.support.terraform import Terraform

pytestmark = pytest.mark.every_core


def scope_at(stack, ids):
    for id in ids:
        stack = stack.node.try_find_child(id) or Construct(stack, id)
    return stack


def build(stack, layout):
    """A layout has the earlier paths of each path. One that ends in `/` is a plain scope."""
    for path in layout:
        *scopes, id = path.split("/")
        scope = scope_at(stack, scopes)
        if id:
            DataResource(scope, id)
    for path, earlier in layout.items():
        for old in earlier:
            moved_from(scope_at(stack, path.rstrip("/").split("/")), old)
    return stack


def new_stack(tmp_path):
    return TerraformStack(App(outdir=tmp_path / "other"), "main")


def address(tmp_path, path):
    stack = build(new_stack(tmp_path), {path: []})
    return f"terraform_data.{scope_at(stack, path.split('/')).friendly_unique_id}"


def destination(stack, start):
    moves = synthesize_stack(stack).get("moved", [])
    assert len({move["to"] for move in moves}) == len({move["from"] for move in moves}) == len(moves)
    steps = {move["from"]: move["to"] for move in moves}
    while start in steps:
        start = steps.pop(start)
    return start


@pytest.mark.parametrize(
    ("layout", "journeys"),
    [
        ({"c": ["a", "b"]}, {"a": "c", "b": "c"}),
        ({"b/": ["a"], "b/y": ["a/x"]}, {"a/x": "b/y", "a/y": "b/y"}),
        ({"b/": ["a"], "b/y": ["b/x"]}, {"a/x": "b/y", "a/y": "b/y", "b/x": "b/y"}),
        ({"c/": ["a", "b"], "c/y": ["b/x"]}, dict.fromkeys(["a/x", "b/x", "a/y", "b/y"], "c/y")),
        ({"b/": ["a"], "b/y": [], "z": ["a/y"]}, {"a/y": "z"}),
        ({"b/": ["a"], "b/w": [], "z": ["b/y"]}, {"a/y": "z", "a/w": "b/w"}),
        ({"db/main": ["db"], "db/replica": []}, {"db": "db/main"}),
        ({"db/Default": ["db"]}, {"db": "db/Default"}),
        ({"db": ["db/main"]}, {"db/main": "db"}),
        ({"store/": ["db"], "store/main": ["db"]}, {"db": "store/main", "db/main": "store/main"}),
        ({"größe/a b": ["é/x y"]}, {"é/x y": "größe/a b"}),
    ],
    ids=[
        *("chain", "child-then-scope", "scope-then-child", "child-between-two", "left-before", "left-after"),
        *("wrapped", "wrapped-as-default", "unwrapped", "wrapped-then-renamed", "odd-ids"),
    ],
)
def test_each_earlier_path_leads_to_its_construct(stack, tmp_path, layout, journeys):
    build(stack, layout)
    reached = {old: destination(stack, address(tmp_path, old)) for old in journeys}
    assert reached == {old: address(tmp_path, new) for old, new in journeys.items()}


def test_instances_modules_and_assets_keep_their_objects_from_every_release(tmp_path, binary):
    (tmp_path / "part").mkdir()
    (tmp_path / "part" / "main.tf").write_text('resource "terraform_data" "inner" {}')

    def release(scope_ids, resource_ids, hcl=False):
        app = App(outdir=tmp_path / "out", hcl_output=hcl)
        stack = TerraformStack(app, "main")
        LocalBackend(stack, path=str(tmp_path / "main.tfstate"))
        scope = Construct(stack, scope_ids[-1])
        code = TerraformAsset(scope, "code", path=tmp_path / "part" / "main.tf")
        counted = DataResource(scope, resource_ids[-1], count=2, triggers_replace=code.path)
        DataResource(scope, "keyed", for_each=TerraformIterator.from_list(["a", "b"]))
        TerraformHclModule(scope, "part", source=(tmp_path / "part").as_posix())
        for old in scope_ids[:-1]:
            moved_from(scope, old)
        for old in resource_ids[:-1]:
            moved_from(counted, f"b/{old}")
        app.synth()
        return Terraform(tmp_path / "out" / "stacks" / "main", binary=binary)

    def ids(terraform):
        return {
            one["attributes"]["id"] for each in terraform.state()["resources"] for one in each["instances"]
        }

    first = release("a", "x")
    first.apply()
    made = ids(first)
    shutil.copy(tmp_path / "main.tfstate", tmp_path / "lagging.tfstate")
    second = release("ab", "xy")
    second.apply()
    assert (ids(second), len(made)) == (made, 5)
    last = release("abc", "xy", hcl=True)
    for _ in ("up to date", "two releases behind"):
        changes = last.plan()["resource_changes"]
        assert [(each["change"]["actions"], "previous_address" in each) for each in changes] == [
            (["no-op"], True)
        ] * 5
        shutil.copy(tmp_path / "lagging.tfstate", tmp_path / "main.tfstate")


def test_it_chains_with_moves_by_address(stack, terraform, tmp_path):
    build(stack, {"c": ["b"], "z": ["y"]})
    TerraformMoved(stack, "older", from_="terraform_data.a", to=stack.node.find_child("c"))
    stack.node.find_child("z").move_from_id("terraform_data.y")
    reached = [destination(stack, f"terraform_data.{old}") for old in "aby"]
    assert reached == ["terraform_data.c", "terraform_data.c", "terraform_data.z"]
    terraform().plan()


def test_a_prebuilt_resource_moves_also_in_a_stock_app(tmp_path, prebuilt):
    app = core.App(outdir=str(tmp_path / "stock"))
    stack = core.TerraformStack(app, "main")
    prebuilt("provider", "RandomProvider")(stack, "random")
    scope = Construct(stack, "new")
    pet = prebuilt("pet", "Pet")(scope, "pet")
    module = core.TerraformHclModule(scope, "part", source="acme/part/aws")
    moved_from(scope, "old")
    app.synth()
    old_pet, old_part = (address(tmp_path, f"old/{id}").partition(".")[2] for id in ("pet", "part"))
    assert stack.to_terraform()["moved"] == [
        {"from": f"random_pet.{old_pet}", "to": f"random_pet.{pet.friendly_unique_id}"},
        {"from": f"module.{old_part}", "to": f"module.{module.friendly_unique_id}"},
    ]


@pytest.mark.parametrize(
    ("layout", "error", "message"),
    [
        ({"a": [], "b": ["a"]}, SynthError, "main/b: moved_from: a still exists. Give"),
        ({"a": ["b"], "b": ["c"], "c": ["a"]}, SynthError, "form a cycle"),
        ({"b": ["a"], "c": ["a"]}, InputError, "main/c: moved_from: b also claims to come from a"),
        ({"b": ["a", "a"]}, InputError, "given a twice"),
        ({"b": ["b"]}, InputError, "b is where it is now"),
        ({"b": ["/a"]}, InputError, "expected the ids below the stack"),
        ({"b": [None]}, InputError, "expected the ids below the stack"),
        (
            {"db/Default": [], "db/main": ["db"]},
            SynthError,
            "was terraform_data.db, which belongs to main/db/Def",
        ),
        ({"b": ["a 1"], "c": ["a1"]}, SynthError, "was terraform_data.a1, which belongs to main/b"),
        (
            {"n/" * depth: ["n/" * (depth - 1) + "o"] for depth in range(1, 31)} | {"n/" * 30 + "x": []},
            SynthError,
            "more than 1000 earlier paths",
        ),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(app, stack, tmp_path, layout, error, message):
    with pytest.raises(error, match=message):
        build(stack, layout)
        app.synth()
    assert list((tmp_path / "out").rglob("*.json")) == []


def test_a_stack_is_sent_to_state_move(stack):
    with pytest.raises(InputError, match="cloudres state move"):
        moved_from(stack, "old")


def test_a_stack_with_names_of_its_own_is_refused(app):
    class Plain(TerraformStack):
        def get_logical_id(self, tf_element):
            return tf_element.node.id

    with pytest.raises(SynthError, match="own way to make logical ids"):
        synthesize_stack(build(Plain(app, "main"), {"b": ["a/x"]}))


def test_a_path_that_starts_with_the_stack_gets_a_warning(stack):
    build(stack, {"b": ["main/a"]})
    assert ["leave it out" in entry.data for entry in stack.node.find_child("b").node.metadata] == [True]


@pytest.mark.parametrize("path", ["db", "storage/db", "v1.2/db"])
def test_terraform_moved_refuses_a_construct_path(stack, path):
    with pytest.raises(InputError, match=r"main/move: from_: .* is a construct path.*moved_from"):
        TerraformMoved(stack, "move", from_=path, to='module.a["x/y"].terraform_data.b')
