"""Blocks made by an iterator."""

from cdktf import App, TerraformIterator, TerraformStack, TerraformVariable, Token
from cdktf_cdktf_provider_google.clouddeploy_target import ClouddeployTarget
from cdktf_cdktf_provider_google.provider import GoogleProvider

app = App()
stack = TerraformStack(app, "dynamic")
GoogleProvider(stack, "google")

usages = TerraformIterator.from_list(["RENDER", "DEPLOY"])
ClouddeployTarget(
    stack,
    "from_list",
    name="n",
    location="l",
    execution_configs=usages.dynamic(
        {"usages": [usages.value], "service_account": 'a "quoted" name', "verbose": True}
    ),
)

pools = TerraformVariable(
    stack, "pools", type="map(any)", default={"a": {"pool": "one"}, "b": {"pool": "two"}}
)
pool = TerraformIterator.from_map(Token.as_any_map(pools.value))
ClouddeployTarget(stack, "from_map", name="n", location="l").put_execution_configs(
    pool.dynamic(
        {"usages": ["RENDER"], "worker_pool": pool.get_string("pool"), "artifact_storage": f"gs://{pool.key}"}
    )
)

names = TerraformVariable(stack, "clusters", type="list(string)", default=["x", "y"])
cluster = TerraformIterator.from_list(names.list_value)
ClouddeployTarget(
    stack,
    "with_inner_blocks",
    name="n",
    location="l",
    associated_entities=cluster.dynamic(
        {"entity_id": cluster.value, "gke_clusters": [{"cluster": Token.as_string(cluster.value)}]}
    ),
)
app.synth()
