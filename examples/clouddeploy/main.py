"""A Cloud Deploy pipeline that takes a service through dev, staging and prod on GKE."""

from cloudres_cdktf import App, Construct, TerraformOutput, TerraformStack, TerraformVariable
from cloudres_cdktf.providers.google.clouddeploy_automation import ClouddeployAutomation
from cloudres_cdktf.providers.google.clouddeploy_delivery_pipeline import (
    ClouddeployDeliveryPipeline,
    ClouddeployDeliveryPipelineSerialPipelineStages,
)
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget, ClouddeployTargetGke
from cloudres_cdktf.providers.google.clouddeploy_target_iam_member import ClouddeployTargetIamMember
from cloudres_cdktf.providers.google.provider import GoogleProvider


class DeliveryStack(TerraformStack):
    def __init__(self, scope: Construct, id: str, *, service: str, region: str) -> None:
        super().__init__(scope, id)

        project = TerraformVariable(
            self, "project", type="string", description="The project that has the clusters."
        ).string_value
        approvers = TerraformVariable(
            self, "approvers", type="string", description="The address of the group that approves prod."
        ).string_value
        location = f"projects/{project}/locations/{region}"
        deployer = f"deployer@{project}.iam.gserviceaccount.com"

        GoogleProvider(self, "google", project=project, region=region, default_labels={"part-of": service})

        def target(environment: str, *, require_approval: bool = False) -> ClouddeployTarget:
            # A block is a struct, as `gke` is here, or a dict. Both are checked.
            return ClouddeployTarget(
                self,
                environment,
                name=f"{service}-{environment}",
                location=region,
                labels={"environment": environment},
                require_approval=require_approval,
                gke=ClouddeployTargetGke(cluster=f"{location}/clusters/{environment}"),
                execution_configs=[{"usages": ["RENDER", "DEPLOY", "VERIFY"], "service_account": deployer}],
            )

        dev = target("dev")
        staging = target("staging")
        prod = target("prod", require_approval=True)

        # The prod target is older than this program, so the first apply adopts it.
        prod.import_from(f"{location}/targets/{service}-prod")

        ClouddeployTargetIamMember(
            self,
            "prod_approvers",
            name=prod.name,
            location=prod.location,
            role="roles/clouddeploy.approver",
            member=f"group:{approvers}",
        )

        Stage = ClouddeployDeliveryPipelineSerialPipelineStages
        stages = [
            Stage(target_id=dev.name, profiles=["dev"]),
            Stage(target_id=staging.name, profiles=["staging"], strategy={"standard": {"verify": True}}),
            Stage(
                target_id=prod.name,
                profiles=["prod"],
                strategy={
                    "canary": {
                        "canary_deployment": {"percentages": [10, 50], "verify": True},
                        "runtime_config": {
                            "kubernetes": {"service_networking": {"service": service, "deployment": service}}
                        },
                    }
                },
            ),
        ]
        pipeline = ClouddeployDeliveryPipeline(
            self, "pipeline", name=service, location=region, serial_pipeline={"stages": stages}
        )

        ClouddeployAutomation(
            self,
            "promote_to_staging",
            name="promote-to-staging",
            location=region,
            delivery_pipeline=pipeline.name,
            service_account=deployer,
            selector={"targets": [{"id": dev.name}]},
            rules=[{"promote_release_rule": {"id": "after-ten-minutes", "wait": "600s"}}],
        )

        TerraformOutput(self, "pipeline_id", value=pipeline.id)
        TerraformOutput(self, "target_ids", value={"dev": dev.id, "staging": staging.id, "prod": prod.id})
        TerraformOutput(self, "prod_cluster", value=prod.gke.cluster)


if __name__ == "__main__":
    app = App()
    DeliveryStack(app, "delivery", service="checkout", region="europe-west1")
    app.synth()
