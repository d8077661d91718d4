"""Logical ids, the names that link stacks, moves and imports: all that state is matched by."""

from cdktf import (
    DataResource,
    Fn,
    TerraformCount,
    TerraformDataSource,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
)
from constructs import Construct

PATHS = [
    ["plain"],
    ["With Spaces & signs!"],
    ["dots.and-dashes_kept"],
    ["x", "1st"],
    ["a/b"],
    ["größe"],
    ["名前", "x"],
    ["😀 emoji", "y"],
    ["x" * 255],
    ["y" * 256],
    ["z" * 300],
    ["p" * 130, "q" * 130],
    ["é" * 200, "r" * 239],
    ["group", "child"],
    ["group", "Default"],
    ["Default", "inner"],
    ["Default", "Default", "deep"],
    ["two", "Default", "leaf"],
    ["bucket", "Resource"],
    ["Resource", "below"],
    ["Resource", "Resource"],
    ["same", "same"],
    ["MyBucket", "Bucket"],
    ["prefix", "prefix-longer"],
    ["a b", "c.d", "e-f", "g_h"],
    ["_", "-"],
    ["default", "resource"],
    [f"level{depth}" for depth in range(60)],
]


def _scope(stack, ids):
    for id in ids:
        stack = stack.node.try_find_child(id) or Construct(stack, id)
    return stack


def logical_ids(app):
    stack = TerraformStack(app, "main")
    resources = [DataResource(_scope(stack, path[:-1]), path[-1]) for path in PATHS]
    TerraformOutput(stack, "ids", value=[resource.id for resource in resources])
    return [[each.friendly_unique_id, stack.get_logical_id(each), each.node.addr] for each in resources]


def logical_ids_of_each_kind(app):
    stack = TerraformStack(app, "main")
    for scope in (stack, Construct(stack, "in side")):
        references = [
            TerraformVariable(scope, "a variable").string_value,
            TerraformLocal(scope, "a local", 1).as_number,
            TerraformHclModule(scope, "a module", source="a/b/c").get("x"),
            TerraformDataSource(scope, "a source", terraform_resource_type="t").get_string_attribute("x"),
        ]
        TerraformOutput(scope, "an output", value=references)
        TerraformOutput(scope, f"static-{len(scope.node.scopes)}", value=1, static_id=True)


def logical_ids_in_nested_stacks(app):
    outer = TerraformStack(Construct(app, "stage"), "outer")
    first = DataResource(outer, "top")
    inner = TerraformStack(outer, "inner")
    second = DataResource(Construct(inner, "group"), "leaf", input={"a": first.id})
    TerraformOutput(TerraformStack(app, "last"), "out", value=second.id)


def overridden_logical_ids(app):
    stack = TerraformStack(app, "main")
    group = Construct(stack, "group")
    renamed, restored = DataResource(group, "renamed"), DataResource(group, "restored")
    variable, local = TerraformVariable(group, "variable"), TerraformLocal(group, "local", 1)
    module, output = TerraformHclModule(group, "m", source="a/b/c"), TerraformOutput(group, "out", value=1)
    for element in (renamed, restored, variable, local, module, output):
        element.override_logical_id(f"New-{element.node.id}")
    restored.reset_override_logical_id()
    values = [renamed.id, restored.id, variable.string_value, local.as_string, module.get_string("x")]
    DataResource(stack, "user", input={"all": values}, depends_on=[renamed, module])


def allocated_logical_ids(app):
    class Flat(TerraformStack):
        def _allocate_logical_id(self, tf_element):
            return "flat_" + tf_element.node.id

    class Suffixed(TerraformStack):
        def _allocate_logical_id(self, tf_element):
            return super()._allocate_logical_id(tf_element) + "_v2"

    class Upper(TerraformStack):
        def get_logical_id(self, tf_element):
            return super().get_logical_id(tf_element).upper()

    for cls in (Flat, Suffixed, Upper):
        stack = cls(app, cls.__name__)
        resource = DataResource(Construct(stack, "group"), "thing")
        TerraformOutput(stack, "id", value=resource.id)
        TerraformOutput(TerraformStack(app, f"reads-{cls.__name__}"), "id", value=resource.id)


def names_across_stacks(app):
    source, reader = TerraformStack(app, "the-source_1"), TerraformStack(app, "reader")
    nested = DataResource(Construct(source, "a group"), "nested")
    renamed = DataResource(source, "renamed")
    renamed.override_logical_id("other")
    values = {
        "twice": [nested.id, f"{nested.id}-{renamed.id}"],
        "paths": [nested.get_string_attribute("output.a[0].b"), nested.get_number_attribute("output.n")],
        "collections": [nested.get_list_attribute("output.l"), nested.get_string_map_attribute("output.m")],
        "whole": nested.fqn,
        "long": DataResource(source, "l" * 250).id,
        "variable": TerraformVariable(source, "v").string_value,
        "local": TerraformLocal(source, "l", [1]).as_list,
        "module": TerraformHclModule(source, "m", source="a/b/c").get_string("out"),
        "data": TerraformDataSource(source, "d", terraform_resource_type="t").get_string_attribute("x"),
        "function": Fn.upper(renamed.id),
    }
    DataResource(Construct(reader, "deep"), "user", input=values)
    TerraformOutput(TerraformStack(app, "second"), "again", value=nested.id)


def a_chain_of_stacks(app):
    value = "start"
    for name in ("c", "a", "b"):
        value = DataResource(TerraformStack(app, name), "link", input={"a": value}).id


def moves_to_targets(app):
    stack = TerraformStack(app, "main")
    group = Construct(stack, "group")
    DataResource(stack, "early").move_to("later")
    DataResource(group, "late").add_move_target("later")
    DataResource(group, "keyed", for_each=TerraformIterator.from_list(["a", "b c"])).add_move_target("keyed")
    DataResource(stack, "to a").move_to("keyed", "a")
    DataResource(group, "to b").move_to("keyed", "b c")
    DataResource(stack, "counted", count=TerraformCount.of(3)).add_move_target("counted")
    DataResource(stack, "to 2").move_to("counted", 2)
    renamed = DataResource(group, "renamed")
    renamed.override_logical_id("short")
    renamed.add_move_target("renamed")
    DataResource(group, "to renamed").move_to("renamed")
    return stack.has_resource_move()


def moves_by_id(app):
    stack = TerraformStack(app, "main")
    DataResource(Construct(stack, "group"), "arrived").move_from_id("terraform_data.old")
    DataResource(stack, "from module").move_from_id('module.m.terraform_data.old["k"]')
    DataResource(stack, "leaving").move_to_id("terraform_data.staying")
    DataResource(stack, "staying")


def imports(app):
    stack = TerraformStack(app, "main")
    DataResource(stack, "top").import_from("one")
    DataResource(Construct(stack, "group"), "nested").import_from(TerraformVariable(stack, "id").string_value)
    DataResource.generate_config_for_import(stack, "found", "two")
