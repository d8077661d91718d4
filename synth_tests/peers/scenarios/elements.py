"""Elements without bindings, their meta-arguments, and overrides."""

import cdktf
from cdktf import (
    DataResource,
    TerraformDataSource,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformOutput,
    TerraformProvider,
    TerraformResource,
    TerraformStack,
    TerraformVariable,
    VariableType,
)
from constructs import Construct

ACME = {"provider_name": "acme", "provider_version": "1.2.3", "provider_version_constraint": "~> 1.2"}


class Acme(TerraformProvider):
    def __init__(self, scope, id, alias=None):
        super().__init__(
            scope,
            id,
            terraform_resource_type="acme",
            terraform_generator_metadata=cdktf.TerraformProviderGeneratorMetadata(**ACME),
            terraform_provider_source="example/acme",
        )
        self._alias = alias

    @property
    def alias(self):
        return self._alias

    def _synthesize_attributes(self):
        return {"region": "north", **({"alias": self._alias} if self._alias else {})}


class Widget(TerraformResource):
    def __init__(self, scope, id, size=1, **meta):
        super().__init__(
            scope, id, terraform_resource_type="acme_widget", terraform_generator_metadata=ACME, **meta
        )
        self.size = size

    def _synthesize_attributes(self):
        return {"size": self.size, "nested": {"keptAsIs": [1, "a", True]}}


def _raw(scope, id, **meta):
    return TerraformResource(scope, id, terraform_resource_type="raw_thing", **meta)


def raw_resources_and_data_sources(app):
    stack = TerraformStack(app, "main")
    resource = _raw(stack, "bare")
    source = TerraformDataSource(
        stack, "source", terraform_resource_type="raw", count=2, depends_on=[resource]
    )
    source.add_override("name", resource.get_string_attribute("name"))
    single = TerraformDataSource(stack, "single", terraform_resource_type="raw")
    kinds = ["string", "number", "boolean", "list", "number_list", "string_map", "number_map", "any_map"]
    for element in (resource, single):
        values = {kind: getattr(element, f"get_{kind}_attribute")("a") for kind in kinds}
        values["any"] = element.interpolation_for_attribute("b[0].c")
        TerraformOutput(stack, f"of {element.node.id}", value=values)
    return [resource.terraform_resource_type, TerraformResource.is_terraform_resource(source)]


def subclasses_of_the_core(app):
    class Check(cdktf.TerraformElement):
        def to_terraform(self):
            return {"check": {"own": {"assert": [{"condition": widget.fqn, "error_message": "no"}]}}}

    class Network(cdktf.TerraformModule):
        def _synthesize_attributes(self):
            return {"cidr": "10.0.0.0/8"}

    class Amended(TerraformStack):
        def to_terraform(self):
            return {**super().to_terraform(), "locals": {"amended": True}}

    stack = TerraformStack(app, "main")
    Acme(stack, "acme")
    other = Acme(stack, "other", alias="other")
    widget = Widget(stack, "widget", provider=other)
    widget.size = 5
    Widget(stack, "second", size=widget.get_number_attribute("size"))
    Check(stack, "check")
    TerraformOutput(stack, "out", value=Network(stack, "net", source="a/b/c", version="1.0").get_string("id"))
    DataResource(Amended(app, "amended"), "thing")
    return [provider.node.id for provider in stack.all_providers()]


def modules(app):
    stack = TerraformStack(app, "main")
    default, other = Acme(stack, "acme"), Acme(stack, "other", alias="other")
    first = TerraformHclModule(
        stack,
        "first",
        source="a/b/c",
        version="~> 1.0",
        variables={"camelCase": {"innerKey": [1, 2]}, "snake_case": "x", "flag": False},
        providers=[default, cdktf.TerraformModuleProvider(module_alias="west", provider=other)],
    )
    first.set("later", 3)
    each = TerraformIterator.from_list(["a", "b"])
    second = TerraformHclModule(
        stack,
        "second",
        source="git::https://example.com/m.git?ref=v1",
        for_each=each,
        depends_on=[first],
        variables={"name": each.value, "n": first.get_number("n"), "l": first.get_list("l")},
    )
    second.add_provider(other)
    TerraformOutput(stack, "out", value=[first.get("a"), first.get_boolean("b"), first.fqn])


def meta_arguments(app):
    stack = TerraformStack(app, "main")
    first = DataResource(stack, "first")
    condition = {"condition": f"${{{first.id} != null}}", "error_message": "It has no id."}
    lifecycle = cdktf.TerraformResourceLifecycle(
        create_before_destroy=True,
        prevent_destroy=False,
        ignore_changes=["input", 'tags["a"]'],
        replace_triggered_by=[first],
        precondition=[cdktf.Precondition(**condition)],
        postcondition=[cdktf.Postcondition(**condition)],
    )
    for name, make in (("raw", _raw), ("bound", DataResource)):
        make(stack, f"{name} lifecycle", lifecycle=lifecycle, depends_on=[first])
        make(stack, f"{name} dict", lifecycle={"ignore_changes": "all"})
        make(stack, f"{name} zero", count=0)
        make(stack, f"{name} count", count=cdktf.TerraformCount.of(first.get_number_attribute("output")))
        make(stack, f"{name} map", for_each=TerraformIterator.from_map({"a": 1, "b": 2}))
        later = make(stack, f"{name} later")
        later.count, later.depends_on = 2, [first.fqn]
        later.lifecycle = cdktf.TerraformResourceLifecycle(prevent_destroy=True)


