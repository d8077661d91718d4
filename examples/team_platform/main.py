"""Two product teams ship through Cloud Deploy, with the library and the rules of their platform team.

`acme_platform` is what the platform team would publish as a package. Run `pytest` here for its tests.
"""

from acme_platform import Service, TeamStack, govern, prod_needs_approval

from cloudres_cdktf import App, Policies, Tags, TerraformOutput


def build(app: App) -> tuple[TeamStack, TeamStack]:
    govern(app)

    payments = TeamStack(app, "payments", cost_center="1200")
    checkout = Service(payments, "checkout", approvers=["group:payments-leads@example.com"])
    Tags.of(checkout.prod).add("compliance", "pci")
    TerraformOutput(payments, "checkout_pipeline", value=checkout.pipeline.id)

    web = TeamStack(app, "web", cost_center="3400")
    Service(web, "storefront", approvers=["group:web-leads@example.com"])

    status = Service(web, "status", approvers=["group:on-call@example.com"])
    Tags.of(status).add("cost-center", "9000")  # Operations pays for this one.
    status.prod.require_approval = False
    Policies.of(status).waive(prod_needs_approval, reason="During an outage it must ship at once.")

    return payments, web


if __name__ == "__main__":
    app = App()
    build(app)
    app.synth()
