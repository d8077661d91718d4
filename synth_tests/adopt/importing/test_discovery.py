"""`cloudres import --discover`, with the real aws provider against moto."""

import json
import re

import pytest

from cloudres_cdktf.adopt.importing.discovery.managed import Managed
from cloudres_cdktf.adopt.importing.discovery.queries import queries_for
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.schemas import ProviderSchema
from cloudres_cdktf.workflow.state.snapshots import StateSnapshot
from synth_tests.adopt.importing.sites import SMALL_PROVIDERS, Site, other_changes
from synth_tests.support.bindings import generated

AWS = """
from imports.aws.provider import AwsProvider

AwsProvider(stack, "aws")
TerraformStack(app, "older")
"""
TRUST = {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}


def state_with(type_, **instance):
    resource = {"mode": "managed", "type": type_, "name": "old", "instances": [instance]}
    resource["provider"] = 'provider["registry.terraform.io/hashicorp/aws"]'
    return json.dumps({"version": 4, "serial": 1, "lineage": "a", "resources": [resource]})


def fill(moto):
    """Gives the ids of the network and of the subnet that another stack has."""
    ec2 = moto.client("ec2")

    def named(kind, name):
        return {"TagSpecifications": [{"ResourceType": kind, "Tags": [{"Key": "Name", "Value": name}]}]}

    vpc = ec2.create_vpc(CidrBlock="10.1.0.0/16", **named("vpc", "Shop"))["Vpc"]["VpcId"]
    for number in range(3):
        subnet = ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.1.{number}.0/24", **named("subnet", "app"))
    ec2.create_security_group(VpcId=vpc, GroupName="web", Description="${not code}")
    policy = json.dumps({"Version": "2012-10-17", "Statement": [TRUST]})
    moto.client("iam").create_role(RoleName="deploy", AssumeRolePolicyDocument=policy)
    logs = moto.client("logs")
    for number in range(101):
        logs.create_log_group(logGroupName=f"/app/{number}")
    return vpc, subnet["Subnet"]["SubnetId"]


@pytest.mark.compat
def test_related_objects_are_found_and_the_first_plan_only_imports_them(tmp_path, moto):
    vpc, subnet = fill(moto)
    site = Site(tmp_path, AWS, bindings=generated("aws"))
    (tmp_path / "terraform.older.tfstate").write_text(state_with("aws_subnet", attributes={"id": subnet}))
    search = [
        *("import", "main", "--discover=aws_{vpc,subnet,security_group}", "--discover=aws_iam_role"),
        *(
            "--filter=aws_security_group.filter.name=group-name",
            "--filter=aws_security_group.filter.values=web",
        ),
    ]

    written = site.cloudres(*search, "--out", "imported.py")
    plan = site.adopt().plan()

    assert "Found 6 objects, of which the app manages 1." in written.stdout
    assert other_changes(plan) == {}
    imported = sorted(each["address"] for each in plan["resource_changes"] if each["change"]["importing"])
    assert [re.sub("_[0-9a-f]{6}$", "_*", address) for address in imported] == [
        *(
            "aws_iam_role.deploy",
            "aws_security_group.web",
            "aws_subnet.app_*",
            "aws_subnet.app_*",
            "aws_vpc.shop",
        )
    ]
    assert site.code.count("vpc_id=shop.id") == 3
    assert f'"id": "{vpc}"' in site.code
    assert subnet not in site.code
    site.assert_lints_and_types()

    more = ["--discover=aws_cloudwatch_log_*", "--discover=aws_iam_role_policy", "--filter=role_name=absent"]
    again = site.cloudres(*search, *more, "--dry-run", check=False)

    assert "Found 107 objects, of which the app manages 6." in again.stdout
    assert sorted(re.findall(r"^(\S+) .*\(managed as \1 in main\)", again.stdout, re.M)) == imported
    assert "aws_cloudwatch_log_group.app_100 " in again.stdout
    assert "each needs a --filter: aws_cloudwatch_log_metric_filter (log_group_name)" in again.stderr
    assert (again.returncode, "Role absent not found" in again.stderr) == (1, True)