def provisioners_and_connections(app):
    stack = TerraformStack(app, "main")
    host = cdktf.TerraformSelf.get_string("id")
    ssh = cdktf.SSHProvisionerConnection(type="ssh", host=host, port=22, private_key="k", bastion_host="b")
    winrm = cdktf.WinrmProvisionerConnection(type="winrm", host="h", use_ntlm=True, script_path="p")
    provisioners = [
        cdktf.FileProvisioner(type="file", destination="/d", content=f"id {host}", connection=winrm),
        cdktf.LocalExecProvisioner(
            type="local-exec",
            command="run",
            environment={"name": "x"},
            interpreter=["sh", "-c"],
            when="destroy",
            working_dir="/w",
        ),
        cdktf.RemoteExecProvisioner(type="remote-exec", inline=["a", "b"]),
    ]
    for name, make in (("raw", _raw), ("bound", DataResource)):
        make(stack, name, connection=ssh, provisioners=provisioners)
        later = make(stack, f"{name} later")
        later.connection, later.provisioners = winrm, provisioners[2:]


def variables_locals_and_outputs(app):
    stack = TerraformStack(app, "main")
    shape = VariableType.object({"a": VariableType.tuple("string", VariableType.set(VariableType.NUMBER))})
    TerraformVariable(stack, "shape", type=VariableType.map(VariableType.list(shape)), nullable=False)
    port = TerraformVariable(stack, "port", type="number", default=0, description="A port", sensitive=True)
    port.add_validation(condition=cdktf.Op.gt(port.number_value, 1), error_message="Too low.")
    local = TerraformLocal(stack, "local", {"a": [1.5, port.number_value]})
    local.expression = {"b": [True, port.number_value]}
    resource = DataResource(stack, "resource")
    for scope in (stack, Construct(Construct(stack, "outer"), "inner")):
        TerraformOutput(scope, "plain", value=local.as_any_map, description="Text", depends_on=[resource])
        TerraformOutput(scope, "secret", value=resource, sensitive=True)
        later = TerraformOutput(scope, "later", value=False)
        later.value, later.sensitive, later.description = "", False, "Set later"


def overrides_on_elements(app):
    stack = TerraformStack(app, "main")
    other = DataResource(stack, "other")
    elements = [
        DataResource(stack, "bound", input={"kept": 1, "gone": 2, "list": [1, 2], "map": {"a": 1}}),
        _raw(stack, "raw", lifecycle={"prevent_destroy": True}),
        TerraformDataSource(stack, "source", terraform_resource_type="raw"),
        TerraformHclModule(stack, "module", source="a/b/c", variables={"input": {"gone": 1}}),
        TerraformVariable(stack, "variable", default="x"),
        TerraformOutput(stack, "output", value="x"),
        Acme(stack, "acme"),
    ]
    for element in elements:
        element.add_override("input.gone", None)
        element.add_override("input.list", [3])
        element.add_override("input.map", {"b": 2})
        element.add_override("deep.er.still", other.id)
        element.add_override("deep.er.camelCase", {"innerKey": [{"a": False}]})
        element.add_override("replaced", 1)
        element.add_override("replaced.by", "a map")
        element.add_override("lifecycle.ignore_changes", ["input"])
        element.add_override("empty", {})
        element.add_override("zero", 0)
        element.add_override("items.0.name", "first")


def overrides_of_meta_arguments(app):
    stack = TerraformStack(app, "main")
    other = DataResource(stack, "other")
    for name, make in (("raw", _raw), ("bound", DataResource)):
        make(stack, f"{name} count", count=1).add_override("count", "${var.n}")
        make(stack, f"{name} depends", depends_on=[other]).add_override("depends_on", ["module.m"])
        make(stack, f"{name} provider").add_override("provider", "acme.other")
        make(stack, f"{name} comment").add_override("//.note", "A comment")


def overrides_on_stacks_and_backends(app):
    stack = TerraformStack(app, "main")
    backend = cdktf.S3Backend(stack, bucket="b", key="k", region="r", endpoints={"s3": "http://s3"})
    backend.add_override("key", "other")
    backend.add_override("endpoints.sts", "http://sts")
    resource = DataResource(stack, "thing", input={"a": 1, "b": 2})
    stack.add_override("terraform.required_version", ">= 1.5")
    stack.add_override("terraform.backend.s3.profile", "p")
    stack.add_override("resource.terraform_data.thing.input.a", resource.output)
    stack.add_override("resource.terraform_data.thing.input.b", None)
    stack.add_override("locals", {"added": [1]})
    stack.add_override("moved", [{"from": "a.b", "to": "a.c"}])

    replaced = TerraformStack(app, "replaced")
    replaced.add_override("terraform.backend", {"local": None, "gcs": {"bucket": "b"}})
    cloud = cdktf.CloudBackend(
        TerraformStack(app, "cloud"), organization="org", workspaces=cdktf.NamedCloudWorkspace("w")
    )
    cloud.add_override("workspaces.project", "p")
