"""These need neither Terraform nor credentials. CLOUDRES_UPDATE_SNAPSHOTS=1 renews the snapshot."""

from pathlib import Path

import pytest
from acme_platform import Service, TeamStack, govern, only_groups_and_robots, prod_needs_approval
from main import build

from cloudres_cdktf import App, TerraformVariable
from cloudres_cdktf.testing import assert_violates, containing, synthesize, violations


@pytest.fixture
def app(tmp_path):
    return App(outdir=tmp_path)


@pytest.fixture
def team(app):
    govern(app)
    return TeamStack(app, "test", cost_center="1")


def test_the_teams_meet_the_rules_with_one_known_exception(app):
    build(app)
    assert violations(app) == []
    assert [found.path for found in violations(app, waived=True)] == ["web/status/prod"]


def test_payments_changes_only_on_purpose(app):
    payments, _ = build(app)
    synthesize(payments).assert_snapshot(Path(__file__).parent / "snapshots" / "payments.json")


def test_a_service_is_labelled_and_its_approvers_may_approve(team):
    service = Service(team, "api", approvers=["group:leads@example.com"])
    config = synthesize(team)
    config.assert_has(service.prod, labels={"team": "test", "service": "api", "environment": "prod"})
    approvers = {"role": "roles/clouddeploy.approver", "members": ["group:leads@example.com"]}
    config.assert_has(service.access, policy_data={"bindings": containing(approvers)})


def test_nothing_is_granted_to_the_public(team):
    assert_violates(Service(team, "api", approvers=["allUsers"]), only_groups_and_robots, "allUsers")


def test_approval_cannot_be_left_to_a_variable(team):
    service = Service(team, "api", approvers=["group:leads@example.com"])
    service.prod.require_approval = TerraformVariable(team, "approve", type="bool").boolean_value
    assert_violates(service.prod, prod_needs_approval, "only Terraform knows")
