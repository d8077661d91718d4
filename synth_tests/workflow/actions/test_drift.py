"""`cloudres drift`."""

import json

import pytest

from cloudres_cdktf.terraform.plans import ObjectChange, ShownPlan, ShownState
from cloudres_cdktf.workflow.plans.drift import findings
from synth_tests.support.projects import read_from, shared


def policy(action):
    return json.dumps(
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": action, "Resource": "*"}]}
    )


def resources(stack, **by_type):
    """One of each type, at the construct path of that type."""
    return {
        kind: {"it": {"//": {"metadata": {"path": f"{stack}/{kind}"}}, **body}}
        for kind, body in by_type.items()
    }


def test_only_what_changed_outside_is_found_and_no_state_changes(project, tmp_path, binary):
    file, env = tmp_path / "file", {"TERRAFORM_BINARY_NAME": binary}
    written = resources("a", local_sensitive_file={"filename": str(file), "content": "hunter2"})
    project.stack("a", resource=written).stack("b", {"x": {"input": 1}})
    project.run("deploy", "*", "--auto-approve", env=env)

    # The code goes on, and none of that is drift.
    project.stack("a", resource=written, output=shared("new", '"value"')).stack("never", {"x": {}})
    moved = [{"from": "terraform_data.x", "to": "terraform_data.y"}]
    project.stack("b", {"y": {"input": read_from("a", "new")}}, reads=["a"], moved=moved)
    assert project.run("drift", "--markdown", env=env).stdout.startswith("### Drift: none\n")

    file.unlink()
    states = {path: path.read_bytes() for path in project.folder.glob("*.tfstate")}
    result = project.run("drift", "--json", check=False, env=env)
    stacks = json.loads(result.stdout)["stacks"]
    assert result.returncode == 2 and "hunter2" not in result.stdout + result.stderr
    assert {name: each["status"] for name, each in stacks.items()} == {
        "a": "drifted",
        "b": "unchanged",
        "never": "undeployed",
    }
    assert "- DELETED a/local_sensitive_file" in result.stderr
    assert {path: path.read_bytes() for path in project.folder.glob("*.tfstate")} == states

    project.run("deploy", "a", "--refresh-only", "--auto-approve", env=env)
    assert "a: no drift" in project.run("drift", "a", env=env).stdout


@pytest.mark.compat
def test_a_policy_that_is_added_by_hand_to_a_role_is_found(project, moto):
    trust = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}
    role = "${aws_iam_role.it.name}"
    managed = resources(
        "a",
        aws_iam_role={
            "name": "app",
            "assume_role_policy": json.dumps({"Version": "2012-10-17", "Statement": [trust]}),
        },
        aws_iam_role_policy={"name": "own", "role": role, "policy": policy("s3:GetObject")},
        aws_iam_policy={"name": "shared", "policy": policy("sqs:SendMessage")},
        aws_iam_role_policy_attachment={"role": role, "policy_arn": "${aws_iam_policy.it.arn}"},
        aws_security_group={"name": "web"},
        aws_vpc_security_group_ingress_rule={
            "security_group_id": "${aws_security_group.it.id}",
            **{"ip_protocol": "tcp", "from_port": 443, "to_port": 443, "cidr_ipv4": "10.0.0.0/8"},
        },
    )
    project.stack("a", resource=managed, provider={"aws": {}})
    project.run("deploy", "--auto-approve", env=moto.env)
    # The role, the policy and the group now differ from their state too, by the stack's own doing.
    moto.client("iam").put_role_policy(RoleName="app", PolicyName="by-hand", PolicyDocument=policy("s3:*"))
    result = project.run("drift", "--markdown", check=False, env=moto.env)
    assert result.returncode == 2 and result.stdout.startswith(
        "### Drift: 1 object changed outside Terraform"
    )
    assert all(
        text in result.stdout for text in ("~ changed a/aws_iam_role ", '"by-hand"', '"Action": "s3:*"')
    )


RULE = {"name": "own", "port": 443}
CASES = {
    "unset becomes empty": (
        {"tags": None, "a": [{"b": None, "c": None}]},
        {"tags": {}, "a": [{"b": "", "c": 0}]},
        False,
    ),
    "unset gets a value": ({"tags": None}, {"tags": {"a": ""}}, True),
    "a new key with an empty value": ({"tags": {}}, {"tags": {"a": ""}}, True),
    "a key with an empty value goes": ({"tags": {"a": ""}}, {"tags": {}}, True),
    "a flag is turned off": ({"private": True}, {"private": False}, True),
    "a value is emptied": ({"tags": {"a": "b"}}, {"tags": None}, True),
    "a companion's item": ({"rules": []}, {"rules": [RULE]}, False),
    "a companion's item is updated": ({"rules": [RULE | {"port": 80}]}, {"rules": [RULE]}, False),
    "an item beside a companion's": ({"rules": []}, {"rules": [RULE, RULE | {"port": 22}]}, True),
    "a block that is a resource of its own": ({"rule": [{"on": False}]}, {"rule": [{"on": True}]}, False),
    "a count of the stack's own": ({"server_count": 0}, {"server_count": 1}, False),
    "a count of more than those": ({"server_count": 0}, {"server_count": 2}, True),
    "an empty item": ({"rules": []}, {"rules": [{"port": 0}]}, True),
    "an item goes": ({"rules": [RULE, {"port": 22}]}, {"rules": [RULE]}, True),
    "an item goes as a companion's comes": ({"rules": [{"port": 22}]}, {"rules": [RULE]}, True),
    "an item of an unrelated resource": ({"rules": []}, {"rules": [{"port": 1}]}, True),
}


@pytest.mark.parametrize(("before", "after", "found"), CASES.values(), ids=CASES)
def test_what_counts_as_a_finding(before, after, found):
    values = {
        "p_group": {"id": "g"},
        "p_group_rule": {"group": "g", **RULE},
        "p_server": {"group": "g", "port": 1},
    }
    state = [
        {"address": f"{kind}.it", "mode": "managed", "type": kind, "values": each}
        for kind, each in values.items()
    ]
    change = ObjectChange(
        "p_group.it", ("update",), {"before": {"id": "g", **before}, "after": {"id": "g", **after}}
    )
    assert bool(list(findings(ShownPlan((), (change,), (), {}, {}, ShownState(tuple(state)))))) == found
