"""A queue of orders, a function that works through it and a table, in a dev and a prod stage.

With AWS credentials and the `functions` extra: `cloudres get`, then `cloudres deploy dev-orders`.
"""

from imports.aws.data_aws_availability_zones import DataAwsAvailabilityZones
from imports.aws.dynamodb_table import DynamodbTable
from imports.aws.iam_role import IamRole
from imports.aws.iam_role_policy import IamRolePolicy
from imports.aws.lambda_event_source_mapping import LambdaEventSourceMapping
from imports.aws.lambda_function import LambdaFunction
from imports.aws.provider import AwsProvider
from imports.aws.security_group import SecurityGroup
from imports.aws.sqs_queue import SqsQueue
from imports.aws.subnet import Subnet
from imports.aws.vpc import Vpc
from imports.aws.vpc_endpoint import VpcEndpoint

from cloudres_cdktf import App, Fn, PythonAsset, Stage, TerraformOutput, TerraformStack, lookup, protect

REGION = "eu-west-1"
PYTHON = "3.13"


def policy(*statements):
    allowed = [{"Effect": "Allow", **statement} for statement in statements]
    return Fn.jsonencode({"Version": "2012-10-17", "Statement": allowed})


class Orders(TerraformStack):
    def __init__(self, stage, name):
        super().__init__(stage, "orders")
        AwsProvider(self, "aws", region=REGION)
        self.table = DynamodbTable(
            self,
            "table",
            name=name,
            billing_mode="PAY_PER_REQUEST",
            hash_key="id",
            attribute=[{"name": "id", "type": "S"}],
        )
        queue = SqsQueue(self, "queue", name=name, visibility_timeout_seconds=180)
        role = IamRole(
            self,
            "role",
            name=name,
            assume_role_policy=policy(
                {"Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}}
            ),
        )
        consume = ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
        join_network = ["ec2:*NetworkInterface", "ec2:*PrivateIpAddresses", "ec2:Describe*"]
        access = IamRolePolicy(
            self,
            "access",
            role=role.name,
            policy=policy(
                {"Action": consume, "Resource": queue.arn},
                {"Action": "dynamodb:PutItem", "Resource": self.table.arn},
                {"Action": ["logs:Create*", "logs:PutLogEvents", *join_network], "Resource": "*"},
            ),
        )
        code = PythonAsset(
            self, "code", path="worker", requirements="requirements.txt", python=PYTHON, platform="arm64"
        )
        function = LambdaFunction(
            self,
            "function",
            function_name=name,
            role=role.arn,
            runtime=f"python{PYTHON}",
            architectures=["arm64"],
            handler="handler.handle",
            timeout=30,
            filename=code.path,
            source_code_hash=code.checksum,
            environment={"variables": {"TABLE": self.table.name}},
            vpc_config=self.private_network(),
            depends_on=[access],
        )
        LambdaEventSourceMapping(self, "trigger", event_source_arn=queue.arn, function_name=function.arn)
        TerraformOutput(self, "queue_url", value=queue.url)

    def private_network(self):
        """A subnet in each of the region's zones, from which only DynamoDB can be reached."""
        vpc = Vpc(self, "vpc", cidr_block="10.0.0.0/16")
        zones = lookup(DataAwsAvailabilityZones(self, "zones", state="available"))
        subnets = [
            Subnet(self, zone, vpc_id=vpc.id, availability_zone=zone, cidr_block=f"10.0.{number}.0/24")
            for number, zone in enumerate(zones.names)
        ]
        dynamodb = VpcEndpoint(
            self,
            "dynamodb",
            vpc_id=vpc.id,
            service_name=f"com.amazonaws.{REGION}.dynamodb",
            route_table_ids=[vpc.main_route_table_id],
        )
        https = {"protocol": "tcp", "from_port": 443, "to_port": 443}
        group = SecurityGroup(
            self, "group", vpc_id=vpc.id, egress=[{**https, "prefix_list_ids": [dynamodb.prefix_list_id]}]
        )
        return {"subnet_ids": [subnet.id for subnet in subnets], "security_group_ids": [group.id]}


app = App()
Orders(Stage(app, "dev"), "orders-dev")
prod = Orders(Stage(app, "prod"), "orders-prod")
protect(prod.table)
app.synth()
