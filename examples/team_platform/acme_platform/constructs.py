"""The standard way to a team's stack, and to a service's delivery pipeline."""

from collections.abc import Sequence

from cloudres_cdktf import Construct, Fn, Tags, TerraformStack, TerraformVariable
from cloudres_cdktf.providers.google.clouddeploy_delivery_pipeline import ClouddeployDeliveryPipeline
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
from cloudres_cdktf.providers.google.clouddeploy_target_iam_policy import ClouddeployTargetIamPolicy
from cloudres_cdktf.providers.google.provider import GoogleProvider

REGION = "europe-west1"


class TeamStack(TerraformStack):
    """One team's project. All that is in it is labelled with the team and its cost center."""

    def __init__(self, scope: Construct, team: str, *, cost_center: str) -> None:
        super().__init__(scope, team)
        self.project = TerraformVariable(self, "project", type="string", default=f"acme-{team}").string_value
        GoogleProvider(self, "google", project=self.project, region=REGION)
        Tags.of(self).add("team", team)
        Tags.of(self).add("cost-center", cost_center)


class Service(Construct):
    """A pipeline through staging to prod, where a release waits for one of the approvers."""

    def __init__(self, stack: TeamStack, name: str, *, approvers: Sequence[str]) -> None:
        super().__init__(stack, name)
        Tags.of(self).add("service", name)

        def target(environment: str) -> ClouddeployTarget:
            return ClouddeployTarget(
                self,
                environment,
                name=f"{name}-{environment}",
                location=REGION,
                labels={"environment": environment},
                require_approval=environment == "prod",
                run={"location": f"projects/{stack.project}/locations/{REGION}"},
            )

        self.staging, self.prod = target("staging"), target("prod")
        self.pipeline = ClouddeployDeliveryPipeline(
            self,
            "pipeline",
            name=name,
            location=REGION,
            serial_pipeline={"stages": [{"target_id": self.staging.name}, {"target_id": self.prod.name}]},
        )

        robot = f"serviceAccount:deployer@{stack.project}.iam.gserviceaccount.com"
        bindings = [
            {"role": "roles/clouddeploy.approver", "members": approvers},
            {"role": "roles/clouddeploy.releaser", "members": [robot]},
        ]
        self.access = ClouddeployTargetIamPolicy(
            self,
            "access",
            name=self.prod.name,
            location=REGION,
            policy_data=Fn.jsonencode({"bindings": bindings}),
        )
