"""`import_from` and moves, judged by real Terraform."""

import pytest

from cloudres_cdktf import (
    App,
    Construct,
    LocalBackend,
    TerraformIterator,
    TerraformMoved,
    TerraformStack,
    literal,
)
from synth_tests.adopt.importing.sites import imports, other_changes
from synth_tests.support.apps import run_app, stack_folder
from synth_tests.support.terraform import Terraform


class Builder:
    """Versions of one stack over one state."""

    def __init__(self, folder):
        from imports.random.integer import Integer
        from imports.random.provider import RandomProvider

        self.folder, self.provider, self._integer = folder, RandomProvider, Integer

    def stack(self, **options):
        self.app = App(outdir=self.folder / "cdktf.out", **options)
        stack = TerraformStack(self.app, "main")
        LocalBackend(stack, path=str(self.folder / "state"))
        self.provider(stack, "random")
        return stack

    def integer(self, scope, id, **keywords):
        return self._integer(scope, id, min=1, max=99, **keywords)

    def terraform(self, binary="terraform"):
        self.app.synth()
        return Terraform(stack_folder(self.folder, "main"), binary=binary)


@pytest.fixture
def build(tmp_path, small_bindings):
    return Builder(tmp_path)


def nested(scope, name, depth=5):
    for level in range(depth):
        scope = Construct(scope, f"{name}{level}")
    return scope


@pytest.mark.parametrize(("binary", "hcl"), [("terraform", False), ("terraform", True), ("tofu", False)])
def test_instances_aliases_and_nested_constructs_are_imported(build, binary, hcl):
    stack = build.stack(hcl_output=hcl)
    other = build.provider(stack, "other", alias="other")
    counted = build.integer(stack, "counted", count=2)
    counted.import_from("10,1,99", key=0)
    counted.import_from("11,1,99", key=1)
    odd = 'a "${b}" \\ é'
    keyed = build.integer(stack, "keyed", for_each=TerraformIterator.from_list(["0", literal(odd)]))
    keyed.import_from("20,1,99", key="0")
    keyed.import_from("21,1,99", key=odd)
    ids = TerraformIterator.from_map({"x": "30,1,99", "y": "31,1,99"})
    build.integer(stack, "looped", for_each=ids, provider=other).import_from(ids.value)
    build.integer(stack, "indexed", count=2).import_from("${each.value}", for_each=["40,1,99", "41,1,99"])
    build.integer(stack, "aliased", provider=other).import_from("50,1,99", other)
    deep = build.integer(nested(stack, "a"), "deep", count=1)
    deep.import_from("60,1,99", key=0)
    renamed = build.integer(nested(stack, "b"), "deep")
    renamed.import_from("70,1,99")
    renamed.override_logical_id("renamed")

    plan = build.terraform(binary).plan()

    assert other_changes(plan) == {}
    assert {
        (each["name"], each.get("index")): each["change"]["after"]["result"]
        for each in plan["resource_changes"]
    } == {
        **{("counted", 0): 10, ("counted", 1): 11, ("keyed", "0"): 20, ("keyed", odd): 21},
        **{("looped", "x"): 30, ("looped", "y"): 31, ("indexed", 0): 40, ("indexed", 1): 41},
        **{("aliased", None): 50, (deep.friendly_unique_id, 0): 60, ("renamed", None): 70},
    }
    resources = plan["configuration"]["root_module"]["resources"]
    assert {each["name"] for each in resources if each["provider_config_key"] == "random.other"} == {
        "looped",
        "aliased",
    }


def test_an_alias_given_only_to_import_from_reads_and_manages_the_object(build):
    stack = build.stack()
    build.integer(stack, "a").import_from("5,1,99", build.provider(stack, "other", alias="other"))

    plan = build.terraform().plan()

    assert imports(plan) == {"random_integer.a": "5,1,99"}
    assert plan["configuration"]["root_module"]["resources"][0]["provider_config_key"] == "random.other"


def test_objects_move_between_any_depths_and_into_instances(build):
    stack = build.stack()
    old = [build.integer(nested(stack, name, depth), name) for depth, name in enumerate("abcde")]
    for number, resource in enumerate(old, 1):
        resource.import_from(f"{number},1,99")
    addresses = [f"random_integer.{resource.friendly_unique_id}" for resource in old]
    build.terraform().apply()

    stack = build.stack()
    build.integer(nested(stack, "a", 0), "a").move_to("deep")
    build.integer(nested(stack, "b", 1), "b").move_to("counted", 0)
    build.integer(nested(stack, "c", 2), "c").move_to("keyed", "k")
    new = [
        build.integer(nested(stack, "v"), "new"),
        build.integer(nested(stack, "w"), "new", count=1),
        build.integer(nested(stack, "x"), "new", for_each=TerraformIterator.from_list(["k"])),
        build.integer(nested(stack, "y"), "new"),
        build.integer(stack, "new"),
    ]
    for resource, target in zip(new, ("deep", "counted", "keyed"), strict=False):
        resource.add_move_target(target)
    new[3].move_from_id(addresses[3])
    TerraformMoved(nested(stack, "z"), "moved", from_=addresses[4], to=new[4])
    plan = build.terraform().plan()

    assert other_changes(plan) == {}
    assert {each["previous_address"]: each["name"] for each in plan["resource_changes"]} == {
        address: resource.friendly_unique_id for address, resource in zip(addresses, new, strict=True)
    }


def test_synthesis_starts_no_terraform(tmp_path, small_bindings):
    spy = tmp_path / "terraform"
    spy.write_text(f'#!/bin/sh\ntouch "{tmp_path}/started"\n')
    spy.chmod(0o755)
    app = """
        import os
        os.environ["PATH"] = os.getcwd() + os.pathsep + os.environ["PATH"]

        from cloudres_cdktf import App, TerraformStack
        from imports.random.integer import Integer
        from imports.random.provider import RandomProvider

        app = App()
        stack = TerraformStack(app, "main")
        RandomProvider(stack, "random")
        Integer(stack, "a", min=1, max=9).import_from("5,1,9")
        Integer(stack, "b", min=1, max=9).move_from_id("random_integer.old")
        Integer.generate_config_for_import(stack, "c", "6,1,9")
        app.synth()
    """
    run_app(tmp_path, app, path=[small_bindings])
    assert (stack_folder(tmp_path, "main") / "main.tf.json").exists()
    assert not (tmp_path / "started").exists()
