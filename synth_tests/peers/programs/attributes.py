"""Each attribute of a target: keyword, getter, setter, input and reset."""

from cdktf import App, Fn, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable, Token
from cdktf_cdktf_provider_google.clouddeploy_target import ClouddeployTarget, ClouddeployTargetConfig
from cdktf_cdktf_provider_google.provider import GoogleProvider

OPTIONAL = {
    "annotations": {"Owner/Team": "équipe", "camelCase": "kept"},
    "deploy_parameters": {"replicas": "3"},
    "description": 'a "quoted" back\\slash\nand a second line',
    "id": "projects/p/locations/us-east1/targets/all",
    "labels": {"my-team": "a", "snake_case": ""},
    "project": "p",
    "require_approval": False,
}
VALUES = {**OPTIONAL, "name": "all", "location": "us-east1"}

app = App()
stack = TerraformStack(app, "attributes")
GoogleProvider(stack, "google")

given = ClouddeployTarget(stack, "given", **VALUES)
assigned = ClouddeployTarget(stack, "assigned", name="before", location="before")
emptied = ClouddeployTarget(stack, "emptied", **VALUES)
copied = ClouddeployTarget(stack, "copied", **{name: getattr(given, name) for name in VALUES})
for name, value in VALUES.items():
    setattr(assigned, name, value)
    assert getattr(assigned, f"{name}_input") == getattr(given, f"{name}_input") == value
    TerraformOutput(stack, f"get_{name}", value=getattr(given, name))
for name in OPTIONAL:
    getattr(emptied, f"reset_{name}")()
    assert getattr(emptied, f"{name}_input") is None
for resource in (given, assigned, copied):
    resource.reset_id()  # The schema has it as optional, but the provider refuses a value.

for name in ("create_time", "etag", "target_id", "uid", "update_time"):
    TerraformOutput(stack, name, value=getattr(given, name))
for name in ("effective_annotations", "effective_labels", "terraform_labels"):
    TerraformOutput(stack, name, value=getattr(given, name))
    TerraformOutput(stack, f"one_of_{name}", value=getattr(given, name).lookup("my-team"))

config = ClouddeployTargetConfig(name="config", location="us-east1", labels={})
ClouddeployTarget(stack, "from_config", name=config.name, location=config.location, labels=config.labels)

region = TerraformVariable(stack, "region", type="string", default="us-east1")
approve = TerraformVariable(stack, "approve", type="bool", default=True)
labels = TerraformVariable(stack, "labels", type="map(string)")
prefix = TerraformLocal(stack, "prefix", "web")
ClouddeployTarget(
    stack,
    "referring",
    name=f"{prefix.as_string}-{given.name}",
    location=region.string_value,
    require_approval=approve.boolean_value,
    labels=Token.as_string_map(labels.value),
    description=Fn.join("/", [given.uid, Fn.upper(copied.name)]),
    annotations={"raw": "${var.region}", "looked-up": Fn.lookup(given.labels, "my-team", "none")},
)

TerraformOutput(stack, "type", value=[ClouddeployTarget.TF_RESOURCE_TYPE, given.terraform_resource_type])
TerraformOutput(stack, "unique_id", value=given.friendly_unique_id)
TerraformOutput(stack, "whole", value=given.fqn)
TerraformOutput(stack, "by_name", value=given.get_string_attribute("uid"))
app.synth()
