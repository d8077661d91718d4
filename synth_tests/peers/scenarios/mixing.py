"""Beside a prebuilt provider, a JavaScript library, and code that still imports `cdktf`. These need Node."""

import json
from importlib import import_module

import jsii
import library
from cdktf import (
    Aspects,
    DataResource,
    Fn,
    GcsBackend,
    IAspect,
    TerraformCount,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformOutput,
    TerraformResource,
    TerraformResourceLifecycle,
    TerraformStack,
    TerraformVariable,
    Testing,
    Token,
)
from cdktf_cdktf_provider_random.pet import Pet
from cdktf_cdktf_provider_random.provider import RandomProvider
from cdktf_cdktf_provider_random.shuffle import Shuffle
from constructs import Construct

stock = import_module("cdktf")


def _stack(app, name="main", cls=TerraformStack):
    stack = cls(app, name)
    RandomProvider(stack, "random")
    return stack


def _one_of_each(scope):
    variable = TerraformVariable(scope, "variable", type="string")
    first = DataResource(
        scope, "first", input={"a": variable.string_value}, lifecycle={"ignore_changes": ["id"]}
    )
    second = DataResource(scope, "second", depends_on=[first])
    TerraformHclModule(scope, "module", source="a/b/c", variables={"a": second.id})
    TerraformLocal(scope, "local", [second.id])
    TerraformOutput(scope, "output", value=second.id, description="Its id")
    return second


def values_between_prebuilt_resources_and_ours(app):
    stack = _stack(app)
    size = TerraformVariable(stack, "size", type="number")
    names = TerraformVariable(stack, "names", type="list(string)")
    first = DataResource(stack, "first")
    pet = Pet(stack, "pet", prefix=f"x-{first.id}", length=size.number_value, depends_on=[first])
    shuffle = Shuffle(stack, "shuffle", input=names.list_value, seed=Fn.upper(pet.id))
    Pet(stack, "mapped", keepers=first.get_string_map_attribute("output"))
    values = {
        "a": pet.id,
        "n": pet.length,
        "l": shuffle.result,
        "m": pet.keepers,
        "f": stock.Fn.lower(first.id),
    }
    DataResource(stack, "last", input=values, depends_on=[pet])
    TerraformOutput(stack, "whole", value=pet)
    stock.TerraformOutput(stack, "stock", value=first.id)


def meta_arguments_between_prebuilt_resources_and_ours(app):
    stack = _stack(app)
    other = RandomProvider(stack, "other", alias="other")
    each, count = TerraformIterator.from_list(["a", "b"]), TerraformCount.of(2)
    many = Pet(stack, "each", for_each=each, prefix=Token.as_string(each.value), provider=other)
    Pet(stack, "counted", count=count, length=count.index)
    Pet(stack, "kept", lifecycle=TerraformResourceLifecycle(prevent_destroy=True, ignore_changes=["prefix"]))
    chained = TerraformIterator.from_resources(many)
    DataResource(stack, "chained", for_each=chained, input={"id": chained.get_string("id")})
    theirs = stock.TerraformIterator.from_list(["c"])
    DataResource(stack, "theirs", for_each=theirs, input={"v": theirs.value})
    DataResource(stack, "their count", count=stock.TerraformCount.of(1))
    DataResource(stack, "their struct", lifecycle=stock.TerraformResourceLifecycle(prevent_destroy=True))
    TerraformHclModule(stack, "module", source="a/b/c", providers=[other], depends_on=[many])


def moves_and_imports_of_prebuilt_resources(app):
    stack = _stack(app)
    Pet(Construct(stack, "group"), "new").add_move_target("pet")
    Pet(stack, "old").move_to("pet")
    DataResource(stack, "ours").add_move_target("ours")
    stock.DataResource(stack, "to ours").move_to("ours")
    stock.DataResource(stack, "theirs").add_move_target("theirs")
    DataResource(stack, "to theirs").move_to("theirs")
    Pet(stack, "adopted").import_from("a")
    Pet(stack, "moved").move_from_id("random_pet.gone")
    Pet(stack, "leaving").move_to_id("random_pet.adopted")
    Pet.generate_config_for_import(stack, "found", "b")
    Pet(stack, "renamed").override_logical_id("other")


def references_across_stacks_of_both_kinds(app):
    value = "start"
    kinds = [TerraformStack, stock.TerraformStack, stock.TerraformStack, TerraformStack, TerraformStack]
    for position, cls in enumerate(kinds):
        stack = _stack(app, f"stack{position}", cls)
        if position % 2:
            (GcsBackend if position == 1 else stock.GcsBackend)(stack, bucket="b", prefix=str(position))
        pet = Pet(stack, "pet", prefix=value)
        value = f"{pet.id}-{DataResource(stack, 'data', input={'v': value}).id}"
    last = app.node.find_child("stack4")
    stock.TerraformStack(app, "after").add_dependency(last)
    TerraformStack(app, "also-after").add_dependency(app.node.find_child("stack1"))


