"""Providers, aliases, data sources, every meta-argument and overrides."""

from cdktf import (
    App,
    FileProvisioner,
    LocalExecProvisioner,
    Postcondition,
    Precondition,
    SSHProvisionerConnection,
    TerraformCount,
    TerraformIterator,
    TerraformOutput,
    TerraformResourceLifecycle,
    TerraformStack,
    TerraformVariable,
    Token,
)
from cdktf_cdktf_provider_google.clouddeploy_target import ClouddeployTarget
from cdktf_cdktf_provider_google.clouddeploy_target_iam_binding import ClouddeployTargetIamBinding
from cdktf_cdktf_provider_google.clouddeploy_target_iam_policy import ClouddeployTargetIamPolicy
from cdktf_cdktf_provider_google.data_google_clouddeploy_target_iam_policy import (
    DataGoogleClouddeployTargetIamPolicy,
)
from cdktf_cdktf_provider_google.provider import GoogleProvider, GoogleProviderBatching

app = App()
stack = TerraformStack(app, "meta")
GoogleProvider(stack, "google", project="p", scopes=["a", "b"], default_labels={"team": "x"})
europe = GoogleProvider(
    stack, "europe", alias="europe", batching=[GoogleProviderBatching(enable_batching=False, send_after="3s")]
)
europe.region = "europe-west1"
europe.zone = "europe-west1-b"
europe.reset_zone()
assert (europe.region, europe.region_input, europe.zone, europe.alias) == (
    *["europe-west1"] * 2,
    None,
    "europe",
)


def target(id, name="n", **arguments):
    return ClouddeployTarget(stack, id, name=name, location="l", **arguments)


first = target("first", provider=europe)
policy = DataGoogleClouddeployTargetIamPolicy(
    stack, "policy", name=first.name, provider=europe, depends_on=[first]
)
ClouddeployTargetIamPolicy(stack, "same_policy", name="n", policy_data=policy.policy_data)
binding = ClouddeployTargetIamBinding(
    stack, "binding", name="n", role="r", members=["allUsers"], condition={"title": "t", "expression": "true"}
)
ClouddeployTargetIamBinding(stack, "same_members", name="m", role="r", members=binding.members)
target("dependent", depends_on=[first, policy])

copies = TerraformVariable(stack, "copies", type="number")
target("counted", count=2)
target("counted_by_variable", count=copies.number_value)
count = TerraformCount.of(copies.number_value)
target("indexed", name=f"n-{Token.as_string(count.index)}", count=count)

names = TerraformIterator.from_list(["a", "b"])
each_name = target("each_name", name=Token.as_string(names.value), for_each=names)
regions = TerraformIterator.from_map(
    Token.as_any_map(TerraformVariable(stack, "regions", type="map(any)").value)
)
target("each_region", name=regions.key, description=regions.get_string("description"), for_each=regions)
chained = TerraformIterator.from_resources(each_name)
target("chained", name=chained.get_string("name"), for_each=chained)

target(
    "lifecycle",
    lifecycle=TerraformResourceLifecycle(
        create_before_destroy=True,
        prevent_destroy=False,
        ignore_changes=["labels", "gke[0].cluster"],
        replace_triggered_by=["google_clouddeploy_target.first.uid"],
        precondition=[Precondition(condition="${var.copies > 0}", error_message="Too few.")],
        postcondition=[Postcondition(condition='${self.uid != ""}', error_message="No uid.")],
    ),
)
target("ignore_all", lifecycle={"ignore_changes": "all"})
target(
    "provisioned",
    connection=SSHProvisionerConnection(type="ssh", host="localhost", user="deploy", private_key="key"),
    provisioners=[
        LocalExecProvisioner(type="local-exec", command="true", working_dir="/", environment={"A_B": "c"}),
        FileProvisioner(type="file", content="text", destination="/tmp/file"),
    ],
)

late = target("assigned_later")
late.count = 3
late.provider = europe
late.depends_on = ["google_clouddeploy_target.first"]
late.lifecycle = TerraformResourceLifecycle(prevent_destroy=True)

overridden = target("overridden", labels={"kept": "a", "dropped": "b"}, gke={"cluster": "c"}, description="d")
overridden.add_override("labels.added", first.uid)
overridden.add_override("gke.internal_ip", True)
overridden.add_override("execution_configs", [{"usages": ["RENDER"]}])
overridden.add_override("description", "replaced")
overridden.override_logical_id("renamed")
TerraformOutput(stack, "renamed_uid", value=overridden.uid)
europe.add_override("request_reason", "audit")
stack.add_override("terraform.required_version", ">= 1.5")
app.synth()
