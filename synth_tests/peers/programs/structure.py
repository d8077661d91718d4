"""Nested constructs, subclasses, aspects and references between stacks."""

import jsii
from cdktf import App, Aspects, IAspect, LocalBackend, TerraformOutput, TerraformResource, TerraformStack
from cdktf_cdktf_provider_google.clouddeploy_delivery_pipeline import (
    ClouddeployDeliveryPipeline,
    ClouddeployDeliveryPipelineSerialPipeline,
    ClouddeployDeliveryPipelineSerialPipelineStages,
)
from cdktf_cdktf_provider_google.clouddeploy_target import ClouddeployTarget
from cdktf_cdktf_provider_google.provider import GoogleProvider
from constructs import Construct


class RunTarget(ClouddeployTarget):
    def __init__(self, scope, id, *, region):
        super().__init__(
            scope, id, name="run", location=region, labels={"own": "1"}, run={"location": region}
        )


class Environment(Construct):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        self.target = RunTarget(self, "target", region="us-east1")
        RunTarget(Construct(self, "Default"), "with spaces & signs", region="us-west1")
        TerraformOutput(self, "uid", value=self.target.uid)


@jsii.implements(IAspect)
class AddLabel:
    def visit(self, node):
        if isinstance(node, ClouddeployTarget):
            assert TerraformResource.is_terraform_resource(node)
            node.labels = {**node.labels_input, "path": node.node.path}


app = App()
targets = TerraformStack(app, "targets")
GoogleProvider(targets, "google")
LocalBackend(targets, path="../targets.tfstate")
dev, prod = Environment(targets, "dev"), Environment(targets, "prod-2")
Aspects.of(targets).add(AddLabel())

delivery = TerraformStack(app, "delivery")
GoogleProvider(delivery, "google")
pipeline = ClouddeployDeliveryPipeline(
    delivery,
    "pipeline",
    name=f"to-{prod.target.name}",
    location=dev.target.run.location,
    labels=dev.target.labels,
    suspended=prod.target.require_approval,
    serial_pipeline=ClouddeployDeliveryPipelineSerialPipeline(
        stages=[
            ClouddeployDeliveryPipelineSerialPipelineStages(
                target_id=environment.target.name, profiles=environment.target.multi_target.target_ids
            )
            for environment in (dev, prod)
        ]
    ),
)
condition = pipeline.condition.get(0)
TerraformOutput(delivery, "ready", value=condition.pipeline_ready_condition.get(0).status)
TerraformOutput(delivery, "missing", value=condition.targets_present_condition.get(0).missing_targets)
canary = pipeline.serial_pipeline.stages.get(0).strategy.canary
TerraformOutput(delivery, "percentages", value=canary.canary_deployment.percentages)
TerraformOutput(delivery, "percentage", value=canary.custom_canary_deployment.phase_configs.get(0).percentage)
app.synth()