def ours_in_a_stock_stack(app):
    stack = _stack(app, cls=stock.TerraformStack)
    stack.add_override("terraform.required_version", ">= 1")
    second = _one_of_each(Construct(stack, "group"))
    return [TerraformStack.of(second) is stack, TerraformStack.is_stack(stack), second.cdktf_stack is stack]


def ours_under_a_stock_app(app):
    own = stock.App(outdir=f"{app.outdir}.stock", stack_traces=False)
    value = "start"
    for name, cls in (("ours", TerraformStack), ("theirs", stock.TerraformStack), ("last", TerraformStack)):
        stack = _stack(own, name, cls)
        Pet(stack, "pet", prefix=value)
        value = _one_of_each(stack).id
        if name == "ours":
            GcsBackend(stack, bucket="b")
            Aspects.of(stack).add(library.Policy())
    own.synth()


def testing_classes_of_both_kinds(app):
    observed = []
    for testing in (Testing, stock.Testing):
        for maker in (Testing, stock.Testing):
            for cls in (TerraformStack, stock.TerraformStack):
                stack = _stack(maker.app(), cls=cls)
                Pet(stack, "pet", prefix=_one_of_each(stack).id)
                observed.append(json.loads(testing.synth(stack)))
    return observed


def a_javascript_construct(app):
    stack = _stack(app)
    first = DataResource(stack, "first")
    far = DataResource(TerraformStack(app, "far"), "far")
    service = library.Service(stack, "service", first, RandomProvider(stack, "other", alias="other"), far.id)
    DataResource(service, "added", input={"id": service.result})
    service.node.default_child.add_override("escaped", first.id)
    return [child.node.id for child in service.node.children]


def a_javascript_aspect(app):
    stack = _stack(app)
    GcsBackend(stack, bucket="b")
    Pet(stack, "pet", prefix=_one_of_each(Construct(stack, "group")).id)
    TerraformResource(stack, "raw", terraform_resource_type="raw")
    policy = library.Policy()
    Aspects.of(stack).add(policy)
    return lambda: policy.result


def an_aspect_that_a_javascript_construct_adds(app):
    stack = _stack(app)
    GcsBackend(stack, bucket="b")
    DataResource(stack, "counted", input={"children": library.Guarded(stack, "guarded").result})
    _one_of_each(stack)


def a_javascript_stack(app):
    _one_of_each(_stack(app, cls=library.ModuleStack))


def python_aspects_of_both_kinds(app):
    visits = []

    @jsii.implements(IAspect)
    class Ours:
        def visit(self, node):
            if isinstance(node, Pet):
                node.prefix = f"ours-{node.prefix_input}"
            elif isinstance(node, TerraformResource):
                node.add_override("ours", True)

    @jsii.implements(stock.IAspect)
    class Theirs:
        def visit(self, node):
            kinds = (
                stock.TerraformResource,
                stock.TerraformOutput,
                stock.TerraformStack,
                stock.TerraformModule,
            )
            visits.append([node.node.path, *(isinstance(node, kind) for kind in kinds)])
            if isinstance(node, Pet):
                node.prefix = f"theirs-{node.prefix_input}"
            elif isinstance(node, stock.TerraformResource):
                node.lifecycle = stock.TerraformResourceLifecycle(create_before_destroy=True)

    stack = _stack(app)
    GcsBackend(stack, bucket="b")
    Pet(stack, "pet", prefix="p")
    _one_of_each(stack)
    stock.Aspects.of(stack).add(Theirs())
    Aspects.of(stack).add(Ours())
    return visits


def stock_helpers_in_our_stack(app):
    stack = _stack(app)
    stock.S3Backend(stack, bucket="b", key="k")
    first = DataResource(stack, "first")
    state = stock.DataTerraformRemoteStateGcs(stack, "state", bucket="b")
    variable, local = stock.TerraformVariable(stack, "v"), stock.TerraformLocal(stack, "l", first.id)
    module = stock.TerraformHclModule(
        stack, "m", source="a/b/c", variables={"a": first.id}, depends_on=[first]
    )
    asset = stock.TerraformAsset(stack, "asset", path="cdktf.json")
    stock.Annotations.of(first).add_info("From the core.")
    values = [state.get_string("a"), variable.value, local.as_string, module.get_list("b"), asset.path]
    DataResource(stack, "last", input={"all": values}, depends_on=[module])
    TerraformOutput(TerraformStack(app, "reader"), "read", value=[first.id, local.as_string])
    return [stock.TerraformStack.of(first) is stack, stock.App.of(first) is app, isinstance(app, stock.App)]
