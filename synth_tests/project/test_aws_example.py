"""examples/aws_orders, with the real aws provider against moto."""

import base64
import hashlib
import json
import shutil
import zipfile

import pytest

from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.bindings import generated
from synth_tests.support.tools import ROOT

REGION = "eu-west-1"


@pytest.mark.compat
def test_the_dev_stage_is_deployed_unchanged_and_destroyed(moto, tmp_path):
    project = shutil.copytree(ROOT / "examples" / "aws_orders", tmp_path / "aws orders")
    functions, queues, tables, ec2 = (
        moto.client(name, REGION) for name in ("lambda", "sqs", "dynamodb", "ec2")
    )
    # Each start of this provider takes seconds, and prod is not deployed.
    given = 'lookups={"prod/orders/zones": {"names": ["eu-west-1a"]}}'

    def run(*arguments):
        return cloudres(*arguments, "-c", given, cwd=project, env={"PYTHONPATH": generated("aws")}).stdout

    run("lookups", "refresh")
    for stack, expected in {"dev-orders": [], "prod-orders": ["prod/orders/table"]}.items():
        places = json.loads((stack_folder(project, stack) / "locations.json").read_bytes())["constructs"]
        assert [place["path"] for place in places.values() if place.get("protected")] == expected
    run("deploy", "dev-orders", "--auto-approve")

    function = functions.get_function_configuration(FunctionName="orders-dev")
    [archive] = stack_folder(project, "dev-orders").glob("assets/code/*/archive.zip")
    assert function["CodeSha256"] == base64.b64encode(hashlib.sha256(archive.read_bytes()).digest()).decode()
    assert {"handler.py", "humanize/__init__.py"} <= set(zipfile.ZipFile(archive).namelist())
    assert function["Environment"]["Variables"] == {"TABLE": "orders-dev"}
    subnets = ec2.describe_subnets(SubnetIds=function["VpcConfig"]["SubnetIds"])["Subnets"]
    zones = [zone["ZoneName"] for zone in ec2.describe_availability_zones()["AvailabilityZones"]]
    assert len(zones) > 1 and sorted(subnet["AvailabilityZone"] for subnet in subnets) == zones
    [trigger] = functions.list_event_source_mappings()["EventSourceMappings"]
    assert trigger["FunctionArn"] == function["FunctionArn"]
    [queue] = queues.list_queues()["QueueUrls"]
    assert trigger["EventSourceArn"].endswith(":orders-dev") and queue.endswith("/orders-dev")
    iam = moto.client("iam")
    [name] = iam.list_role_policies(RoleName="orders-dev")["PolicyNames"]
    statements = iam.get_role_policy(RoleName="orders-dev", PolicyName=name)["PolicyDocument"]["Statement"]
    table = tables.describe_table(TableName="orders-dev")["Table"]["TableArn"]
    assert {"Effect": "Allow", "Action": "dynamodb:PutItem", "Resource": table} in statements

    assert json.loads(run("diff", "dev-orders", "--json"))["has_changes"] is False

    # The provider waits over two minutes for a queue that it has deleted itself.
    queues.delete_queue(QueueUrl=queue)
    run("destroy", "dev-orders", "--auto-approve")
    assert functions.list_functions()["Functions"] == tables.list_tables()["TableNames"] == []
    assert iam.list_roles()["Roles"] == []
    assert [vpc for vpc in ec2.describe_vpcs()["Vpcs"] if not vpc["IsDefault"]] == []
