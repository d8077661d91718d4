"""chain.py CORE BINDINGS COUNT: a chain of Cloud Deploy targets, the same program for every contender."""

import sys
from importlib import import_module

core_name, bindings, count = sys.argv[1:]
core = import_module(core_name)
target = import_module(f"{bindings}.clouddeploy_target")
provider = import_module(f"{bindings}.provider")

app = core.App()
stack = core.TerraformStack(app, "chain")
provider.GoogleProvider(stack, "google", project="benchmark")
previous = None
for index in range(int(count)):
    cluster = f"projects/benchmark/locations/us-central1/clusters/c{index}"
    previous = target.ClouddeployTarget(
        stack,
        f"target{index}",
        name=f"target-{index}",
        location="us-central1",
        description=f"after {previous.name}" if previous else "first",
        labels={"team": "platform", "index": str(index)},
        gke=target.ClouddeployTargetGke(cluster=cluster, internal_ip=True),
        execution_configs=[
            target.ClouddeployTargetExecutionConfigs(usages=["RENDER", "DEPLOY"], execution_timeout="3600s")
        ],
        associated_entities=[
            target.ClouddeployTargetAssociatedEntities(
                entity_id="mirror",
                gke_clusters=[target.ClouddeployTargetAssociatedEntitiesGkeClusters(cluster=cluster)],
            )
        ],
        timeouts=target.ClouddeployTargetTimeouts(create="30m"),
    )
app.synth()
