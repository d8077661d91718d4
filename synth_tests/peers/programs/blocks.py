"""Each block of a target: structs, dicts, put, reset, output references and lists."""

from cdktf import App, ComplexList, ComplexObject, TerraformOutput, TerraformStack
from cdktf_cdktf_provider_google import clouddeploy_target as module
from cdktf_cdktf_provider_google.provider import GoogleProvider

# The struct, its required fields and its optional fields.
SINGLE = {
    "anthos_cluster": (module.ClouddeployTargetAnthosCluster, {}, {"membership": "m"}),
    "custom_target": (module.ClouddeployTargetCustomTarget, {"custom_target_type": "t"}, {}),
    "gke": (module.ClouddeployTargetGke, {}, {"cluster": "c", "internal_ip": True, "proxy_url": "p"}),
    "multi_target": (module.ClouddeployTargetMultiTarget, {"target_ids": ["a", "b"]}, {}),
    "run": (module.ClouddeployTargetRun, {"location": "l"}, {}),
    "timeouts": (module.ClouddeployTargetTimeouts, {}, {"create": "1m", "delete": "2m", "update": "3m"}),
}
EXECUTION = {
    "usages": ["RENDER"],
    "artifact_storage": "gs://bucket",
    "execution_timeout": "600s",
    "service_account": "robot",
    "verbose": True,
    "worker_pool": "pool",
}

app = App()
stack = TerraformStack(app, "blocks")
GoogleProvider(stack, "google")


def target(id, **blocks):
    return module.ClouddeployTarget(stack, id, name="n", location="l", **blocks)


for block, (struct, required, optional) in SINGLE.items():
    fields = {**required, **optional}
    given = target(f"{block}_struct", **{block: struct(**fields)})
    target(f"{block}_dict", **{block: fields})
    target(f"{block}_least", **{block: struct(**required)})
    getattr(target(f"{block}_put"), f"put_{block}")(**fields)
    getattr(target(f"{block}_internal"), block).internal_value = struct(**fields)

    removed = target(f"{block}_reset", **{block: fields})
    getattr(removed, f"reset_{block}")()
    assert getattr(removed, f"{block}_input") is None

    reference = getattr(given, block)
    assert isinstance(reference, ComplexObject)
    assert isinstance(reference, getattr(module, f"{struct.__name__}OutputReference"))
    assigned = getattr(target(f"{block}_assigned"), block)
    emptied = getattr(target(f"{block}_emptied", **{block: fields}), block)
    for name, value in fields.items():
        setattr(assigned, name, value)
        assert getattr(reference, f"{name}_input") == value
        TerraformOutput(stack, f"{block}_{name}", value=getattr(reference, name))
    for name in optional:
        getattr(emptied, f"reset_{name}")()
    target(f"{block}_fields_copied", **{block: struct(**{name: getattr(reference, name) for name in fields})})
    if block != "timeouts":  # CDKTF gives that one back as an opaque object.
        assert getattr(given, f"{block}_input") == reference.internal_value == struct(**fields)

entities = [
    module.ClouddeployTargetAssociatedEntities(
        entity_id="first",
        anthos_clusters=[module.ClouddeployTargetAssociatedEntitiesAnthosClusters(membership="m")],
        gke_clusters=[
            module.ClouddeployTargetAssociatedEntitiesGkeClusters(cluster="a", internal_ip=False),
            module.ClouddeployTargetAssociatedEntitiesGkeClusters(cluster="b", proxy_url="p"),
        ],
    ),
    module.ClouddeployTargetAssociatedEntities(entity_id="second"),
]
executions = [
    module.ClouddeployTargetExecutionConfigs(**EXECUTION),
    module.ClouddeployTargetExecutionConfigs(usages=["DEPLOY"]),
]
lists = target("lists", associated_entities=entities, execution_configs=executions)
target("empty_lists", associated_entities=[], execution_configs=[])
target(
    "camel_case_dicts",
    associated_entities=[{"entityId": "e", "gkeClusters": [{"cluster": "c", "internalIp": True}]}],
    execution_configs=[{"usages": ["RENDER"], "serviceAccount": "robot"}],
)

put = target("lists_put")
put.put_associated_entities(entities)
put.put_execution_configs(value=executions)
assert len(put.associated_entities_input) == len(put.execution_configs.internal_value) == 2
target("lists_internal").execution_configs.internal_value = executions

removed = target("lists_reset", associated_entities=entities, execution_configs=executions)
removed.reset_associated_entities()
removed.reset_execution_configs()
assert removed.associated_entities_input is removed.execution_configs_input is None

entity = lists.associated_entities.get(0)
for found, name in [
    (lists.execution_configs, "ExecutionConfigs"),
    (lists.associated_entities, "AssociatedEntities"),
    (entity.anthos_clusters, "AssociatedEntitiesAnthosClusters"),
    (entity.gke_clusters, "AssociatedEntitiesGkeClusters"),
]:
    assert isinstance(found, ComplexList)
    assert isinstance(found, getattr(module, f"ClouddeployTarget{name}List"))
    assert isinstance(found.get(0), getattr(module, f"ClouddeployTarget{name}OutputReference"))
    TerraformOutput(stack, f"all_{name}", value=found)
    TerraformOutput(stack, f"first_{name}", value=found.get(0))
for name in EXECUTION:
    TerraformOutput(stack, f"execution_{name}", value=getattr(lists.execution_configs.get(1), name))
for name in ("cluster", "internal_ip", "proxy_url"):
    TerraformOutput(stack, f"entity_{name}", value=getattr(entity.gke_clusters.get(1), name))
TerraformOutput(stack, "entity_id", value=entity.entity_id)
TerraformOutput(stack, "entity_membership", value=entity.anthos_clusters.get(0).membership)
TerraformOutput(stack, "whole_block", value=lists.gke)
app.synth()
