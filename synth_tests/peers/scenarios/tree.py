"""The construct tree, aspects, annotations, the manifest, tokens and `Testing`."""

import jsii
from cdktf import (
    Annotations,
    App,
    Aspects,
    DataResource,
    IAnyProducer,
    IAspect,
    IListProducer,
    INumberProducer,
    IStringProducer,
    Lazy,
    TerraformElement,
    TerraformLocal,
    TerraformOutput,
    TerraformStack,
    Testing,
    Token,
)
from constructs import Construct


@jsii.implements(IAspect)
class Recorder:
    def __init__(self, name, visits):
        self.name, self.visits = name, visits

    def visit(self, node):
        self.visits.append(f"{self.name} {node.node.path}")
        if isinstance(node, DataResource):
            node.add_override(f"input.{self.name}", len(self.visits))


def _producer(interface, produce):
    @jsii.implements(interface)
    class Producer:
        def produce(self, context):
            return produce()

    return Producer()


def _paths(constructs):
    return [construct.node.path for construct in constructs]


def the_node_api(app):
    app.node.set_context("region", "north")
    stack = TerraformStack(app, "main")
    stack.node.set_context("size", {"a": [1]})
    group = Construct(stack, "group")
    ids = ["b", "10", "Resource", "2", "a/b"]
    children = [DataResource(group, id) for id in ids]
    removed = [group.node.try_remove_child("b"), group.node.try_remove_child("b")]
    leaf = children[-1].node
    group.node.add_metadata("note", {"a": 1})
    return {
        "removed": removed,
        "children": _paths(group.node.children),
        "all": _paths(stack.node.find_all()),
        "default": group.node.default_child.node.id,
        "found": [group.node.find_child("a/b").node.id, group.node.try_find_child("none")],
        "leaf": [leaf.id, leaf.path, leaf.addr, leaf.scope is group, leaf.root is app, leaf.locked],
        "scopes": _paths(leaf.scopes),
        "context": [leaf.get_context("region"), leaf.try_get_context("size"), leaf.try_get_context("none")],
        "metadata": [[entry.type, entry.data] for entry in group.node.metadata],
        "owners": [TerraformStack.of(children[1]) is stack, App.of(group) is app, group.to_string()],
        "kinds": [
            [test(each) for each in (app, stack, group, children[1])]
            for test in (
                App.is_app,
                TerraformStack.is_stack,
                Construct.is_construct,
                TerraformElement.is_terraform_element,
            )
        ],
    }


def context_values(app):
    given = {"size": 2.0, "ratio": 0.5, "none": None, "list": [None, {"a": 1.0}]}
    app.node.set_context("settings", given)
    given["later"] = app.node.get_context("settings")["changed"] = True
    return str(TerraformStack(app, "main").node.try_get_context("settings"))


def the_order_of_aspects(app):
    visits = []
    stack = TerraformStack(app, "main")
    group = Construct(stack, "group")
    DataResource(group, "inner")
    DataResource(stack, "outer")
    for scope, name in ((group, "third"), (stack, "first"), (stack, "second")):
        Aspects.of(scope).add(Recorder(name, visits))
    return visits


def annotations_and_stack_order(app):
    first, second = TerraformStack(app, "first"), TerraformStack(Construct(app, "stage"), "second")
    last = TerraformStack(app, "a-last")
    last.add_dependency(second)
    last.add_dependency(first)
    last.add_dependency(first)
    second.add_dependency(first)
    resource = DataResource(Construct(first, "group"), "thing")
    Annotations.of(resource).add_warning("Mind the größe.")
    Annotations.of(resource).add_info("Two\nlines")
    Annotations.of(first).add_info("On the stack")
    return [_paths(last.dependencies), last.depends_on(first), first.depends_on(last)]


def lazy_values(app):
    stack, other = TerraformStack(app, "main"), TerraformStack(app, "other")
    names = []
    far = DataResource(other, "far")
    text = Lazy.string_value(_producer(IStringProducer, lambda: "-".join(names)))
    values = {
        "text": text,
        "within": f"<{text}>",
        "number": Lazy.number_value(_producer(INumberProducer, lambda: len(names))),
        "list": Lazy.list_value(_producer(IListProducer, lambda: names)),
        "any": Lazy.any_value(_producer(IAnyProducer, lambda: {"names": names, "far": far.id})),
        "nested": Lazy.string_value(_producer(IStringProducer, lambda: f"[{text}]")),
        "empty": Lazy.list_value(_producer(IListProducer, list)),
    }
    DataResource(stack, "values", input=values)
    absent = DataResource(stack, "absent")
    absent.add_override("list", Lazy.list_value(_producer(IListProducer, list), omit_empty=True))
    absent.add_override("text", Lazy.string_value(_producer(IStringProducer, lambda: None)))
    absent.add_override("any", Lazy.any_value(_producer(IAnyProducer, list), omit_empty_array=True))
    names += ["a", DataResource(stack, "late").id]


def tokens(app):
    stack = TerraformStack(app, "main")
    value = TerraformLocal(stack, "value", 1).expression
    kinds = ["string", "number", "list", "number_list", "string_map", "any_map", "any"]
    casts = {kind: getattr(Token, f"as_{kind}")(value) for kind in kinds}
    constants = [Token.as_string("a"), Token.as_number(1), Token.as_list(["a"]), Token.as_string(5)]
    DataResource(stack, "casts", input={**casts, "text": f"{casts['string']}:{casts['number']}"})
    DataResource(stack, "constants", input={"all": constants, "null": Token.null_value()})
    return [Token.is_unresolved(each) for each in (*casts.values(), "a", 1, ["a"], f"a{casts['string']}")]


def the_testing_class(app):
    stack = TerraformStack(Testing.app(), "test")
    resource = DataResource(Construct(stack, "group"), "thing", input={"a": [1, 2], "b": "x"})
    TerraformOutput(stack, "id", value=resource.id)
    DataResource(stack, "empty")
    DataResource(stack, "hollow", input={"list": [], "text": "{}", "more": [{}, [], "é"]})
    tree = Testing.render_construct_tree(stack)
    text = Testing.synth(stack)
    return [
        text,
        tree,
        Testing.to_have_resource(text, "terraform_data"),
        Testing.to_have_resource(text, "other"),
        Testing.to_have_data_source(text, "terraform_data"),
        Testing.to_have_provider(text, "random"),
        *(
            Testing.to_have_resource_with_properties(text, "terraform_data", {"input": expected})
            for expected in ({"a": [1, 2], "b": "x"}, {"b": "x"}, {"a": [1]}, {"b": "y"})
        ),
    ]