def test_what_cannot_be_listed_is_one_sentence_that_names_the_other_way(tmp_path, small_bindings, binary):
    site = Site(tmp_path, SMALL_PROVIDERS, bindings=small_bindings, binary=binary)

    error = site.cloudres("import", "--discover", "random_pet", "--dry-run", check=False).stderr.splitlines()[
        -1
    ]

    reason = "cannot list random_pet" if binary == "terraform" else "Only Terraform 1.14 and later"
    assert re.fullmatch(f"Error: [^.]*{reason}[^.]* with --from.", error)


def attributes(required=(), **types):
    return {
        name: {"type": type_, "required" if name in required else "optional": True}
        for name, type_ in types.items()
    }


FILTER = {"attributes": attributes(("name", "values"), name="string", values=["list", "string"])}
LISTS = {
    "acme_net": {
        "attributes": attributes(region="string", size="number", on="bool", tags=["map", "string"]),
        "block_types": {"filter": {"nesting_mode": "list", "block": FILTER}},
    },
    "acme_rule": {"attributes": attributes(("net",), net="string", region="string")},
    "acme_user": {},
}


def configs(patterns, filters):
    schema = ProviderSchema(
        "acme", "1", {"list_resource_schemas": {n: {"block": b} for n, b in LISTS.items()}}
    )
    queries, notes = queries_for(
        patterns.split(), [each.split("=") for each in filters.split()], {"acme": schema}
    )
    return {query.type: query.config for query in queries}, notes


def test_each_filter_goes_to_the_lists_that_take_it():
    filters = "region=${eu} size=2 on=true tags.a.b=c filter.name=x filter.values=1 filter.values=2"

    found, notes = configs("acme_*", f"{filters} filter.name=y filter.values=3")

    blocks = [{"name": "x", "values": ["1", "2"]}, {"name": "y", "values": ["3"]}]
    net = {"region": "$${eu}", "size": 2, "on": True, "tags": {"a.b": "c"}, "filter": blocks}
    assert found == {"acme_net": net, "acme_user": {}}
    assert notes == [
        "These types were left out, since each needs a --filter: acme_rule (net).",
        "No filter applies to acme_user.",
    ]


@pytest.mark.parametrize(
    ("patterns", "filters", "message"),
    [
        ("acme_nets", "", "cannot list acme_nets .*acme_net.* --from"),
        ("acme_rule", "", "give --filter net=VALUE"),
        ("acme_net", "regoin=a", "Did you mean `region`"),
        ("acme_net acme_user", "acme_user.region=a", "no list of these types takes that"),
        ("acme_net", "size=big", "expected a number"),
        ("acme_net", "on=1", "expected true or false"),
        ("acme_net", "region=a region=b", "is given twice"),
        ("acme_net", "filter=a", r"as in filter\.name=VALUE"),
        ("acme_net", "filter.name=a", r"also give --filter filter\.values=VALUE"),
        ("acme_net", "filter.nam=a", "Did you mean `name`"),
    ],
)
def test_a_request_that_the_schema_does_not_allow_is_refused(patterns, filters, message):
    with pytest.raises(CloudresError, match=message):
        configs(patterns, filters)


ROLE = {"name": "deploy", "account_id": "111"}


@pytest.mark.parametrize(
    ("type_", "instance", "is_managed"),
    [
        ("aws_role", {"identity": ROLE}, True),
        ("aws_default_role", {"identity": ROLE}, True),
        ("aws_user", {"identity": ROLE}, False),
        ("aws_role", {"identity": {**ROLE, "account_id": "222"}}, False),
        ("aws_role", {"attributes": {"name": "deploy", "arn": "arn:aws:iam::111:role/deploy"}}, True),
        ("aws_role", {"attributes": {"name": "deploy", "arn": "arn:aws:iam::222:role/deploy"}}, False),
        ("aws_role", {"attributes": {"name": "other", "id": "deploy"}}, False),
        ("aws_role", {"attributes": {"id": "/accounts/111/roles/Deploy"}}, True),
    ],
)
def test_an_object_is_recognized_in_a_state_with_or_without_identities(type_, instance, is_managed):
    managed = Managed()
    managed.add_state("iam", StateSnapshot(state_with(type_, **instance)))

    assert managed.place_of("aws_role", ROLE, {"name"}) == (f"{type_}.old in iam" if is_managed else None)
